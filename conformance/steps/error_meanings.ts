/** Which errors of A2A an agent's error can lawfully stand for, in its version and binding. */

import { traitsOf } from "../../lib/protocol/endpoint.ts";
import type { Exchange, WireError } from "../../lib/protocol/exchange.ts";

/** A2A 0.3 lets an agent leave out some methods (§11.1.3). An error that says so stands for this. */
export const METHOD_MISSING = "OptionalMethodMissing";

/** The errors that 0.3 defines for a call which is understood and then refused (§8.2). */
const REFUSALS = [
  "TaskNotCancelableError",
  "PushNotificationNotSupportedError",
  "UnsupportedOperationError",
  "ContentTypeNotSupportedError",
  "ExtendedAgentCardNotConfiguredError",
];

/**
 * In 1.0 an error is what it is named. 0.3 names errors only on JSON-RPC, where an agent may also
 * use codes of its own (§8.2). Its other bindings need only a fitting status (§3.2.2, §3.2.3).
 */
export function meaningsOf(
  error: WireError,
  { version, binding }: Partial<Exchange> = {},
): string[] {
  const { name, code, status } = error;
  if (version !== "0.3") return name ? [name] : [];
  const { envelope } = traitsOf(binding);
  const missing = name === "MethodNotFoundError" || name === "UnsupportedOperationError" ||
    (!envelope && (status === 405 || status === 501));
  return [...name ? [name] : unnamed(code, status, envelope), ...missing ? [METHOD_MISSING] : []];
}

function unnamed(code: WireError["code"], status: number, envelope: boolean): string[] {
  if (envelope) {
    const own = typeof code === "number" && code <= -32000 && code >= -32099;
    return own ? ["TaskNotFoundError", ...REFUSALS] : [];
  }
  if (status === 404) return ["TaskNotFoundError", "ExtendedAgentCardNotConfiguredError"];
  return [400, 409, 412, 415, 422, 501].includes(status) ? REFUSALS : [];
}
