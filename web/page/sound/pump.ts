// Keeps the worklet's queue filled, from a thread that does nothing else.
//
// The chips do not run in the worklet itself, since joining a long tune in its middle takes more
// time than a worklet has.

import type { Core } from "../core.ts";
import { messageOf } from "../dom.ts";
import type { Demand, PumpNews, PumpOrder, SoundSource } from "../messages.ts";

const FRAME_BYTES = 8;
const LEAST_FRAMES = 128;
/** How many seconds are kept queued beyond one burst. Nothing in a tune waits on the player. */
const LEAST_MARGIN = { gameSound: 0.012, tune: 0.06 };
/** After a gap the margin grows by this, and it shrinks by as much after each `CALM_SECONDS`. */
const MARGIN_STEP = 0.015;
const MOST_EXTRA_MARGIN = 0.2;
const CALM_SECONDS = 10;
const SCOPES_PER_SECOND = 30;

export class Pump {
  private output: Extract<PumpOrder, { port: MessagePort }> | undefined;
  private source: SoundSource | null = null;
  private sent = 0;
  private taken = 0;
  /** Whether the queue was meant to be kept from running out. */
  private isFlowing = false;
  private extraMargin = 0;
  private gaps = 0;
  /** These two count frames, as `sent` does. */
  private marginChangedAt = 0;
  private scopesSentAt = 0;

  constructor(
    private readonly core: Core,
    private readonly tell: (news: PumpNews) => void,
  ) {}

  obey(order: PumpOrder): void {
    if ("source" in order) {
      this.source = order.source;
    } else {
      this.output = order;
      order.port.onmessage = ({ data }: MessageEvent<Demand>) => this.meet(data, order.rateHz);
    }
    this.fill();
  }

  private meet({ taken, hasRunOut }: Demand, rateHz: number): void {
    this.taken = taken;
    const isGap = hasRunOut && this.isFlowing;
    if (isGap || this.sent - this.marginChangedAt > CALM_SECONDS * rateHz) {
      const margin = this.extraMargin + (isGap ? MARGIN_STEP : -MARGIN_STEP);
      this.extraMargin = Math.min(Math.max(margin, 0), MOST_EXTRA_MARGIN);
      this.marginChangedAt = this.sent;
      this.gaps += Number(isGap);
    }
    this.fill();
  }

  fill(): void {
    const { output, source } = this;
    this.isFlowing &&= source !== null;
    if (!output || !source) return;
    const { port, rateHz, burstFrames } = output;
    const target = burstFrames + (LEAST_MARGIN[source] + this.extraMargin) * rateHz;
    const frames = Math.floor(target - (this.sent - this.taken));
    if (frames < LEAST_FRAMES) return;
    try {
      const { value: progress, parts } = this.core.call(`${source}.render`, { frames });
      const [sound] = parts;
      this.isFlowing = sound?.length === frames * FRAME_BYTES;
      if (!progress || !sound) return;
      this.sent += sound.length / FRAME_BYTES;
      port.postMessage(new Float32Array(sound.buffer), [sound.buffer]);
      this.tell({ progress, queued: (this.sent - this.taken) / rateHz, gaps: this.gaps });
      if (source === "tune") this.followTune(rateHz);
    } catch (error) {
      this.source = null;
      this.tell({ failure: messageOf(error) });
    }
  }

  private followTune(rateHz: number): void {
    if (!this.isFlowing) {
      this.source = null;
      this.tell({ hasEnded: true });
    } else if (this.sent - this.scopesSentAt >= rateHz / SCOPES_PER_SECOND) {
      this.scopesSentAt = this.sent;
      this.tell({ scopes: this.core.call("tune.scopes", null).parts });
    }
  }
}
