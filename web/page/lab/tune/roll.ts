// A piano roll of the part of the tune that is playing. `analyse` in web/src/lab/tune.rs says what a
// stroke's four numbers are.

import type { Bytes } from "../../calls.ts";
import { context2d } from "../../dom.ts";
import { colourOf } from "./scopes.ts";

const PIXELS_PER_SECOND = 60;
/** The share of the width at which the present moment is. */
const PLAYHEAD = 0.2;
const CUT = -1;
const LOST = -2;

export class Roll {
  private strokes = new Float32Array();
  private keys = { lowest: 60, highest: 72 };

  constructor(private readonly canvas: HTMLCanvasElement) {}

  take(strokes: Bytes | undefined): void {
    this.strokes = new Float32Array(strokes?.buffer ?? new ArrayBuffer());
    const keys = this.strokes.filter((key, at) => at % 4 === 2 && key >= 0);
    this.keys = {
      lowest: keys.reduce((least, it) => Math.min(least, it), 60),
      highest: keys.reduce((most, it) => Math.max(most, it), 72),
    };
  }

  draw(now: number, muted: Set<number>): void {
    const { canvas, strokes, keys } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = context2d(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    // The drums have two rows to themselves, below a gap.
    const row = height / (keys.highest - keys.lowest + 6);
    const top = (key: number) => (key < 0 ? height - 2.5 * row : (keys.highest - key + 1) * row);
    context.fillStyle = "#22262f";
    for (let key = 12 * Math.ceil(keys.lowest / 12); key <= keys.highest; key += 12) {
      context.fillRect(0, top(key) + row, width, 1);
    }
    const style = getComputedStyle(canvas);
    const missed = {
      [CUT]: style.getPropertyValue("--cut"),
      [LOST]: style.getPropertyValue("--lost"),
    };
    for (let at = 0; at < strokes.length; at += 4) {
      const left = PLAYHEAD * width + ((strokes[at] ?? 0) - now) * PIXELS_PER_SECOND;
      const length = Math.max((strokes[at + 1] ?? 0) * PIXELS_PER_SECOND - 1, 2);
      if (left > width || left + length < 0) continue;
      const [key = 0, voice = 0] = strokes.subarray(at + 2, at + 4);
      context.globalAlpha = muted.has(voice) ? 0.2 : 1;
      context.fillStyle = voice === CUT || voice === LOST ? missed[voice] : colourOf(voice);
      // A note that is not heard is thinner too, for those who cannot tell its colour.
      const thickness = Math.max(voice < 0 ? row / 2 : row - 1, voice < 0 ? 1.5 : 3);
      context.fillRect(left, top(key) + (row - thickness) / 2, length, thickness);
    }
    Object.assign(context, { globalAlpha: 1, fillStyle: "#fff" });
    context.fillRect(PLAYHEAD * width, 0, 1, height);
  }
}
