/**
 * Finds the scenarios that the entries under `baseline` mean. Version 0.1.0 listed scenarios there
 * by name alone, and by `file: name` only from the second test of that name on. An update moves
 * these entries under `files`.
 */

import { dirname, join, relative, resolve, sep } from "node:path";
import { members } from "../../lib/protocol/json.ts";
import { isPassedOver, readScenarioFile, SCENARIO_FILE } from "../loader/files.ts";
import { loadScenarios } from "../loader/load.ts";
import type { Test } from "../loader/types.ts";
import type { Baseline } from "../options.ts";

/** An entry and a test that it may mean. */
export interface NameMatch {
  test: Test;
  key: string;
  /** Whether the entry could mean another test too. */
  ambiguous: boolean;
}

/** How many folders and files are searched for tests of the same name. */
const MAX_SEARCHED = 20_000;
const WITH_FILE = /^(.+?\.(?:ya?ml|json)): (.+?)(?: \(\d+\))?$/is;

/** A test's id or name as its file has it, before ids are made unique across files. */
export function labelOf({ written, name }: Test): string {
  return String(members(written).id ?? name);
}

/**
 * The tests in other files that have the name of a loaded test which the baseline excuses. An entry
 * does not say where its test is, so all is searched below the nearest folder that holds both those
 * tests and the baseline's file. Gives `undefined` if that folder is too large to search.
 */
export async function namesakesOf(
  tests: readonly Test[],
  baseline: Baseline,
  path?: string,
): Promise<Test[] | undefined> {
  const entries = Object.values(baseline).flatMap((outcomes) => Object.entries(outcomes ?? {}));
  const wanted = new Set(entries.flatMap(([name, outcome]) => outcome === "fail" ? name : []));
  const named = tests.filter((test) => !test.builtIn && wanted.has(labelOf(test)));
  if (named.length === 0) return [];
  const labels = new Set(named.map(labelOf));
  const files = await filesNear([
    ...new Set(named.map(({ place }) => place.file)),
    ...path ? [path] : [],
  ]);
  if (!files) return undefined;

  const real = (file: string): Promise<string> => Deno.realPath(file).catch(() => file);
  const seen = new Set(
    await Promise.all([...new Set(tests.map(({ place }) => place.file))].map(real)),
  );
  const found: Test[] = [];
  for (const file of files) {
    // A file that cannot be loaded cannot have been in the run that wrote the entry.
    const { key, text } = await readScenarioFile(file).catch(() => ({ key: file, text: "" }));
    if (seen.has(key) || !/\bsteps["']?\s*:/.test(text)) continue;
    seen.add(key);
    const { tests } = await loadScenarios([file]).catch(() => ({ tests: [] }));
    found.push(...tests.filter((test) => test.place.file === file && labels.has(labelOf(test))));
  }
  return found;
}

/** The YAML and JSON files below the nearest folder that holds some files, unless it is too large. */
async function filesNear(paths: string[]): Promise<string[] | undefined> {
  let root = dirname(resolve(paths[0]));
  const isOutside = (path: string): boolean => relative(root, path).split(sep)[0] === "..";
  while (paths.some(isOutside)) root = dirname(root);
  const [folders, files]: string[][] = [[root], []];
  // The loop also visits the folders that it adds.
  for (const folder of folders) {
    const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
    for (const { name, isDirectory } of entries.filter(({ name }) => !isPassedOver(name))) {
      if (isDirectory) folders.push(join(folder, name));
      else if (SCENARIO_FILE.test(name)) files.push(join(folder, name));
    }
    if (folders.length + files.length > MAX_SEARCHED) return undefined;
  }
  return files;
}

/** Every pair of a key and a test that it may mean. */
export function matchByName(keys: readonly string[], tests: readonly Test[]): NameMatch[] {
  const withFile = keys.flatMap((key) => {
    const [, file, label] = WITH_FILE.exec(key) ?? [];
    return file ? [{ key, label, place: `${resolve(file)}: ${label}` }] : [];
  });
  const placeOf = (test: Test): string => `${resolve(test.place.file)}: ${labelOf(test)}`;
  const keysByPlace = Map.groupBy(withFile, ({ place }) => place);
  const sharedLabels = new Set(withFile.map(({ label }) => label));
  const allKeys = new Set(keys);
  const testsByLabel = Map.groupBy(tests, labelOf);
  const testsByPlace = Map.groupBy(tests, placeOf);
  const unnamedByFile = Map.groupBy(tests.filter((it) => it.unnamed), (it) => it.place.file);

  return tests.flatMap((test) => {
    const label = labelOf(test);
    // The name of an unnamed test is its position, which another test may have had then.
    const byPosition = test.unnamed && unnamedByFile.get(test.place.file)!.length > 1;
    const unclearInFile = byPosition || testsByPlace.get(placeOf(test))!.length > 1;
    const exact = keysByPlace.get(placeOf(test)) ?? [];
    const matches = exact.map(({ key }) => (
      { test, key, ambiguous: unclearInFile || exact.length > 1 }
    ));
    if (!allKeys.has(label) || (exact.length > 0 && !unclearInFile)) return matches;
    const shared = testsByLabel.get(label)!.length > 1 || sharedLabels.has(label);
    return [...matches, { test, key: label, ambiguous: unclearInFile || shared }];
  });
}
