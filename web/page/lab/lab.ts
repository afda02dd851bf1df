// Takes the files that a user gives, and puts up the view that suits them.

import type { Bytes, Catalogue, FileKind } from "../calls.ts";
import { Core } from "../core.ts";
import { find, fromTemplate, make, messageOf, onFilesChosen, setPressed } from "../dom.ts";
import { offerLicences, requiredFile } from "../embedded.ts";
import { Player } from "../player/player.ts";
import { Abandoned } from "../thread.ts";
import { type Batch, type Setting, sort } from "./batch.ts";
import { type Context, Threads, type View } from "./context.ts";
import markup from "./lab.html";
import { PictureView } from "./picture/view.ts";
import { TuneView } from "./tune/view.ts";

interface Subject {
  view: View;
  threads: Threads;
  closing: AbortController;
}

export class Lab {
  private readonly root = fromTemplate(markup);
  private subject: Subject | undefined;
  /** The threads of a file that is still being opened. */
  private opening: Threads | undefined;
  /** Settles when the latest file is on show, or has failed. */
  private shown: Promise<unknown> = Promise.resolve();
  private player: Player | undefined;

  static async open(module: WebAssembly.Module): Promise<void> {
    const core = await Core.of(module);
    const lab = new Lab(module, core, core.call("lab.catalogue", null).value);
    await lab.takeExample("title.png");
    document.body.append(lab.root);
  }

  private constructor(
    private readonly module: WebAssembly.Module,
    private readonly core: Core,
    private readonly catalogue: Catalogue,
  ) {
    const input = find(this.root, ".files", HTMLInputElement);
    this.part("choose").onclick = () => input.click();
    onFilesChosen(input, (files) => void this.take(files));
    for (const button of this.part("examples").querySelectorAll("button")) {
      button.onclick = () => void this.takeExample(button.value);
    }
    offerLicences(this.part("licences"), find(this.root, "footer pre", HTMLElement));

    const takeFrom = (event: Event, data: DataTransfer | null) => {
      if (!data?.files.length) return;
      event.preventDefault();
      void this.take([...data.files]);
    };
    addEventListener("paste", (event) => takeFrom(event, event.clipboardData));
    addEventListener("drop", (event) => takeFrom(event, event.dataTransfer));
    addEventListener("dragover", (event) => {
      event.preventDefault();
      this.root.classList.add("is-dragged-over");
    });
    for (const name of ["dragleave", "drop"]) {
      addEventListener(name, () => this.root.classList.remove("is-dragged-over"), true);
    }
  }

  private part(name: string): HTMLElement {
    return find(this.root, `.${name}`, HTMLElement);
  }

  private takeExample(name: string): Promise<void> {
    return this.take([new File([requiredFile(name)], name)]);
  }

  private async take(files: File[]): Promise<void> {
    const batch = await sort(files, this.core);
    const [first, second] = batch.subjects;
    if (!first) {
      await this.shown;
      for (const setting of batch.settings) await this.useAlone(setting).catch(this.fail);
      return;
    }
    if (!(await (this.shown = this.show(first, batch))) && !second) return;
    const buttons = batch.subjects.map((file) => {
      const button = make("button", { "aria-pressed": String(file === first) }, file.name);
      button.onclick = () => {
        for (const it of buttons) setPressed(it, it === button);
        this.shown = this.show(file, batch);
      };
      return button;
    });
    this.part("given").replaceChildren(...buttons);
    this.part("given").hidden = buttons.length < 2;
  }

  /** What is on show stays unless the file can be opened. Returns whether it has given way. */
  private async show(file: File, { settings, companions }: Batch): Promise<boolean> {
    this.opening?.close();
    const threads = (this.opening = new Threads(this.module));
    const closing = new AbortController();
    this.part("trouble").replaceChildren();
    this.part("busy").textContent = `Opening ${file.name}…`;
    try {
      const { name } = file;
      const bytes = await threads.add(file);
      const kind = (await threads.quick.call("lab.identify", { name })).value;
      for (const other of [...companions, ...settings.map((it) => it.file)])
        await threads.add(other);
      const context = {
        name,
        threads,
        catalogue: this.catalogue,
        fail: this.fail,
        clearFailure: () => this.part("trouble").replaceChildren(),
        signal: closing.signal,
      };
      const isTune = kind === "unknown" && file.type.startsWith("audio/");
      const view = await this.viewOf(isTune ? "tune" : kind, bytes, context);
      for (const { flag, file } of settings) view.useFile(flag, file.name);
      this.replaceSubject({ view, threads, closing });
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    } finally {
      if (this.subject?.threads !== threads) {
        closing.abort();
        threads.close();
      }
      if (this.opening === threads) {
        this.opening = undefined;
        this.part("busy").textContent = "";
      }
    }
  }

  /** A palette or a bank that comes alone is for the file that is on show. */
  private async useAlone({ file, flag }: Setting): Promise<void> {
    this.part("trouble").replaceChildren();
    if (!this.player) await this.subject?.threads.add(file);
    if (this.subject?.view.useFile(flag, file.name)) return;
    throw new Error(
      `${file.name}: this is a ${flag}; open a ${flag === "bank" ? "tune" : "picture"} for it first`,
    );
  }

  private async viewOf(kind: FileKind, bytes: Bytes, context: Context): Promise<View> {
    if (kind === "tune") return TuneView.open(context);
    if (kind !== "game") return PictureView.open(context);
    const root = make("section", { className: "game", "aria-label": context.name });
    // It may be the same game, which must find its latest save.
    this.player?.autosave();
    const player = await Player.open(root, this.module, { name: context.name, bytes, flags: [] });
    this.player = player;
    context.signal.addEventListener("abort", () => {
      player.close();
      if (this.player === player) this.player = undefined;
    });
    context.threads.close();
    return { root, useFile: () => false };
  }

  private replaceSubject(subject: Subject): void {
    this.subject?.closing.abort();
    this.subject?.threads.close();
    this.subject = subject;
    this.part("subject").replaceChildren(subject.view.root);
    subject.view.root.querySelector<HTMLElement>(".tube")?.focus();
  }

  private readonly fail = (error: unknown): void => {
    if (error instanceof Abandoned) return;
    const trouble = this.part("trouble");
    const close = make("button", { onclick: () => trouble.replaceChildren() }, "Close");
    trouble.replaceChildren(make("p", {}, messageOf(error)), close);
  };
}
