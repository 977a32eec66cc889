/** Generates the JSON Schema from the loader's own. Run this file to write it. */

import { toJsonSchema } from "npm:@valibot/to-json-schema@1.8.1";
import { fileSchema } from "../../conformance/loader/schema.ts";

export const SCHEMA_FILE = new URL("../../conformance/scenario.schema.json", import.meta.url);

export function generateSchema() {
  // Checks that JSON Schema cannot express, such as a path's syntax, are left to the loader.
  const schema = toJsonSchema(fileSchema, { typeMode: "input", errorMode: "ignore" });
  return JSON.parse(JSON.stringify({ title: "a2ash scenario", ...schema }));
}

if (import.meta.main) {
  await Deno.writeTextFile(SCHEMA_FILE, `${JSON.stringify(generateSchema(), null, 2)}\n`);
}
