/**
 * Finds the scenarios that the entries under `baseline` mean. Version 0.1.0 listed scenarios there
 * by name alone, and by `file: name` only from the second test of that name on. An update moves
 * these entries under `files`.
 */

import { dirname, join, resolve } from "node:path";
import { members } from "../../lib/protocol/json.ts";
import { SCENARIO_FILE } from "../loader/files.ts";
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

const WITH_FILE = /^(.+?\.(?:ya?ml|json)): (.+?)(?: \(\d+\))?$/is;

/** A test's id or name as its file has it, before ids are made unique across files. */
export function labelOf({ written, name }: Test): string {
  return String(members(written).id ?? name);
}

/**
 * The tests in other files that have the name of a loaded test which the baseline excuses. An entry
 * does not say where its test is, so the folders of the loaded files are searched.
 */
export async function namesakesOf(tests: readonly Test[], baseline: Baseline): Promise<Test[]> {
  const entries = Object.values(baseline).flatMap((outcomes) => Object.entries(outcomes ?? {}));
  const wanted = new Set(entries.flatMap(([name, outcome]) => outcome === "fail" ? name : []));
  const named = tests.filter((test) => !test.builtIn && wanted.has(labelOf(test)));
  const labels = new Set(named.map(labelOf));
  const real = (file: string): Promise<string> => Deno.realPath(file).catch(() => file);
  const filesOf = (
    some: readonly Test[],
  ): string[] => [...new Set(some.map((it) => it.place.file))];
  const seen = new Set(await Promise.all(filesOf(tests).map(real)));
  const found: Test[] = [];
  for (const folder of new Set(filesOf(named).map(dirname))) {
    for (const file of await filesIn(folder)) {
      if (seen.has(await real(file))) continue;
      seen.add(await real(file));
      // A file that cannot be loaded cannot have been in the run that wrote the entry.
      const { tests } = await loadScenarios([file]).catch(() => ({ tests: [] }));
      found.push(...tests.filter((test) => test.place.file === file && labels.has(labelOf(test))));
    }
  }
  return found;
}

/** The YAML and JSON files directly in a folder, if it can be read. */
async function filesIn(folder: string): Promise<string[]> {
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  return entries.flatMap(({ name }) => SCENARIO_FILE.test(name) ? join(folder, name) : []);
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
