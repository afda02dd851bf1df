// The module writes what the program writes, and refuses what it refuses, for other people's files too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Flag } from "../page/calls.ts";
import { Core } from "../page/core.ts";
import { messageOf } from "../page/dom.ts";
import { Folder, PROJECT } from "./support.ts";

const packed = path.join(PROJECT, "assets/web/rheum.wasm.xz");
const core = await Core.of(
  await WebAssembly.compile(execFileSync("xz", ["-dc", packed], { maxBuffer: Infinity })),
);
const { modes, pictureFormats, soundFormats } = core.call("lab.catalogue", null).value;
const CORPUS = "../shared/corpus";

/** Makes a download of a file, and holds it against the command that the lab shows. */
function check(
  kind: "picture" | "tune",
  file: string,
  hardware: string,
  format: string,
  flags: Flag[] = [],
): void {
  const [folder, name] = [new Folder(), path.basename(file)];
  folder.copy(file);
  core.call("lab.addFile", { name }, new Uint8Array(folder.read(name)));
  const given = { subject: { name, mode: hardware, device: hardware, flags }, format };
  const { command } = core.call(`${kind}.describe`, given).value;
  let answer;
  try {
    answer = core.call(`${kind}.export`, given);
  } catch (error) {
    assert.equal(messageOf(error), folder.refusal(command));
    return;
  }
  const printed = folder.run(command);
  const all = fs.readdirSync(folder.root, { recursive: true, encoding: "utf8" });
  const written = all.filter(
    (it) => it !== name && !it.includes(".rheum-outputs") && fs.statSync(folder.path(it)).isFile(),
  );
  const expected =
    format === "report" ? [Buffer.from(printed)] : written.sort().map((it) => folder.read(it));
  const made = answer.value.names
    .map((name, index) => [name, answer.parts[index]] as const)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  assert.equal(made.length, expected.length, command);
  for (const [index, [name, bytes]] of made.entries())
    assert.ok(bytes && expected[index]?.equals(bytes), `${command}: ${name}`);
  fs.rmSync(folder.root, { recursive: true });
}

test("every format of picture, and every mode", () => {
  const pictures = [
    "kodak-23.png",
    "flower.jpg",
    "ham6.iff",
    "seascape.lbm",
    "yatc-title.pcx",
    "transparent.gif",
  ];
  for (const [index, { name }] of [...modes, ...modes.slice(0, 3)].entries()) {
    const file = `${CORPUS}/pictures/${pictures[index % pictures.length] ?? ""}`;
    const flags: Flag[] =
      index % 2
        ? [
            ["contrast", "1.2"],
            ["fit", "cover"],
          ]
        : [["raw", null]];
    check("picture", file, name, pictureFormats[index % pictureFormats.length] ?? "", flags);
  }
  check("picture", `${CORPUS}/pictures/kodak-04.png`, "cga", "png", [["crt", null]]);
  check("picture", `${CORPUS}/pictures/kodak-04.png`, "cga", "bin");
  check("picture", `${CORPUS}/pictures/kodak-04.png`, "svga", "com");
  check("picture", `${CORPUS}/sprites/ball.aseprite`, "ega", "gif");
  check("picture", `${CORPUS}/screens/pcbasic-screen2.bsv`, "cga-mono", "pcx");
});

test("every format of music, and every device", () => {
  const tune = `${CORPUS}/scores/easyrpg-jitem.mid`;
  for (const device of ["adlib", "cms", "tandy", "speaker"]) check("tune", tune, device, "wav");
  for (const format of [...soundFormats, "stems", "report"]) {
    check("tune", tune, "adlib", format, [
      ["raw", null],
      ["frame-rate", "140"],
      ["loops", "2"],
      ["mute-voice", "1,3"],
    ]);
  }
  check("tune", tune, "cms", "imf");
  check("tune", `${CORPUS}/scores/scummc-welcome.voc`, "speaker", "wav");
  check("tune", `${CORPUS}/music-logs/doofus.dro`, "adlib", "vgz");
  check("tune", `${CORPUS}/scores/subrescue-player_danger.vgm`, "tandy", "wav", [
    ["mute-voice", "1"],
  ]);
});
