// A launch in a window, on a screen of the test's own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test, type TestContext } from "node:test";
import { SHOP } from "./games.ts";
import { Client, inTime } from "./support.ts";

async function startScreen(t: TestContext): Promise<string> {
  const flags = "-displayfd 1 -nolisten tcp -noreset -screen 0 1280x1024x24".split(" ");
  const server = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [number] = (await inTime(once(server.stdout, "data"), () => "Xvfb")) as [Buffer];
  return `:${number.toString().trim()}`;
}

/** What is left of some output when the messages at its start have been taken away. */
function afterMessages(bytes: Buffer): string {
  const header = /^Content-Length: (\d+)\r\n\r\n/.exec(bytes.toString("latin1"));
  if (header === null) return bytes.toString();
  return afterMessages(bytes.subarray(header[0].length + Number(header[1])));
}

test("the editor and the game's window share the debugger", async (t) => {
  const display = await startScreen(t);
  const client = await new Client(t, SHOP, display).open({ window: undefined });
  const xdotool = (words: string) => {
    const env = { ...process.env, DISPLAY: display };
    execFileSync("xdotool", words.split(" "), { env, timeout: 20_000 });
  };
  await client.breakAt("shop.rheum", "pay 3");
  assert.equal(await client.begin(), "breakpoint: pay 3");
  assert.equal(await client.move("stepBack"), "step: pay first-price");
  assert.equal(await client.move("continue"), "breakpoint: pay 3");

  xdotool("search --sync --onlyvisible --name Shop windowfocus --sync");
  xdotool("key space");
  await client.event("continued");
  await client.printed(/paid/);
  xdotool("key F12 space");
  assert.equal(await client.nextStop(), "pause: room shop {");
  assert.equal(await client.evaluate("coins"), "5");

  await client.disconnectRequest();
  assert.equal(await inTime(client.ended, () => "the window to close"), 0);
  assert.ok(fs.existsSync(client.path("rheum-vga.png")), "F12 has saved a picture");
  assert.equal(afterMessages(client.written), "");
});
