/** Reads the files that a `schema` assertion names, as in `{ $ref: order.schema.json }`. */

import { resolve } from "node:path";
import { A2ashError } from "../../lib/protocol/error.ts";
import { elements, isObject, members, parseJson } from "../../lib/protocol/json.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { fileError } from "../../lib/store/read.ts";
import { draftOf, subschemas } from "../assertions/schema_keywords.ts";
import { escapeReferences } from "../assertions/variables.ts";
import { besideScenario } from "./files.ts";
import type { Complain } from "./mistake.ts";
import { type Location, parseSource } from "./source.ts";

/** Whether a schema has a `$ref` to a file. */
export function namesFiles(schema: unknown): schema is JsonObject {
  return subschemas(schema).some(({ $ref }) => /\.(json|ya?ml)(#|$)/i.test(String($ref)));
}

/**
 * A copy of a schema that needs no file: each file that it refers to is put under its `$defs`. A
 * path is relative to the file that holds it. If a file cannot be read, that is reported.
 */
export function withSchemaFiles(
  written: JsonObject,
  place: Location,
  complain: Complain,
): JsonObject | undefined {
  const root = parseJson(JSON.stringify(written)) as JsonObject;
  const definitions: JsonObject = {};
  /** The name under `$defs` of each file that has been read. */
  const names = new Map<string, string>();

  /**
   * Points each `$ref` of a document, which is at `pointer` in the root, to a place in the root.
   * `ownId` and `dialect` are the document's `$id` and `$schema`.
   */
  function link(
    schema: JsonObject,
    pointer: string,
    from: Location,
    dialect: unknown,
    ownId?: unknown,
  ): void {
    for (const each of subschemas(schema).filter(({ $ref }) => typeof $ref === "string")) {
      const [file, fragment = ""] = String(each.$ref).split("#");
      const isOwn = !file || file === String(ownId).split("#")[0];
      const target = isOwn ? pointer : `/$defs/${add(besideScenario(file, from))}`;
      // Any other fragment is the name of an `$anchor`, which is found wherever it is.
      each.$ref = /^(\/|$)/.test(fragment) ? `#${target}${fragment}` : `#${fragment}`;
      if (["4", "7"].includes(draftOf(dialect)!) || !Array.isArray(each.allOf ?? [])) continue;
      // Another file may make the whole schema one of an old draft, which ignores what is beside a
      // `$ref`.
      each.allOf = [...elements(each.allOf), { $ref: each.$ref }];
      delete each.$ref;
    }
  }

  function add(path: string): string {
    const known = names.get(resolve(path));
    if (known) return known;
    const name = `file-${names.size + 1}`;
    names.set(resolve(path), name);
    const [document] = parseSource(path, readSchemaText(path), complain, () => false);
    if (!isObject(document?.value)) throw new A2ashError("usage", `"${path}" holds no JSON Schema`);
    const { $schema: dialect, $id, id, ...schema } = escaped(document.value);
    if (dialect) root.$schema ??= dialect;
    definitions[name] = schema;
    link(schema, `/$defs/${name}`, document.place, dialect, $id ?? id);
    return name;
  }

  try {
    link(root, "", place, root.$schema);
    return { ...root, $defs: { ...members(root.$defs), ...definitions } };
  } catch (error) {
    if (!(error instanceof A2ashError)) throw error;
    complain(place.position(), error.message);
  }
}

function readSchemaText(path: string): string {
  try {
    if (path.includes("://")) throw new Error("a schema is not fetched, so save it as a file");
    return Deno.readTextFileSync(path);
  } catch (cause) {
    throw fileError("read", `"${path}"`, cause);
  }
}

/** A file's schema with each `{{` escaped, so that it is not taken for a reference to a variable. */
function escaped(schema: JsonObject): JsonObject {
  const json = JSON.stringify(
    schema,
    (_, it) => typeof it === "string" ? escapeReferences(it) : it,
  );
  return parseJson(json) as JsonObject;
}
