// The packed extension, and the parts of it that need no VS Code.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { test } from "node:test";
import manifest from "../package.json";
import { findProgram } from "../src/program.ts";
import { makeFolder, PROJECT } from "./support.ts";

const VSIX = path.join(PROJECT, "editor/rheum.vsix");
const unzip = (...words: string[]) => execFileSync("unzip", words, { encoding: "utf8" });
const packed = (name: string) => unzip("-p", VSIX, path.posix.join("extension", name));
const source = (name: string) => fs.readFileSync(path.join(PROJECT, name), "utf8");

test("the .vsix holds the files that its manifest names, its licences, and no more", () => {
  const { main, contributes } = JSON.parse(packed("package.json")) as typeof manifest;
  const named = [
    main,
    ...contributes.grammars.map((it) => it.path),
    ...contributes.languages.map((it) => it.configuration),
    ...["package.json", "readme.md", "dist/licences.txt"],
  ];
  assert.deepEqual(
    new Set(unzip("-Z1", VSIX, "extension/*").trim().split("\n")),
    new Set(named.map((it) => path.posix.join("extension", it))),
  );
});

test("the bundle needs only Node and VS Code", () => {
  const needed = [...packed(manifest.main).matchAll(/\brequire\("([^"]+)"\)/g)];
  const others = needed.map(([, name = ""]) => name).filter((it) => !isBuiltin(it));
  assert.deepEqual(new Set(others), new Set(["vscode"]));
});

test("the .vsix has the licence of rheum and of the packages in its bundle", () => {
  const licences = packed("dist/licences.txt");
  assert.ok(licences.includes(source("LICENSE-MIT")));
  for (const name of ["vscode-languageclient", "vscode-jsonrpc", "brace-expansion"]) {
    assert.match(licences, new RegExp(`^== ${name} [^=]*Copyright`, "m"));
  }
});

test("an untrusted workspace can give no setting", () => {
  assert.deepEqual(
    manifest.capabilities.untrustedWorkspaces.restrictedConfigurations,
    Object.keys(manifest.contributes.configuration.properties),
  );
});

test("the walk's grammar knows each word that a step can begin with", () => {
  const variants = [...source("src/walk/keyword.rs").matchAll(/^ {4}(\w+),$/gm)];
  const words = variants.map(([, it = ""]) => it.replace(/\B[A-Z]/g, "-$&").toLowerCase());
  const grammar = source("editor/walk.tmLanguage.json");
  assert.ok(words.includes("skip-line"));
  assert.deepEqual(
    words.filter((it) => !new RegExp(`[(|:]${it}[|)\\\\]`).test(grammar)),
    [],
  );
});

test("the program is found on the PATH or by its path, and never in the current folder", (t) => {
  const folder = makeFolder(t);
  const [bin, program] = [path.join(folder, "bin"), path.join(folder, "bin/rheum")];
  fs.mkdirSync(bin);
  fs.writeFileSync(program, "", { mode: 0o755 });
  assert.equal(findProgram("rheum", undefined, [folder, bin].join(path.delimiter)), program);
  assert.equal(findProgram(program, undefined, ""), program);
  assert.equal(findProgram("bin/rheum", folder, ""), program);
  assert.equal(findProgram(bin, folder, ""), undefined);
  assert.equal(findProgram("rheum", bin, path.relative(".", bin)), undefined);
  assert.equal(findProgram(path.relative(".", program), undefined, ""), undefined);
});
