// Two pictures with a wipe between them, which can be zoomed and moved together.

import { find } from "../../dom.ts";
import { DotsCanvas } from "../../dots.ts";

export type Side = "left" | "right";
export const SIDES: Side[] = ["right", "left"];

const TUBE = 4 / 3;
const MAX_ZOOM = 32;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const clamp = (value: number, least: number, most: number) =>
  Math.min(Math.max(value, least), most);

export class Wipe {
  private readonly window: HTMLElement;
  private readonly divider: HTMLElement;
  private readonly canvases: Record<Side, DotsCanvas>;
  /** The width of both sides over their height. */
  private shape = TUBE;
  private split = 0.5;
  private zoom = 1;
  /** The shares of the picture's width and height that are in the middle of the window. */
  private centre: [number, number] = [0.5, 0.5];

  constructor(
    private readonly root: Element,
    signal: AbortSignal,
  ) {
    this.window = find(root, ".window", HTMLElement);
    this.divider = find(root, ".divider", HTMLElement);
    const canvasOf = (side: Side) =>
      new DotsCanvas(find(root, `.${side} canvas`, HTMLCanvasElement));
    this.canvases = { left: canvasOf("left"), right: canvasOf("right") };
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(this.window);
    signal.addEventListener("abort", () => observer.disconnect());
    find(root, ".zoom-in", HTMLElement).onclick = () => this.zoomBy(2);
    find(root, ".zoom-out", HTMLElement).onclick = () => this.zoomBy(1 / 2);
    this.window.onpointerdown = (event) => this.drag(event);
    this.window.ondblclick = (event) =>
      this.zoomBy(this.zoom < MAX_ZOOM ? 2 : 1 / MAX_ZOOM, this.shareAt(event));
    this.window.onkeydown = (event) => this.press(event);
    this.setSplit(0.5);
    this.zoomBy(1);
  }

  setShape(shape = TUBE): void {
    if (shape === this.shape) return;
    this.shape = shape;
    this.draw();
  }

  show(side: Side, picture: ImageData | Error, label: string): void {
    const canvas = find(this.root, `.${side} canvas`, HTMLElement);
    canvas.hidden = picture instanceof Error;
    canvas.setAttribute("aria-label", label);
    find(this.root, `.${side} .failure`, HTMLElement).textContent =
      picture instanceof Error ? picture.message : "";
    if (picture instanceof Error) return;
    this.canvases[side].take(picture);
    this.draw([side]);
  }

  setSplit(split: number): void {
    this.split = clamp(split, 0, 1);
    this.window.style.setProperty("--split", `${100 * this.split}%`);
    this.divider.setAttribute("aria-valuenow", (100 * this.split).toFixed());
  }

  private shareAt({ clientX, clientY }: MouseEvent): [number, number] {
    const { left, top, width, height } = this.window.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  /** What is at the shares `across` and `down` of the window stays there. */
  private zoomBy(factor: number, [across, down] = [0.5, 0.5]): void {
    const before = this.zoom;
    this.zoom = clamp(before * factor, 1, MAX_ZOOM);
    find(this.root, ".zoom", HTMLElement).textContent = `${this.zoom}×`;
    this.window.classList.toggle("is-zoomed", this.zoom > 1);
    const gain = this.zoom / before - 1;
    this.moveBy((across - 0.5) * gain, (down - 0.5) * gain);
  }

  /** Moves the view by shares of the window. */
  private moveBy(across: number, down: number): void {
    const within = (centre: number) => clamp(centre, 0.5 / this.zoom, 1 - 0.5 / this.zoom);
    this.centre = [
      within(this.centre[0] + across / this.zoom),
      within(this.centre[1] + down / this.zoom),
    ];
    this.draw();
  }

  private drag(start: PointerEvent): void {
    const movesWipe = this.zoom === 1 || start.target === this.divider;
    let last = this.shareAt(start);
    this.window.setPointerCapture(start.pointerId);
    this.window.onpointermove = (event) => {
      if (event.pointerId !== start.pointerId) return;
      const now = this.shareAt(event);
      if (movesWipe) this.setSplit(now[0]);
      else this.moveBy(last[0] - now[0], last[1] - now[1]);
      last = now;
    };
    this.window.onlostpointercapture = () => (this.window.onpointermove = null);
  }

  private press(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow && event.target === this.divider)
      this.setSplit(this.split + (arrow[0] - arrow[1]) / 20);
    else if (event.key === "Home" || event.key === "End")
      this.setSplit(Number(event.key === "End"));
    else if (arrow && this.zoom > 1) this.moveBy(arrow[0] / 8, arrow[1] / 8);
    else if (["+", "=", "-"].includes(event.key)) this.zoomBy(event.key === "-" ? 1 / 2 : 2);
    else return;
    event.preventDefault();
  }

  private draw(sides = SIDES): void {
    const window = this.window.getBoundingClientRect();
    for (const side of sides) {
      const { shape } = this;
      const width = this.zoom * Math.min(window.width, window.height * shape);
      const height = width / shape;
      const left = window.width / 2 - this.centre[0] * width;
      this.canvases[side].draw(
        { left, top: window.height / 2 - this.centre[1] * height, width, height },
        window,
      );
    }
  }
}
