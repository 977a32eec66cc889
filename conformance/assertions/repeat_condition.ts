/** The conditions of `repeat`: `path == v`, `path != v`, `path in [a, b]` and `path not in [a, b]`. */

import { parseJson, type Path } from "../../lib/protocol/json.ts";
import { evaluate } from "./matcher.ts";
import { parsePath, valueAt } from "./paths.ts";

/** A parsed condition. */
export interface Condition {
  path: Path;
  values: unknown[];
  negated: boolean;
}

function operand(text: string): unknown {
  const word = text.trim();
  if (/^(["']).*\1$/s.test(word)) return word.slice(1, -1);
  const value = parseJson(word);
  return value === undefined ? word : value;
}

/** Reads a condition, or gives `undefined` if the text is not one. */
export function parseCondition(text: string): Condition | undefined {
  const [, left, sign, right, not, list] =
    /^([^\s=!]+)(?:\s*(==|!=)\s*([^\s=].*)|\s+(not\s+)?in\s*\[(.+)\])$/s.exec(text.trim()) ?? [];
  const path = left ? parsePath(left) : undefined;
  // `a != x && b != y` would otherwise compare `a` with the text `x && b != y`, and always hold.
  const unquoted = (right ?? list)?.replace(/"[^"]*"|'[^']*'/g, "''");
  if (!path || /\s(and|or)\s|&&|\|\||[=!]=/i.test(unquoted)) return undefined;
  const words = list?.match(/\s*(?:"[^"]*"|'[^']*'|[^,\s][^,]*)/g) ?? [right ?? ""];
  return { path, values: words.map(operand), negated: sign === "!=" || not !== undefined };
}

/**
 * Whether a response meets a condition. A negated condition has no answer (`undefined`) if the
 * value is missing or of the wrong type, except that `!= null` waits for a value to appear.
 */
export function meets(response: unknown, condition: Condition): boolean | undefined {
  const { path, values, negated } = condition;
  const value = valueAt(response, path);
  if (value === undefined) return negated && !values.includes(null) ? undefined : false;
  const mismatch = evaluate(value, { one_of: values }, path);
  if (!negated) return !mismatch;
  return mismatch?.problem ? undefined : Boolean(mismatch);
}
