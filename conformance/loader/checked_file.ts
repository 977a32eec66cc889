import type * as v from "../../lib/deps/valibot.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { readScenarioFile } from "./files.ts";
import { type Complain, type Mistake, ScenarioError } from "./mistake.ts";
import { validate } from "./schema_parts.ts";
import { parseSource } from "./source.ts";

/**
 * Reads a YAML or JSON file of one document, such as a baseline.
 *
 * @throws {A2ashError} If it cannot be read or does not fit the schema.
 */
export async function readChecked<T>(
  path: string,
  schema: v.GenericSchema<unknown, T>,
): Promise<T> {
  const mistakes: Mistake[] = [];
  const complain: Complain = (position, message, hint) =>
    mistakes.push({ position, message, hint });
  const documents = parseSource(path, (await readScenarioFile(path)).text, complain);
  const [value] = documents.map(({ value, place }) => validate(schema, value, place, complain));
  if (mistakes.length > 0) throw new ScenarioError(mistakes);
  if (documents.length === 1) return value!;
  throw new A2ashError(
    "usage",
    `Cannot read "${path}": it has ${documents.length} documents, not 1`,
  );
}
