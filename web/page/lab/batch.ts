// Sorts the files that come at once into those to show and those that go with them.

import type { FileKind } from "../calls.ts";
import type { Core } from "../core.ts";
import { bytesOf } from "../dom.ts";

/** The longest palette or bank. Longer files are not read on the page's own thread. */
const MAX_SETTING_BYTES = 1 << 20;
const MEMORY = /\.(bin|bsv|blu|pic)$/i;
const FURTHER_PLANE = /\.(bs[123]|grn|red|int)$/i;

/** A file that is the value of the flag that has the name of its kind. */
export interface Setting {
  file: File;
  flag: "palette" | "bank";
}

export interface Batch {
  subjects: File[];
  settings: Setting[];
  /** What is read with video memory of the same name: its further planes and its palette. */
  companions: File[];
}

const stemOf = ({ name }: File) => name.replace(/\.[^.]*$/, "");

/** `undefined` if that is for the file's own threads to find out. */
async function kindOf(file: File, core: Core): Promise<FileKind | undefined> {
  if (file.size > MAX_SETTING_BYTES) return undefined;
  const { name } = file;
  try {
    core.call("lab.addFile", { name }, await bytesOf(file));
    return core.call("lab.identify", { name }).value;
  } catch {
    return undefined;
  }
}

export async function sort(files: File[], core: Core): Promise<Batch> {
  const batch: Batch = { subjects: [], settings: [], companions: [] };
  for (const file of files) {
    const namesakes = files.filter((it) => it !== file && stemOf(it) === stemOf(file));
    const isOfMemory = namesakes.some((it) => MEMORY.test(it.name));
    if (isOfMemory && (FURTHER_PLANE.test(file.name) || /\.pal$/i.test(file.name))) {
      batch.companions.push(file);
      continue;
    }
    const kind = await kindOf(file, core);
    if (kind === "palette" || kind === "bank") batch.settings.push({ file, flag: kind });
    else batch.subjects.push(file);
  }
  return batch;
}
