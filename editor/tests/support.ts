// A game in a folder, and the protocol's own test client, talking to `rheum dap` about it.

import assert from "node:assert/strict";
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestContext } from "node:test";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import type { DebugProtocol } from "@vscode/debugprotocol";

export const PROJECT = path.resolve(import.meta.dirname, "../..");
export const RHEUM = path.resolve(PROJECT, process.env.RHEUM ?? "target/debug/rheum");
/** Only a test that has failed waits this long. */
const PATIENCE_MS = 20_000;

export type Files = Record<string, string>;
export type Move = "continue" | "next" | "stepIn" | "stepOut" | "stepBack" | "reverseContinue";

export interface Launch {
  program?: string;
  args?: string[];
  cwd?: string;
  window?: boolean;
  stopOnEntry?: boolean;
  noDebug?: boolean;
}

export function inTime<T>(promise: Promise<T>, what: () => string): Promise<T> {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`waited in vain for ${what()}`)), PATIENCE_MS);
  });
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

export function makeFolder(t: TestContext): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rheum-")));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export class Client extends DebugClient {
  readonly folder: string;
  readonly process: ChildProcessWithoutNullStreams;
  /** The program's exit status. */
  readonly ended: Promise<unknown>;
  /** Every byte of its standard output. */
  written = Buffer.alloc(0);
  /** The lines of the debug console, each after its category. */
  readonly output: string[] = [];
  /** Events that no test has asked for yet. Two may come at once, so `waitForEvent` misses some. */
  readonly unread: DebugProtocol.Event[] = [];
  /** The thread that last stopped. */
  thread = 0;
  private errors = "";

  constructor(t: TestContext, files: Files, display?: string) {
    super(RHEUM, "dap", "rheum");
    t.after(async () => {
      this.process.kill();
      await this.ended;
    });
    this.folder = makeFolder(t);
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    // The user's own saves, settings and screen are kept out of it.
    const env = { HOME: this.path(".home"), DISPLAY: display };
    // `start` would do this too, but keeps the process to itself.
    this.process = spawn(RHEUM, ["dap"], { cwd: this.folder, env });
    this.ended = once(this.process, "close").then(([status]: unknown[]) => status);
    this.process.stderr.on("data", (bytes: Buffer) => (this.errors += bytes.toString()));
    this.process.stdout.on("data", (bytes: Buffer) => {
      this.written = Buffer.concat([this.written, bytes]);
    });
    this.connect(this.process.stdout, this.process.stdin);
    this.on("output", ({ body }: DebugProtocol.OutputEvent) => {
      this.output.push(`${body.category ?? ""}: ${body.output.trimEnd()}`);
    });
    const kinds = "initialized stopped continued breakpoint output exited terminated";
    for (const kind of kinds.split(" ")) {
      this.on(kind, (event: DebugProtocol.Event) => {
        this.unread.push(event);
        this.emit("unread");
      });
    }
  }

  path(name: string): string {
    return path.join(this.folder, name);
  }

  write(name: string, text: string): void {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    // Renamed into place, so that a reload never sees half a file.
    fs.writeFileSync(this.path(".saving"), text);
    fs.renameSync(this.path(".saving"), this.path(name));
  }

  /** The number of the one line of a file that holds `words`. */
  lineOf(file: string, words: string): number {
    const lines = fs.readFileSync(this.path(file), "utf8").split("\n");
    assert.equal(lines.filter((it) => it.includes(words)).length, 1, `lines with ${words}`);
    return lines.findIndex((it) => it.includes(words)) + 1;
  }

  /** Takes the oldest unread event of one of some kinds, when there is one. */
  async event<T extends DebugProtocol.Event>(...kinds: string[]): Promise<T> {
    for (;;) {
      const index = this.unread.findIndex((it) => kinds.includes(it.event));
      if (index >= 0) return this.unread.splice(index, 1)[0] as T;
      const what = () => [kinds.join(" or "), ...this.output, this.errors].join("\n");
      await inTime(once(this, "unread"), what);
    }
  }

  /** Waits until the debug console has a line that matches. */
  async printed(pattern: RegExp): Promise<void> {
    while (!this.output.some((it) => pattern.test(it))) await this.event("output");
  }

  /** Launches the game, with no window unless told, and leaves it waiting for its breakpoints. */
  async open(launch: Launch = {}): Promise<this> {
    await this.launch({ program: this.folder, window: false, ...launch });
    await this.event("initialized");
    return this;
  }

  /** Replaces a file's breakpoints. Each is some words of its line, and any condition. */
  async breakAt(file: string, ...places: (string | [string, string])[]) {
    const breakpoints = places.map((place) => {
      const [words, condition] = typeof place === "string" ? [place] : place;
      return { line: this.lineOf(file, words), condition };
    });
    const source = { path: this.path(file) };
    return (await this.setBreakpointsRequest({ source, breakpoints })).body.breakpoints;
  }

  /** Lets the game begin, and describes its first stop. */
  async begin(): Promise<string> {
    await this.configurationDoneRequest();
    return this.nextStop();
  }

  async move(request: Move, threadId = this.thread): Promise<string> {
    await this.customRequest(request, { threadId });
    return this.nextStop();
  }

  /** The next stop as its reason and the text of its line, or how the game ended instead. */
  async nextStop(): Promise<string> {
    type Either = DebugProtocol.StoppedEvent | DebugProtocol.ExitedEvent;
    const { body } = await this.event<Either>("stopped", "exited");
    if ("exitCode" in body) return `exited with ${body.exitCode}`;
    this.thread = body.threadId ?? assert.fail("a stop names no thread");
    const { source, line } = await this.frame();
    if (source === undefined) return body.reason;
    return `${body.reason}: ${(await this.textOf(source)).split("\n")[line - 1]?.trim() ?? ""}`;
  }

  async textOf(source: DebugProtocol.Source): Promise<string> {
    if (source.path !== undefined) return fs.readFileSync(source.path, "utf8");
    const sourceReference = source.sourceReference ?? 0;
    return (await this.sourceRequest({ source, sourceReference })).body.content;
  }

  async threads(): Promise<DebugProtocol.Thread[]> {
    return (await this.threadsRequest()).body.threads;
  }

  async threadCalled(words: string): Promise<number> {
    const threads = await this.threads();
    const found = threads.find((it) => it.name.includes(words));
    return found?.id ?? assert.fail(`no ${words} in ${JSON.stringify(threads)}`);
  }

  async stack(): Promise<DebugProtocol.StackFrame[]> {
    return (await this.stackTraceRequest({ threadId: this.thread })).body.stackFrames;
  }

  async frame(depth = 0): Promise<DebugProtocol.StackFrame> {
    return (await this.stack())[depth] ?? assert.fail(`no frame ${depth}`);
  }

  /** The reference of a scope of the innermost call, or of what lies under it by these names. */
  async reference(...names: string[]): Promise<number> {
    const frameId = (await this.frame()).id;
    const { scopes } = (await this.scopesRequest({ frameId })).body;
    let rows: { name: string; variablesReference: number }[] = scopes;
    let reference = 0;
    for (const name of names) {
      reference = rows.find((it) => it.name === name)?.variablesReference ?? 0;
      assert.ok(reference > 0, `${name} cannot be opened in ${JSON.stringify(rows)}`);
      rows = (await this.variablesRequest({ variablesReference: reference })).body.variables;
    }
    return reference;
  }

  async valuesOf(variablesReference: number): Promise<Record<string, string>> {
    const { variables } = (await this.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((it) => [it.name, it.value]));
  }

  async values(...names: string[]): Promise<Record<string, string>> {
    return this.valuesOf(await this.reference(...names));
  }

  async set(parents: string[], name: string, value: string): Promise<string> {
    const variablesReference = await this.reference(...parents);
    return (await this.setVariableRequest({ variablesReference, name, value })).body.value;
  }

  async evaluate(expression: string, context = "watch", depth = 0): Promise<string> {
    const frameId = (await this.frame(depth)).id;
    return (await this.evaluateRequest({ expression, context, frameId })).body.result;
  }
}
