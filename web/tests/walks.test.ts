// Each browser plays whole games by their walks, and makes the same goldens as the program.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, describe, test } from "node:test";
import { addProbe, BROWSERS, DESKTOP, Folder, launch, visit, withPage } from "./support.ts";

const folder = new Folder();
const GAMES = ["demo", "lua"];

describe("walks", () => {
  before(() => {
    folder.copy("demo");
    folder.run("rheum new --lua lua && rheum test lua --update");
    for (const game of GAMES)
      folder.run(`rheum build ${game} --replay ${game}/win.walk -o ${game}.html`);
  });

  for (const name of BROWSERS) {
    test(`${name} wins the demo and the Lua starter, with every golden the same`, async (t) => {
      const browser = await launch(name);
      t.after(() => browser.close());
      for (const game of GAMES) {
        const files = fs
          .readdirSync(folder.path(`${game}/snapshots`))
          .filter((it) => it.startsWith("win."));
        assert.ok(files.length >= 22);
        await withPage(browser, DESKTOP, async (page) => {
          await addProbe(page);
          await visit(page, folder.url(`${game}.html`));
          const goldens = files.map((it) => it.split(".").slice(1));
          const played = await page.evaluate((goldens) => probe.playTape("vga", goldens), goldens);
          assert.ok(played.isOver);
          // The program then holds its own pictures and port writes against the browser's.
          for (const [index, file] of files.entries()) {
            folder.write(
              `${game}/snapshots/${file}`,
              Buffer.from(played.files[index] ?? "", "base64"),
            );
          }
          assert.match(folder.run(`rheum test ${game}`), new RegExp(`${files.length} goldens`));
        });
      }
    });
  }
});
