import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Recipe, ScenarioScope } from "../loader/types.ts";
import { StepEnd } from "../assertions/check.ts";

/** Something that the agent has been got to make. */
export interface Fixture {
  /** What tests refer to as `{{name.member}}`. */
  values: Record<string, unknown>;
  exchanges: Exchange[];
}

/** Follows a recipe, with its own fixtures made afresh if `fresh`. Throws `StepEnd` if it fails. */
export type Make = (recipe: Recipe, library: ScenarioScope, fresh: boolean) => Promise<Fixture>;

/** The fixtures of one binding. */
export class Fixtures {
  readonly #make: Make;
  /** The first of each fixture, with the recipe that worked. A rejection is kept too. */
  readonly #shared = new Map<Recipe[], Promise<[Recipe, Fixture]>>();

  constructor(make: Make) {
    this.#make = make;
  }

  /**
   * Gives a fixture. A fresh one waits for the shared one, so that only one attempt is ever spent
   * on learning that the agent will not give it.
   *
   * @throws {StepEnd} A skip, if the agent will not give it.
   */
  async get(name: string, library: ScenarioScope, fresh: boolean): Promise<Fixture> {
    const recipes = library.fixtures.get(name)!;
    if (!this.#shared.has(recipes)) this.#shared.set(recipes, this.#first(name, recipes, library));
    const [recipe, shared] = await this.#shared.get(recipes)!;
    if (!fresh) return shared;
    return this.#make(recipe, library, true).catch((end) => Promise.reject(lacking(name, end)));
  }

  async #first(
    name: string,
    recipes: Recipe[],
    library: ScenarioScope,
  ): Promise<[Recipe, Fixture]> {
    let last: unknown;
    for (const recipe of recipes) {
      try {
        return [recipe, await this.#make(recipe, library, false)];
      } catch (end) {
        if (!(end instanceof StepEnd) || end.outcome === "error") throw end;
        last = end;
      }
    }
    throw lacking(name, last);
  }
}

/** A recipe that fails proves nothing about the test that wanted it, so that test is skipped. */
function lacking(name: string, end: unknown): unknown {
  if (!(end instanceof StepEnd) || end.outcome !== "fail") return end;
  return new StepEnd("skip", { message: `cannot make the fixture "${name}": ${end.message}` });
}
