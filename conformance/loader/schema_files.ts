/** Reads the files that a `schema` assertion names, as in `{ $ref: order.schema.json }`. */

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Schema, Validator } from "../../lib/deps/json_schema.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { isObject, parseJson } from "../../lib/protocol/json.ts";
import { percentDecoded } from "../../lib/protocol/percent.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { fileError } from "../../lib/store/read.ts";
import {
  draftOf,
  hidesSiblings,
  mapSubschemas,
  subschemas,
  tidyIdentifiers,
} from "../assertions/schema_keywords.ts";
import { escapeReferences } from "../assertions/variables.ts";
import { besideScenario } from "./files.ts";
import { withLooseFormat } from "./loose_formats.ts";
import type { Complain } from "./mistake.ts";
import { type Location, parseSource } from "./source.ts";

/** A schema, or a file with schemas in it, such as an OpenAPI document. */
interface Document {
  root: JsonObject;
  place: Location;
  /** Finds what a `$ref` names in this document. */
  index: Validator;
  /** Whether its draft ignores what is beside a `$ref`. */
  isOldDraft: boolean;
}

/** The keywords that serve only to resolve a `$ref`. */
const FOR_REFERENCES = ["$ref", "$id", "id", "$anchor", "$schema", "$defs", "definitions"];

/** Whether a schema has a `$ref` to a file. */
export function namesFiles(schema: unknown): schema is JsonObject {
  return subschemas(schema).some(({ $ref }) => /\.(json|ya?ml)(#|$)/i.test(String($ref)));
}

/**
 * A copy of a schema that needs no file: each schema that it refers to is put under its `$defs`. A
 * path is relative to the file that holds it. If a reference cannot be followed, that is reported.
 */
export function withSchemaFiles(
  written: JsonObject,
  place: Location,
  complain: Complain,
): JsonObject | undefined {
  const files = new Map<string, Document>();
  /** The name under `$defs` of each schema that a `$ref` names. */
  const names = new Map<unknown, string>();
  const $defs: JsonObject = {};
  let { $schema } = written;

  function open(path: string): Document {
    if (!files.has(resolve(path))) {
      const [parsed] = parseSource(path, readSchemaText(path), complain, () => false);
      if (!isObject(parsed?.value)) throw new Error(`"${path}" holds no JSON Schema`);
      $schema ??= parsed.value.$schema;
      files.set(resolve(path), indexed(escaped(parsed.value), parsed.place));
    }
    return files.get(resolve(path))!;
  }

  /** Where in the copy the `$ref` of a schema leads. */
  function follow(schema: JsonObject, document: Document): string {
    const reference = String(schema.$ref);
    const [path, fragment = ""] = reference.split("#");
    let target = document.index.resolve(reference, schema as Schema);
    if (target === undefined && path) {
      document = open(besideScenario(percentDecoded(path), document.place));
      target = document.index.resolve(`#${fragment}`);
    }
    if (target === undefined) throw new Error(`"$ref" names nothing: ${reference}`);
    if (!names.has(target)) {
      const name = `schema-${names.size + 1}`;
      names.set(target, name);
      $defs[name] = copy(target, document);
    }
    return `#/$defs/${names.get(target)}`;
  }

  function copy(schema: unknown, document: Document): unknown {
    if (!isObject(schema)) return schema;
    if (schema.$dynamicRef ?? schema.$recursiveRef) {
      throw new Error('Cannot follow "$dynamicRef" or "$recursiveRef" in a file: use "$ref"');
    }
    const link = schema.$ref !== undefined && { $ref: follow(schema, document) };
    if (link && document.isOldDraft) return link;
    const kept = Object.entries(schema).filter(([key]) => !FOR_REFERENCES.includes(key));
    const { nullable, ...own } = mapSubschemas(
      Object.fromEntries(kept),
      (inner) => copy(inner, document),
    );
    // Another file may make the whole schema one of an old draft, so nothing stays beside a `$ref`.
    if (link) own.allOf = [own.allOf ?? [], link].flat();
    if (document.root.openapi) numberExclusiveBounds(own);
    const isInFile = document.place !== place;
    const copied = isInFile ? withLooseFormat(own) : own;
    // OpenAPI 3.0 has no type for null.
    return nullable === true ? { anyOf: [copied, { type: "null" }] } : copied;
  }

  try {
    const document = indexed(parseJson(JSON.stringify(written)) as JsonObject, place);
    const root = copy(document.root, document) as JsonObject;
    return { ...root, ...$schema !== undefined && { $schema }, $defs };
  } catch (error) {
    complain(place.position(), messageOf(error));
  }
}

/** Turns OpenAPI 3.0's `minimum: 0, exclusiveMinimum: true` into `exclusiveMinimum: 0`. */
function numberExclusiveBounds(schema: JsonObject): void {
  for (const [flag, bound] of [["exclusiveMinimum", "minimum"], ["exclusiveMaximum", "maximum"]]) {
    if (schema[flag] === false) delete schema[flag];
    else if (schema[flag] === true && bound in schema) schema[flag] = schema[bound];
  }
}

/** Indexes a document, which it changes. */
function indexed(root: JsonObject, place: Location): Document {
  const defaultDraft = draftOf(root.$schema);
  tidyIdentifiers(root, defaultDraft);
  const retrievalURI = pathToFileURL(place.file).href;
  const index = new Validator(root as Schema, { defaultDraft, retrievalURI });
  return { root, place, index, isOldDraft: hidesSiblings(defaultDraft) };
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
