// What a page's threads say to each other.

import type { Bytes, Calls, Progress } from "./calls.ts";

export type SoundSource = "gameSound" | "tune";

export type PumpOrder =
  /** The port leads to the worklet, which is asked for so many frames at a time. */
  | { port: MessagePort; rateHz: number; burstFrames: number }
  /** `null` stops the sound where it is. */
  | { source: SoundSource | null };

export type PumpNews =
  /** `queued` is how many seconds of what has been made are yet to be played. */
  | { progress: Progress; queued: number; gaps: number }
  | { scopes: Bytes[] }
  | { hasEnded: true }
  | { failure: string };

export type ToWorker =
  | { module: WebAssembly.Module }
  | { name: keyof Calls; given: Calls[keyof Calls][0]; parts: Bytes[] }
  | { pump: PumpOrder };

export type FromWorker =
  { value: unknown; parts: Bytes[] } | { error: string } | { news: PumpNews };

/** How many frames the worklet has played in all, and whether it has just run out. */
export interface Demand {
  taken: number;
  hasRunOut: boolean;
}
