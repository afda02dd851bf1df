// Stopping, stepping and looking, in both languages.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { LUA_SHOP, SHOP } from "./games.ts";
import { Client } from "./support.ts";

/** The shop in one language or the other, stopped at a line. Its breakpoint has been removed. */
async function stoppedAt(t: TestContext, file: "shop.rheum" | "_system.lua", words: string) {
  const client = await new Client(t, file === "shop.rheum" ? SHOP : LUA_SHOP).open();
  await client.breakAt(file, words);
  assert.equal(await client.begin(), `breakpoint: ${words}`);
  await client.breakAt(file);
  return client;
}

async function watch(client: Client, parents: string[], name: string, condition?: string) {
  const variablesReference = await client.reference(...parents);
  const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference, name })).body;
  assert.ok(dataId, `${name} can be watched`);
  const { body } = await client.setDataBreakpointsRequest({ breakpoints: [{ dataId, condition }] });
  assert.equal(body.breakpoints[0]?.verified, true);
}

test("a client stops in a sleeping task, reads a local and steps back", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", 'log "paid"');
  client.thread = await client.threadCalled("clock");
  assert.equal((await client.frame()).line, client.lineOf("shop.rheum", "sleep-for 600"));
  assert.deepEqual(await client.values("Locals"), { hour: "12" });
  assert.equal(await client.evaluate("coins"), "5");

  // The task is in the middle of its line, so the first step is to that line's start.
  assert.equal(await client.move("stepBack"), "step: sleep-for 600 seconds");
  assert.equal(await client.evaluate("coins"), "10");
  assert.equal(await client.move("stepBack"), "step: local hour is 12");
  assert.equal(await client.move("next"), "step: sleep-for 600 seconds");
  assert.deepEqual(await client.values("Locals"), { hour: "12" });
});

test("the client's own way to hit a breakpoint works", async (t) => {
  const client = new Client(t, SHOP);
  const place = { path: client.path("shop.rheum"), line: client.lineOf("shop.rheum", "pay 3") };
  await client.hitBreakpoint({ program: client.folder, window: false }, place);
  assert.equal((await client.evaluateRequest({ expression: "coins" })).body.result, "8");
});

/** The names of the threads, at a stop in a task that is older than those that wait. */
async function threadsWith(t: TestContext, scripts: Record<string, string>): Promise<string[]> {
  const source = [
    "variable is-ready is false",
    ...Object.entries(scripts).map(([name, code]) => `script ${name} { ${code} }`),
    "on start {",
    ...Object.keys(scripts).map((name) => `start-script ${name}`),
    "break-here",
    'log "all waiting" }',
  ];
  const client = await new Client(t, { ...SHOP, "shop.rheum": source.join("\n") }).open();
  await client.breakAt("shop.rheum", "all waiting");
  await client.begin();
  return (await client.threads()).map((it) => it.name);
}

test("each task is a thread, named with what it waits for", async (t) => {
  const scripts = {
    talker: 'say "Hello."',
    walker: "walk ann to 300,120",
    sleeper: "sleep-for 100 ticks",
  };
  assert.deepEqual((await threadsWith(t, scripts)).slice(1), [
    '2 script talker waits for the line "Hello."',
    "3 script walker waits for ann to stop walking",
    "4 script sleeper sleeps for 99 more ticks",
    "the game",
  ]);
});

test("a task that waits for a condition is not called ready", async (t) => {
  const [, patient = ""] = await threadsWith(t, { patient: "wait-until is-ready" });
  assert.match(patient, /^2 script patient waits/);
});

test("a game stops on entry, and pauses when no task runs", async (t) => {
  const client = await new Client(t, SHOP).open({ stopOnEntry: true });
  assert.equal(await client.begin(), "entry: start-script clock");
  await client.continueRequest({ threadId: client.thread });
  await client.printed(/paid/);
  await client.pauseRequest({ threadId: await client.threadCalled("the game") });
  assert.equal(await client.nextStop(), "pause: room shop {");
  assert.equal((await client.values("Variables")).coins, "5");
});

test("a breakpoint moves down to a statement, or is refused with a reason", async (t) => {
  const client = await new Client(t, { ...SHOP, "notes.txt": "words\n" }).open();
  const source = { path: client.path("shop.rheum") };
  const breakpoints = [{ line: client.lineOf("shop.rheum", "script pay") }, { line: 999 }];
  const [moved, beyond] = (await client.setBreakpointsRequest({ source, breakpoints })).body
    .breakpoints;
  assert.equal(moved?.line, client.lineOf("shop.rheum", "local left"));
  assert.equal(beyond?.verified, false);
  assert.match(beyond.message ?? "", /no statement/);
  assert.match((await client.breakAt("notes.txt", "words"))[0]?.message ?? "", /no code/);

  await client.configurationDoneRequest();
  const { body } = await client.event<DebugProtocol.StoppedEvent>("stopped");
  assert.deepEqual(body.hitBreakpointIds, [moved.id]);
});

test("a condition that cannot be compiled is refused", async (t) => {
  const client = await new Client(t, SHOP).open();
  const [refused] = await client.breakAt("shop.rheum", ["coins is left", "prise > 2"]);
  assert.equal(refused?.verified, false);
  assert.match(refused.message ?? "", /did you mean `price`/);
});

for (const [file, files, line, condition] of [
  ["shop.rheum", SHOP, "sleep-for 5 ticks", "price is 3 and coins < 10"],
  ["_system.lua", LUA_SHOP, "sleep_for(5)", "price == 3 and story.coins ~= 10"],
] as const) {
  test(`a breakpoint in ${file} stops only when its condition holds`, async (t) => {
    const client = await new Client(t, files).open();
    await client.breakAt(file, [line, condition]);
    assert.equal(await client.begin(), `breakpoint: ${line}`);
    assert.deepEqual(await client.values("Locals"), { price: "3", left: "5" });
  });

  test(`a condition in ${file} that cannot be worked out stops the game, and says why`, async (t) => {
    const client = await new Client(t, files).open();
    await client.breakAt(file, [line, "price + [1]"]);
    assert.equal(await client.begin(), `breakpoint: ${line}`);
    await client.printed(/condition/);
  });

  test(`a function breakpoint names a script of ${file}`, async (t) => {
    const client = await new Client(t, files).open();
    const breakpoints = [{ name: "pay", condition: "price > 2" }, { name: "steal" }];
    const { body } = await client.setFunctionBreakpointsRequest({ breakpoints });
    assert.deepEqual(
      body.breakpoints.map((it) => it.verified),
      [true, false],
    );
    assert.match(await client.begin(), /^breakpoint: local left/);
    assert.equal(await client.evaluate("price"), "3");
  });
}

test("steps go into, over and out of calls, and back", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay first-price");
  assert.equal(await client.move("stepIn"), "step: local left is coins - price");
  assert.deepEqual(
    (await client.stack()).map((it) => it.name),
    ["script pay price", "on start"],
  );
  assert.equal(await client.evaluate("first-price", "hover", 1), "2");
  assert.equal(await client.move("next"), "step: sleep-for 5 ticks");
  assert.equal(await client.move("next"), "step: coins is left");
  assert.equal(await client.move("stepBack"), "step: sleep-for 5 ticks");
  assert.equal(await client.move("stepOut"), "step: pay 3");
  assert.equal(await client.move("next"), "step: state-of till is open");
  assert.equal(await client.evaluate("coins"), "5");
  assert.equal(await client.move("stepBack"), "step: pay 3");
  assert.equal(await client.evaluate("coins"), "8");
});

test("steps do the same in Lua", async (t) => {
  const client = await stoppedAt(t, "_system.lua", "pay(2)");
  assert.equal(await client.move("stepIn"), "step: local left = story.coins - price");
  assert.equal(await client.evaluate("#basket", "hover", 1), "2");
  assert.equal(await client.move("next"), "step: sleep_for(5)");
  assert.equal(await client.move("next"), "step: story.coins = left");
  assert.equal(await client.move("stepBack"), "step: sleep_for(5)");
  assert.equal(await client.move("stepOut"), "step: pay(3)");
  assert.equal(await client.move("next"), 'step: print("paid", #basket)');
  assert.equal(await client.evaluate("story.coins"), "5");
  assert.equal(await client.move("stepBack"), "step: pay(3)");
  assert.equal(await client.evaluate("story.coins"), "8");
});

test("a step past a task's last line stops, and does not let the game run on", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", 'log "paid"');
  assert.match(await client.move("next"), /^(step|pause)/);
});

test("going in reverse visits each earlier stop, and is refused at the first", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", 'log "paid"');
  await client.breakAt("shop.rheum", "coins is left");
  for (const price of ["3", "2"]) {
    assert.equal(await client.move("reverseContinue"), "breakpoint: coins is left");
    assert.equal(await client.evaluate("price"), price);
  }
  await assert.rejects(client.move("reverseContinue"), /no breakpoint or watch/);
  assert.equal(await client.move("continue"), "breakpoint: coins is left");
  assert.equal(await client.evaluate("price"), "3");
});

test("going back undoes what was set after that point", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay 3");
  await client.set(["Variables"], "times-rung", "7");
  await client.move("next");
  await client.move("next");
  assert.equal(await client.move("stepBack"), "step: state-of till is open");
  assert.equal(await client.evaluate("times-rung"), "7");
  assert.equal(await client.move("stepBack"), "step: pay 3");
  assert.equal(await client.move("stepBack"), "step: pay first-price");
  assert.equal(await client.evaluate("times-rung"), "0");
});

test("scopes show the variables, with their lists and maps, and the things", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay 3");
  const { scopes } = (await client.scopesRequest({ frameId: (await client.frame()).id })).body;
  assert.deepEqual(
    scopes.map((it) => it.name),
    ["Locals", "Variables", "Things here", "All things"],
  );
  assert.equal((await client.values("Variables")).coins, "8");
  assert.deepEqual(await client.values("Variables", "basket"), { 1: '"egg"', 2: '"jam"' });
  assert.deepEqual(await client.values("Variables", "prices"), { '"egg"': "2", '"jam"': "[3, 4]" });
  assert.deepEqual(await client.values("Variables", "prices", '"jam"'), { 1: "3", 2: "4" });
  assert.deepEqual(Object.keys(await client.values("Things here")).sort(), [
    "ann",
    "front-door",
    "till",
  ]);
  assert.equal((await client.values("Things here", "till")).state, "shut");
  assert.equal((await client.values("Things here", "ann")).position, "40,120");
  assert.equal((await client.values("All things", "bin")).room, "yard");
});

test("a Lua table that is a local can be opened", async (t) => {
  const client = await stoppedAt(t, "_system.lua", "pay(3)");
  assert.deepEqual(await client.values("Locals", "basket"), { 1: '"egg"', 2: '"jam"' });
});

test("a table within a Lua table can be opened and set, whatever its texts hold", async (t) => {
  const code = `function BOOT()
  local shelf = { ["top row"] = { 'a, "b"', false }, [true] = 1, size = 2 }
  print(shelf["top row"][2])
end
`;
  const client = await new Client(t, { ...LUA_SHOP, "_system.lua": code }).open();
  await client.breakAt("_system.lua", "print");
  await client.begin();
  const row = ["Locals", "shelf", '"top row"'];
  assert.equal((await client.values("Locals", "shelf")).size, "2");
  assert.deepEqual(await client.values(...row), { 1: '"a, \\"b\\""', 2: "false" });
  assert.equal(await client.set(row, "2", "7 * 6"), "42");
  await client.continueRequest({ threadId: client.thread });
  await client.printed(/42/);
});

for (const [file, code, line] of [
  [
    "a.rheum",
    "script share n {\n  log 6 / n\n}\non start { for n in [1, 0] { start-script share n } }",
    "log 6 / n",
  ],
  [
    "_system.lua",
    "function BOOT()\n  for n = 1, 0, -1 do\n    print(6 // n)\n  end\nend",
    "print(6 // n)",
  ],
] as const) {
  test(`a task that fails in ${file} stops at its line, with its locals, and only once`, async (t) => {
    const files = { "stage.rheum": SHOP["stage.rheum"], [file]: code, "a.walk": "wait 1 seconds" };
    const client = await new Client(t, files).open({ program: "a.walk" });
    await client.setExceptionBreakpointsRequest({ filters: ["faults"] });
    assert.equal(await client.begin(), `exception: ${line}`);
    assert.equal((await client.values("Locals")).n, "0");
    assert.equal(await client.move("continue"), "exception: wait 1 seconds");
    assert.equal(await client.move("continue"), "exited with 1");
  });
}

test("a local, a variable, a state and a position can be set", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "coins is left");
  assert.equal(await client.set(["Locals"], "left", "price * 50"), "100");
  assert.equal(await client.set(["Variables"], "basket", '["tea"]'), '["tea"]');
  assert.equal(await client.set(["Things here", "till"], "state", "open"), "open");
  assert.equal(await client.set(["Things here", "ann"], "position", "60,130"), "60,130");
  await assert.rejects(client.set(["Things here", "till"], "room", "yard"), /cannot be set/);
  await assert.rejects(client.set(["Things here", "till"], "state", "ajar"), /ajar/);
  assert.equal(await client.move("next"), "step: pay 3");
  assert.equal(await client.evaluate("coins"), "100");
});

test("a Lua local and a variable can be set from a Lua call", async (t) => {
  const client = await stoppedAt(t, "_system.lua", "story.coins = left");
  assert.equal(await client.set(["Variables"], "coins", "1"), "1");
  assert.equal(await client.set(["Locals"], "left", "price * 50"), "100");
  await client.move("stepOut");
  assert.equal(await client.evaluate("story.coins"), "100");
});

for (const [file, words] of [
  ["shop.rheum", "pay 3"],
  ["_system.lua", "pay(3)"],
] as const) {
  test(`a row that is added to the watches in ${file} has the same value there`, async (t) => {
    const client = await stoppedAt(t, file, words);
    for (const parents of [["Locals"], ["Variables"], ["Things here", "front-door"]]) {
      const variablesReference = await client.reference(...parents);
      const { variables } = (await client.variablesRequest({ variablesReference })).body;
      assert.notEqual(variables.length, 0);
      for (const { evaluateName = "", value } of variables) {
        assert.equal(await client.evaluate(evaluateName), value, evaluateName);
      }
    }
  });

  test(`a data breakpoint stops when ${file} changes a variable`, async (t) => {
    const client = await stoppedAt(t, file, words);
    await watch(client, ["Variables"], "coins");
    assert.match(await client.move("continue"), /^data breakpoint/);
    assert.equal((await client.values("Variables")).coins, "5");
    await client.printed(/coins.*8.*5/);
  });
}

test("a data breakpoint can have a condition, or be on a thing, but not on a local", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay first-price");
  const local = { variablesReference: await client.reference("Locals"), name: "first-price" };
  assert.equal((await client.dataBreakpointInfoRequest(local)).body.dataId, null);

  await watch(client, ["Variables"], "coins", "coins < 8");
  assert.match(await client.move("continue"), /^data breakpoint/);
  assert.equal(await client.evaluate("coins"), "5");
  await watch(client, ["Things here", "till"], "state");
  assert.equal(await client.move("continue"), "data breakpoint: state-of till is open");

  await watch(client, ["Variables"], "coins");
  assert.match(await client.move("reverseContinue"), /^data breakpoint/);
  assert.equal(await client.evaluate("state-of till"), "shut");
});

test("a watch or a hover changes nothing", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay 3");
  assert.equal(await client.evaluate("coins is 3"), "false");
  await assert.rejects(client.evaluate("coins += 1", "hover"));
  await assert.rejects(client.evaluate("no-such-name"), /no-such-name/);
  assert.equal(await client.evaluate("coins + first-price"), "10");
  const { body } = await client.evaluateRequest({ expression: "[coins, 1]", context: "watch" });
  assert.deepEqual(await client.valuesOf(body.variablesReference), { 1: "8", 2: "1" });
});

test("a watch in Lua changes nothing, even by a call", async (t) => {
  const client = await stoppedAt(t, "_system.lua", "pay(3)");
  const greedy = "(function() story.coins = 99; basket[3] = 1; return story.coins end)()";
  assert.equal(await client.evaluate(greedy), "99");
  assert.equal(await client.evaluate("story.coins"), "8");
  assert.equal(await client.evaluate("#basket"), "2");
});

test("the debug console takes code and orders, and completes names", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay 3");
  await client.evaluate("coins is first-price * 10", "repl");
  assert.equal(await client.evaluate("coins", "repl"), "20");
  assert.match(await client.evaluate("tasks", "repl"), /script clock/);
  await assert.rejects(client.evaluate("if coins > 1 {", "repl"), /not closed/);
  const { body } = await client.completionsRequest({ text: "1 + times-r", column: 12 });
  assert.deepEqual(body.targets, [{ label: "times-rung", length: 7 }]);

  await client.evaluate("break pay if price is 3", "repl");
  await client.evaluate("continue", "repl");
  assert.equal(await client.nextStop(), "breakpoint: local left is coins - price");
  await client.evaluate("step-back", "repl");
  assert.equal(await client.nextStop(), "step: pay 3");
});

test("a task that fails is reported with its line", async (t) => {
  const source = "variable none is 0\non start {\n  log 1 / none\n}\n";
  const client = await new Client(t, { ...SHOP, "shop.rheum": source }).open();
  await client.configurationDoneRequest();
  await client.printed(/^stderr: .*shop\.rheum:3/);
});

test("a reload moves a breakpoint with its line", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay first-price");
  const [set] = await client.breakAt("shop.rheum", "state-of till");
  client.write("shop.rheum", `# Two more\n# lines.\n${SHOP["shop.rheum"]}`);
  const { breakpoint } = (await client.event<DebugProtocol.BreakpointEvent>("breakpoint")).body;
  assert.deepEqual(breakpoint, { ...set, line: client.lineOf("shop.rheum", "state-of till") });
  assert.equal(await client.move("continue"), "breakpoint: state-of till is open");
});

test("breakpoints that are sent on saving are taken to be in the new text", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay first-price");
  client.write("shop.rheum", SHOP["shop.rheum"].replace("pay 3", "pay 1\n  pay 4\n  coins += 20"));
  await client.breakAt("shop.rheum", "state-of till");
  assert.equal(await client.move("continue"), "breakpoint: state-of till is open");
  assert.equal(await client.evaluate("coins"), "23");
});

test("an edit that does not compile is reported, and the old code goes on", async (t) => {
  const client = await stoppedAt(t, "shop.rheum", "pay first-price");
  client.write("shop.rheum", SHOP["shop.rheum"].replace("pay 3", "pya 3"));
  await client.printed(/^stderr: .*pya/s);
  await client.move("next");
  await client.move("next");
  assert.equal(await client.evaluate("coins"), "5");
});
