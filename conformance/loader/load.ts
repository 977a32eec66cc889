/** Loads tests from paths: walks folders, follows includes, gives ids and checks fixture names. */

import { A2ashError } from "../../lib/protocol/error.ts";
import { metered } from "../../lib/protocol/metered.ts";
import type { Procedure, ScenarioScope, Test } from "./types.ts";
import STANDARD_FIXTURES from "../suites/fixtures/standard.acts.yaml" with { type: "text" };
import { type Contents, isScenario, readDocument } from "./document.ts";
import {
  besideScenario,
  filesBelow,
  readScenarioFile,
  type ScenarioFile,
  UNSAVED,
} from "./files.ts";
import { type Complain, hintFor, type Mistake, ScenarioError } from "./mistake.ts";
import { parseSource } from "./source.ts";

/** The tests of some files. */
export interface Scenarios {
  tests: Test[];
  /** Files that hold no scenario: empty ones, and others that were found in a folder. */
  ignored: string[];
  /** How many tests were left out because they are for a version of A2A that a2ash does not speak. */
  leftOut: number;
}

/** A file that has been read, with those that it includes. */
interface Tree {
  documents: Contents[];
  included: Tree[];
}

/** The fixtures that have been met, so that each is checked once however many others need it. */
type FixtureStates = Map<string, "checking" | "checked">;

/**
 * Loads files, and every YAML and JSON file below folders.
 *
 * @throws {ScenarioError} With every mistake in them.
 */
export async function loadScenarios(paths: readonly string[]): Promise<Scenarios> {
  const loader = new Loader();
  const ignored: string[] = [];
  for (const path of paths) {
    const below = await filesBelow(path);
    for (const name of below ?? [path]) {
      const tree = await loader.add(await readScenarioFile(name), [], below !== undefined);
      if (!tree?.documents.length && !/\.mock\.\w+$/i.test(name)) ignored.push(name);
    }
  }
  return { tests: loader.finish(), ignored, leftOut: loader.leftOut };
}

/** Loads scenarios from a map of file names to texts, as if one file included them all. */
export function loadTexts(
  texts: Readonly<Record<string, string>>,
  { builtIn = false }: { builtIn?: boolean } = {},
): Test[] {
  const loader = new Loader();
  loader.addTexts(texts, builtIn);
  return loader.finish();
}

/**
 * Loads a scenario that is in no file. It can include and attach no file either.
 *
 * @throws {ScenarioError} With every mistake in it.
 */
export async function loadUnsaved(text: string): Promise<Test[]> {
  const loader = new Loader();
  await loader.add({ name: UNSAVED, key: UNSAVED, text }, []);
  return metered(() => loader.finish());
}

class Loader {
  leftOut = 0;
  readonly #mistakes: Mistake[] = [];
  readonly #trees = new Map<string, Tree>();
  /** The trees that no file includes, in the order in which they were given. */
  readonly #roots = new Set<Tree>();
  readonly #complain: Complain = (position, message, hint) =>
    void this.#mistakes.push({ position, message, hint });

  /**
   * Reads a file and its includes. `chain` holds the files whose includes led here. A file that was
   * found in a folder, not named, is passed over if it holds no scenario.
   */
  async add(
    file: ScenarioFile,
    chain: ScenarioFile[],
    inFolder = false,
  ): Promise<Tree | undefined> {
    const known = this.#trees.get(file.key);
    if (known) return known;
    const sources = metered(() => parseSource(file.name, file.text, this.#complain));
    if (inFolder && !sources.some(isScenario)) return undefined;
    const documents = metered(() => sources.map((it) => readDocument(it, this.#complain)));
    for (const { leftOut } of documents) this.leftOut += leftOut;
    const tree: Tree = { documents, included: [] };
    this.#trees.set(file.key, tree);
    this.#roots.add(tree);
    for (const { path, place } of documents.flatMap(({ includes }) => includes)) {
      try {
        const next = await readScenarioFile(besideScenario(path, place));
        const trail = [...chain, file];
        if (trail.some(({ key }) => key === next.key)) {
          const names = [...trail, next].map(({ name }) => name).join(" → ");
          throw new A2ashError("usage", `The includes form a cycle: ${names}`);
        }
        const included = (await this.add(next, trail))!;
        tree.included.push(included);
        this.#roots.delete(included);
      } catch (error) {
        if (!(error instanceof A2ashError)) throw error;
        this.#complain(place.position(), error.message);
      }
    }
    await this.#readMockFiles(documents);
    return tree;
  }

  /** Reads the files that mocks name, so that their mistakes show before any test runs. */
  async #readMockFiles(documents: Contents[]): Promise<void> {
    const tests = documents.flatMap(({ tests }) => tests);
    for (const mock of new Set(tests.flatMap(({ mocks = [] }) => mocks))) {
      const { scriptOf }: typeof import("../mock/script.ts") = await import(
        import.meta.resolve("../mock/script.ts")
      );
      await scriptOf(mock).catch((error) => {
        if (!(error instanceof ScenarioError)) throw error;
        this.#mistakes.push(...error.mistakes);
      });
    }
  }

  addTexts(texts: Readonly<Record<string, string>>, builtIn: boolean): void {
    const documents = Object.entries(texts)
      .flatMap(([name, text]) => this.#read(name, text, builtIn));
    this.#roots.add({ documents, included: [] });
  }

  finish(): Test[] {
    const tests = new Map<string, Test>();
    const emitted = new Set<Contents>();
    let standard: Contents[] | undefined;
    for (const root of this.#roots) {
      const documents = [...flatten(root)];
      const drafts = documents.filter((each) => !emitted.has(each)).flatMap(({ tests }) => tests);
      documents.forEach((each) => emitted.add(each));
      if (drafts.some((test) => fixturesOf(test).length > 0)) {
        standard ??= this.#read("standard.acts.yaml", STANDARD_FIXTURES, true);
        documents.unshift(...standard);
      }
      const library = libraryOf(documents);
      const fixtureStates: FixtureStates = new Map();
      const written = new Set<string>();
      const repeats = new Map<string, number>();
      for (const draft of drafts) {
        const { id, name, place } = draft;
        if (id && written.has(id)) {
          this.#complain(place.at("id").position(), `Duplicate id "${id}"`);
        }
        if (id) written.add(id);
        this.#checkFixtures(draft, library, fixtureStates);
        let unique = id ?? name;
        if (tests.has(unique)) unique = `${place.file}: ${unique}`;
        const repeat = repeats.set(unique, (repeats.get(unique) ?? 0) + 1).get(unique)!;
        if (repeat > 1) unique = `${unique} (${repeat})`;
        tests.set(unique, { ...draft, id: unique, library });
      }
    }
    if (this.#mistakes.length > 0) throw new ScenarioError(inOrder(this.#mistakes));
    return [...tests.values()];
  }

  #read(name: string, text: string, builtIn: boolean): Contents[] {
    return parseSource(name, text, this.#complain)
      .map((source) => readDocument(source, this.#complain, builtIn));
  }

  #checkFixtures(procedure: Procedure, library: ScenarioScope, states: FixtureStates): void {
    for (const { name, key, index } of fixturesOf(procedure)) {
      const recipes = library.fixtures.get(name);
      const place = procedure.place.at(key, index);
      if (!recipes) {
        const hint = hintFor(name, [...library.fixtures.keys()]);
        this.#complain(place.position(), `Unknown fixture "${name}"`, hint);
      } else if (states.get(name) === "checking") {
        this.#complain(place.position(), `The fixture "${name}" needs itself`);
      } else if (!states.has(name)) {
        states.set(name, "checking");
        for (const recipe of recipes) this.#checkFixtures(recipe, library, states);
        states.set(name, "checked");
      }
    }
  }
}

function fixturesOf(procedure: Procedure): { name: string; key: string; index: number }[] {
  return (["fixtures", "fresh_fixtures"] as const)
    .flatMap((key) => (procedure[key] ?? []).map((name, index) => ({ name, key, index })));
}

/** The documents of a tree, each once. An included file comes before the file that includes it. */
function flatten(tree: Tree, seen = new Set<Tree>()): Contents[] {
  if (seen.has(tree)) return [];
  seen.add(tree);
  return [...tree.included.flatMap((each) => flatten(each, seen)), ...tree.documents];
}

function libraryOf(documents: Contents[]): ScenarioScope {
  const variables = documents.flatMap(({ variables }) => Object.entries(variables));
  return {
    variables: new Map(variables),
    fixtures: new Map(documents.flatMap(({ fixtures }) => [...fixtures])),
  };
}

/** Sorts mistakes by file and line, and removes duplicates. */
function inOrder(mistakes: Mistake[]): Mistake[] {
  const distinct = new Map(mistakes.map((each) => [JSON.stringify(each), each]));
  return [...Map.groupBy(distinct.values(), ({ position }) => position.file).values()]
    .flatMap((some) => some.sort((a, b) => a.position.line - b.position.line));
}
