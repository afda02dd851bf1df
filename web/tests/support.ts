// A folder to work in, the rheum program, a local server, and the browsers.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import puppeteer, { type Browser, type Page, type Viewport } from "puppeteer-core";

export const PROJECT = path.resolve(import.meta.dirname, "../..");
const RHEUM = process.env.RHEUM ?? path.join(PROJECT, "target/debug/rheum");

export type BrowserName = "chromium" | "firefox-esr";
export const BROWSERS: BrowserName[] = ["chromium", "firefox-esr"];
export const DESKTOP: Viewport = { width: 1400, height: 900 };
export const PHONE: Viewport = {
  width: 390,
  height: 760,
  deviceScaleFactor: 3,
  isMobile: true,
  hasTouch: true,
};

const ALL_FOLDERS = fs.mkdtempSync(path.join(tmpdir(), "rheum-"));
process.on("exit", () => fs.rmSync(ALL_FOLDERS, { recursive: true, force: true }));

export class Folder {
  readonly root = fs.mkdtempSync(path.join(ALL_FOLDERS, "test-"));

  path(name: string): string {
    return path.join(this.root, name);
  }

  url(name: string): string {
    return pathToFileURL(this.path(name)).href;
  }

  /** Copies a file or a folder of the project. */
  copy(from: string, to = path.basename(from)): string {
    fs.cpSync(path.resolve(PROJECT, from), this.path(to), { recursive: true });
    return this.path(to);
  }

  write(name: string, contents: string | Uint8Array): string {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), contents);
    return this.path(name);
  }

  read(name: string): Buffer {
    return fs.readFileSync(this.path(name));
  }

  /** Runs a shell's command line, in which `rheum` is the program, and gives what it printed. */
  run(line: string): string {
    const { status, stdout, stderr } = this.shell(line);
    assert.equal(status, 0, `${line}\n${stdout}${stderr}`);
    return stdout;
  }

  /** The message with which a command line fails. */
  refusal(line: string): string {
    const { status, stderr } = this.shell(line);
    assert.equal(status, 2, line);
    return stderr.replace(/^rheum: /, "").trim();
  }

  private shell(line: string) {
    const env = {
      ...process.env,
      PATH: `${path.dirname(RHEUM)}:${process.env.PATH ?? ""}`,
      CI: "",
    };
    return spawnSync("sh", ["-c", line], { cwd: this.root, env, encoding: "utf8" });
  }

  /** Serves the folder on this computer, and gives its address. */
  async serve(): Promise<string> {
    const server = createServer((request, response) => {
      const file = this.path(
        path.basename(new URL(request.url ?? "", "http://localhost").pathname),
      );
      const isThere = fs.existsSync(file) && file.endsWith(".html");
      response.writeHead(isThere ? 200 : 404, { "content-type": "text/html" });
      response.end(isThere ? fs.readFileSync(file) : "");
    });
    await new Promise<void>((resolve) => server.unref().listen(0, "127.0.0.1", resolve));
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }
}

export function launch(name: BrowserName): Promise<Browser> {
  const executablePath = execFileSync("which", [name], { encoding: "utf8" }).trim();
  if (name === "firefox-esr") return puppeteer.launch({ browser: "firefox", executablePath });
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  // Root cannot have Chromium's sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath, args });
}

/** Runs `use` on a page with storage of its own, and fails if the page throws or opens an alert. */
export async function withPage(
  browser: Browser,
  viewport: Viewport,
  use: (page: Page) => Promise<void>,
): Promise<void> {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("dialog", (dialog) => {
    faults.push(dialog.message());
    void dialog.dismiss();
  });
  try {
    await page.setViewport(viewport);
    // tsx names functions by way of this, and a page lacks it.
    await page.evaluateOnNewDocument("globalThis.__name = (it) => it");
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.waitForSelector("#loading", { hidden: true });
}

/** Gives the page `probe`, which is tests/probe.ts. */
export async function addProbe(page: Page): Promise<void> {
  const entryPoints = [path.join(import.meta.dirname, "probe.ts")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false });
  await page.evaluateOnNewDocument(outputFiles[0]?.text ?? "");
}

export function textOf(page: Page, selector: string): Promise<string> {
  return page.$eval(selector, (it) => it.textContent);
}

export async function waitForText(page: Page, selector: string, text: string): Promise<void> {
  const has = (selector: string, text: string) =>
    document.querySelector(selector)?.textContent.includes(text);
  await page.waitForFunction(has, { polling: 50 }, selector, text).catch(async () => {
    assert.fail(`${selector} should have "${text}", and has "${await textOf(page, selector)}"`);
  });
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** The pixels of a picture file, as red, green, blue and alpha. */
export function pixelsOf(file: string): Buffer {
  return execFileSync("convert", [file, "-depth", "8", "rgba:-"], { maxBuffer: Infinity });
}

/** The faults that axe finds, such as a control with no label or a text with too little contrast. */
export async function accessibilityFaults(page: Page): Promise<unknown> {
  await page.evaluate(
    fs.readFileSync(path.join(PROJECT, "web/node_modules/axe-core/axe.min.js"), "utf8"),
  );
  return page.evaluate(
    "axe.run().then((it) => it.violations.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html}`)))",
  );
}
