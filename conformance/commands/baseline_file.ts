/**
 * The baseline file: known outcomes, checked in beside the tests.
 *
 * ```yaml
 * baseline:                 # the built-in suite and the passive rules, by id
 *   jsonrpc: { version-minor: fail }
 * files:                    # scenarios, by their path from the baseline and then by name
 *   flows/ferry.yaml:
 *     jsonrpc: { Book a ferry: pass }
 * ```
 */

import { createHash } from "node:crypto";
import { dirname, relative, resolve, sep } from "node:path";
import type { Agent } from "../../lib/client/agent.ts";
import * as v from "../../lib/deps/valibot.ts";
import { stringify } from "../../lib/deps/yaml.ts";
import { BINDING_NAMES } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { saveFile } from "../../lib/store/output_file.ts";
import { statIfAny } from "../../lib/store/write.ts";
import { readChecked } from "../loader/checked_file.ts";
import { dictionary, map, word } from "../loader/schema_parts.ts";
import type { Test } from "../loader/types.ts";
import type { Baseline } from "../options.ts";
import type { RunResult } from "../results.ts";
import { labelOf, matchByName, namesakesOf } from "./baseline_names.ts";

/** The outcomes of some tests on one binding. */
type Outcomes = NonNullable<Baseline[Binding]>;

const outcomes = v.optional(dictionary(word(["pass", "fail", "skip"])));
const sections = map(Object.fromEntries(
  BINDING_NAMES.flatMap((name) => [[name, outcomes], [`${name}-0.3`, outcomes]]),
));
const fileSchema = map({
  baseline: v.optional(sections, () => ({})),
  files: v.optional(dictionary(sections), () => ({})),
});

type Contents = v.InferOutput<typeof fileSchema>;

/** A baseline file, as it applies to the tests that have been loaded. */
export class BaselineFile {
  readonly #path: string;
  readonly #contents: Contents;
  /** The loaded scenarios by their file's key under `files`, each with its own key there. */
  readonly #scenarios = new Map<string, Map<Test, string>>();
  readonly #folder: string;
  /** Tests that were not loaded, and that an entry by name could mean too, if they are known. */
  readonly #namesakes?: Test[];
  /** The entries that could mean more than one test, and so excuse none. Set by `outcomesFor`. */
  readonly ambiguous: Set<string> = new Set();

  /**
   * Reads a baseline. An empty file has no entries, and nor has a missing one that `isNew`.
   *
   * @throws {A2ashError} If the file is missing, or is not a baseline.
   */
  static async read(path: string, tests: readonly Test[], isNew = false): Promise<BaselineFile> {
    const stat = statIfAny(path);
    if (!stat && !isNew) {
      const hint = "make it by adding --update-baseline";
      throw new A2ashError("usage", `Cannot read the baseline "${path}": no such file`, { hint });
    }
    const empty = !stat?.size;
    const contents = empty ? { baseline: {}, files: {} } : await readChecked(path, fileSchema);
    return new BaselineFile(
      path,
      contents,
      tests,
      await namesakesOf(tests, contents.baseline, path),
    );
  }

  /** A baseline that has only entries by name, and is in no file. */
  static async of(baseline: Baseline, tests: readonly Test[]): Promise<BaselineFile> {
    return new BaselineFile(
      "-",
      { baseline, files: {} },
      tests,
      await namesakesOf(tests, baseline),
    );
  }

  private constructor(
    path: string,
    contents: Contents,
    tests: readonly Test[],
    namesakes?: Test[],
  ) {
    this.#namesakes = namesakes;
    this.#path = path;
    this.#contents = contents;
    this.#folder = dirname(realPath(path));
    const own = tests.filter(({ builtIn }) => !builtIn);
    for (const [file, inFile] of Map.groupBy(own, ({ place }) => place.file)) {
      const key = relative(this.#folder, realPath(file)).replaceAll(sep, "/");
      this.#scenarios.set(key, keysOf(inFile));
    }
  }

  /** The known outcomes on each of an agent's bindings, by the ids that the results will have. */
  outcomesFor(agent: Agent): Baseline {
    const bindings = new Set(agent.endpoints.map(({ binding }) => binding));
    return Object.fromEntries([...bindings].map((each) => [each, this.#known(agent, each).byId]));
  }

  /**
   * Writes a run's outcomes to the file. A test keeps its entry if it did not run or was skipped
   * because of timing, and so do the tests of files that were not loaded.
   */
  update(run: RunResult, agent: Agent): void {
    const { baseline, files } = this.#contents;
    // A scenario file that is gone takes its entries with it.
    for (const file of Object.keys(files)) {
      if (!statIfAny(resolve(this.#folder, file))) delete files[file];
    }
    const partial = run.kind === "scenarios" &&
      Object.keys(files).some((file) => !this.#scenarios.has(file));

    for (const { binding, tests } of run.bindings) {
      const section = sectionOf(agent, binding);
      const { byId, replaced } = this.#known(agent, binding);
      const now = new Map(Object.entries(byId));
      for (const key of replaced) delete baseline[binding]?.[key];
      for (const { id, outcome, race, position } of tests) {
        if (outcome === "not-run" || race) continue;
        now.set(id, outcome === "error" ? "fail" : outcome);
        const isRule = !position;
        // A rule that these scenarios did not break may still be broken by the others.
        if (isRule ? partial && outcome === "pass" : run.kind === "scenarios") continue;
        (baseline[section] ??= {})[id] = now.get(id)!;
      }
      for (const [file, keys] of this.#scenarios) {
        const entries = [...keys].flatMap(([{ id }, key]) =>
          now.has(id) ? [[key, now.get(id)]] : []
        );
        (files[file] ??= {})[section] = Object.fromEntries(entries);
      }
    }
    const contents = withoutEmpty({ baseline: withoutEmpty(baseline), files });
    const json = /\.json$/i.test(this.#path);
    saveFile(this.#path, json ? `${JSON.stringify(contents, null, 2)}\n` : stringify(contents));
  }

  /** `replaced` holds the entries under `baseline` that were about the loaded scenarios. */
  #known(agent: Agent, binding: Binding): { byId: Outcomes; replaced: string[] } {
    const { baseline, files } = this.#contents;
    const section = sectionOf(agent, binding);
    const shared = baseline[section] ?? {};
    if (this.#scenarios.size === 0) return { byId: shared, replaced: [] };

    const known = Object.entries(shared).filter(([id]) => id.startsWith("rule/"));
    const tests = [...this.#scenarios.values()].flatMap((keys) => [...keys.keys()]);
    const candidates = [...tests, ...this.#namesakes ?? []];
    const unlisted = new Set<Test>();
    for (const [file, keys] of this.#scenarios) {
      const listed = files[file]?.[section];
      for (const [test, key] of keys) {
        if (!listed) unlisted.add(test);
        else if (Object.hasOwn(listed, key)) known.push([test.id, listed[key]]);
      }
    }
    const named = baseline[binding] ?? {};
    const replaced: string[] = [];
    for (const { test, key, ambiguous } of matchByName(Object.keys(named), candidates)) {
      if (!unlisted.has(test)) continue;
      replaced.push(key);
      const mayBeElsewhere = !this.#namesakes && key === labelOf(test) && named[key] === "fail";
      if (!ambiguous && !mayBeElsewhere) known.push([test.id, named[key]]);
      else if (named[key] === "fail") this.ambiguous.add(key);
    }
    return { byId: Object.fromEntries(known), replaced };
  }
}

/** A binding's name, with `-0.3` if that version is tested on a binding that also has 1.0. */
function sectionOf({ connection, endpoints }: Agent, binding: Binding): string {
  const hasNewer = endpoints.some((each) => each.binding === binding && each.version === "1.0");
  return hasNewer && connection.options.version === "0.3" ? `${binding}-0.3` : binding;
}

/**
 * The key of each test of one file: its id or name. A test that has none, or that shares it, is
 * known by a hash of its content, so that it keeps its entry when it moves and lends it to no other.
 */
function keysOf(tests: Test[]): Map<Test, string> {
  // Editors differ in how they encode an accented letter.
  const nameOf = (test: Test): string => labelOf(test).normalize();
  const byName = Map.groupBy(tests, nameOf);
  return new Map(tests.map((test) => {
    if (!test.unnamed && byName.get(nameOf(test))!.length === 1) return [test, nameOf(test)];
    const hash = createHash("sha256").update(JSON.stringify(test.written).normalize()).digest(
      "hex",
    );
    return [test, `${test.unnamed ? "unnamed" : nameOf(test)} (${hash.slice(0, 10)})`];
  }));
}

/** The path with its links followed, as far as it exists. */
function realPath(path: string): string {
  if (statIfAny(path)?.isFile) return Deno.realPathSync(path);
  return resolve(Deno.realPathSync(dirname(path)), relative(dirname(path), path));
}

function withoutEmpty(maps: Record<string, object | undefined>): object {
  return Object.fromEntries(Object.entries(maps).filter(([, it]) => Object.keys(it ?? {}).length));
}
