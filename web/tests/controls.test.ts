// A mouse, a keyboard, a gamepad and a finger each win the starter game, by the clicks of its walk.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { addProbe, DESKTOP, Folder, launch, PHONE, sleep, visit, withPage } from "./support.ts";

interface Point {
  x: number;
  y: number;
}
type TapedInput = string | { PointAt?: Point };

/** Points at a pixel of the frame, where the pointer was last left at `from`, and clicks. */
type Click = (page: Page, to: Point, from: Point) => Promise<void>;

const folder = new Folder();
const runFrames = (page: Page, count: number) =>
  page.evaluate((count) => probe.runFrames(count), count);

async function onScreen(page: Page, { x, y }: Point): Promise<[number, number]> {
  const box = await (await page.$(".tube"))?.boundingBox();
  assert.ok(box);
  return [box.x + ((x + 0.5) * box.width) / 320, box.y + ((y + 0.5) * box.height) / 200];
}

/** Shift with an arrow, and a stick in each tick, move the pointer by 4 pixels. */
function stepsBetween(from: Point, to: Point): [across: number, down: number] {
  return [
    Math.round(to.x / 4) - Math.round(from.x / 4),
    Math.round(to.y / 4) - Math.round(from.y / 4),
  ];
}

const CLICKS: Record<string, Click> = {
  "a mouse": async (page, to) => page.mouse.click(...(await onScreen(page, to))),
  "a finger": async (page, to) => page.touchscreen.tap(...(await onScreen(page, to))),
  "a keyboard": async (page, to, from) => {
    const [across, down] = stepsBetween(from, to);
    await page.keyboard.down("Shift");
    for (let step = 0; step < Math.abs(across); step++)
      await page.keyboard.press(across < 0 ? "ArrowLeft" : "ArrowRight");
    for (let step = 0; step < Math.abs(down); step++)
      await page.keyboard.press(down < 0 ? "ArrowUp" : "ArrowDown");
    await page.keyboard.up("Shift");
    await page.keyboard.press("Enter");
  },
  "a gamepad": (page, to, from) =>
    page.evaluate(
      (steps) => {
        for (const [axis, count] of steps.entries()) {
          probe.pad.axes[axis] = Math.sign(count);
          probe.runFrames(Math.abs(count));
          probe.pad.axes[axis] = 0;
        }
        for (const pressed of [true, false]) {
          probe.pad.buttons[0] = { pressed };
          probe.runFrames(2);
        }
      },
      stepsBetween(from, to),
    ),
};

async function open(page: Page, name: string): Promise<string[]> {
  const logged: string[] = [];
  page.on("console", (message) => logged.push(message.text()));
  await addProbe(page);
  await page.evaluateOnNewDocument("probe.holdClock(); probe.plugInGamepad()");
  await visit(page, folder.url(name));
  // Half a tick, so that no frame falls just where a tick does.
  await page.evaluate(() => probe.runFrames(1, 120));
  return logged;
}

describe("the controls", () => {
  let browser: Browser;
  let entries: { Ticks?: [number, TapedInput[]] }[] = [];
  before(async () => {
    browser = await launch("chromium");
    folder.run(`rheum new tea && sed -i 's/end-game/log "won"; end-game/' tea/kitchen.rheum`);
    folder.run(
      "rheum build tea -o tea.html && rheum build tea --replay tea/win.walk -o taped.html",
    );
    await withPage(browser, DESKTOP, async (page) => {
      await open(page, "taped.html");
      ({ entries } = JSON.parse(await page.evaluate(() => probe.tape())) as {
        entries: typeof entries;
      });
    });
  });
  after(() => browser.close());

  for (const [device, click] of Object.entries(CLICKS)) {
    test(`${device} wins the game`, () =>
      withPage(browser, device === "a finger" ? PHONE : DESKTOP, async (page) => {
        const logged = await open(page, "tea.html");
        let [from, to] = [
          { x: 160, y: 100 },
          { x: 0, y: 0 },
        ];
        for (const { Ticks: [ticks, inputs] = [0, []] } of entries) {
          for (const input of inputs) {
            if (typeof input !== "string") to = input.PointAt ?? to;
            if (input !== "Click") continue;
            await click(page, to, from);
            from = to;
          }
          await runFrames(page, ticks + 5);
        }
        assert.match(logged.join(), /won/);
      }));
  }

  test("a page with a walk plays it by itself", () =>
    withPage(browser, DESKTOP, async (page) => {
      const logged = await open(page, "taped.html");
      await runFrames(
        page,
        entries.reduce((sum, it) => sum + (it.Ticks?.[0] ?? 0), 0),
      );
      assert.match(logged.join(), /won/);
    }));

  test("on a phone, a name is typed and mended by the screen's keyboard", () =>
    withPage(browser, PHONE, async (page) => {
      folder.copy("examples/recipes/name-entry");
      folder.run(
        `sed -i 's/end-game/log "guest {guest}"/' name-entry/*.rheum && rheum build name-entry -o name.html`,
      );
      const logged = await open(page, "name.html");
      await runFrames(page, 300);
      await page.tap(".keyboard");
      await page.keyboard.sendCharacter("Zoë Mx");
      await page.keyboard.press("Backspace");
      await page.keyboard.press("Enter");
      await runFrames(page, 400);
      assert.match(logged.join(), /guest Zoë M$/);
    }));

  test("a finger that slides only points, one that is held is a right click, and one can drag", () =>
    withPage(browser, PHONE, async (page) => {
      const build = (name: string, source: string) => {
        folder.write(`${name}/game.rheum`, source);
        folder.run(`rheum build ${name} -o ${name}.html`);
        return open(page, `${name}.html`);
      };
      const slide = async () => {
        await page.touchscreen.touchStart(...(await onScreen(page, { x: 50, y: 100 })));
        await runFrames(page, 3);
        await page.touchscreen.touchMove(...(await onScreen(page, { x: 200, y: 120 })));
        await page.touchscreen.touchEnd();
        await runFrames(page, 3);
      };
      const wall =
        'area 0,0 319,143; default-verb push; verb walk-to { log "left" }; verb push { log "right" }';
      const clicks = await build(
        "clicks",
        `include nine-verbs\nroom hall { object wall { ${wall} } }`,
      );
      await slide();
      await page.touchscreen.touchStart(...(await onScreen(page, { x: 50, y: 100 })));
      await sleep(1000);
      await page.touchscreen.touchEnd();
      await runFrames(page, 3);
      assert.match(clicks.join(), /^[^,]*right$/);

      const drags = await build(
        "drags",
        'room hall {}\non press place { log "press {place}" }\non release place { log "release {place}" }',
      );
      await slide();
      assert.match(drags.join(), /press 50,100.*release 200,120/);
    }));
});
