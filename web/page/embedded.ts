// The files that the rheum program has put into this page.

import { XzReadableStream } from "xz-decompress";
import type { Bytes } from "./calls.ts";

/** ZeroMQ's Z85, with `~` in place of `<`. Five digits give four bytes, the most significant first. */
const DIGITS =
  "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&~>()[]{}@%$#";
const VALUES = Uint8Array.from({ length: 128 }, (_, code) =>
  DIGITS.indexOf(String.fromCharCode(code)),
);

/** `undefined` if the page has no such file. */
export function embeddedFile(name: string): Bytes | undefined {
  const pieces = [...document.querySelectorAll<HTMLElement>(`script[data-file="${name}"]`)];
  if (pieces.length === 0) return undefined;
  const length = pieces.reduce((sum, it) => sum + Number(it.dataset.length), 0);
  const view = new DataView(new ArrayBuffer(4 * Math.ceil(length / 4)));
  let filled = 0;
  for (const { textContent: text } of pieces) {
    for (let start = 0; start < text.length; start += 5, filled += 4) {
      let word = 0;
      for (let at = start; at < start + 5; at++)
        word = 85 * word + (VALUES[text.charCodeAt(at)] ?? 0);
      view.setUint32(filled, word);
    }
  }
  return new Uint8Array(view.buffer, 0, length);
}

export function requiredFile(name: string): Bytes {
  const bytes = embeddedFile(name);
  if (!bytes) throw new Error(`this page is damaged: it lacks its ${name}`);
  return bytes;
}

export async function compileModule(): Promise<WebAssembly.Module> {
  // With gzip, which a browser can read by itself, every page would be a third longer.
  const unpacked = new XzReadableStream(new Blob([requiredFile("rheum.wasm.xz")]).stream());
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** Fills a `details` element's `pre` with the licences when it is first opened. */
export function offerLicences(details: Element, text: Element): void {
  const fill = async () => {
    const packed = new Blob([requiredFile("licences.txt.gz")]).stream();
    text.textContent = await new Response(
      packed.pipeThrough(new DecompressionStream("gzip")),
    ).text();
  };
  details.addEventListener("toggle", () => void fill(), { once: true });
}
