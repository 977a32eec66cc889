/** The conditions of `repeat`: `path == v`, `path != v`, `path in [a, b]` and `path not in [a, b]`. */

import { parseJson, type Path } from "../../lib/protocol/json.ts";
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
  if (!path) return undefined;
  const words = list?.match(/\s*(?:"[^"]*"|'[^']*'|[^,\s][^,]*)/g) ?? [right ?? ""];
  return { path, values: words.map(operand), negated: sign === "!=" || not !== undefined };
}

/** Whether a response meets a condition. A missing value equals nothing. */
export function meets(response: unknown, { path, values, negated }: Condition): boolean {
  return values.includes(valueAt(response, path)) !== negated;
}
