// Gamepads, which a browser tells of only when it is asked.

import type { Action } from "../calls.ts";

export class Gamepads {
  /** How far the left stick that leans most does so, to the right and down. */
  stick: [number, number] = [0, 0];
  private wereDown = new Set<string>();

  constructor(private readonly act: (action: Action) => void) {}

  /** Passes on the buttons that have gone down, and returns whether there were any. */
  poll(): boolean {
    const areDown = new Set<string>();
    let isAnyNew = false;
    this.stick = [0, 0];
    for (const { index, buttons, axes } of connected()) {
      const [across = 0, down = 0] = axes;
      if (Math.hypot(across, down) > Math.hypot(...this.stick)) this.stick = [across, down];
      for (const [button, { pressed }] of buttons.entries()) {
        if (!pressed) continue;
        areDown.add(`${index} ${button}`);
        if (this.wereDown.has(`${index} ${button}`)) continue;
        isAnyNew = true;
        this.act({ press: button });
      }
    }
    this.wereDown = areDown;
    return isAnyNew;
  }
}

function connected(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((it) => it !== null);
  } catch {
    // A frame's owner can forbid them.
    return [];
  }
}
