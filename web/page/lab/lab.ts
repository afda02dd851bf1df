// Takes the files that a user gives, and puts up the view that suits them.

import type { Bytes, Catalogue, FileKind } from "../calls.ts";
import { Core } from "../core.ts";
import { find, fromTemplate, make, messageOf, onFilesChosen, setPressed } from "../dom.ts";
import { offerLicences, requiredFile } from "../embedded.ts";
import { Player } from "../player/player.ts";
import { Abandoned } from "../thread.ts";
import { type Context, Threads, type View } from "./context.ts";
import markup from "./lab.html";
import { PictureView } from "./picture/view.ts";
import { TuneView } from "./tune/view.ts";

/** The files that are read with another: a palette, and the further planes of a BSAVE file. */
const BESIDE_ANOTHER = /\.(pal|gpl|act|hex|bs[123]|grn|red|int|op2|ibk|sbi|wopl|bank)$/i;
const FLAG_FOR: Partial<Record<FileKind, string>> = { palette: "palette", bank: "bank" };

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

  static async open(module: WebAssembly.Module): Promise<void> {
    const lab = new Lab(module, (await Core.of(module)).call("lab.catalogue", null).value);
    await lab.takeExample("title.png");
    document.body.append(lab.root);
  }

  private constructor(
    private readonly module: WebAssembly.Module,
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
    const beside = files.filter((it) => BESIDE_ANOTHER.test(it.name));
    const mains = files.filter((it) => !beside.includes(it));
    const first = mains[0] ?? beside.shift();
    if (!first || (!(await this.show(first, beside)) && mains.length < 2)) return;
    const buttons = mains.map((file) => {
      const button = make("button", { "aria-pressed": String(file === first) }, file.name);
      button.onclick = () => {
        for (const it of buttons) setPressed(it, it === button);
        void this.show(file, beside);
      };
      return button;
    });
    this.part("given").replaceChildren(...buttons);
    this.part("given").hidden = buttons.length < 2;
  }

  /** What is on show stays unless the file can be opened. Returns whether it has given way. */
  private async show(file: File, beside: File[]): Promise<boolean> {
    this.opening?.close();
    const threads = (this.opening = new Threads(this.module));
    const closing = new AbortController();
    this.part("trouble").replaceChildren();
    this.part("busy").textContent = `Opening ${file.name}…`;
    try {
      const { name } = file;
      const bytes = await threads.add(file);
      const kind = (await threads.quick.call("lab.identify", { name })).value;
      if (FLAG_FOR[kind] && (await this.giveToView(file, FLAG_FOR[kind]))) return false;
      for (const other of beside) await threads.add(other);
      const context = {
        name,
        threads,
        catalogue: this.catalogue,
        fail: this.fail,
        signal: closing.signal,
      };
      const view = await this.viewOf(kind, bytes, context);
      for (const { name } of beside) {
        const flag = FLAG_FOR[(await threads.quick.call("lab.identify", { name })).value];
        if (flag && !(view instanceof PictureView && view.isMemory)) view.useFile(flag, name);
      }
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
  private async giveToView(file: File, flag: string): Promise<boolean> {
    await this.subject?.threads.add(file);
    return this.subject?.view.useFile(flag, file.name) ?? false;
  }

  private async viewOf(kind: FileKind, bytes: Bytes, context: Context): Promise<View> {
    if (kind === "tune" || kind === "bank") return TuneView.open(context);
    if (kind !== "game") return PictureView.open(context);
    const root = make("section", { className: "game", "aria-label": context.name });
    const player = await Player.open(root, this.module, { name: context.name, bytes, flags: [] });
    context.signal.addEventListener("abort", () => player.close());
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
