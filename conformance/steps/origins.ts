/** Which exchange a recorded value came from, so that a failure can show the right one. */

import type { Exchange } from "../../lib/protocol/exchange.ts";
import { members } from "../../lib/protocol/json.ts";
import { referredTo, type Scope } from "../assertions/variables.ts";
import type { StepResponse } from "./answer.ts";

const ORIGINS = new WeakMap<object, Exchange>();

/** Remembers the exchange that each part of an answer came from, since fixtures pass parts on. */
export function noteOrigin(
  { headers, response, events, outcome, pages }: StepResponse,
  exchange: Exchange,
): void {
  for (
    const part of [headers, events, response, outcome, pages, ...Object.values(members(response))]
  ) {
    if (typeof part === "object" && part) ORIGINS.set(part, exchange);
  }
}

/** The exchange behind the first reference in an assertion's source, if it is known. */
export function originOf(source: unknown, scope: Scope): Exchange | undefined {
  // `{{step}}` is a copy of the answer and so is not in the map, but it shares the `headers`
  // object.
  return referredTo(JSON.stringify(source) ?? "", scope)
    .map((value) => ORIGINS.get(value as object) ?? ORIGINS.get(members(value).headers as object))
    .find(Boolean);
}
