// Keeps the game's saves and options in the browser, and lets the player download and load them.

import type { Bytes, StoreChanges } from "../calls.ts";
import type { Core } from "../core.ts";
import { bytesOf, downloadLink, find, make, messageOf, onFilesChosen } from "../dom.ts";
import type { Notices } from "./notices.ts";
import { GameStorage, type StoredFile } from "./storage.ts";

const ADVICE =
  "Saves now last only until you leave this page. To keep them, download them from Saves.";

/** As the program's menu shows a date: local time, to the minute. */
function dateOf(time: number): string {
  const local = time - new Date(time).getTimezoneOffset() * 60_000;
  return new Date(local).toJSON().slice(0, 16).replace("T", " ");
}

export class Saves {
  onLoaded: () => void = () => undefined;
  private readonly storage: GameStorage;
  /** Every file, whether or not the browser has kept it. */
  private readonly files = new Map<string, StoredFile>();
  private readonly dialog: HTMLDialogElement;

  constructor(
    root: HTMLElement,
    private readonly core: Core,
    id: string,
    private readonly notices: Notices,
    signal: AbortSignal,
  ) {
    this.storage = new GameStorage(id);
    this.attempt(() => {
      for (const name of this.storage.names()) this.restore(name, this.storage.read(name));
    });
    // The same game may be open in another tab.
    const followOtherTab = ({ key }: StorageEvent) => {
      const name = this.storage.nameAt(key);
      if (name) this.restore(name, this.storage.read(name));
    };
    addEventListener("storage", followOtherTab, { signal });

    this.dialog = find(root, "dialog.saves", HTMLDialogElement);
    const input = find(this.dialog, "input", HTMLInputElement);
    find(root, ".open-saves", HTMLElement).onclick = () => this.showDialog();
    find(this.dialog, ".load", HTMLElement).onclick = () => input.click();
    onFilesChosen(input, (files) => void this.load(files));
    root.addEventListener("dragover", (event) => event.preventDefault());
    root.addEventListener("drop", (event) => {
      const saves = [...(event.dataTransfer?.files ?? [])].filter((it) =>
        /\.(save|json)$/i.test(it.name),
      );
      event.preventDefault();
      if (saves.length === 0) return;
      event.stopPropagation();
      void this.load(saves);
    });
  }

  /** Copies what the game has written to the browser's storage. */
  keep({ written, removed }: StoreChanges, contents: Bytes[]): void {
    let areKept = true;
    for (const [index, name] of written.entries()) {
      const file = { bytes: contents[index] ?? new Uint8Array(), time: Date.now() };
      this.restore(name, file);
      // An earlier play is copied aside before the automatic save replaces it.
      areKept &&= this.attempt(() => this.storage.write(name, file));
    }
    for (const name of removed) {
      this.files.delete(name);
      if (areKept) this.attempt(() => this.storage.remove(name));
    }
  }

  autosave(): void {
    try {
      const { value, parts } = this.core.call("player.autosave", null);
      this.keep(value, parts);
    } catch (error) {
      this.notices.warn(messageOf(error));
    }
  }

  private restore(name: string, file: StoredFile | undefined): void {
    const date = file?.time ? dateOf(file.time) : null;
    this.core.call("player.restore", { name, date }, ...(file ? [file.bytes] : []));
    if (file) this.files.set(name, file);
    else this.files.delete(name);
  }

  /** Returns whether the browser allowed it. */
  private attempt(useStorage: () => void): boolean {
    try {
      useStorage();
      return true;
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      const cause = isFull
        ? "This browser's storage is full."
        : "This browser lets the page store nothing.";
      this.notices.warn(`${cause} ${ADVICE}`);
      return false;
    }
  }

  private showDialog(): void {
    const list = find(this.dialog, "ul", HTMLElement);
    for (const link of list.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    const row = (name: string, bytes: Bytes, when: string) =>
      make("li", {}, downloadLink(name, bytes), make("span", { className: "faint" }, when));
    const kept = [...this.files].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
    list.replaceChildren(
      ...this.core.call("player.save", null).parts.map((it) => row("now.save", it, "this moment")),
      ...kept.map(([name, { bytes, time }]) => row(name, bytes, time ? dateOf(time) : "damaged")),
    );
    find(this.dialog, ".failure", HTMLElement).textContent = "";
    this.dialog.showModal();
  }

  private async load(files: File[]): Promise<void> {
    try {
      for (const file of files) {
        this.core.call("lab.checkLength", { name: file.name, length: file.size });
        this.core.call("player.load", { name: file.name }, await bytesOf(file));
        this.onLoaded();
        this.notices.show(`Loaded ${file.name}`);
      }
      this.dialog.close();
    } catch (error) {
      if (this.dialog.open)
        find(this.dialog, ".failure", HTMLElement).textContent = messageOf(error);
      else this.notices.warn(messageOf(error));
    }
  }
}
