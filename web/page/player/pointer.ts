// The mouse, and fingers on the picture.

import type { Action, MouseButton } from "../calls.ts";
import { find, setPressed } from "../dom.ts";

const BUTTONS: Record<number, MouseButton> = { 0: "Left", 2: "Right" };
const MIDDLE_BUTTON = 1;
const WHEEL_PIXELS_A_ROW = 50;
/** A finger that moves further than so many CSS pixels is sliding, and does not tap. */
const TAP_REACH = 12;
const HOLD_MILLISECONDS = 500;

interface Finger {
  start: PointerEvent;
  /** Whether lifting it now would be a tap. */
  mayTap: boolean;
  /** The button that it holds down, in a game whose scripts follow drags. */
  held?: MouseButton;
  timer?: number;
}

export class Pointer {
  private readonly tube: HTMLElement;
  private readonly rightClick: HTMLElement;
  private finger: Finger | undefined;
  private wheelPixels = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly gameFollowsDrags: boolean,
    private readonly act: (action: Action) => void,
  ) {
    this.tube = find(root, ".tube", HTMLElement);
    this.rightClick = find(root, ".right-click", HTMLElement);
  }

  listen(signal: AbortSignal): void {
    const { tube, root, rightClick } = this;
    root.classList.toggle("has-touch", matchMedia("(any-pointer: coarse)").matches);
    rightClick.onclick = () =>
      setPressed(rightClick, rightClick.getAttribute("aria-pressed") !== "true");
    tube.oncontextmenu = (event) => event.preventDefault();
    tube.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });

    // Pointer events tell only of a mouse's first button, so it has events of its own. A finger makes
    // none of those, since its `pointerdown` is cancelled.
    tube.onmousedown = (event) => this.pressMouse(event);
    const releaseMouse = ({ button }: MouseEvent) => {
      if (BUTTONS[button]) this.act({ release: BUTTONS[button] });
    };
    addEventListener("mouseup", releaseMouse, { signal });
    tube.onpointerdown = (event) => {
      if (event.pointerType === "mouse") {
        tube.setPointerCapture(event.pointerId);
        this.point(event);
      } else {
        this.touch(event);
      }
    };
    tube.onpointermove = (event) => this.move(event);
    tube.onpointerup = tube.onpointercancel = (event) => this.lift(event);
  }

  private point({ clientX, clientY }: MouseEvent): void {
    const { left, top, width, height } = this.tube.getBoundingClientRect();
    this.act({ point: [(clientX - left) / width, (clientY - top) / height] });
  }

  private click(button: MouseButton): void {
    this.act({ hold: button });
    this.act({ release: button });
  }

  private pressMouse(event: MouseEvent): void {
    const button = BUTTONS[event.button];
    event.preventDefault();
    this.takeFocus();
    // A mouse event's place is rounded to a CSS pixel, but a pointer event has just given the true one.
    if (button) this.act({ hold: button });
    else if (event.button === MIDDLE_BUTTON) this.act("skip");
  }

  private takeFocus(): void {
    const isTyping = document.activeElement?.classList.contains("typing") && document.hasFocus();
    if (!isTyping) this.tube.focus({ preventScroll: true });
  }

  private turnWheel(event: WheelEvent): void {
    if (event.ctrlKey) return;
    event.preventDefault();
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    this.wheelPixels += isInPixels ? event.deltaY : Math.sign(event.deltaY) * WHEEL_PIXELS_A_ROW;
    if (Math.abs(this.wheelPixels) < WHEEL_PIXELS_A_ROW) return;
    this.act({ scroll: Math.sign(this.wheelPixels) });
    this.wheelPixels = 0;
  }

  private touch(event: PointerEvent): void {
    event.preventDefault();
    this.takeFocus();
    this.root.classList.add("has-touch");
    if (this.finger) {
      this.clickRight(this.finger);
      return;
    }
    const finger: Finger = (this.finger = { start: event, mayTap: !this.gameFollowsDrags });
    this.point(event);
    if (this.gameFollowsDrags) this.act({ hold: (finger.held = this.takeButton()) });
    else finger.timer = window.setTimeout(() => this.clickRight(finger), HOLD_MILLISECONDS);
  }

  private clickRight(finger: Finger): void {
    if (finger.mayTap) this.click("Right");
    finger.mayTap = false;
  }

  /** The button that the next tap stands for. */
  private takeButton(): MouseButton {
    const isRight = this.rightClick.getAttribute("aria-pressed") === "true";
    setPressed(this.rightClick, false);
    return isRight ? "Right" : "Left";
  }

  private move(event: PointerEvent): void {
    const { finger } = this;
    if (finger && finger.start.pointerId !== event.pointerId) return;
    if (finger?.mayTap) {
      const { clientX, clientY } = finger.start;
      if (Math.hypot(event.clientX - clientX, event.clientY - clientY) <= TAP_REACH) return;
      finger.mayTap = false;
    }
    this.point(event);
  }

  private lift({ pointerId, type }: PointerEvent): void {
    const { finger } = this;
    if (finger?.start.pointerId !== pointerId) return;
    this.finger = undefined;
    clearTimeout(finger.timer);
    if (finger.held) this.act({ release: finger.held });
    else if (finger.mayTap && type === "pointerup") this.click(this.takeButton());
  }
}
