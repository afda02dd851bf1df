// Times the pages in Chromium. `RHEUM` names the program that writes them, and `PHOTO` a large picture.

import type { Page } from "puppeteer-core";
import { buildCounter } from "../tests/games.ts";
import {
  addProbe,
  DESKTOP,
  Folder,
  launch,
  PROJECT,
  sleep,
  visit,
  waitForText,
  withPage,
} from "../tests/support.ts";

const folder = new Folder();
const browser = await launch("chromium");

function report(work: string, measured: string, meetsGoal: boolean): void {
  console.log(`${work}: ${measured}${meetsGoal ? "" : " MISSED"}`);
}

function reportTimes(work: string, milliseconds: number[], goal: number): void {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const [median = NaN, most = NaN] = [sorted[sorted.length >> 1], sorted.at(-1)];
  report(
    work,
    `median ${median.toFixed()} ms, most ${most.toFixed()} ms, goal ${goal} ms`,
    median <= goal,
  );
}

function onPage(name: string, use: (page: Page) => Promise<void>): Promise<void> {
  return withPage(browser, DESKTOP, async (page) => {
    await addProbe(page);
    await page.evaluateOnNewDocument("probe.record()");
    await visit(page, folder.url(name));
    await use(page);
  });
}

folder.run(`rheum build built-in --replay '${PROJECT}/demo/win.walk' -o demo.html && rheum lab`);
await onPage("demo.html", async (page) => {
  await page.click(".menu");
  for (const mode of ["vga", "ega", "cga", "hercules"]) {
    const { ticks, seconds } = await page.evaluate((mode) => probe.playTape(mode, []), mode);
    const speed = ticks / 60 / seconds;
    report(
      `The demo's walkthrough on ${mode}`,
      `${speed.toFixed()}x real time, goal 100x`,
      speed >= 100,
    );
  }
});

buildCounter(folder, "beeps");
await onPage("beeps.html", async (page) => {
  await page.evaluate(() => {
    // The time of the click, on the clock of what is then leaving the loudspeakers.
    addEventListener("mousedown", ({ timeStamp }) => {
      const { contextTime = 0, performanceTime = 0 } = probe.context?.getOutputTimestamp() ?? {};
      document.body.dataset.clicked = String(contextTime + (timeStamp - performanceTime) / 1000);
    });
  });
  const delays = [];
  for (let click = 0; click < 21; click++) {
    await page.click(".tube");
    await sleep(700);
    delays.push(
      await page.evaluate(() => {
        const clicked = Number(document.body.dataset.clicked);
        const first = probe.heard.find(
          ([at, block]) => at > clicked && block.some((it) => Math.abs(it) > 0.003),
        );
        return 1000 * ((first?.[0] ?? NaN) - clicked);
      }),
    );
  }
  reportTimes("From a click to its sound", delays.slice(1), 80);
});

buildCounter(folder, "hum", { hums: true });
await onPage("hum.html", async (page) => {
  await page.click(".tube");
  await sleep(1000);
  const start = await page.evaluate(() => probe.context?.currentTime ?? 0);
  for (let change = 0; change < 30; change++) {
    await page.keyboard.press("F2");
    await sleep(700);
  }
  const silent = await page.evaluate(
    (start) => probe.peaksSince(start).filter((it) => it < 0.002).length,
    start,
  );
  report(
    "Silent blocks of 128 frames in a held note, over 30 changes of card",
    String(silent),
    silent === 0,
  );
});

await onPage("lab.html", async (page) => {
  if (process.env.PHOTO) {
    await (await page.$("input.files"))?.uploadFile(folder.copy(process.env.PHOTO, "photo"));
    await waitForText(page, ".name", "photo");
  }
  await page.evaluate(() => {
    const note = (list: PerformanceObserverEntryList) => {
      const longest = Math.max(
        Number(document.body.dataset.longest ?? 0),
        ...list.getEntries().map((it) => it.duration),
      );
      document.body.dataset.longest = String(longest);
    };
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  for (const mode of await page.$$eval(".cell", (all) =>
    all.map((it) => (it as HTMLButtonElement).value),
  )) {
    await page.select(".right-choice", mode);
    await sleep(1500);
    const times = await page.evaluate(async () => {
      const [slider, window] = ["#flag-gamma", ".window"].map(
        (it) => document.querySelector(it) as HTMLInputElement,
      );
      const times = [];
      for (let step = 0; step < 15 && slider && window; step++) {
        const start = performance.now();
        slider.value = String(1.05 + step / 20);
        slider.dispatchEvent(new Event("input"));
        await new Promise((resolve) =>
          new MutationObserver(resolve).observe(window, { attributeFilter: ["data-right"] }),
        );
        times.push(performance.now() - start);
      }
      return times;
    });
    reportTimes(`From a slider to ${mode}`, times, 100);
  }
  const longest = Number(await page.evaluate(() => document.body.dataset.longest ?? 0));
  report("The lab's longest task", longest ? `${longest} ms` : "under 50 ms", longest < 100);
});

await browser.close();
