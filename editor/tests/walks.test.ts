// A walk under the debugger.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { WALKED } from "./games.ts";
import { Client, type Launch } from "./support.ts";

function opened(t: TestContext, program: keyof typeof WALKED, launch?: Launch): Promise<Client> {
  return new Client(t, WALKED).open({ program, window: undefined, ...launch });
}

test("a walk needs no window, prints what is said, and ends", async (t) => {
  const client = await opened(t, "plain.walk");
  assert.equal(await client.begin(), "exited with 0");
  await client.event("terminated");
  assert.deepEqual(
    client.output.filter((it) => it.startsWith("stdout")),
    ["Ding.", "Dong.", "It doesn't seem to open."].map((it) => `stdout: ann: "${it}"`),
  );
});

test("a stop in the game shows the step that the walk has got to", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("stage.rheum", "me is shut");
  assert.equal(await client.begin(), "breakpoint: state-of me is shut");
  assert.equal(await client.evaluate("me"), "till");
  client.thread = await client.threadCalled("the walk");
  const { source, line } = await client.frame();
  assert.deepEqual([source?.name, line], ["plain.walk", client.lineOf("plain.walk", "close till")]);
});

test("a walk stops before a step with a breakpoint, and goes on a step at a time", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("plain.walk", "open till");
  assert.equal(await client.begin(), "breakpoint: open till");
  assert.equal(await client.evaluate("rings"), "0");
  assert.equal(await client.move("next"), "step: close till");
  assert.equal(await client.evaluate("state-of till"), "open");
  assert.equal(await client.move("stepIn"), "step: state-of me is shut");
  assert.equal(await client.move("continue"), "exited with 0");
});

test("a walk's breakpoint moves to a step that takes time, and has no condition", async (t) => {
  const client = await opened(t, "plain.walk");
  const [moved, conditional] = await client.breakAt("plain.walk", "expect rings", [
    "open till",
    "rings is 0",
  ]);
  assert.equal(moved?.line, client.lineOf("plain.walk", "close till"));
  assert.equal(conditional?.verified, false);
  assert.equal(await client.begin(), "breakpoint: close till");
});

test("a step back in the walk goes to its previous step", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("plain.walk", "open front-door");
  await client.begin();
  assert.equal(await client.move("stepBack"), "step: close till");
  assert.equal(await client.evaluate("state-of till"), "open");
});

test("going in reverse stops at a breakpoint in the walk", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("plain.walk", "close till", "open front-door");
  await client.begin();
  assert.equal(await client.move("continue"), "breakpoint: open front-door");
  assert.equal(await client.move("reverseContinue"), "breakpoint: close till");
});

test("steps go back and forth within a cut-scene that the walk skips", async (t) => {
  const client = await opened(t, "skipping.walk");
  await client.breakAt("stage.rheum", "rings is 3");
  assert.equal(await client.begin(), "breakpoint: rings is 3");
  assert.equal(await client.move("stepBack"), 'step: say "Dong."');
  assert.equal(await client.move("stepBack"), "step: rings is 2");
  assert.equal(await client.evaluate("rings"), "1");
  assert.equal(await client.move("continue"), "breakpoint: rings is 3");
  assert.equal(await client.move("continue"), "exited with 0");
});

test("going in reverse crosses a skip, and the walk then plays on as before", async (t) => {
  const client = await opened(t, "skipping.walk");
  await client.breakAt("stage.rheum", "me is shut");
  await client.begin();
  const tick = async () => {
    client.thread = await client.threadCalled("the walk");
    return (await client.frame()).name;
  };
  const before = await tick();
  await client.breakAt("stage.rheum", "rings is 1", "rings is 2", "me is shut");
  assert.equal(await client.move("reverseContinue"), "breakpoint: rings is 2");
  assert.equal(await client.move("reverseContinue"), "breakpoint: rings is 1");
  assert.equal(await client.move("continue"), "breakpoint: rings is 2");
  assert.equal(await client.move("continue"), "breakpoint: state-of me is shut");
  assert.equal(await tick(), before);
});

test("a library's code can be read, stepped into and given a breakpoint", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("plain.walk", "open front-door");
  await client.begin();
  const reply = `otherwise { say "It doesn't seem to open." }`;
  assert.equal(await client.move("stepIn"), `step: ${reply}`);
  const { source = {}, line } = await client.frame();
  assert.equal(source.name, "nine-verbs.rheum");
  const text = await client.sourceRequest({ sourceReference: source.sourceReference ?? 0 });
  assert.equal(text.body.mimeType, "text/x-rheum");

  await client.setBreakpointsRequest({ source, breakpoints: [{ line }] });
  await client.evaluate("rewind 2 ticks", "repl");
  await client.nextStop();
  assert.equal(await client.move("continue"), `breakpoint: ${reply}`);
});

test("a walk that fails stops at the step that fails", async (t) => {
  const client = await opened(t, "failing.walk");
  assert.equal(await client.begin(), "exception: expect rings is 4");
});

test("a failure is explained, its cause can be found in reverse, and the status is 1", async (t) => {
  const client = await opened(t, "failing.walk");
  assert.match(await client.begin(), /^exception/);
  await client.printed(/^stderr: .*failing\.walk:2/);
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: "rings" }] });
  assert.match(await client.move("reverseContinue"), /^data breakpoint/);
  await client.printed(/rings.*2.*3/);
  assert.match(await client.move("continue"), /^exception/);
  assert.equal(await client.move("continue"), "exited with 1");
});

test("a walk that is run without debugging stops nowhere", async (t) => {
  const client = await opened(t, "failing.walk", { noDebug: true, stopOnEntry: true });
  await client.breakAt("stage.rheum", "rings is 2");
  await client.breakAt("failing.walk", "open till");
  assert.equal(await client.begin(), "exited with 1");
});

test("a changed value does not have the walk's expectations checked again", async (t) => {
  const client = await opened(t, "plain.walk");
  await client.breakAt("stage.rheum", "me is open");
  await client.begin();
  assert.equal(await client.set(["Variables"], "rings", "99"), "99");
  assert.equal(await client.move("continue"), "exited with 0");
});
