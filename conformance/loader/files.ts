/** Finding and reading scenario files. */

import { dirname, isAbsolute, join } from "node:path";
import { formatSize } from "../../lib/protocol/units.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { fileError, readText } from "../../lib/store/read.ts";
import type { Location } from "./source.ts";

/** The largest scenario file that can be loaded. */
export const MAX_FILE_SIZE = 16 * 2 ** 20;

/** The names of the files in a folder that may hold scenarios. */
export const SCENARIO_FILE = /\.(ya?ml|json)$/i;

/** Whether a file or folder of this name is left out when its folder is read. */
export function isPassedOver(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

/**
 * A file that has been read. `name` is for messages. `key` is its real path, which identifies the
 * file however it was reached.
 */
export interface ScenarioFile {
  name: string;
  key: string;
  text: string;
}

/**
 * Reads one file.
 *
 * @throws {A2ashError} If it is missing or too large.
 */
export async function readScenarioFile(name: string): Promise<ScenarioFile> {
  try {
    const { size, isFile } = await Deno.stat(name);
    if (size > MAX_FILE_SIZE) {
      throw new Error(`it is larger than ${formatSize(MAX_FILE_SIZE)}, the limit for a scenario`);
    }
    // A pipe, such as /dev/stdin, has no real path.
    const key = isFile ? await Deno.realPath(name) : name;
    return { name, key, text: await readText(name) };
  } catch (error) {
    throw fileError("read", `"${name}"`, error);
  }
}

/**
 * The YAML and JSON files below a folder, in order; `undefined` if the path is no folder. Links are
 * followed, and `seen` holds the real paths of the folders that have been read already.
 *
 * @throws {A2ashError} If the path, or a folder or link below it, cannot be read.
 */
export async function filesBelow(
  path: string,
  seen = new Set<string>(),
): Promise<string[] | undefined> {
  let entries: Deno.DirEntry[];
  try {
    if (!(await Deno.stat(path)).isDirectory) return undefined;
    const real = await Deno.realPath(path);
    if (seen.has(real)) return [];
    seen.add(real);
    entries = await Array.fromAsync(Deno.readDir(path));
  } catch (error) {
    throw fileError("read", `"${path}"`, error);
  }
  const found: string[][] = [];
  for (const { name, isFile } of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
    if (isPassedOver(name)) continue;
    const entry = join(path, name);
    const below = isFile ? undefined : await filesBelow(entry, seen);
    found.push(below ?? (SCENARIO_FILE.test(name) ? [entry] : []));
  }
  return found.flat();
}

/** The name of a scenario that is in no file, such as one in the inspector's editor. */
export const UNSAVED = "<editor>";

/**
 * Resolves a path written in a scenario against the scenario's folder. A URL is left as it is.
 * Every path in a scenario must go through here, since a web page may not reach local files.
 *
 * @throws {A2ashError} If the scenario is unsaved.
 */
export function besideScenario(path: string, { file }: Location): string {
  if (file === UNSAVED) {
    const message = `Cannot use the file "${path}": a scenario in the editor may not read files`;
    throw new A2ashError("usage", message, { hint: "download it, and run it with a2ash test" });
  }
  return isAbsolute(path) || path.includes("://") ? path : join(dirname(file), path);
}

/** Why a file that a scenario attaches cannot be read, if it cannot. */
export function whyUnreadable(written: string, place: Location): string | undefined {
  let path = written;
  try {
    path = besideScenario(written, place);
    if (!path.includes("://")) Deno.statSync(path);
  } catch (error) {
    if (error instanceof A2ashError) return error.message;
    return fileError("read", `"${path}"`, error).message;
  }
}
