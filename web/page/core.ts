// One instance of rheum's module. web/src/exports.rs is the other side.

import type { Answer, Bytes, Calls } from "./calls.ts";

interface Exports {
  memory: WebAssembly.Memory;
  rheum_clear(): void;
  rheum_add_part(length: number): number;
  rheum_call(): number;
  rheum_part_address(index: number): number;
  rheum_part_length(index: number): number;
}

const OUT_OF_MEMORY = "the browser has not enough memory for this; use the rheum program";

export class Core {
  private constructor(private readonly exports: Exports) {}

  static async of(module: WebAssembly.Module): Promise<Core> {
    return new Core((await WebAssembly.instantiate(module)).exports as unknown as Exports);
  }

  /** Throws an `Error` with rheum's message. After one whose `cause` is set, no call can succeed. */
  call<Name extends keyof Calls>(
    name: Name,
    given: Calls[Name][0],
    ...parts: Bytes[]
  ): Answer<Name> {
    const [group = "", action = ""] = name.split(".");
    const json = new TextEncoder().encode(JSON.stringify({ [group]: { [action]: given } }));
    const [first, ...others] = this.exchange([json, ...parts]);
    const reply = JSON.parse(new TextDecoder().decode(first)) as
      { value: Calls[Name][1] } | { error: string };
    if ("error" in reply) throw new Error(reply.error);
    return { value: reply.value, parts: others };
  }

  private exchange(parts: Bytes[]): Bytes[] {
    const { exports } = this;
    // An address above 2 GB comes as a negative number, and any call may move the memory.
    const view = (address: number, length: number) =>
      new Uint8Array(exports.memory.buffer, address >>> 0, length >>> 0);
    try {
      for (const part of parts) view(exports.rheum_add_part(part.length), part.length).set(part);
      const answer = Array.from({ length: exports.rheum_call() }, (_, index) =>
        view(exports.rheum_part_address(index), exports.rheum_part_length(index)).slice(),
      );
      exports.rheum_clear();
      return answer;
    } catch (cause) {
      // The module stops when it cannot allocate.
      throw new Error(OUT_OF_MEMORY, { cause });
    }
  }
}
