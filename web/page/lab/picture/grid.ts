// A small picture of each mode, which a click puts in view.

import type { Hardware } from "../../calls.ts";
import { context2d, make } from "../../dom.ts";
import type { Render } from "./renders.ts";

interface Cell {
  button: HTMLElement;
  canvas: HTMLCanvasElement;
  failure: HTMLElement;
}

export class Grid {
  private readonly cells = new Map<string, Cell>();

  constructor(root: Element, modes: Hardware[], choose: (mode: string) => void) {
    for (const { name, label, title, summary } of modes) {
      const canvas = make("canvas", { width: 4, height: 3, "aria-hidden": "true" });
      const failure = make("small", { className: "failure" });
      const button = make(
        "button",
        { className: "cell is-stale", value: name, title, onclick: () => choose(name) },
        canvas,
        make("span", {}, make("b", {}, label), " ", make("code", {}, name)),
        make("small", { className: "faint" }, summary),
        failure,
      );
      this.cells.set(name, { button, canvas, failure });
      root.append(button);
    }
  }

  show(mode: string, { picture, thumbnail = new ImageData(4, 3) }: Render): void {
    const cell = this.cells.get(mode);
    if (!cell) return;
    Object.assign(cell.canvas, { width: thumbnail.width, height: thumbnail.height });
    context2d(cell.canvas).putImageData(thumbnail, 0, 0);
    cell.failure.textContent = picture instanceof Error ? picture.message : "";
    cell.button.classList.remove("is-stale");
  }

  markStale(): void {
    for (const { button } of this.cells.values()) button.classList.add("is-stale");
  }

  markChosen(chosen: string): void {
    for (const [mode, { button }] of this.cells)
      button.setAttribute("aria-current", String(mode === chosen));
  }
}
