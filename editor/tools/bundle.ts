// Makes dist/: the extension as one script, and the licences of all that is in it.

import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import lock from "../package-lock.json";

fs.rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  // What VS Code 1.91 runs extensions on.
  target: "node20",
  external: ["vscode"],
});

function licenceOf(folder: string): string {
  const read = (name: string) => fs.readFileSync(path.join(folder, name), "utf8");
  const { name, version } = JSON.parse(read("package.json")) as { name: string; version: string };
  const files = fs.readdirSync(folder).filter((it) => /^(licen[cs]e|thirdpartynotices)/i.test(it));
  if (files.length === 0) throw new Error(`${name} has no licence file`);
  return [`== ${name} ${version}`, ...files.sort().map(read)].join("\n\n");
}

// Not from the bundler's list of files, since minimatch comes with its own dependencies inside it.
const packages = Object.entries(lock.packages).filter(([at, it]) => at !== "" && !("dev" in it));
const own = ["../LICENSE-MIT", "../LICENSE-APACHE"].map((it) => fs.readFileSync(it, "utf8"));
const texts = [
  "== rheum, under either of these two licences",
  ...own,
  ...packages.map(([folder]) => licenceOf(folder)),
];
fs.writeFileSync("dist/licences.txt", texts.join("\n\n"));
