// A picture or a film on every card.

import type { PictureFacts } from "../../calls.ts";
import { find, fromTemplate } from "../../dom.ts";
import { type Context, latestOnly, type View } from "../context.ts";
import { ExportPanel } from "../export-panel.ts";
import { FlagPanel } from "../flag-panel.ts";
import { Grid } from "./grid.ts";
import { type Render, Renders, SOURCE } from "./renders.ts";
import markup from "./view.html";
import { type Side, SIDES, Wipe } from "./wipe.ts";

const FIRST_MODE = "cga";
const TICKS_PER_MILLISECOND = 60 / 1000;
const FORMATS: Record<string, string> = {
  png: "as it looks",
  gif: "a film, or colour cycles",
  pcx: "the card's dots",
  bin: "video memory",
  bsv: "video memory for BLOAD",
  h: "video memory in C",
  inc: "video memory in NASM",
  com: "a viewer for DOS",
  exe: "a viewer for DOS, any mode",
};

export class PictureView implements View {
  readonly root = fromTemplate(markup);
  private readonly isMemory: boolean;
  private readonly choices: Record<Side, HTMLSelectElement>;
  private readonly wipe: Wipe;
  private readonly grid: Grid;
  private readonly renders: Renders;
  private readonly settings: FlagPanel;
  private readonly exports: ExportPanel;
  private readonly drawDrafts: () => void;
  /** When the film or the colour cycles were set going. */
  private movingSince: number | undefined;

  static async open(context: Context): Promise<PictureView> {
    const { value } = await context.threads.quick.call("picture.open", { name: context.name });
    return new PictureView(context, value);
  }

  private constructor(
    private readonly context: Context,
    facts: PictureFacts,
  ) {
    const { name, catalogue, threads } = context;
    this.isMemory = facts.size === null;
    this.part("name").textContent = name;
    const doubt =
      facts.modes.length > 1 ? `, which does not say its mode: try ${facts.modes.join(", ")}` : "";
    const size = facts.size?.join("×") ?? `video memory${doubt}`;
    this.part("facts").textContent = facts.frames > 1 ? `${size}, ${facts.frames} frames` : size;
    this.part("animate").hidden = !facts.moves;
    this.part("animate").onclick = () => this.toggleMotion();

    const mode = facts.modes[0] ?? FIRST_MODE;
    this.choices = {
      left: this.choice("left", this.isMemory ? mode : SOURCE),
      right: this.choice("right", mode),
    };
    this.wipe = new Wipe(this.root, context.signal);
    if (this.isMemory) this.wipe.setSplit(0);
    this.grid = new Grid(this.part("grid"), catalogue.modes, (mode) => {
      this.choices.right.value = mode;
      this.changeView();
      this.part("window").scrollIntoView({ block: "nearest" });
    });
    const order = () => [
      ...SIDES.map((it) => this.choices[it].value),
      ...catalogue.modes.map((it) => it.name),
    ];
    this.renders = new Renders(context, order, (mode, render) => {
      this.grid.show(mode, render);
      if (this.movingSince === undefined) this.showFinished(mode);
    });
    this.drawDrafts = latestOnly(() => this.draft(), context.fail);

    const frames = { frame: [0, facts.frames - 1, 0] as [number, number, number] };
    this.settings = new FlagPanel(
      catalogue.convertFlags,
      context,
      (flag) => this.changeFlag(flag),
      facts.frames > 1 ? frames : {},
    );
    const subject = () => ({ name, mode: this.choices.right.value, flags: this.settings.flags });
    this.exports = new ExportPanel(
      {
        formats: catalogue.pictureFormats.map((it) => [it, `.${it}: ${FORMATS[it] ?? ""}`]),
        describe: (format) =>
          threads.quick.call("picture.describe", { subject: subject(), format }),
        export: (format) => threads.slow[0].call("picture.export", { subject: subject(), format }),
        onDescribed: ({ refusals }) => this.settings.showRefusals(refusals),
      },
      context,
    );
    this.part("sidebar").append(this.settings.root, this.exports.root);
    this.changeView();
  }

  useFile(flag: string, name: string): boolean {
    // A palette file is only for the modes that choose their own colours.
    if (flag === "palette" && this.choices.right.value === FIRST_MODE && !this.isMemory) {
      this.choices.right.value = "vga";
      this.changeView();
    }
    return this.settings.set(flag, name);
  }

  private part(name: string): HTMLElement {
    return find(this.root, `.${name}`, HTMLElement);
  }

  private choice(side: Side, first: string): HTMLSelectElement {
    const select = find(this.root, `.${side}-choice`, HTMLSelectElement);
    if (side === "left" && !this.isMemory) select.append(new Option("Source", SOURCE));
    select.append(...this.context.catalogue.modes.map((it) => new Option(it.label, it.name)));
    select.value = first;
    select.onchange = () => this.changeView();
    return select;
  }

  private changeFlag(flag: string): void {
    this.renders.change(this.settings.flags, !Renders.changesSource(flag));
    this.grid.markStale();
    this.drawDrafts();
    this.exports.refresh();
  }

  private changeView(): void {
    this.grid.markChosen(this.choices.right.value);
    for (const side of SIDES) this.showFinished(this.choices[side].value);
    this.drawDrafts();
    // A mode's first draft is the slowest, so it is made before any slider moves.
    for (const { value } of Object.values(this.choices).filter((it) => it.value !== SOURCE)) {
      void this.renders.render(this.context.threads.quick, value, "draft");
    }
    this.renders.work();
    this.exports.refresh();
  }

  private showFinished(mode: string): void {
    const render = this.renders.of(mode);
    for (const side of SIDES.filter((it) => this.choices[it].value === mode)) {
      if (render) this.show(side, render, "full");
    }
  }

  private show(side: Side, { picture, note }: Render, quality: "full" | "draft" | "moving"): void {
    const { selectedOptions } = this.choices[side];
    const label = `${this.context.name}: ${selectedOptions[0]?.text ?? ""}`;
    if (side === "right" && quality !== "draft" && !(picture instanceof Error)) {
      this.wipe.setShape(this.settings.get("raw") ? picture.width / picture.height : undefined);
    }
    this.wipe.show(side, picture, label);
    this.part("window").dataset[side] = quality;
    if (side === "right" && quality === "full") this.part("note").textContent = note ?? "";
  }

  /** Shows a quick likeness of each side that is not finished, or the moment that has come in a film. */
  private async draft(): Promise<void> {
    for (const side of SIDES) {
      const mode = this.choices[side].value;
      const since = this.movingSince;
      const isWanted = () =>
        this.choices[side].value === mode &&
        this.movingSince === since &&
        (since !== undefined || !this.renders.of(mode));
      if (mode === SOURCE || !isWanted()) continue;
      const view =
        since === undefined
          ? "draft"
          : { tick: Math.floor((performance.now() - since) * TICKS_PER_MILLISECOND) };
      const render = await this.renders.render(this.context.threads.quick, mode, view);
      if (render && isWanted()) this.show(side, render, view === "draft" ? view : "moving");
    }
  }

  private toggleMotion(): void {
    const since = (this.movingSince =
      this.movingSince === undefined ? performance.now() : undefined);
    this.part("animate").textContent = since === undefined ? "Play" : "Stop";
    if (since === undefined) {
      this.changeView();
      return;
    }
    // One frame would hold a film still, and so would the source beside it.
    if (this.settings.get("frame")) this.settings.set("frame", "");
    if (this.choices.left.value === SOURCE) this.wipe.setSplit(0);
    const frame = () => {
      if (this.movingSince !== since || this.context.signal.aborted) return;
      this.drawDrafts();
      requestAnimationFrame(frame);
    };
    frame();
  }
}
