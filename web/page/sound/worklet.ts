// Plays the blocks of stereo frames that the pump sends, and tells it how far it has got.

import type { Demand } from "../messages.ts";

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

/** Where sound stops or starts, it gets this much nearer to its new level in each frame. */
const EASING = 1 / 64;

class Queue extends AudioWorkletProcessor {
  private pump: MessagePort | undefined;
  private readonly blocks: Float32Array[] = [];
  private offset = 0;
  private taken = 0;
  private last = [0, 0];
  private gain = 0;
  private isEmpty = true;

  constructor() {
    super();
    this.port.onmessage = ({ data: pump }: MessageEvent<MessagePort>) => {
      this.pump = pump;
      pump.onmessage = ({ data }: MessageEvent<Float32Array>) => {
        if (data.length > 0) this.blocks.push(data);
      };
    };
  }

  process(_inputs: unknown, [sides = []]: Float32Array[][]): boolean {
    const wasEmpty = this.isEmpty;
    const before = this.taken;
    for (let frame = 0; frame < (sides[0]?.length ?? 0); frame++) {
      const block = this.blocks[0];
      this.gain += ((block ? 1 : 0) - this.gain) * EASING;
      for (let side = 0; side < sides.length; side++) {
        const level = (this.last[side] = block?.[this.offset + side] ?? this.last[side] ?? 0);
        const samples = sides[side];
        if (samples) samples[frame] = level * this.gain;
      }
      this.isEmpty = !block;
      if (block) this.advance(block);
    }
    const hasRunOut = this.isEmpty && (!wasEmpty || this.taken > before);
    if (this.taken > before || hasRunOut) {
      this.pump?.postMessage({ taken: this.taken, hasRunOut } satisfies Demand);
    }
    return true;
  }

  private advance(block: Float32Array): void {
    this.taken++;
    this.offset += 2;
    if (this.offset >= block.length) {
      this.blocks.shift();
      this.offset = 0;
    }
  }
}

registerProcessor("queue", Queue);
