/** Which exchange a recorded value came from, so that a failure can show the right one. */

import type { Exchange } from "../../lib/protocol/exchange.ts";
import { members } from "../../lib/protocol/json.ts";
import { referredTo, type Scope } from "../assertions/variables.ts";
import type { StepResponse } from "./answer.ts";

const ORIGINS = new WeakMap<object, Exchange>();

/** Notes the exchange of the parts of an answer that fixtures hand on. */
export function noteOrigin({ headers, response, events }: StepResponse, exchange: Exchange): void {
  for (const part of [headers, events, response, ...Object.values(members(response))]) {
    if (typeof part === "object" && part) ORIGINS.set(part, exchange);
  }
}

/** The exchange that an assertion's source first refers to, if that can be told. */
export function originOf(source: unknown, scope: Scope): Exchange | undefined {
  // A whole answer is copied on its way to a name, but its headers are not.
  return referredTo(JSON.stringify(source) ?? "", scope)
    .map((value) => ORIGINS.get(value as object) ?? ORIGINS.get(members(value).headers as object))
    .find(Boolean);
}
