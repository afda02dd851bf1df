// How a launch begins, is refused and ends.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { SHOP } from "./games.ts";
import { Client, inTime, RHEUM, type Launch } from "./support.ts";

const statusOf = (client: Client) => inTime(client.ended, () => "the program to end");

test("any source file stands for its game, and paths are from cwd", async (t) => {
  const files = {
    "a game/stage.rheum": SHOP["stage.rheum"],
    "a game/é/b.rheum": SHOP["shop.rheum"],
  };
  const client = await new Client(t, files).open({ cwd: "a game", program: "é/b.rheum" });
  await client.breakAt("a game/é/b.rheum", "pay 3");
  assert.equal(await client.begin(), "breakpoint: pay 3");
  assert.equal((await client.frame()).source?.path, client.path("a game/é/b.rheum"));
});

test("args are flags of rheum run, and a patch can have breakpoints", async (t) => {
  const client = new Client(t, {
    "game/stage.rheum": SHOP["stage.rheum"],
    "game/shop.rheum": SHOP["shop.rheum"],
    "fix.rheum": "script pay price {\n  coins += price\n}\n",
  });
  await client.open({ program: "game", args: ["--patch", "fix.rheum"] });
  await client.breakAt("fix.rheum", "coins += price");
  assert.equal(await client.begin(), "breakpoint: coins += price");
});

test("a built game can be stepped", async (t) => {
  const client = new Client(t, SHOP);
  execFileSync(RHEUM, ["build", ".", "-o", "built.game"], { cwd: client.folder, stdio: "pipe" });
  await client.open({ program: "built.game" });
  await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: "pay" }] });
  assert.match(await client.begin(), /^breakpoint/);
  assert.match(await client.move("next"), /^step/);
  assert.deepEqual(await client.values("Locals"), { price: "2", left: "8" });
});

test("a client may count lines from 0", async (t) => {
  const client = new Client(t, SHOP);
  await client.initializeRequest({ adapterID: "rheum", linesStartAt1: false });
  await client.customRequest("launch", { program: client.folder, window: false });
  const line = client.lineOf("shop.rheum", "pay 3") - 1;
  const source = { path: client.path("shop.rheum") };
  await client.setBreakpointsRequest({ source, breakpoints: [{ line }] });
  await client.begin();
  assert.equal((await client.frame()).line, line);
  assert.equal(await client.evaluate("coins"), "8");
});

test("a bad launch is refused with its reason, and a good one can follow", async (t) => {
  const client = new Client(t, {
    "good/stage.rheum": SHOP["stage.rheum"],
    "good/shop.rheum": SHOP["shop.rheum"],
    "good/unreadable.walk": "wait 3 fortnights\n",
    "broken/game.rheum": 'game "Broken"\non start { sya "Hello." }\n',
  });
  await client.initializeRequest();
  const refusals: [Launch | { args: string }, RegExp][] = [
    [{ program: "missing" }, /missing/],
    [{ program: "broken" }, /game\.rheum:2.*sya/],
    [{ program: "good/unreadable.walk" }, /unreadable\.walk:1/],
    [{ program: "good", cwd: "nowhere" }, /nowhere/],
    [{ program: "good", args: ["--video", "pal"] }, /`args`.*pal/],
    [{ program: "good", args: ["--help"] }, /`args`/],
    [{ args: "--video ega" }, /arguments of `launch`/],
    [{ program: "good", window: true }, /no display/],
  ];
  for (const [launch, reason] of refusals) {
    await assert.rejects(client.customRequest("launch", { window: false, ...launch }), reason);
  }
  await assert.rejects(client.attachRequest({}), /cannot attach/);
  await assert.rejects(client.threadsRequest(), /no game has been launched/);
  await client.open({ program: "good", stopOnEntry: true });
  assert.equal(await client.begin(), "entry: start-script clock");
});

test("a bad request is refused, and the game stays where it was", async (t) => {
  const client = await new Client(t, SHOP).open({ stopOnEntry: true });
  await client.begin();
  await assert.rejects(client.move("stepBack"), /no earlier line/);
  const stale = await client.reference("Variables");
  await client.move("next");
  const refusals: [string, object, RegExp][] = [
    ["variables", { variablesReference: stale }, /moved on/],
    ["scopes", { frameId: 999_999 }, /moved on/],
    ["stackTrace", { threadId: 999 }, /no task 999/],
    ["stackTrace", { threadId: "one" }, /arguments of `stackTrace`/],
    ["evaluate", {}, /arguments of `evaluate`/],
    ["source", { sourceReference: 999 }, /no such source/],
    ["readMemory", {}, /does not serve `readMemory`/],
  ];
  for (const [command, given, reason] of refusals) {
    await assert.rejects(client.customRequest(command, given), reason);
  }
  assert.equal(await client.move("next"), "step: pay first-price");
});

for (const [when, prepare] of Object.entries({
  "before a launch": (client: Client) => client.initializeRequest(),
  "before the game begins": (client: Client) => client.open(),
  "at a stop": async (client: Client) => (await client.open({ stopOnEntry: true })).begin(),
  "while the game runs": async (client: Client) => (await client.open()).configurationDoneRequest(),
})) {
  test(`a disconnect ${when} ends the program`, async (t) => {
    const client = new Client(t, SHOP);
    await prepare(client);
    await client.disconnectRequest();
    assert.equal(await statusOf(client), 0);
  });

  test(`the end of the input ${when} ends the program`, async (t) => {
    const client = new Client(t, SHOP);
    await prepare(client);
    client.process.stdin.end();
    assert.equal(await statusOf(client), 0);
  });
}

test("a terminate ends the game, and the program waits for the disconnect", async (t) => {
  const client = await new Client(t, SHOP).open({ stopOnEntry: true });
  await client.begin();
  await client.terminateRequest();
  await client.event("terminated");
  await assert.rejects(client.move("next"), /the game has ended/);
  await client.disconnectRequest();
  assert.equal(await statusOf(client), 0);
});
