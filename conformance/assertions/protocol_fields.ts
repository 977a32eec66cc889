/**
 * Tells a field that an agent has left out from a name that may be a typo. A2A omits empty fields,
 * so a task with no `history` has none. A missing `data.eror` proves nothing.
 */

import type { Path } from "../../lib/protocol/json.ts";
import { V03_JSON_TYPES } from "../../lib/protocol/model/v03.ts";
import { SCENARIO_TYPES } from "../loader/shapes.ts";

/** Fields whose content A2A does not define, so that nothing in them is left out for being empty. */
const FREE_FORM: readonly unknown[] = ["data", "metadata", "params", "args", "tools", "usage"];

/** The fields of a JSON-RPC envelope, and of what a step keeps of an answer. */
const WRAPPERS = [
  "jsonrpc",
  "result",
  "error",
  "response",
  "events",
  "streams",
  "headers",
  "body",
  "outcome",
  "pages",
  "wire",
];

const FIELDS: ReadonlySet<unknown> = new Set([
  ...WRAPPERS,
  ...[SCENARIO_TYPES, V03_JSON_TYPES].flatMap((table) => Object.values(table))
    .flatMap((type) => typeof type === "string" || Array.isArray(type) ? [] : Object.keys(type)),
]);

/** Whether a path leads into JSON whose fields the protocol does not define. */
export function isFreeForm(path: Path): boolean {
  return path.some((key) => FREE_FORM.includes(key));
}

/** Whether a path ends at a header, or at something that the protocol defines and may leave out. */
export function isProtocolField(path: Path): boolean {
  const [parent, key] = [path.at(-2), path.at(-1)];
  // In a list of parts, those of other kinds have no `data`.
  if (key === "data" && typeof parent === "number") return !isFreeForm(path.slice(0, -1));
  return !isFreeForm(path) && (parent === "headers" || typeof key === "number" || FIELDS.has(key));
}
