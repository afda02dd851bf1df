// Shows a monitor's dots at any size, each as large as every other.
//
// The canvas holds each dot as a block of whole pixels, a little larger than it is to be. The browser
// then shrinks that smoothly, which blends only the edges between dots.

import type { Bytes, Size } from "./calls.ts";
import { context2d, make } from "./dom.ts";

export function imageOf({ width, height }: Size, pixels: Bytes | undefined): ImageData {
  if (!pixels) throw new Error("the picture came without its pixels");
  return new ImageData(new Uint8ClampedArray(pixels.buffer), width, height);
}

/** A rectangle in CSS pixels, from the top left of the canvas's parent. */
export interface Place extends Size {
  left: number;
  top: number;
}

export class DotsCanvas {
  private readonly dots = make("canvas", { width: 1, height: 1 });

  constructor(private readonly canvas: HTMLCanvasElement) {}

  take(image: ImageData): void {
    resize(this.dots, image.width, image.height);
    context2d(this.dots).putImageData(image, 0, 0);
  }

  /** Draws as much of the picture at `place` as can be seen through a `window` at 0, 0. */
  draw(place: Place, window: Size): void {
    const across = visibleSpan(place.left, place.width, window.width, this.dots.width);
    const down = visibleSpan(place.top, place.height, window.height, this.dots.height);
    const { canvas } = this;
    resize(canvas, across.pixels, down.pixels);
    const context = context2d(canvas);
    context.imageSmoothingEnabled = across.shrinks || down.shrinks;
    context.imageSmoothingQuality = "high";
    const source = [across.first, down.first, across.count, down.count] as const;
    context.drawImage(this.dots, ...source, 0, 0, canvas.width, canvas.height);
    Object.assign(canvas.style, {
      left: `${across.start}px`,
      top: `${down.start}px`,
      width: `${across.length}px`,
      height: `${down.length}px`,
    });
  }
}

/** The whole dots that show along one axis, and where they go. */
function visibleSpan(start: number, length: number, window: number, dots: number) {
  const dot = Math.max(length, 1) / dots;
  const first = Math.min(Math.max(Math.floor(-start / dot), 0), dots - 1);
  const count = Math.max(Math.min(Math.ceil((window - start) / dot), dots) - first, 1);
  const scale = dot * devicePixelRatio;
  // A browser's own shrinking skips pixels once it goes below a half.
  const shrinks = scale < 0.5;
  const pixels = shrinks ? Math.ceil(count * scale) : count * Math.ceil(scale - 0.001);
  return { first, count, pixels, shrinks, start: start + first * dot, length: count * dot };
}

function resize(canvas: HTMLCanvasElement, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
