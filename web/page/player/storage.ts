// One game's files in the browser's local storage, which can still be written as a page closes.
//
// The key is `rheum/ID/NAME`, with the id as part of a URL. The value is the time of writing in
// milliseconds, a comma, and the bytes in base64. Players' saves are in this form, so it must stay.

import type { Bytes } from "../calls.ts";

export interface StoredFile {
  bytes: Bytes;
  time: number;
}

/** Every method throws if the browser forbids storage, and `write` does if that is full. */
export class GameStorage {
  private readonly prefix: string;

  constructor(id: string) {
    this.prefix = `rheum/${encodeURIComponent(id)}/`;
  }

  /** The name of the file under a key, if it is one of this game's. */
  nameAt(key: string | null): string | undefined {
    return key?.startsWith(this.prefix) ? key.slice(this.prefix.length) : undefined;
  }

  names(): string[] {
    return Object.keys(localStorage).flatMap((key) => this.nameAt(key) ?? []);
  }

  read(name: string): StoredFile | undefined {
    const value = localStorage.getItem(this.prefix + name);
    if (value === null) return undefined;
    const [, time, text] = /^(\d+),((?:[\w+/]*)={0,2})$/.exec(value) ?? [];
    // A damaged value is passed on as it is, for the game to find unreadable and leave alone.
    if (text === undefined || text.length % 4 !== 0)
      return { bytes: new TextEncoder().encode(value), time: 0 };
    return { bytes: Uint8Array.from(atob(text), (it) => it.charCodeAt(0)), time: Number(time) };
  }

  write(name: string, { bytes, time }: StoredFile): void {
    const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
    localStorage.setItem(this.prefix + name, `${time},${btoa(text)}`);
  }

  remove(name: string): void {
    localStorage.removeItem(this.prefix + name);
  }
}
