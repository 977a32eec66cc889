/** The suite's words are written for A2A 1.0. This puts them in the terms of the agent's interface. */

import { type Endpoint, traitsOf } from "../../lib/protocol/endpoint.ts";
import { findOperation, methodName } from "../../lib/protocol/operations.ts";
import { parseState, stateName } from "../../lib/protocol/states.ts";
import { ERRORS } from "../../lib/protocol/wire_errors.ts";

/** What a test's words depend on. */
export type Spoken = Pick<Endpoint, "version"> & Partial<Pick<Endpoint, "binding">>;

/** A text with the method names, flags and states of the interface's version. */
export function inTermsOf(text: string, { version, binding = "jsonrpc" }: Spoken): string {
  if (version === "1.0") return text;
  return text
    .replace(/\b[A-Z][a-z]+(?:[A-Z][a-z]+)+\b/g, (name) => {
      const operation = findOperation(name);
      return operation ? methodName(operation, version, binding) : name;
    })
    .replace(/returnImmediately: (true|false)/g, (_, flag) => `blocking: ${flag === "false"}`)
    .replace(/TASK_STATE_[A-Z_]+/g, (name) => {
      const state = parseState(name);
      return state ? stateName(state) : name;
    });
}

/** A text in which each error is followed by its code on the binding: `TaskNotFoundError (-32001)`. */
export function withErrorCodes(text: string, { version, binding = "jsonrpc" }: Spoken): string {
  const { envelope, http } = traitsOf(binding);
  return text.replace(/\b[A-Z]\w+Error\b/g, (name) => {
    if (!Object.hasOwn(ERRORS, name)) return name;
    const { jsonrpc, grpc = "INVALID_ARGUMENT", http: status = 400 } = ERRORS[name];
    if (envelope) return `${name} (${jsonrpc})`;
    // A2A 0.3 has no table of statuses, so only the two that need none are named.
    const named = version === "1.0" || ["TaskNotFoundError", "InvalidParamsError"].includes(name);
    return named ? `${name} (${http ? `HTTP ${status}` : grpc})` : name;
  });
}
