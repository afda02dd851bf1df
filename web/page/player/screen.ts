// The game's picture: 4:3, and as large as its place allows.

import type { Size } from "../calls.ts";
import type { Core } from "../core.ts";
import { find } from "../dom.ts";
import { DotsCanvas, imageOf } from "../dots.ts";

export class Screen {
  private readonly stage: HTMLElement;
  private readonly tube: HTMLElement;
  private readonly canvas: DotsCanvas;
  private size: Size = { width: 0, height: 0 };
  private isStale = false;
  /** A film's pictures, which wait until their sound is heard. */
  private held: { due: number; image: ImageData }[] = [];

  constructor(
    root: Element,
    private readonly core: Core,
    signal: AbortSignal,
  ) {
    this.stage = find(root, ".stage", HTMLElement);
    this.tube = find(root, ".tube", HTMLElement);
    this.canvas = new DotsCanvas(find(this.tube, "canvas", HTMLCanvasElement));
    const observer = new ResizeObserver(() => this.fit());
    observer.observe(this.stage);
    signal.addEventListener("abort", () => observer.disconnect());
    // Moving to a screen with finer pixels resizes nothing.
    addEventListener("resize", () => this.fit(), { signal });
    this.fit();
  }

  /** Notes that the card has another picture, which is to be seen after so many seconds. */
  update(delay: number): void {
    if (delay > 0 || this.held.length > 0) {
      this.held.push({ due: performance.now() + 1000 * delay, image: this.draw() });
    } else {
      this.isStale = true;
    }
  }

  /** Call this once for each of the browser's frames. */
  present(): void {
    const waiting = this.held.findIndex(({ due }) => due > performance.now());
    const due = this.held.splice(0, waiting < 0 ? this.held.length : waiting).pop()?.image;
    const image = due ?? (this.isStale ? this.draw() : undefined);
    this.isStale = false;
    if (!image) return;
    this.canvas.take(image);
    this.canvas.draw({ left: 0, top: 0, ...this.size }, this.size);
  }

  private draw(): ImageData {
    const width = Math.round(this.size.width * devicePixelRatio);
    const { value, parts } = this.core.call("player.draw", { width });
    return imageOf(value, parts[0]);
  }

  /** The tube's edges fall between the screen's own pixels. */
  private fit(): void {
    const ratio = devicePixelRatio;
    const [across, down] = [this.stage.clientWidth * ratio, this.stage.clientHeight * ratio];
    const unit = Math.max(Math.floor(Math.min(across / 4, down / 3)), 1);
    this.size = { width: (4 * unit) / ratio, height: (3 * unit) / ratio };
    Object.assign(this.tube.style, {
      left: `${Math.floor((across - 4 * unit) / 2) / ratio}px`,
      top: `${Math.floor((down - 3 * unit) / 2) / ratio}px`,
      width: `${this.size.width}px`,
      height: `${this.size.height}px`,
    });
    this.isStale = true;
  }
}
