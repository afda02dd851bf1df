// The lab's page: drop, adjust, listen and download.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, describe, test } from "node:test";
import type { Browser, Page } from "puppeteer-core";
import { buildCounter, note } from "./games.ts";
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

const PICTURE = `-<img src=x onerror=alert(1)>'"$x é.png`;
const TITLE = "</script><b id=bold>{{ 7 * 7 }}";
const folder = new Folder();
folder.run("rheum lab");
folder.copy("testdata/video/harbour.png", PICTURE);
folder.copy("demo/films/rocks.flc");
folder.write("a.mid", note(69, 60, TITLE));
const server = await folder.serve();

async function open(page: Page, url: string): Promise<void> {
  await addProbe(page);
  await page.evaluateOnNewDocument("probe.keepDownloads()");
  await visit(page, url);
}

function give(page: Page, how: "drop" | "paste", ...names: string[]): Promise<void> {
  const files = names.map((it): [string, string] => [it, folder.read(it).toString("base64")]);
  return page.evaluate((how, files) => probe.give(how, files), how, files);
}

/** Downloads in a format, and holds the files against those that the command on show writes. */
async function checkDownload(page: Page, format: string, inCommand: string): Promise<string[]> {
  await page.select(".export select", format);
  await waitForText(page, ".command", inCommand);
  await page.$eval(".download", (it) => (it as HTMLElement).click());
  await page.waitForSelector(".export:not([aria-busy]) .result a");
  folder.run(await textOf(page, ".command"));
  const files = await page.evaluate(() => probe.downloaded(".result a"));
  for (const [name, text] of files) {
    assert.ok(folder.read(name).equals(Buffer.from(text, "base64")), name);
    fs.rmSync(folder.path(name));
  }
  return files.map(([name]) => name.slice(name.lastIndexOf(".")));
}

const finished = (page: Page) => page.waitForSelector(".window[data-right=full]");

for (const name of BROWSERS) {
  describe(`the lab in ${name}`, () => {
    let browser: Browser;
    before(async () => (browser = await launch(name)));
    after(() => browser.close());
    const onDesktop = (
      title: string,
      use: (page: Page) => Promise<void>,
      url = folder.url("lab.html"),
    ) =>
      void test(title, () =>
        withPage(browser, DESKTOP, async (page) => {
          await open(page, url);
          await use(page);
        }),
      );

    onDesktop(
      "it opens with a picture in every mode, and a labelled control for each flag of convert",
      async (page) => {
        await page.waitForFunction("!document.querySelector('.is-stale')");
        const { video: modes } = JSON.parse(folder.run("rheum modes --json")) as {
          video: unknown[];
        };
        assert.equal((await page.$$(".cell canvas[width='400']")).length, modes.length);
        const flags = [...folder.run("rheum convert -h").matchAll(/^ {6}--([a-z-]+)/gm)].map(
          ([, it]) => it,
        );
        const controls = await page.$$eval(".flag label", (all) => all.map((it) => it.textContent));
        assert.deepEqual(flags.sort(), [...controls, "video", "machine", "format"].sort());
        assert.deepEqual(await accessibilityFaults(page), []);
      },
    );

    for (const [how, url] of [
      ["drop", folder.url("lab.html")],
      ["paste", `${server}/lab.html`],
    ] as const) {
      const use = async (page: Page) => {
        await give(page, how, PICTURE);
        await waitForText(page, ".name", PICTURE);
        await page.focus("#flag-gamma");
        for (let step = 0; step < 3; step++) await page.keyboard.press("PageUp");
        await page.select("#flag-phosphor", "amber");
        await page.select("#flag-dither", "diffusion");
        await waitForText(page, "#reason-phosphor", "does not apply to cga");
        assert.deepEqual(await checkDownload(page, "png", "--dither diffusion"), [".png"]);
        assert.match(
          await textOf(page, ".command"),
          /--video cga --gamma 1\.\d+ --dither diffusion -o/,
        );

        await finished(page);
        folder.run(`${(await textOf(page, ".command")).replace(/ -o .*/, "")} --raw -o shown.png`);
        const dots = await page.evaluate(() => probe.dotsOn(".right canvas", 320, 200));
        assert.ok(Buffer.from(dots, "base64").equals(pixelsOf(folder.path("shown.png"))));

        await page.$eval(".cell[value=vga16]", (it) => (it as HTMLElement).click());
        assert.deepEqual(await checkDownload(page, "bsv", "vga16.bsv"), [
          ".bsv",
          ".bs1",
          ".bs2",
          ".bs3",
          ".pal",
        ]);
        assert.equal(await page.$("img"), null);
      };
      onDesktop(
        `a ${how} from ${url.slice(0, 4)} is adjusted and downloaded as the command would write it`,
        use,
        url,
      );
    }

    onDesktop("a bad file gets the program's message, and what was on show stays", async (page) => {
      folder.write("short.png", folder.read(PICTURE).subarray(0, 900));
      folder.write("short.mid", folder.read("a.mid").subarray(0, 12));
      folder.write("empty.gif", "");
      folder.write("words.txt", "Some words.");
      for (const [file, command] of [
        ["short.png", "convert -o out.png"],
        ["short.mid", "play -o out.wav"],
        ["empty.gif", "convert -o out.png"],
        ["words.txt", "convert -o out.png"],
      ] as const) {
        await give(page, "drop", file);
        await waitForText(page, ".trouble", folder.refusal(`rheum ${command} ${file}`));
      }
      assert.equal(await textOf(page, ".name"), "title.png");
    });

    onDesktop(
      "a film is picked, plays, zooms by the keys, and has a slider for its frames",
      async (page) => {
        await (await page.$("input.files"))?.uploadFile(folder.path("rocks.flc"));
        await waitForText(page, ".facts", "frames");
        await page.focus("#flag-frame");
        await page.keyboard.press("End");
        assert.deepEqual(await checkDownload(page, "pcx", "--frame"), [".pcx"]);
        await page.click(".animate");
        await page.waitForSelector(".window[data-right=moving]");
        const first = await page.evaluate(() => probe.dotsOn(".right canvas", 320, 200));
        await page.waitForFunction(
          (first) => probe.dotsOn(".right canvas", 320, 200) !== first,
          { polling: 200 },
          first,
        );
        await page.focus(".window");
        await page.keyboard.type("++");
        assert.equal(await textOf(page, ".zoom"), "4×");
      },
    );

    onDesktop(
      "a tune keeps its tags as text, and is downloaded with a voice muted",
      async (page) => {
        await give(page, "drop", "a.mid");
        await waitForText(page, ".facts", TITLE);
        await page.click(".devices [value=tandy]");
        await waitForText(page, ".scopes", "4 noise");
        await page.click(".scope:nth-child(2)");
        assert.deepEqual(
          await checkDownload(page, "vgm", "--sound tandy --mute-voice 2 -o a-tandy.vgm"),
          [".vgm"],
        );
        assert.equal(await page.$("#bold"), null);
        assert.deepEqual(await accessibilityFaults(page), []);
      },
    );

    onDesktop(
      "a dump finds its mode and its own palette, and another palette goes to the picture",
      async (page) => {
        folder.copy("testdata/video/harbour.png");
        folder.run(
          "rheum convert harbour.png -o v.bin && rheum palette harbour.png --colours 8 -o eight.gpl",
        );
        await give(page, "drop", "v.pal", "v.bin", "harbour.png");
        await waitForText(page, ".facts", "try vga, ");
        assert.deepEqual(await checkDownload(page, "pcx", "v.bin --video vga -o v-vga.pcx"), [
          ".pcx",
        ]);
        await page.click(".given button:nth-child(2)");
        await give(page, "drop", "eight.gpl");
        await waitForText(page, ".name", "harbour.png");
        await checkDownload(
          page,
          "bin",
          "harbour.png --video vga --palette eight.gpl -o harbour-vga.bin",
        );
      },
    );

    onDesktop("a built game plays", async (page) => {
      buildCounter(folder, "counter");
      folder.run("rheum build counter -o counter.game");
      await give(page, "drop", "counter.game");
      await page.waitForFunction("document.querySelector('.tube')?.dataset.tick > 30");
      await give(page, "drop", "a.mid");
      await waitForText(page, ".name", "a.mid");
    });

    if (name !== "chromium") return;

    onDesktop(
      "a tune plays in tune, keeps its place on another device, and falls silent when muted",
      async (page) => {
        await page.evaluate(() => probe.record());
        await give(page, "drop", "a.mid");
        await waitForText(page, ".time", "1:00");
        await page.focus(".seek");
        for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowRight");
        await page.click(".play");
        await waitForText(page, ".time", "0:21");
        await page.click(".devices [value=speaker]");
        await waitForText(page, ".scopes", "1 speaker");
        await sleep(1000);
        assert.match(await textOf(page, ".time"), /^0:2[2-9]/);
        assert.ok(Math.abs((await page.evaluate(() => probe.pitchHz())) - 440) < 12);
        const scope = await page.evaluate(() => probe.dotsOn(".scope canvas", 1, 60));
        assert.ok(Buffer.from(scope, "base64").some((level, at) => at % 4 === 1 && level > 0));
        await page.click(".scope");
        await page.waitForFunction(() =>
          probe
            .peaksSince(0)
            .slice(-50)
            .every((it) => it < 0.001),
        );
      },
    );

    test("on a phone it is no wider than the screen, and a tap really downloads", () =>
      withPage(browser, PHONE, async (page) => {
        const downloadPath = folder.path("downloads");
        const session = await browser.target().createCDPSession();
        await session.send("Browser.setDownloadBehavior", {
          behavior: "allow",
          downloadPath,
          browserContextId: page.browserContext().id,
        });
        await visit(page, `${server}/lab.html`);
        await page.tap(".zoom-in");
        await page.tap(".cell[value=hercules]");
        await waitForText(page, ".command", "--video hercules");
        await page.tap(".download");
        const file = "downloads/title-hercules.png";
        for (let tries = 0; tries < 200 && !fs.existsSync(folder.path(file)); tries++)
          await sleep(100);
        assert.equal(pixelsOf(folder.path(file)).length, 4 * 1440 * 1080);
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.width);
        await page.tap("[value='theme.mid']");
        await waitForText(page, ".tally", "lost");
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.width);
      }));
  });
}
