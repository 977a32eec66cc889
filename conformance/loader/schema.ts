/** What a scenario file may hold. The JSON Schema for editors is generated from this. */

import * as v from "../../lib/deps/valibot.ts";
import { BINDING_NAMES, bindingOf } from "../../lib/protocol/endpoint.ts";
import {
  dictionary,
  duration,
  flag,
  listOf,
  map,
  option,
  some,
  text,
  textThat,
  whole,
  word,
} from "./schema_parts.ts";
import { mockSchema, scenarioMockSchema } from "../mock/schema.ts";
import { assertions } from "./expectation_schema.ts";
import { onlyVersion, stepSchema } from "./step_schema.ts";

const version = textThat((given) => /^\d+(\.\d+)*$/.test(given), "a version such as 1.0");
const words = listOf(text);
const bindings = listOf(word(BINDING_NAMES, bindingOf));

const procedure = {
  version: onlyVersion,
  description: v.optional(text),
  preconditions: option(
    map({
      description: v.optional(text),
      capabilities: option(dictionary(flag), "Capabilities that the card must have, or lack"),
      authentication: option(flag, "Whether the card must require authentication"),
      skills: option(v.array(map({ id: text }), "a list"), "Skills that the card must list"),
      transport: option(bindings, "Bindings that the card must list"),
      extensions: option(words, "Extension URIs that the card must list"),
      card: option(v.unknown(), "An assertion on the card"),
    }),
    "What the card must say, or the test is skipped",
  ),
  requires_behaviors: option(words, "The tck-* behaviours that the agent must have"),
  fixtures: option(words, "Shared fixtures, which the test only reads"),
  fresh_fixtures: option(words, "Fixtures made for this test alone, which it may change"),
  steps: some(stepSchema),
  assertions,
};

const mocks = option(dictionary(scenarioMockSchema), "Scripted agents to run, by name");

const bound = option(duration, "The longest that it may be");
const percentiles = notEmpty(map({ p50: bound, p95: bound, p99: bound, max: bound }), "bound");

function notEmpty<T extends object>(
  schema: v.GenericSchema<unknown, T>,
  noun: string,
): v.GenericSchema<unknown, T> {
  return v.pipe(schema, v.check((given) => Object.keys(given).length > 0, `at least one ${noun}`));
}

/** What a test may say differently for A2A 0.3. */
const wording = {
  name: v.optional(text),
  level: option(word(["must", "should", "may"]), "Whether the rule is a MUST, a SHOULD or a MAY"),
  spec_ref: option(text, "The section of the specification"),
  transport: option(notEmpty(bindings, "binding"), "The only bindings that it applies to"),
  sends: option(text, "What the test sends, in words"),
  wants: option(text, "What it wants of the agent, in words. A failure is then told in words too"),
  fix: option(text, "What to change in an agent that fails it"),
};

const test = {
  ...wording,
  v03: option(map(wording), "Run it on A2A 0.3 too, with these keys changed"),
  covers: option(words, "Tests that have the same cause when they fail together with this one"),
  before_failing: option(
    some(stepSchema),
    "Steps to run after a failure, which may make it a skip",
  ),
  ...procedure,
  mocks,
  id: option(text, "Unique in the run"),
  requirements: option(words, "The ids of the requirements that it checks"),
  origin: v.optional(v.unknown()),
  tags: v.optional(words),
  runner_requirements: v.optional(words),
  min_spec_version: v.optional(version),
  max_spec_version: v.optional(version),
  trials: option(whole(1), "How often to run it"),
  min_passes: option(whole(1), "How many of the trials must pass; all, by default"),
  latency: option(
    notEmpty(
      map({
        first_event: option(percentiles, "Bounds on the time to the first event"),
        answer: option(percentiles, "Bounds on the time to the whole answer"),
      }),
      "bound",
    ),
    "Bounds on the percentiles of the trials' times",
  ),
};

/** One test. */
export const testSchema = map(test);

/** One way to make a fixture. */
export const recipeSchema = map({
  ...procedure,
  steps: v.optional(v.array(stepSchema, "a list"), []),
  provides: option(dictionary(v.unknown()), "The values that tests can refer to"),
});

const shared = {
  $schema: v.optional(text),
  variables: option(dictionary(v.unknown()), "Values for {{name}}"),
};

/**
 * The schema of an ACTS document or a `tests:` list, given the schemas of its tests and recipes.
 */
export function documentOf<T, R>(
  test: v.GenericSchema<unknown, T>,
  recipe: v.GenericSchema<unknown, R>,
): v.GenericSchema<unknown, ScenarioDocument<T, R>> {
  const group = {
    id: v.optional(text),
    name: v.optional(text),
    description: v.optional(text),
    tags: v.optional(words),
  };
  return map({
    ...shared,
    ...group,
    mocks,
    acts_version: v.optional(textThat((given) => /^1(\.\d+)*$/.test(given), "version 1.x")),
    spec_version: v.optional(textThat((given) => /^[1-9]\d*(\.\d+)*$/.test(given), "1.0 or later")),
    spec_ref: v.optional(text),
    metadata: v.optional(dictionary(v.unknown())),
    include: option(words, "Other files, relative to this one"),
    define_fixtures: option(dictionary(some(recipe)), "For each fixture, the ways to make it"),
    suites: v.optional(v.array(map({ ...group, tests: v.array(test, "a list") }), "a list")),
    tests: v.optional(v.array(test, "a list")),
  });
}

/** A list of tests with a name. */
export interface Group<T> {
  id?: string;
  name?: string;
  tags?: string[];
  tests?: T[];
}

/** What the loader reads of a document. */
export interface ScenarioDocument<T = unknown, R = unknown> extends Group<T> {
  acts_version?: string;
  variables?: Record<string, unknown>;
  mocks?: TestText["mocks"];
  include?: string[];
  define_fixtures?: Record<string, R[]>;
  suites?: Group<T>[];
}

/** A file that is one test. */
export const singleTestSchema = map({ ...test, ...shared });

/** Any scenario document, or a mock file. */
export const fileSchema = v.union([
  singleTestSchema,
  documentOf(testSchema, recipeSchema),
  mockSchema,
]);

/** A test as it was written. */
export type TestText = v.InferOutput<typeof testSchema>;
/** A recipe as it was written. */
export type RecipeText = v.InferOutput<typeof recipeSchema>;
