// A scope for each voice of the card, which is also the button that mutes it.

import type { Bytes } from "../../calls.ts";
import { context2d, make, setPressed } from "../../dom.ts";

const SIZE = { width: 320, height: 120 };
/** A wave quieter than this is not enlarged to fill its scope. */
const QUIETEST_FULL_SCALE = 0.04;

/** From green to magenta, since red and yellow mean lost and cut. */
export function colourOf(voice: number): string {
  return `hsl(${90 + ((90 + voice * 137) % 230)} 90% ${voice % 8 < 4 ? 64 : 78}%)`;
}

export class Scopes {
  private canvases: HTMLCanvasElement[] = [];
  private peak = QUIETEST_FULL_SCALE;

  constructor(private readonly root: Element) {}

  /** `muted` is changed as the buttons are pressed, and then `onChange` is called. */
  setVoices(names: string[], muted: Set<number>, onChange: () => void): void {
    this.canvases = names.map(() => make("canvas", { ...SIZE, "aria-hidden": "true" }));
    const buttons = this.canvases.map((canvas, voice) => {
      const label = `${voice + 1} ${names[voice] ?? ""}`;
      const button = make(
        "button",
        { className: "scope", "aria-label": `Mute voice ${label}` },
        canvas,
        make("span", {}, label),
      );
      setPressed(button, muted.has(voice));
      button.onclick = () => {
        if (!muted.delete(voice)) muted.add(voice);
        setPressed(button, muted.has(voice));
        onChange();
      };
      return button;
    });
    this.root.replaceChildren(...buttons);
    this.draw([]);
  }

  /** All the scopes have one scale, which follows the loudest. */
  draw(parts: Bytes[]): void {
    const waves = parts.map((it) => new Float32Array(it.buffer));
    const loudest = waves.map((wave) => wave.reduce((most, it) => Math.max(most, Math.abs(it)), 0));
    this.peak = Math.max(this.peak * 0.99, QUIETEST_FULL_SCALE, ...loudest);
    for (const [voice, canvas] of this.canvases.entries()) {
      const wave = steadyHalf(waves[voice] ?? new Float32Array(4));
      const context = context2d(canvas);
      context.fillRect(0, 0, SIZE.width, SIZE.height);
      context.beginPath();
      for (const [at, level] of wave.entries()) {
        context.lineTo(
          (at * SIZE.width) / (wave.length - 1),
          (SIZE.height / 2) * (1 - (0.9 * level) / this.peak),
        );
      }
      Object.assign(context, { strokeStyle: colourOf(voice), lineWidth: 3, lineJoin: "round" });
      context.stroke();
    }
  }
}

/** Half of a wave, from its steepest rise through zero, so that a steady note stands still. */
function steadyHalf(wave: Float32Array): Float32Array {
  const half = wave.length / 2;
  let [start, steepest] = [0, 0];
  for (let at = 1; at < half; at++) {
    const [before = 0, after = 0] = [wave[at - 1], wave[at]];
    if (before <= 0 && after > 0 && after - before > steepest)
      [start, steepest] = [at, after - before];
  }
  return wave.subarray(start, start + half);
}
