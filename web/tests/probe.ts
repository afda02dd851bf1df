// What the tests and the benchmark put into a page, to drive it and to watch it.

import type { Bytes } from "../page/calls.ts";
import { Core } from "../page/core.ts";
import { compileModule, requiredFile } from "../page/embedded.ts";

const RECORDER = `registerProcessor("recorder", class extends AudioWorkletProcessor {
  process([[left]]) { if (left) this.port.postMessage([currentTime, left]); return true; }
});`;

const toBase64 = (bytes: Uint8Array) =>
  btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join(""));

class Probe {
  /** The left side of all that the page has played, in blocks, each with its time by `context`. */
  readonly heard: [number, Float32Array][] = [];
  context: AudioContext | undefined;
  readonly pad = {
    index: 0,
    axes: [0, 0],
    buttons: Array.from({ length: 16 }, () => ({ pressed: false })),
  };
  private frameCallbacks: FrameRequestCallback[] = [];
  private now = 1000;

  /** Makes the page's time stand still, except in `runFrames`. */
  holdClock(): void {
    performance.now = () => this.now;
    window.requestAnimationFrame = (callback) => this.frameCallbacks.push(callback);
    // A game that can be heard would keep time with its sound.
    Object.defineProperty(AudioContext.prototype, "state", { value: "suspended" });
  }

  runFrames(count: number, refreshHz = 60): void {
    for (let frame = 0; frame < count; frame++) {
      this.now += 1000 / refreshHz;
      for (const callback of this.frameCallbacks.splice(0)) callback(this.now);
    }
  }

  plugInGamepad(): void {
    navigator.getGamepads = () => [null, this.pad as unknown as Gamepad];
  }

  /** Records whatever is connected to the loudspeakers from now on. */
  record(): void {
    const connect = Reflect.get(GainNode.prototype, "connect") as (
      this: AudioNode,
      to: AudioNode,
    ) => AudioNode;
    const tap = async (node: AudioNode) => {
      const context = (this.context = node.context as AudioContext);
      await context.audioWorklet.addModule(`data:text/javascript,${encodeURIComponent(RECORDER)}`);
      const recorder = new AudioWorkletNode(context, "recorder");
      recorder.port.onmessage = ({ data }: MessageEvent<[number, Float32Array]>) =>
        this.heard.push(data);
      connect.call(node, recorder);
      connect.call(recorder, context.destination);
    };
    Reflect.set(GainNode.prototype, "connect", function (this: AudioNode, to: AudioNode) {
      void tap(this);
      return connect.call(this, to);
    });
  }

  /** The peak of each block that has been played since a time. */
  peaksSince(time: number): number[] {
    return this.heard
      .filter(([at]) => at >= time)
      .map(([, block]) => Math.max(...block.map(Math.abs)));
  }

  /** The pitch of the last half second, by the usual time between its rises through zero. */
  pitchHz(): number {
    const rate = this.context?.sampleRate ?? 1;
    const samples = this.heard.slice(-Math.round(rate / 256)).flatMap(([, block]) => [...block]);
    const peak = Math.max(...samples);
    const rises: number[] = [];
    let isLow = false;
    for (const [at, sample] of samples.entries()) {
      if (isLow && sample > peak / 3) rises.push(at);
      if (Math.abs(sample) > peak / 3) isLow = sample < 0;
    }
    const periods = rises.slice(1).map((at, index) => at - (rises[index] ?? 0));
    return rate / (periods.sort((a, b) => a - b)[periods.length >> 1] ?? NaN);
  }

  tape(): string {
    return new TextDecoder().decode(requiredFile("tape"));
  }

  /** Plays the page's tape on a new instance of its module. The files are in base64. */
  async playTape(video: string, goldens: string[][]) {
    const core = await Core.of(await compileModule());
    const files = [requiredFile("game"), requiredFile("tape")];
    const start = performance.now();
    const { value, parts } = core.call("tape.play", { video, goldens }, ...files);
    return { ...value, seconds: (performance.now() - start) / 1000, files: parts.map(toBase64) };
  }

  /** The middle pixel of each dot on a canvas, in base64. */
  dotsOn(selector: string, across: number, down: number): string {
    const canvas = document.querySelector<HTMLCanvasElement>(selector);
    const pixels = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
    if (!pixels) return "";
    const dots = new Uint32Array(across * down).map((_, at) => {
      const x = Math.floor((((at % across) + 0.5) * pixels.width) / across);
      const y = Math.floor(((Math.floor(at / across) + 0.5) * pixels.height) / down);
      return new DataView(pixels.data.buffer).getUint32(4 * (y * pixels.width + x), true);
    });
    return toBase64(new Uint8Array(dots.buffer));
  }

  /** Drops or pastes files, each a name and base64, as a user would. */
  give(how: "drop" | "paste", files: [string, string][]): void {
    const data = new DataTransfer();
    for (const [name, text] of files)
      data.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
    const event = new Event(how, { bubbles: true, cancelable: true });
    (document.querySelector(".tube") ?? document.body).dispatchEvent(
      Object.assign(event, { dataTransfer: data, clipboardData: data }),
    );
  }

  /** Keeps each download for `downloaded`, since a page's own policy forbids it to read one back. */
  keepDownloads(): void {
    const create = URL.createObjectURL.bind(URL);
    URL.createObjectURL = (blob) => {
      const address = create(blob);
      this.blobs.set(address, blob as Blob);
      return address;
    };
    addEventListener("click", (event) => {
      if (event.target instanceof HTMLAnchorElement) event.preventDefault();
    });
  }

  /** Each link's name, and its file in base64. */
  downloaded(selector: string): Promise<[string, string][]> {
    const read = async ({ download, href }: HTMLAnchorElement): Promise<[string, string]> => {
      const bytes: Bytes = new Uint8Array(
        (await this.blobs.get(href)?.arrayBuffer()) ?? new ArrayBuffer(),
      );
      return [download, toBase64(bytes)];
    };
    return Promise.all([...document.querySelectorAll<HTMLAnchorElement>(selector)].map(read));
  }

  private readonly blobs = new Map<string, Blob>();
}

declare global {
  var probe: Probe;
}
globalThis.probe = new Probe();
