// A game's sound, which a thread makes from the orders that the game gives.

import type { Bytes, Flag, GameStatus, Progress } from "../calls.ts";
import { messageOf } from "../dom.ts";
import { Loudspeakers } from "../sound/loudspeakers.ts";
import { Abandoned, Thread } from "../thread.ts";
import type { Notices } from "./notices.ts";

const LONGEST_FILM_DELAY = 1;

export class GameSound {
  private readonly thread: Thread;
  private speakers: Loudspeakers | undefined;
  private isAllowed = false;
  private hasGame = false;
  private isPlaying = false;
  private latest = { progress: { run: 0, made: 0 }, queued: 0 };

  constructor(
    module: WebAssembly.Module,
    { bytes, flags }: { bytes: Bytes; flags: Flag[] },
    private readonly notices: Notices,
  ) {
    this.thread = new Thread(module);
    this.thread.onNews = (news) => {
      if ("progress" in news) this.latest = news;
      if ("failure" in news) this.fail(news.failure);
    };
    this.thread
      .call("gameSound.open", { flags }, bytes)
      .then(() => (this.hasGame = true), this.fail);
  }

  /** `null` until there can be any sound. */
  get progress(): Progress | null {
    return this.hasGame && this.speakers?.isRunning ? this.latest.progress : null;
  }

  /** Call this during each click, tap or key. */
  allow(): void {
    if (this.speakers?.isRunning === false) this.speakers.setRunning(true);
    if (this.isAllowed) return;
    this.isAllowed = true;
    Loudspeakers.open(this.thread).then((speakers) => (this.speakers = speakers), this.fail);
  }

  follow({ soundOrders: orders, volume, isSilent }: GameStatus): void {
    if (!this.speakers) return;
    const { rateHz } = this.speakers;
    if (orders) this.thread.call("gameSound.obey", { orders, rateHz }).catch(this.fail);
    this.speakers.setVolume(volume);
    this.setPlaying(!isSilent);
  }

  /** In how many seconds the sound that goes with a film's latest picture will be heard. */
  delayOfFilm({ placeOfFilm }: GameStatus): number {
    if (placeOfFilm === null || !this.speakers) return 0;
    const heard = this.latest.progress.made - this.latest.queued - this.speakers.latency;
    return Math.min(Math.max(placeOfFilm - heard, 0), LONGEST_FILM_DELAY);
  }

  pause(): void {
    this.setPlaying(false);
  }

  setHidden(isHidden: boolean): void {
    this.pause();
    this.speakers?.setRunning(!isHidden);
  }

  close(): void {
    this.thread.close();
    this.speakers?.close();
    this.speakers = undefined;
  }

  private setPlaying(isPlaying: boolean): void {
    if (isPlaying !== this.isPlaying) this.thread.order({ source: isPlaying ? "gameSound" : null });
    this.isPlaying = isPlaying;
  }

  private readonly fail = (error: unknown): void => {
    if (!(error instanceof Abandoned)) this.notices.warn(`There is no sound: ${messageOf(error)}.`);
  };
}
