// Making and finding elements. Whatever comes from a user goes in as text.

import type { Bytes } from "./calls.ts";

/** Makes an element. A key with a hyphen, or `role`, is an attribute, and any other a property. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  settings: Partial<HTMLElementTagNameMap[Tag]> & Record<`${string}-${string}`, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(settings)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value as string);
    else Object.assign(element, { [key]: value });
  }
  element.append(...children);
  return element;
}

/** The element that one of the page's own .html files describes. */
export function fromTemplate(markup: string): HTMLElement {
  const parsed = new DOMParser().parseFromString(markup, "text/html");
  return document.adoptNode(find(parsed.body, ":scope > *", HTMLElement));
}

export function find<Type extends Element>(
  within: ParentNode,
  selector: string,
  type: new () => Type,
): Type {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

export function setPressed(button: Element, isPressed: boolean): void {
  if (button.getAttribute("aria-pressed") !== String(isPressed)) {
    button.setAttribute("aria-pressed", String(isPressed));
  }
}

export function context2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function bytesOf(file: Blob): Promise<Bytes> {
  return new Uint8Array(await file.arrayBuffer());
}

/** A link that downloads these bytes. Its address must be revoked when it is no longer wanted. */
export function downloadLink(name: string, bytes: Bytes): HTMLAnchorElement {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  return make("a", { href, download: name }, name);
}

/** Takes the files that are chosen in an input, so that the same ones can be chosen again. */
export function onFilesChosen(input: HTMLInputElement, take: (files: File[]) => void): void {
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(files);
  });
}

/** Runs a page's start, and puts any failure where its line about loading is. */
export function begin(start: () => Promise<void>): void {
  const loading = find(document, "#loading", HTMLElement);
  start().then(
    () => loading.remove(),
    (error: unknown) => (loading.textContent = `This page cannot start: ${messageOf(error)}`),
  );
}
