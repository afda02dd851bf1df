// A tune, a sample or a log on each device that can play it.

import type { Analysis, Flag, TuneFacts, TuneSubject } from "../../calls.ts";
import { find, fromTemplate, make, setPressed } from "../../dom.ts";
import { type Context, latestOnly, type View } from "../context.ts";
import { ExportPanel } from "../export-panel.ts";
import { FlagPanel } from "../flag-panel.ts";
import { showChannels, tallyInWords } from "./channels.ts";
import { Roll } from "./roll.ts";
import { Scopes } from "./scopes.ts";
import { Transport } from "./transport.ts";
import markup from "./view.html";

const FORMATS: Record<string, string> = {
  wav: "the sound",
  trace: "the port writes, as text",
  vgm: "a log for players",
  vgz: "the same, compressed",
  imf: "a log for id's games",
  wlf: "the same at 700 Hz",
  com: "a player for DOS",
  exe: "a player for DOS, any length",
};
const FORMATS_OF_CHANNELS: [string, string][] = [
  ["stems", "Stems: a .wav for each channel"],
  ["report", "Report: the count of lost notes"],
];
/** These change only what is written, and not what is heard. */
const FOR_FILES = ["raw", "frame-rate"];

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** Where in one pass of a tune a place in its repeats is. */
function placeInPass(place: number, { loop, seconds, secondsOnce, isEndless }: Analysis): number {
  if (!loop || place < loop[1]) return place;
  const repeated = isEndless ? Infinity : seconds - secondsOnce;
  if (place >= loop[1] + repeated) return place - repeated;
  return loop[0] + ((place - loop[0]) % (loop[1] - loop[0]));
}

export class TuneView implements View {
  readonly root = fromTemplate(markup);
  private readonly seek = find(this.root, ".seek", HTMLInputElement);
  private readonly roll = new Roll(find(this.root, ".roll canvas", HTMLCanvasElement));
  private readonly scopes = new Scopes(this.part("scopes"));
  private readonly settings: FlagPanel;
  private readonly exports: ExportPanel;
  private readonly transport: Transport;
  private readonly analyse: () => void;
  private device: string;
  /** For each device, the voices that are muted, counted from 0. */
  private readonly mutedOn = new Map<string, Set<number>>();
  private analysis: Analysis | undefined;
  /** What the scopes were last set up for, and what was last drawn. */
  private shown = { voices: "", moment: "" };

  static async open(context: Context): Promise<TuneView> {
    const { value } = await context.threads.quick.call("tune.open", { name: context.name });
    return new TuneView(context, value);
  }

  private constructor(
    private readonly context: Context,
    facts: TuneFacts,
  ) {
    const { catalogue, threads } = context;
    const [slow] = threads.slow;
    this.device = facts.device;
    this.part("name").textContent = context.name;
    this.part("facts").textContent = [facts.title, facts.author].filter(Boolean).join(", by ");
    for (const { name, label, title, summary } of catalogue.devices) {
      if (!facts.devices.includes(name)) continue;
      const parts = [make("b", {}, label), " ", make("small", {}, summary)];
      this.part("devices").append(
        make("button", { value: name, title, onclick: () => this.changeDevice(name) }, ...parts),
      );
    }

    this.transport = new Transport(
      context,
      () => this.subject(),
      (waves) => this.scopes.draw(waves),
    );
    this.part("play").onclick = () =>
      this.transport.isPlaying ? this.transport.pause() : this.transport.play();
    this.seek.oninput = () => this.transport.seek(this.seek.valueAsNumber);
    this.seek.onkeydown = (event) => {
      const step = { ArrowLeft: -5, ArrowRight: 5 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.transport.seek(
        Math.min(Math.max(this.seek.valueAsNumber + step, 0), Number(this.seek.max)),
      );
    };
    this.analyse = latestOnly(async () => {
      const subject = this.subject();
      const { value, parts } = await slow.call("tune.analyse", { subject });
      this.roll.take(parts[0]);
      if (subject.device === this.device) this.showAnalysis(value);
    }, context.fail);

    this.settings = new FlagPanel(catalogue.playFlags, context, (flag) => {
      if (flag === "tune") this.transport.seek(0);
      this.change(!FOR_FILES.includes(flag));
    });
    this.exports = new ExportPanel(
      {
        formats: [
          ...catalogue.soundFormats.map((it): [string, string] => [
            it,
            `.${it}: ${FORMATS[it] ?? ""}`,
          ]),
          ...(facts.hasChannels ? FORMATS_OF_CHANNELS : []),
        ],
        describe: (format) => slow.call("tune.describe", { subject: this.subject(), format }),
        export: (format) => slow.call("tune.export", { subject: this.subject(), format }),
        onDescribed: ({ refusals }) => this.settings.showRefusals(refusals),
      },
      context,
    );
    this.part("sidebar").append(this.settings.root, this.exports.root);
    this.changeDevice(this.device);
    this.frame();
  }

  useFile(flag: string, name: string): boolean {
    return this.settings.set(flag, name);
  }

  private part(name: string): HTMLElement {
    return find(this.root, `.${name}`, HTMLElement);
  }

  private get muted(): Set<number> {
    const muted = this.mutedOn.get(this.device) ?? new Set();
    this.mutedOn.set(this.device, muted);
    return muted;
  }

  private subject(): TuneSubject {
    const voices = [...this.muted].sort((a, b) => a - b).map((it) => it + 1);
    const muting: Flag[] = voices.length > 0 ? [["mute-voice", voices.join()]] : [];
    return {
      name: this.context.name,
      device: this.device,
      flags: [...this.settings.flags, ...muting],
    };
  }

  private changeDevice(device: string): void {
    this.device = device;
    for (const button of this.part("devices").querySelectorAll("button"))
      setPressed(button, button.value === device);
    this.change(true);
  }

  private change(isHeard: boolean): void {
    if (isHeard) {
      this.context.clearFailure();
      this.transport.restart();
      this.analyse();
    }
    this.exports.refresh();
  }

  private showAnalysis(analysis: Analysis): void {
    this.analysis = analysis;
    this.shown.moment = "";
    this.seek.max = String(analysis.seconds);
    this.part("note").textContent = analysis.note;
    this.part("roll").hidden = this.part("channels").hidden = analysis.total === null;
    this.part("tally").replaceChildren(...(analysis.total ? tallyInWords(analysis.total) : []));
    showChannels(find(this.root, "tbody", HTMLElement), analysis, this.settings);
    if (this.shown.voices === this.device) return;
    this.shown.voices = this.device;
    this.scopes.setVoices(analysis.voices, this.muted, () => {
      this.transport.mute([...this.muted]);
      this.exports.refresh();
    });
  }

  private frame(): void {
    if (this.context.signal.aborted) return;
    requestAnimationFrame(() => this.frame());
    const { analysis, transport } = this;
    const moment = [
      transport.place,
      transport.isPlaying,
      this.root.clientWidth,
      ...this.muted,
    ].join();
    if (!analysis || moment === this.shown.moment) return;
    this.shown.moment = moment;
    const inPass = placeInPass(transport.place, analysis);
    const place = Math.min(analysis.isEndless ? inPass : transport.place, analysis.seconds);
    const time = `${clock(place)} / ${clock(analysis.seconds)}`;
    const verb = transport.isPlaying ? "Pause" : "Play";
    // A text that is replaced between the press and the release of the mouse would lose the click.
    if (this.part("play").textContent !== verb) this.part("play").textContent = verb;
    if (!this.seek.matches(":active")) this.seek.valueAsNumber = place;
    this.seek.setAttribute("aria-valuetext", clock(place));
    this.part("time").textContent = time;
    if (analysis.total) this.roll.draw(inPass, this.muted);
  }
}
