// The threads that work on one file, each with its own copy of that and of the files beside it.

import type { Bytes, Catalogue } from "../calls.ts";
import { bytesOf } from "../dom.ts";
import { Thread } from "../thread.ts";

/** A thread's work cannot be stopped, so only drafts are begun until a slider has been still this long. */
export const SETTLE_MILLISECONDS = 120;

export class Threads {
  /** For whatever must follow a control at once: drafts, or live sound. */
  readonly quick: Thread;
  /** For whatever may take a while. */
  readonly slow: [Thread, ...Thread[]];

  constructor(module: WebAssembly.Module) {
    this.quick = new Thread(module);
    this.slow = [new Thread(module)];
    if (navigator.hardwareConcurrency > 3) this.slow.push(new Thread(module));
  }

  /** Returns the file's bytes. */
  async add(file: File): Promise<Bytes> {
    const { name, size: length } = file;
    await this.quick.call("lab.checkLength", { name, length });
    const bytes = await bytesOf(file).catch(() => {
      throw new Error(`${name}: it cannot be read; if this is a folder, give the files in it`);
    });
    await Promise.all(
      [this.quick, ...this.slow].map((it) => it.call("lab.addFile", { name }, bytes)),
    );
    return bytes;
  }

  close(): void {
    for (const thread of [this.quick, ...this.slow]) thread.close();
  }
}

/** What the view of a picture or a tune is given. */
export interface Context {
  name: string;
  threads: Threads;
  catalogue: Catalogue;
  /** Tells the user of a failure. */
  fail: (error: unknown) => void;
  /** Takes that away again. */
  clearFailure: () => void;
  /** Aborts when another file takes this one's place. */
  signal: AbortSignal;
}

export interface View {
  readonly root: HTMLElement;
  /** Gives a flag one of the threads' files as its value. Returns whether the view has that flag. */
  useFile(flag: string, name: string): boolean;
}

/** Makes a task that never runs twice at once: calls during a run lead to one more run after it. */
export function latestOnly(task: () => Promise<void>, fail: (error: unknown) => void): () => void {
  let [isRunning, isWanted] = [false, false];
  const run = () => {
    isWanted = isRunning;
    if (isRunning) return;
    isRunning = true;
    void task()
      .catch(fail)
      .finally(() => {
        isRunning = false;
        if (isWanted) run();
      });
  };
  return run;
}
