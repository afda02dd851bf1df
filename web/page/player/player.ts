// A game on a page: it passes on what the player does, and runs the ticks that are due.

import "./player.css";
import type { Action, Bytes, Flag, GameFacts, GameStatus } from "../calls.ts";
import { Core } from "../core.ts";
import { find, fromTemplate, messageOf } from "../dom.ts";
import { Bar } from "./bar.ts";
import { Gamepads } from "./gamepads.ts";
import { Keyboard } from "./keyboard.ts";
import { Notices } from "./notices.ts";
import markup from "./player.html";
import { Pointer } from "./pointer.ts";
import { Saves } from "./saves.ts";
import { Screen } from "./screen.ts";
import { GameSound } from "./sound.ts";

export interface GameFile {
  /** What an error calls it. */
  name: string;
  bytes: Bytes;
  tape?: Bytes | undefined;
  flags: Flag[];
}

export class Player {
  private readonly root = fromTemplate(markup);
  private readonly tube = find(this.root, ".tube", HTMLElement);
  private readonly leftGame = find(this.root, ".left-game", HTMLElement);
  private readonly closing = new AbortController();
  private readonly notices = new Notices(this.root);
  private readonly gamepads = new Gamepads((action) => this.act(action));
  private readonly screen: Screen;
  private readonly saves: Saves;
  private readonly sound: GameSound;
  private readonly keyboard: Keyboard;
  private readonly bar: Bar;

  static async open(parent: Element, module: WebAssembly.Module, game: GameFile): Promise<Player> {
    const core = await Core.of(module);
    const facts = core.call("player.open", { name: game.name }, game.bytes).value;
    return new Player(parent, module, core, facts, game);
  }

  private constructor(
    parent: Element,
    module: WebAssembly.Module,
    private readonly core: Core,
    facts: GameFacts,
    game: GameFile,
  ) {
    const { root, notices } = this;
    const { signal } = this.closing;
    const act = (action: Action) => this.act(action);
    parent.append(root);
    this.tube.setAttribute("aria-label", facts.title);
    this.screen = new Screen(root, core, signal);
    this.saves = new Saves(root, core, facts.id, notices, signal);
    this.saves.onLoaded = () => this.enterSession();
    this.sound = new GameSound(module, game, notices);
    this.keyboard = new Keyboard(root, act, signal);
    this.bar = new Bar(root, core.call("lab.catalogue", null).value, facts, act);
    new Pointer(root, facts.watchesPointer, act).listen(signal);
    this.listen(game.flags, signal);
    this.start(game.flags, game.tape);
    requestAnimationFrame(() => this.frame());
  }

  autosave(): void {
    this.saves.autosave();
  }

  close(): void {
    this.autosave();
    this.closing.abort();
    this.sound.close();
    this.root.remove();
  }

  private listen(flags: Flag[], signal: AbortSignal): void {
    // A tap counts as leave to make sound only when it ends.
    for (const name of ["mousedown", "keydown", "pointerup", "touchend"]) {
      this.root.addEventListener(name, () => this.sound.allow(), { capture: true });
    }
    const followVisibility = () => {
      this.sound.setHidden(document.hidden);
      // A phone may close a hidden tab without another word.
      if (document.hidden) this.saves.autosave();
      else this.core.call("player.resume", { now: performance.now() });
    };
    document.addEventListener("visibilitychange", followVisibility, { signal });
    addEventListener("pagehide", () => this.saves.autosave(), { signal });
    find(this.leftGame, "button", HTMLElement).onclick = () => this.start(flags);
  }

  private start(flags: Flag[], tape?: Bytes): void {
    this.core.call("player.start", { flags, now: performance.now() }, ...(tape ? [tape] : []));
    this.enterSession();
  }

  /** Call this whenever the module has begun another session. */
  private enterSession(): void {
    this.leftGame.hidden = true;
    this.tube.focus({ preventScroll: true });
    this.act({ showHotSpots: this.bar.showsHotSpots });
    this.advance();
  }

  private frame(): void {
    if (this.closing.signal.aborted) return;
    requestAnimationFrame(() => this.frame());
    if (this.gamepads.poll()) this.sound.allow();
    this.advance();
    this.screen.present();
  }

  /** Returns whether the game has a use for the action. */
  private act(action: Action): boolean {
    if (!this.isRunning()) return false;
    try {
      const isUsed = this.core.call("player.act", { action }).value;
      // Its sound need not wait for the screen.
      if (typeof action === "string" || !("point" in action)) this.advance();
      return isUsed;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  private isRunning(): boolean {
    return !document.hidden && this.leftGame.hidden && !this.closing.signal.aborted;
  }

  private advance(): void {
    const now = performance.now();
    const isCovered = !this.isRunning() || this.root.querySelector("dialog[open]") !== null;
    try {
      if (isCovered) {
        this.core.call("player.resume", { now });
        this.sound.pause();
        return;
      }
      const given = { now, stick: this.gamepads.stick, sound: this.sound.progress };
      const { value: status, parts } = this.core.call("player.advance", given);
      this.saves.keep(status, parts);
      this.follow(status);
    } catch (error) {
      this.fail(error);
    }
  }

  private follow(status: GameStatus): void {
    this.sound.follow(status);
    if (status.hasChanged) this.screen.update(this.sound.delayOfFilm(status));
    this.keyboard.follow(status);
    this.bar.follow(status);
    this.tube.dataset.tick = String(status.ticksPlayed);
    if (status.notice) this.notices.show(status.notice);
    for (const message of status.messages) console.log(message);
    for (const warning of status.warnings) this.notices.warn(warning);
    if (status.hasQuit) {
      this.saves.autosave();
      this.leftGame.hidden = false;
      find(this.leftGame, "button", HTMLElement).focus();
    }
  }

  private fail(error: unknown): void {
    this.notices.warn(messageOf(error));
    if (error instanceof Error && error.cause) {
      this.closing.abort();
      this.sound.close();
    }
  }
}
