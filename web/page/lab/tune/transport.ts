// Plays the tune, and knows how far it has got.

import type { Bytes, TuneSubject } from "../../calls.ts";
import { Loudspeakers } from "../../sound/loudspeakers.ts";
import { type Context, latestOnly } from "../context.ts";

export class Transport {
  isPlaying = false;
  /** The seconds of the tune that have been heard. */
  place = 0;
  /** Goes on with the subject as it now is, from the same place. */
  readonly restart: () => void;
  private speakers: Promise<Loudspeakers> | undefined;
  private latency = 0;
  private isHeard = false;
  /** A place that has been asked for, until the thread has gone there. */
  private sought: number | null = 0;

  constructor(
    private readonly context: Context,
    private readonly subject: () => TuneSubject,
    onScopes: (waves: Bytes[]) => void,
  ) {
    // With a mistyped flag, a tune that is being heard goes on as it was.
    const refuse = (error: unknown) =>
      this.isHeard && this.sought === null ? context.fail(error) : this.fail(error);
    this.restart = latestOnly(() => this.begin(), refuse);
    context.threads.quick.onNews = (news) => {
      if ("scopes" in news) onScopes(news.scopes);
      if ("failure" in news) this.fail(new Error(news.failure));
      if (this.sought !== null) return;
      if ("progress" in news)
        this.place = Math.max(news.progress.made - news.queued - this.latency, this.place);
      if ("hasEnded" in news) {
        this.pause();
        this.seek(0);
        onScopes([]);
      }
    };
    context.signal.addEventListener(
      "abort",
      () =>
        void this.speakers?.then(
          (it) => it.close(),
          () => undefined,
        ),
    );
  }

  /** Call this during a click, a tap or a key. */
  play(): void {
    this.speakers ??= Loudspeakers.open(this.context.threads.quick);
    this.speakers.then(
      (it) => it.setRunning(true),
      () => undefined,
    );
    this.isPlaying = true;
    this.restart();
  }

  pause(): void {
    this.isPlaying = this.isHeard = false;
    this.context.threads.quick.order({ source: null });
  }

  seek(seconds: number): void {
    this.place = this.sought = seconds;
    this.restart();
  }

  /** Silences these voices, counted from 0, without starting the tune again. */
  mute(voices: number[]): void {
    if (this.isPlaying && this.sought === null)
      this.context.threads.quick.call("tune.mute", { voices }).catch(this.fail);
    else this.restart();
  }

  private async begin(): Promise<void> {
    const speakers = this.isPlaying && this.speakers;
    if (!speakers) return;
    const { rateHz, latency } = await speakers;
    const { quick } = this.context.threads;
    const from = this.sought;
    this.latency = latency;
    await quick.call("tune.play", { subject: this.subject(), from, rateHz });
    if (this.sought === from) this.sought = null;
    this.isHeard = this.isPlaying;
    quick.order({ source: this.isPlaying ? "tune" : null });
  }

  private readonly fail = (error: unknown): void => {
    this.pause();
    this.context.fail(error);
  };
}
