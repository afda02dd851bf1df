// Finds the rheum program.

import fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The whole path of the program that `setting` names. A relative path is from `folder`, if there is
 * one. The search is not left to the system, since Windows would begin it in the workspace.
 */
export function findProgram(
  setting: string,
  folder: string | undefined,
  searchPath = process.env.PATH ?? "",
): string | undefined {
  const name = setting.replace(/^~(?=[/\\])/, homedir);
  const folders = path.basename(name) === name ? searchPath.split(path.delimiter) : [folder ?? ""];
  const places = path.isAbsolute(name) ? [name] : folders.map((it) => path.join(it, name));
  return places
    .filter((it) => path.isAbsolute(it))
    .flatMap((it) => (process.platform === "win32" ? [`${it}.exe`, it] : [it]))
    .find(isProgram);
}
