// Converts the picture for every mode, those in view first, and again whenever a flag changes.

import type { Flag, PictureView } from "../../calls.ts";
import { imageOf } from "../../dots.ts";
import { Abandoned, type Thread } from "../../thread.ts";
import { type Context, SETTLE_MILLISECONDS } from "../context.ts";

/** Stands for the source among the names of the modes. */
export const SOURCE = "source";
const THUMBNAIL = { width: 400, height: 300 };

export interface Render {
  picture: ImageData | Error;
  thumbnail?: ImageData;
  note?: string | null | undefined;
}

export class Renders {
  private flags: Flag[] = [];
  private readonly done = new Map<string, Render>();
  /** The modes that are converted, or being converted, with the present flags. */
  private begun = new Set<string>();
  /** The CGA's colours as each mode last chose them. A draft keeps to those, since choosing is slow. */
  private readonly chosen = new Map<string, Flag[]>();
  private readonly idle: Thread[];
  private timer: number | undefined;

  /** `order` gives the modes, the most wanted first. */
  constructor(
    private readonly context: Context,
    private readonly order: () => string[],
    private readonly onDone: (mode: string, render: Render) => void,
  ) {
    this.idle = [...context.threads.slow];
  }

  /** `undefined` unless the mode has been converted with the present flags. */
  of(mode: string): Render | undefined {
    return this.done.get(mode);
  }

  change(flags: Flag[], keepsSource: boolean): void {
    const source = keepsSource ? this.done.get(SOURCE) : undefined;
    this.flags = flags;
    this.done.clear();
    if (source) this.done.set(SOURCE, source);
    this.begun = new Set(this.done.keys());
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = undefined;
      this.work();
    }, SETTLE_MILLISECONDS);
  }

  /** Gives each idle thread the next mode that is wanted. */
  work(): void {
    const mode = this.order().find((it) => !this.begun.has(it));
    const thread = mode && this.timer === undefined && this.idle.pop();
    if (!mode || !thread || this.context.signal.aborted) return;
    const { begun } = this;
    begun.add(mode);
    void this.render(thread, mode, "full").then((render) => {
      this.idle.push(thread);
      if (begun === this.begun && render) {
        this.done.set(mode, render);
        this.onDone(mode, render);
      }
      this.work();
    });
    this.work();
  }

  /** `undefined` if the file has been closed meanwhile. */
  async render(thread: Thread, mode: string, view: PictureView): Promise<Render | undefined> {
    const isSource = mode === SOURCE;
    const subject = { name: this.context.name, mode: isSource ? "vga" : mode, flags: this.flags };
    if (isSource) subject.flags = this.flags.filter(([name]) => Renders.changesSource(name));
    if (view === "draft") {
      const isOpen = ([name]: Flag) =>
        this.flags.every(([given, value]) => given !== name || value === "auto");
      const pinned = this.chosen.get(mode)?.filter(isOpen) ?? [];
      subject.flags = [
        ...this.flags.filter(([name]) => pinned.every((it) => it[0] !== name)),
        ...pinned,
      ];
    }
    const thumbnail = view === "full" ? THUMBNAIL.width : null;
    try {
      const { value, parts } = await thread.call("picture.show", {
        subject,
        view: isSource ? "source" : view,
        thumbnail,
      });
      if (value.chosen) this.chosen.set(mode, value.chosen);
      return {
        picture: imageOf(value, parts[0]),
        thumbnail: parts[1] && imageOf(THUMBNAIL, parts[1]),
        note: value.note,
      };
    } catch (error) {
      return error instanceof Error && !(error instanceof Abandoned)
        ? { picture: error }
        : undefined;
    }
  }

  static changesSource(flag: string): boolean {
    return flag === "fit" || flag === "frame";
  }
}
