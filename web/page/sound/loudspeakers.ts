// The browser's sound output, fed by a thread's pump.

import type { Thread } from "../thread.ts";
import worklet from "./worklet.ts?script";

export class Loudspeakers {
  private readonly context = new AudioContext({ latencyHint: "interactive" });
  private readonly gain = new GainNode(this.context);
  private volume = 1;

  /** A browser lets this be heard only if it is called during a click, a tap or a key. */
  static async open(thread: Thread): Promise<Loudspeakers> {
    if (!isSecureContext) throw new Error("a browser plays this only from a file or over https");
    const speakers = new Loudspeakers();
    const { context, gain, rateHz } = speakers;
    // From a file, Chromium loads a worklet from a `data:` address and not from a `blob:` one.
    await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(worklet)}`);
    const queue = new AudioWorkletNode(context, "queue", {
      numberOfInputs: 0,
      outputChannelCount: [2],
    });
    queue.connect(gain).connect(context.destination);
    const { port1, port2 } = new MessageChannel();
    queue.port.postMessage(port1, [port1]);
    // Firefox gives no base latency, and asks for about 10 ms at a time.
    thread.order({
      port: port2,
      rateHz,
      burstFrames: Math.max(context.baseLatency, 0.01) * rateHz,
    });
    return speakers;
  }

  get rateHz(): number {
    return this.context.sampleRate;
  }

  get isRunning(): boolean {
    return this.context.state === "running";
  }

  /** The seconds from the worklet to the ear. Safari does not know the second part. */
  get latency(): number {
    return this.context.baseLatency + (this.context.outputLatency || 0);
  }

  setVolume(volume: number): void {
    if (volume !== this.volume) this.gain.gain.setTargetAtTime(volume, 0, 0.01);
    this.volume = volume;
  }

  setRunning(isRunning: boolean): void {
    if (this.context.state !== "closed")
      void (isRunning ? this.context.resume() : this.context.suspend());
  }

  close(): void {
    void this.context.close();
  }
}
