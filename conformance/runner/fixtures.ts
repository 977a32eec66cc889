import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Version } from "../../lib/protocol/types.ts";
import { describeSetUp } from "../explain/answer_words.ts";
import type { Recipe, ScenarioScope } from "../loader/types.ts";
import { StepEnd } from "../assertions/check.ts";
import { HINDRANCES } from "./verdict/verdict.ts";

/** Something that the agent has made for the tests, such as a task, and the calls that made it. */
export interface Fixture {
  /** What tests refer to as `{{name.member}}`. */
  values: Record<string, unknown>;
  exchanges: Exchange[];
}

/** Follows a recipe, with its own fixtures made afresh if `fresh`. Throws `StepEnd` if it fails. */
export type Make = (recipe: Recipe, fresh: boolean) => Promise<Fixture>;

/** The fixtures of one binding. */
export class Fixtures {
  /** The shared copy of each fixture, with the recipe that worked. A failure is remembered too. */
  readonly #shared = new Map<Recipe[], Promise<[Recipe, Fixture]>>();
  readonly #version: () => Version;

  /** `version` gives the version that the binding speaks. */
  constructor(version: () => Version) {
    this.#version = version;
  }

  /**
   * Gets a fixture, making it with `make` if need be. A fresh copy waits for the shared copy, so
   * that only one attempt is ever spent on learning that the agent will not make it.
   *
   * @throws {StepEnd} If it cannot be made.
   */
  async get(name: string, library: ScenarioScope, fresh: boolean, make: Make): Promise<Fixture> {
    const recipes = library.fixtures.get(name)!;
    if (!this.#shared.has(recipes)) {
      this.#shared.set(recipes, tryInOrder(name, recipes, this.#version(), make));
    }
    const [recipe, shared] = await this.#shared.get(recipes)!;
    if (!fresh) return shared;
    return make(recipe, true).catch((end) => Promise.reject(endOfTest(name, recipe, end)));
  }
}

/** The first recipe that works, with what it made. If none does, a failure outweighs a skip. */
async function tryInOrder(
  name: string,
  recipes: Recipe[],
  version: Version,
  make: Make,
): Promise<[Recipe, Fixture]> {
  const ends: StepEnd[] = [];
  for (const recipe of recipes) {
    if (recipe.version && recipe.version !== version) continue;
    try {
      return [recipe, await make(recipe, false)];
    } catch (error) {
      const end = endOfTest(name, recipe, error);
      if (!(end instanceof StepEnd) || end.outcome === "error") throw end;
      // The next recipe's reason to skip would hide this one.
      if (end.message === HINDRANCES.rateLimit) throw end;
      ends.push(end);
    }
  }
  throw ends.findLast(({ outcome }) => outcome === "fail") ?? ends.at(-1) ??
    new StepEnd("skip", { message: `the fixture "${name}" is not for A2A ${version}` });
}

/**
 * How a test ends when a recipe has failed. A built-in recipe only tries for something that an
 * agent need not offer, so the test skips. The user's own recipe says what their agent must do.
 */
function endOfTest(name: string, recipe: Recipe, end: unknown): unknown {
  if (!(end instanceof StepEnd) || end.outcome !== "fail") return end;
  if (recipe.builtIn) {
    const message = `${HINDRANCES.setUp}: ${describeSetUp(end.failure, end.exchanges?.at(-1))}`;
    return new StepEnd("skip", { message, hint: "Fix that call. Then the test can run." });
  }
  const message = `cannot make the fixture "${name}": ${end.message}`;
  return Object.assign(new StepEnd("fail", { ...end.failure, message }), {
    exchanges: end.exchanges,
  });
}
