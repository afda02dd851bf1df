// The player's page: its picture, its pace, its sound and its saves.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { buildCounter } from "./games.ts";
import {
  accessibilityFaults,
  addProbe,
  BROWSERS,
  DESKTOP,
  Folder,
  launch,
  PHONE,
  pixelsOf,
  sleep,
  textOf,
  visit,
  waitForText,
  withPage,
} from "./support.ts";

const TITLE = `</title></script><img src=x onerror=alert(1)> & "so" on`;
const FILM_GAME = `sound tune "rocks.mid"
film rocks "rocks.flc" { sound tune }
room hall {}
on start { loop { play-film rocks } }`;
const folder = new Folder();
buildCounter(folder, "counter", { title: TITLE });
buildCounter(folder, "hum", { hums: true });
const server = await folder.serve();

const ticksOf = (page: Page) =>
  page.$eval(".tube", (it) => Number((it as HTMLElement).dataset.tick));

/** Clicks in the game, and gives its count of the clicks. */
async function count(page: Page, how: "click" | "tap" = "click"): Promise<number> {
  const logged = new Promise<number>((resolve) => {
    page.on("console", (message) => {
      const [, clicks] = /clicks (\d+)/.exec(message.text()) ?? [];
      if (clicks) resolve(Number(clicks));
    });
  });
  await page[how](".tube");
  return Promise.race([logged, sleep(5000).then(() => NaN)]);
}

async function press(
  page: Page,
  ...keys: ("F5" | "Enter" | "ArrowDown" | "Escape" | "Space")[]
): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

for (const name of BROWSERS) {
  describe(`the player in ${name}`, () => {
    let browser: Browser;
    before(async () => (browser = await launch(name)));
    after(() => browser.close());
    const onDesktop = (title: string, use: (page: Page) => Promise<void>) =>
      void test(title, () =>
        withPage(browser, DESKTOP, async (page) => {
          await addProbe(page);
          await use(page);
        }),
      );

    for (const [place, url] of [
      ["a file", (it: string) => folder.url(it)],
      ["a server", (it: string) => `${server}/${it}`],
    ] as const) {
      onDesktop(
        `from ${place}, a play and the choice of card outlast a reload, in that game alone`,
        async (page) => {
          await visit(page, url("counter.html"));
          assert.deepEqual([await count(page), await count(page)], [1, 2]);
          await page.click(".video [value=cga]");
          await visit(page, url("hum.html"));
          assert.equal(await textOf(page, ".video [aria-pressed=true]"), "VGA");
          assert.equal(await count(page), 1);
          await visit(page, url("counter.html"));
          assert.equal(await textOf(page, ".video [aria-pressed=true]"), "CGA");
          await press(page, "Enter");
          assert.equal(await count(page), 3);
        },
      );
    }

    onDesktop(
      "before any click it shows the program's own dots, 4:3 and even, on the card in its address",
      async (page) => {
        for (const [mode, across, down] of [
          ["cga", 320, 200],
          ["hercules", 720, 348],
        ] as const) {
          await visit(page, `${folder.url("counter.html")}?video=${mode}&sound=tandy&utm=1`);
          await page.waitForFunction("document.querySelector('.tube').dataset.tick > 60");
          folder.run(
            `rheum run counter --video ${mode} --headless --ticks 60 --raw --screenshot ${mode}.png`,
          );
          const dots = await page.evaluate(
            (...size) => probe.dotsOn(".tube canvas", ...size),
            across,
            down,
          );
          const [shown, expected] = [
            Buffer.from(dots, "base64"),
            pixelsOf(folder.path(`${mode}.png`)),
          ];
          // Only a window has the menu's button, at the top.
          const below = 4 * across * Math.ceil(down / 10);
          assert.ok(shown.subarray(below).equals(expected.subarray(below)), mode);
          const [width, height, shape] = await page.$eval(
            "canvas",
            (it) => [it.width, it.height, it.clientWidth / it.clientHeight] as const,
          );
          assert.deepEqual([width % across, height % down, shape], [0, 0, 4 / 3]);
          assert.equal(await textOf(page, ".sound [aria-pressed=true]"), "Tandy");
          assert.equal(await textOf(page, ".warnings"), "");
        }
      },
    );

    onDesktop("a title stays text, and a wrong flag is told of", async (page) => {
      await visit(page, `${folder.url("counter.html")}?video=<b>x`);
      assert.equal(await page.title(), TITLE);
      assert.equal(await page.$("img, b"), null);
      await waitForText(page, ".warnings", "invalid value '<b>x' for '--video");
      assert.deepEqual(await accessibilityFaults(page), []);
    });

    onDesktop(
      "it runs 60 ticks a second at any refresh rate, and none while it is hidden",
      async (page) => {
        await page.evaluateOnNewDocument("probe.holdClock()");
        await visit(page, folder.url("counter.html"));
        const ticksIn5Seconds = async (hz: number) => {
          const start = await ticksOf(page);
          await page.evaluate((hz) => probe.runFrames(5 * hz, hz), hz);
          return (await ticksOf(page)) - start;
        };
        for (const hz of [24, 50, 60, 75, 144, 240])
          assert.ok(Math.abs((await ticksIn5Seconds(hz)) - 300) <= 1, `${hz} Hz`);
        const setHidden = (value: boolean) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        };
        await page.evaluate(setHidden, true);
        assert.equal(await ticksIn5Seconds(60), 0);
        await page.evaluate(setHidden, false);
        assert.ok(Math.abs((await ticksIn5Seconds(60)) - 300) <= 1);
      },
    );

    onDesktop("a film keeps playing, with sound or without", async (page) => {
      folder.copy("demo/films", "film");
      folder.write("film/game.rheum", FILM_GAME);
      folder.run("rheum build film -o film.html");
      await visit(page, folder.url("film.html"));
      await press(page, "Enter");
      const seen = new Set<string>();
      for (let looks = 0; looks < 100 && seen.size < 8; looks++) {
        await sleep(100);
        seen.add(await page.evaluate(() => probe.dotsOn(".tube canvas", 64, 40)));
      }
      assert.equal(seen.size, 8);
      assert.equal(await textOf(page, ".warnings"), "");
    });

    onDesktop("a save goes to the program and comes back", async (page) => {
      await page.evaluateOnNewDocument("probe.keepDownloads()");
      await visit(page, folder.url("counter.html"));
      await count(page);
      await press(page, "F5", "ArrowDown", "Enter", "Enter");
      await page.click(".sound [value=cms]");
      await page.click(".open-saves");
      const files = await page.evaluate(() => probe.downloaded(".saves a"));
      assert.deepEqual(
        files.map(([name]) => name),
        ["now.save", "1.save", "options.json"],
      );
      for (const [name, text] of files) folder.write(`saves/${name}`, Buffer.from(text, "base64"));
      assert.equal(folder.read("saves/options.json").includes('"sound":"cms"'), true);
      folder.write("more.walk", `load "saves/1.save"\nclick 160,100\nexpect clicks is 2\n`);
      folder.run("rheum run counter --replay more.walk --headless --save back.save");

      const input = await page.$("input[type=file]");
      await input?.uploadFile(folder.write("bad.save", "nonsense"));
      await waitForText(
        page,
        ".saves .failure",
        folder.refusal("rheum run counter --headless --ticks 1 --load bad.save"),
      );
      await input?.uploadFile(
        folder.write("saves/options.json", '{"video":"tandy"}'),
        folder.path("back.save"),
      );
      await waitForText(page, ".notice", "Loaded back.save");
      assert.equal(await count(page), 3);
      assert.equal(await textOf(page, ".video [aria-pressed=true]"), "Tandy");
    });

    onDesktop(
      "storage that is full is reported, and the save can still be downloaded",
      async (page) => {
        await visit(page, `${server}/counter.html`);
        await page.evaluate(() => {
          for (let length = 1 << 23; length >= 1; length /= 2) {
            try {
              localStorage.setItem(`ballast ${length}`, "x".repeat(length));
            } catch {
              // A shorter one may yet fit.
            }
          }
        });
        await press(page, "F5", "ArrowDown", "Enter", "Enter");
        await waitForText(page, ".warnings", "storage is full");
        assert.equal(await count(page), 1);
        await page.click(".open-saves");
        await waitForText(page, ".saves ul", "1.save");
      },
    );

    onDesktop("in a frame that may store nothing, it says so and plays on", async (page) => {
      folder.write(
        "framed.html",
        '<iframe sandbox="allow-scripts" src="counter.html" width="640" height="480"></iframe>',
      );
      await page.goto(`${server}/framed.html`);
      const frame = await (await page.$("iframe"))?.contentFrame();
      assert.ok(frame);
      await frame.waitForFunction("document.querySelector('.tube')?.dataset.tick > 30");
      assert.match(
        await frame.$eval(".warnings", (it) => it.textContent),
        /lets the page store nothing/,
      );
      assert.equal(await frame.$eval("canvas", (it) => it.clientWidth / it.clientHeight), 4 / 3);
    });

    // Without a sound device, Firefox never starts an audio context. It also has no phones to imitate.
    if (name !== "chromium") return;

    onDesktop(
      "sound starts with the first click, in tune, and goes on while the page's thread is busy",
      async (page) => {
        await page.evaluateOnNewDocument("probe.record()");
        await visit(page, `${folder.url("hum.html")}?sound=tandy`);
        assert.equal(await page.evaluate(() => probe.heard.length), 0);
        await count(page);
        await page.waitForFunction(
          () => probe.peaksSince(0).filter((it) => it > 0.01).length > 400,
        );
        assert.ok(Math.abs((await page.evaluate(() => probe.pitchHz())) - 440) < 12);
        const start = await page.evaluate(() => {
          const [start, end] = [probe.context?.currentTime ?? 0, performance.now() + 1000];
          while (performance.now() < end);
          return start;
        });
        await sleep(200);
        const peaks = await page.evaluate((start) => probe.peaksSince(start), start);
        assert.ok(peaks.length > 300 && peaks.filter((it) => it < 0.01).length < peaks.length / 10);

        await press(page, "Space");
        await page.waitForFunction(() =>
          probe
            .peaksSince(0)
            .slice(-50)
            .every((it) => it < 0.001),
        );
        await press(page, "Space");
        await page.waitForFunction(() =>
          probe
            .peaksSince(0)
            .slice(-50)
            .every((it) => it > 0.01),
        );
        await (await page.browserContext().newPage()).bringToFront();
        await page.waitForFunction(() => probe.context?.state === "suspended", { polling: 50 });
      },
    );

    test("on a phone it plays by taps, continues after a reload, and nothing is off the screen", () =>
      withPage(browser, PHONE, async (page) => {
        await visit(page, `${server}/counter.html`);
        assert.equal(await count(page, "tap"), 1);
        await visit(page, `${server}/counter.html`);
        await page.tap(".menu");
        assert.equal(await count(page, "tap"), 2);
        for (const [width, height] of [
          [390, 760],
          [760, 340],
          [320, 500],
        ] as const) {
          await page.setViewport({ ...PHONE, width, height });
          await sleep(100);
          for (const part of [".tube", ".menu", ".skip", ".hot-spots", ".right-click"]) {
            assert.ok(
              await (await page.$(part))?.isIntersectingViewport({ threshold: 1 }),
              `${part} at ${width}`,
            );
          }
        }
      }));
  });
}

test("the demo's page is under 3 MB, and its archive holds just that page", () => {
  folder.run(
    "rheum build built-in -o demo.html && rheum build built-in -o demo.zip && unzip demo.zip -d unzipped",
  );
  assert.ok(folder.read("demo.html").length < 3_000_000);
  assert.ok(folder.read("unzipped/index.html").equals(folder.read("demo.html")));
});
