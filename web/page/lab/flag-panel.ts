// A control for each flag of a command, made from the command's own list of them.

import type { Flag, FlagFacts } from "../calls.ts";
import { make, onFilesChosen } from "../dom.ts";
import type { Context } from "./context.ts";

/** The least, the most and the usual value of a slider. Any other factor runs from 0 to 3. */
type Range = [least: number, most: number, usual: number];
const FACTOR_RANGES: Record<string, Range> = { gamma: [0.2, 3, 1], strength: [0, 1, 1] };
const TAKE_FILES = ["palette", "monitor", "bank"];
/** The value of the option that asks for a file. No file can have it as its name. */
const ASK = "/";
const EXAMPLES: Record<string, string> = {
  reg: "3d9=30",
  priority: "3=1",
  mute: "2,5-7",
  solo: "1",
  loops: "1, or forever",
};

interface Control {
  facts: FlagFacts;
  row: HTMLElement;
  reason: HTMLElement;
  /** Puts a value into the control. An empty one is the default, and any other turns a switch on. */
  show(value: string): void;
}

export class FlagPanel {
  readonly root = make("section", { className: "panel flags", "aria-label": "Settings" });
  private readonly controls = new Map<string, Control>();
  private readonly values = new Map<string, string>();

  /** `ranges` makes sliders of other flags than factors. */
  constructor(
    all: FlagFacts[],
    private readonly context: Context,
    private readonly onChange: (name: string) => void,
    ranges: Record<string, Range> = {},
  ) {
    const reset = () => {
      for (const name of [...this.values.keys()]) this.set(name, "");
    };
    this.root.append(
      make(
        "div",
        { className: "heading" },
        make("h2", {}, "Settings"),
        make("button", { onclick: reset }, "Reset"),
      ),
    );
    const rangeOf = ({ name, valueName }: FlagFacts): Range | undefined =>
      valueName === "FACTOR" ? (FACTOR_RANGES[name] ?? [0, 3, 1]) : ranges[name];
    // The sliders come first, to be near the picture on a phone, and the switches last.
    const rank = (it: FlagFacts) => (rangeOf(it) ? 0 : it.valueName ? 1 : 2);
    for (const facts of all.toSorted((a, b) => rank(a) - rank(b))) this.add(facts, rangeOf(facts));
  }

  get flags(): Flag[] {
    return [...this.values].flatMap(([name, value]): Flag[] => {
      const facts = this.controls.get(name)?.facts;
      if (!facts?.valueName) return [[name, null]];
      return (facts.repeats ? value.split(/\s+/) : [value]).map((it) => [name, it]);
    });
  }

  get(name: string): string {
    return this.values.get(name) ?? "";
  }

  /** Returns whether there is such a flag. */
  set(name: string, value: string): boolean {
    this.controls.get(name)?.show(value);
    if (this.controls.has(name)) this.take(name, value);
    return this.controls.has(name);
  }

  /** Dims the flags that make no difference just now, and gives the reason for any that is set. */
  showRefusals(refusals: Record<string, string>): void {
    for (const [name, { row, reason, facts }] of this.controls) {
      const refusal = refusals[name];
      row.classList.toggle("is-idle", refusal !== undefined);
      row.title = refusal ?? facts.help;
      reason.textContent = this.values.has(name) ? (refusal ?? "") : "";
    }
  }

  private take(name: string, value: string): void {
    if (value === "") this.values.delete(name);
    else this.values.set(name, value);
    const rival = { raw: "crt", crt: "raw" }[name];
    if (value && rival && this.values.has(rival)) this.set(rival, "");
    this.controls.get(name)?.row.classList.toggle("is-set", value !== "");
    this.onChange(name);
  }

  private add(facts: FlagFacts, range: Range | undefined): void {
    const { name, help, valueName, choices } = facts;
    const [input, show, ...extras] = range
      ? this.slider(facts, range)
      : choices.length > 0 || TAKE_FILES.includes(name)
        ? this.list(facts)
        : valueName
          ? this.field(name)
          : this.checkbox(name);
    const reason = make("small", { className: "reason", id: `reason-${name}` });
    const hint = make("span", { className: "unseen", id: `help-${name}` }, help);
    input.id = `flag-${name}`;
    input.setAttribute("aria-describedby", `${hint.id} ${reason.id}`);
    const label = make("label", { htmlFor: input.id }, name);
    const row = make(
      "div",
      { className: "flag", title: help },
      label,
      input,
      ...extras,
      hint,
      reason,
    );
    this.controls.set(name, { facts, row, reason, show });
    this.root.append(row);
  }

  private slider({ name, valueName }: FlagFacts, [least, most, usual]: Range): Parts {
    const isFactor = valueName === "FACTOR";
    const input = make("input", {
      type: "range",
      min: String(least),
      max: String(most),
      step: isFactor ? "0.01" : "1",
    });
    const number = make("span", { className: "number", "aria-hidden": "true" });
    const show = (value: string) => {
      input.value = value || String(usual);
      number.textContent = Number(input.value).toFixed(isFactor ? 2 : 0);
    };
    input.oninput = () => this.set(name, Number(input.value) === usual ? "" : input.value);
    input.ondblclick = () => this.set(name, "");
    show("");
    return [input, show, number];
  }

  private list({ name, choices }: FlagFacts): Parts {
    const select = make(
      "select",
      {},
      new Option("default", ""),
      ...choices.map((it) => new Option(it)),
    );
    const picker = make("input", { type: "file", hidden: true, id: `file-${name}` });
    if (TAKE_FILES.includes(name)) select.append(new Option("a file…", ASK));
    const show = (value: string) => {
      if (![...select.options].some((it) => it.value === value))
        select.add(new Option(value, value), select.length - 1);
      select.value = value;
    };
    select.onchange = () => {
      if (select.value === ASK) picker.click();
      else this.take(name, select.value);
      show(this.get(name));
    };
    const { threads, fail } = this.context;
    onFilesChosen(picker, ([file]) => {
      if (file) threads.add(file).then(() => this.set(name, file.name), fail);
    });
    return [select, show, picker];
  }

  private field(name: string): Parts {
    const input = make("input", {
      type: "text",
      placeholder: EXAMPLES[name] ?? "",
      autocomplete: "off",
      spellcheck: false,
    });
    input.onchange = () => this.take(name, input.value.trim());
    return [input, (value) => (input.value = value)];
  }

  private checkbox(name: string): Parts {
    const input = make("input", { type: "checkbox" });
    input.onchange = () => this.take(name, input.checked ? "on" : "");
    return [input, (value) => (input.checked = value !== "")];
  }
}

/** A control, the way to put a value into it, and whatever goes beside it. */
type Parts = [input: HTMLElement, show: (value: string) => void, ...extras: HTMLElement[]];
