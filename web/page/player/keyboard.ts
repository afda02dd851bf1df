// The player's keys, and text from a keyboard on the screen or an input method.

import type { Action, GameStatus, KeyPress } from "../calls.ts";
import { find } from "../dom.ts";

/** The last character of Unicode's blocks of Latin letters. */
const LAST_LATIN = "\u024f";
/** The hidden field begins with these, since a phone tells of no Backspace in an empty one. */
const PADDING = " ".repeat(80);

/** `undefined` for a key that belongs to the browser or the desktop. */
function pressOf(event: KeyboardEvent): KeyPress | undefined {
  const { key, code, shiftKey: isShifted, repeat: isRepeat } = event;
  const isCharacter = Array.from(key).length === 1;
  const isThirdLevel =
    isCharacter && (event.getModifierState("AltGraph") || (event.altKey && !/[a-z\d]/i.test(key)));
  const isControl = event.ctrlKey && !isThirdLevel;
  if (event.metaKey || (event.altKey && !isThirdLevel) || (isControl && !key.startsWith("Arrow"))) {
    return undefined;
  }
  // A letter of another alphabet counts as the Latin one in its place.
  const latin = /^Key(.)$/.exec(code)?.[1] ?? (code === "Period" ? "." : key);
  const shortcut =
    isCharacter && key > LAST_LATIN ? (isShifted ? latin : latin.toLowerCase()) : key;
  const name = key === " " ? "Space" : shortcut;
  return { name, text: isCharacter ? key : "", isShifted, isControl, isRepeat };
}

export class Keyboard {
  private readonly tube: HTMLElement;
  private readonly field: HTMLInputElement;
  private readonly button: HTMLElement;
  private typed = PADDING;
  private isAtRest = false;
  private isTyping = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly act: (action: Action) => boolean,
    signal: AbortSignal,
  ) {
    this.tube = find(root, ".tube", HTMLElement);
    this.field = find(root, ".typing", HTMLInputElement);
    this.button = find(root, ".keyboard", HTMLElement);
    for (const element of [this.tube, this.field]) {
      element.addEventListener("keydown", (event) => this.press(event));
    }
    this.field.oninput = () => this.passOnText();
    this.field.onfocus = () => (this.field.value = this.typed = PADDING);
    this.button.onclick = () => this.field.focus({ preventScroll: true });

    const showHotSpots = (isHeld: boolean) => {
      const isPinned =
        find(root, ".hot-spots", HTMLElement).getAttribute("aria-pressed") === "true";
      act({ showHotSpots: isHeld || isPinned });
    };
    const followControl = ({ key, type }: KeyboardEvent) => {
      if (key === "Control") showHotSpots(type === "keydown");
      // The picture has an outline only for someone who has come to it by the keyboard.
      if (key === "Tab" && type === "keydown" && document.activeElement !== this.tube) {
        this.tube.classList.add("was-tabbed-to");
      }
    };
    addEventListener("keydown", followControl, { signal });
    addEventListener("keyup", followControl, { signal });
    addEventListener("blur", () => showHotSpots(false), { signal });
    this.tube.addEventListener("pointerdown", () => this.tube.classList.remove("was-tabbed-to"));
  }

  follow({ isAtRest, isTyping }: GameStatus): void {
    this.isAtRest = isAtRest;
    if (isTyping === this.isTyping) return;
    this.isTyping = isTyping;
    this.button.classList.toggle("is-wanted", isTyping);
    // Dead keys and input methods work only in a field.
    const [from, to] = isTyping ? [this.tube, this.field] : [this.field, this.tube];
    if (document.activeElement === from) to.focus({ preventScroll: true });
  }

  private press(event: KeyboardEvent): void {
    const press = event.isComposing ? undefined : pressOf(event);
    // While the game stands still, Tab leaves it for the buttons.
    if (!press || (press.name === "Tab" && this.isAtRest)) return;
    if (press.name === "F1") find(this.root, ".open-help", HTMLElement).click();
    if (press.name === "F1" || this.act({ key: press })) event.preventDefault();
  }

  /** A phone's keyboard rewrites whole words, so what it did is found from how the text has changed. */
  private passOnText(): void {
    const [before, after] = [Array.from(this.typed), Array.from(this.field.value)];
    const firstChange = before.findIndex((it, at) => it !== after[at]);
    const alike = firstChange < 0 ? before.length : firstChange;
    const press = (name: string, text: string) =>
      this.act({
        key: {
          name,
          text,
          isShifted: text !== text.toLowerCase(),
          isControl: false,
          isRepeat: false,
        },
      });
    this.typed = this.field.value;
    for (let count = alike; count < before.length && this.isTyping; count++) press("Backspace", "");
    for (const character of after.slice(alike)) press(character, character);
  }
}
