/** One document of a scenario file, checked and turned into tests and recipes. */

import { basename } from "node:path";
import * as v from "../../lib/deps/valibot.ts";
import { isObject, members } from "../../lib/protocol/json.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { count } from "../../lib/view/text.ts";
import { CAPABILITIES, RUNNER_ABILITIES } from "../runner/preconditions.ts";
import type { Procedure, Recipe, ScenarioMock, ScenarioScope, Test } from "./types.ts";
import { readMocks } from "../mock/check_script.ts";
import { readAssertion } from "./expectations.ts";
import { type Complain, hintFor } from "./mistake.ts";
import {
  documentOf,
  type Group,
  recipeSchema,
  type RecipeText,
  singleTestSchema,
  testSchema,
} from "./schema.ts";
import { salvage, validate } from "./schema_parts.ts";
import { SHAPES } from "./shapes.ts";
import type { Location, SourceDocument } from "./source.ts";
import { readSteps } from "./steps/read_steps.ts";

/**
 * The schema of a document without its tests. They are validated one by one, since a test for a
 * later version of A2A may have keys that we do not know.
 */
const documentSchema = documentOf(v.unknown(), v.unknown());
const DOCUMENT_KEYS = ["suites", "tests", "include", "define_fixtures"];
const SCENARIO_KEYS = [...DOCUMENT_KEYS, "steps", "send", "expect", "operation"];

/**
 * A test as one file defines it, before includes are resolved. `id` is set only if the file gave
 * one.
 */
export type Draft = Omit<Test, "id" | "library"> & { id?: string };

/** What a document holds. */
export interface Contents extends Pick<ScenarioScope, "fixtures"> {
  variables: Record<string, unknown>;
  includes: { path: string; place: Location }[];
  tests: Draft[];
  /** How many tests are for another version of A2A. */
  leftOut: number;
}

/** Whether a document found in a folder is a scenario, as opposed to test data or a config file. */
export function isScenario({ value }: SourceDocument): boolean {
  const maps = Array.isArray(value) ? value : [value];
  return maps.some((map) => Object.keys(members(map)).some((key) => suggest(key, SCENARIO_KEYS)));
}

/** Orders versions by their numbers, so that 1.10 comes after 1.9 and 1.0.0 equals 1.0. */
function compareVersions(a: unknown, b: string): number {
  const [left, right] = [String(a), b].map((version) => version.split(".").map(Number));
  const steps = [0, 1, 2].map((index) => (left[index] ?? 0) - (right[index] ?? 0));
  return steps.find((step) => step !== 0) ?? 0;
}

function isForAnotherVersion(test: unknown): boolean {
  const { min_spec_version: min = "1.0", max_spec_version: max = "1.0" } = members(test);
  return compareVersions(min, "1.0") > 0 || compareVersions(max, "1.0") < 0;
}

/** Reads a document: ACTS, a `tests:` list, a bare list of tests, or one test. */
export function readDocument(
  { value, place }: SourceDocument,
  complain: Complain,
  builtIn = false,
): Contents {
  const contents: Contents = {
    variables: {},
    fixtures: new Map(),
    includes: [],
    tests: [],
    leftOut: 0,
  };
  const stem = basename(place.file).replace(/(\.acts)?\.\w+$/, "");
  const file = { id: place.file, name: place.file };
  /** The document's own `mocks`, which each of its tests gets. */
  let sharedMocks: ScenarioMock[] = [];

  function addTest(written: unknown, at: Location, group: Group<unknown>, acts?: string): void {
    if (isForAnotherVersion(written)) return void contents.leftOut++;
    const isWholeFile = written === value;
    const text = validate(isWholeFile ? singleTestSchema : testSchema, written, at, complain);
    if (!text) return reportUnknownNames(written, at);
    const { id, trials = 1, min_passes: needed = 1, min_spec_version: min } = text;
    if (needed > trials) {
      complain(
        at.at("min_passes").position(),
        `${count(trials, "trial")} cannot pass ${needed} times`,
      );
    }
    checkNames(text.runner_requirements, RUNNER_ABILITIES, (i) => at.at("runner_requirements", i));
    const own = readMocks(text.mocks, at.at("mocks"), complain);
    const mocks = [
      ...sharedMocks.filter(({ name }) => !own.some((it) => it.name === name)),
      ...own,
    ];
    contents.tests.push({
      ...text,
      ...readProcedure(text, at, mocks),
      mocks,
      name: text.name ?? id ?? (isWholeFile ? stem : `${stem} ${contents.tests.length + 1}`),
      unnamed: !isWholeFile && (text.name ?? id) === undefined,
      written,
      level: text.level ?? "must",
      tags: [...group.tags ?? [], ...text.tags ?? []],
      suite: { id: group.id ?? file.id, name: group.name ?? group.id ?? file.name },
      legacy: text.v03 !== undefined || text.version === "0.3" ||
        (min ? compareVersions(min, "0.3") <= 0 : !acts || text.steps.some((it) => "send" in it)),
      recheck: text.before_failing && {
        steps: readSteps({ steps: text.before_failing }, at, complain, "before_failing"),
        place: at.at("before_failing"),
      },
    });
  }

  /**
   * Reports only the unknown names in an invalid test. Its other mistakes would most likely be
   * consequences of the one already reported.
   */
  function reportUnknownNames(written: unknown, at: Location): void {
    const rest = salvage(testSchema, written);
    if (rest) readSteps(rest, at, (...said) => said[1].startsWith("Unknown") && complain(...said));
  }

  function readProcedure(text: RecipeText, at: Location, mocks: ScenarioMock[] = []): Procedure {
    const mockNames = mocks.map(({ name }) => name);
    text.steps.forEach((step, index) => {
      if (!("received" in step) || mockNames.includes(step.received.by)) return;
      const { by } = step.received;
      const hint = hintFor(by, mockNames) ?? "declare it under the test's mocks";
      complain(at.at("steps", index, "received", "by").position(), `Unknown mock "${by}"`, hint);
    });
    const { capabilities = {}, card = {} } = text.preconditions ?? {};
    const names = Object.keys(capabilities);
    checkNames(names, CAPABILITIES, (i) => at.at("preconditions", "capabilities", names[i]));
    readAssertion(card, SHAPES("AgentCard"), at.at("preconditions", "card"), { complain });
    return { ...text, steps: readSteps(text, at, complain), place: at, builtIn };
  }

  /**
   * Reports a name that is close to a known one. ACTS skips a test that needs something unknown, so
   * a typo would otherwise skip the test silently.
   */
  function checkNames(
    names: string[] = [],
    known: string[],
    at: (index: number) => Location,
  ): void {
    names.forEach((name, index) => {
      const near = !known.includes(name) && suggest(name, known);
      if (!near) return;
      complain(at(index).position("key"), `Unknown name "${name}"`, `did you mean "${near}"?`);
    });
  }

  function readRecipe(written: unknown, at: Location): Recipe[] {
    const text = validate(recipeSchema, written, at, complain);
    return text ? [readProcedure(text, at)] : [];
  }

  if (Array.isArray(value)) {
    value.forEach((test, index) => addTest(test, place.at(index), {}));
    return contents;
  }
  const isDocument = isObject(value) && !("steps" in value) &&
    Object.keys(value).some((key) => suggest(key, [...DOCUMENT_KEYS, "acts_version"]));
  if (!isDocument) {
    addTest(value, place, {});
    return { ...contents, variables: members(members(value).variables) };
  }

  const document = validate(documentSchema, value, place, complain);
  if (!document) return contents;
  sharedMocks = readMocks(document.mocks, place.at("mocks"), complain);
  const { acts_version: acts, variables = {}, include = [], suites = [] } = document;
  for (const [name, recipes] of Object.entries(document.define_fixtures ?? {})) {
    const at = place.at("define_fixtures", name);
    contents.fixtures.set(name, recipes.flatMap((each, index) => readRecipe(each, at.at(index))));
  }
  document.tests?.forEach((test, i) => addTest(test, place.at("tests", i), document, acts));
  suites.forEach((suite, s) => {
    const group = { ...suite, tags: [...document.tags ?? [], ...suite.tags ?? []] };
    suite.tests?.forEach((test, i) =>
      addTest(test, place.at("suites", s, "tests", i), group, acts)
    );
  });
  const includes = include.map((path, index) => ({ path, place: place.at("include", index) }));
  return { ...contents, variables, includes };
}
