import { parseJson } from "../lib/protocol/json.ts";
import type { Secrets } from "../lib/protocol/secrets.ts";
import type { SourcePosition, TestResult } from "./results.ts";

/** A place in a file with its line masked. Masking changes lengths, so the marks are measured anew. */
export function maskPosition(position: SourcePosition, secrets: Secrets): SourcePosition {
  const { text, column, length, skipped = 0 } = position;
  const masked = secrets.mask(text);
  if (masked === text) return position;
  const [before, through] = [0, length].map((n) =>
    secrets.mask(text.slice(0, column - 1 - skipped + n)).length
  );
  const marks = { column: skipped + before + 1, length: Math.max(1, through - before) };
  return { ...position, ...marks, text: masked };
}

/** A test's result with no credential in it. */
export function maskResult(result: TestResult, secrets: Secrets): TestResult {
  const { exchanges, ...rest } = result;
  const placed = parseJson(
    JSON.stringify(
      rest,
      (key, value) => key === "position" && value?.text ? maskPosition(value, secrets) : value,
    ),
  ) as typeof rest;
  return { ...secrets.maskData(placed), exchanges };
}
