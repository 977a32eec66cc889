/** Scenarios as the loader hands them to the runner. */

import type { TurnStep } from "./step_schema.ts";
import type { ScenarioMockText } from "../mock/schema.ts";
import type { RecipeText, TestText } from "./schema.ts";
import type { Location } from "./source.ts";
import type { Level } from "../results.ts";

/** A step, with an id even if it was written without one. */
export type Step = (Exclude<TestText["steps"][number], { approve: boolean }> | TurnStep) & {
  id: string;
};

/** The variables and fixtures shared by a file and all the files that it includes. */
export interface ScenarioScope {
  variables: Map<string, unknown>;
  /** For each fixture, the recipes that can make it, in the order in which they are tried. */
  fixtures: Map<string, Recipe[]>;
}

/** Steps to run, with their preconditions and fixtures. Both tests and recipes are procedures. */
export interface Procedure extends Omit<RecipeText, "steps" | "provides"> {
  steps: Step[];
  place: Location;
  /** Set if it is a2ash's own: part of the built-in suite, or a standard fixture. */
  builtIn?: boolean;
  /** The steps of `before_failing`. */
  recheck?: { steps: Step[]; place: Location };
  /** The mocks that run while it does. A recipe has none of its own. */
  mocks?: ScenarioMock[];
}

/** An entry of `mocks`. */
export interface ScenarioMock {
  name: string;
  text: ScenarioMockText;
  place: Location;
}

/** One way to make a fixture. */
export interface Recipe extends Procedure, Pick<RecipeText, "provides"> {}

/** A test that is ready to run. */
export interface Test extends Procedure, Omit<TestText, "steps" | "mocks"> {
  id: string;
  name: string;
  /** Set if it has neither an id nor a name, so that `name` is made from its position. */
  unnamed: boolean;
  /** The test as its file has it. */
  written: unknown;
  level: Level;
  /** Its own tags and its suite's. */
  tags: string[];
  suite: { id: string; name: string };
  library: ScenarioScope;
  /** Whether it also applies to an agent that speaks only A2A 0.3. */
  legacy: boolean;
}
