// An instance of the module on a thread of its own.

import type { Answer, Bytes, Calls } from "./calls.ts";
import type { FromWorker, PumpNews, PumpOrder, ToWorker } from "./messages.ts";
import source from "./worker.ts?script";

/** What a call is rejected with if its thread is closed first. */
export class Abandoned extends Error {}

interface Waiting {
  resolve(answer: unknown): void;
  reject(error: Error): void;
}

const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

export class Thread {
  onNews: (news: PumpNews) => void = () => undefined;
  private readonly worker = new Worker(address);
  /** The worker answers calls in the order in which they were made. */
  private readonly waiting: Waiting[] = [];
  private end: Error | undefined;

  constructor(module: WebAssembly.Module) {
    this.send({ module });
    this.worker.onerror = () =>
      this.close(new Error("this browser does not let the page start a thread"));
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("news" in data) this.onNews(data.news);
      else if ("error" in data) this.waiting.shift()?.reject(new Error(data.error));
      else this.waiting.shift()?.resolve(data);
    };
  }

  call<Name extends keyof Calls>(
    name: Name,
    given: Calls[Name][0],
    ...parts: Bytes[]
  ): Promise<Answer<Name>> {
    if (this.end) return Promise.reject(this.end);
    this.send({ name, given, parts });
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Tells the thread what sound to make, and for which worklet. */
  order(pump: PumpOrder): void {
    this.send({ pump }, "port" in pump ? [pump.port] : []);
  }

  close(reason: Error = new Abandoned()): void {
    this.end = reason;
    this.worker.terminate();
    for (const call of this.waiting.splice(0)) call.reject(reason);
  }

  private send(message: ToWorker, transfer: Transferable[] = []): void {
    this.worker.postMessage(message, transfer);
  }
}
