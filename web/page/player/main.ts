// The page that `rheum build` writes.

import "../base.css";
import { begin, make } from "../dom.ts";
import { compileModule, embeddedFile, requiredFile } from "../embedded.ts";
import { Player } from "./player.ts";

begin(async () => {
  const flags = [...new URLSearchParams(location.search)];
  const main = make(
    "main",
    { className: "whole-page" },
    make("h1", { className: "unseen" }, document.title),
  );
  document.body.append(main);
  await Player.open(main, await compileModule(), {
    name: document.title,
    bytes: requiredFile("game"),
    tape: embeddedFile("tape"),
    flags: flags.map(([name, value]) => [name, value || null]),
  });
});
