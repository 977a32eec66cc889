/**
 * The keywords of JSON Schema. A validator ignores a keyword that it does not know or that the
 * schema's draft lacks, so `requird` would check nothing. A schema's keywords are checked first.
 */

import { isObject, jsonEquals, members } from "../../lib/protocol/json.ts";
import { isNumeric } from "../../lib/protocol/large_integer.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { suggest } from "../../lib/view/suggest.ts";

type Test = (value: unknown) => boolean;

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
/** The formats that the validator checks. */
const FORMATS = `date time date-time duration uri uri-reference iri iri-reference uri-template url
  email idn-email hostname idn-hostname ipv4 ipv6 regex uuid json-pointer relative-json-pointer`
  .split(/\s+/);
/** Formats of OpenAPI, Pydantic and Zod, which only describe a value. */
const DESCRIPTIVE_FORMAT = new RegExp(
  `^(${
    String.raw`u?int\d* float double decimal fraction byte binary password base64(url)? uuid\d jwt
  (file-|directory-)?path ipv(4|6|any)(address|network|interface) multi-host-uri name-email
  json-string color phone`.replace(/\s+/g, "|")
  })$`,
);

const isText: Test = (value) => typeof value === "string";
const isSchema: Test = (value) => typeof value === "boolean" || isObject(value);
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
const mapOf = (test: Test): Test => (value) => isObject(value) && Object.values(value).every(test);
const oneOrMore = (test: Test): Test => (value) => test(value) || listOf(test)(value);

function byKeyword<T>(rows: [names: string, value: T][]): Map<string, T> {
  return new Map(rows.flatMap(([names, value]) => names.split(" ").map((name) => [name, value])));
}

/** The keywords whose value is a schema or a list of them, and those whose value is a map of them. */
const NESTING = byKeyword([
  ["not if then else contains propertyNames additionalProperties additionalItems", isSchema],
  ["unevaluatedProperties unevaluatedItems", isSchema],
  ["allOf anyOf oneOf prefixItems", listOf(isSchema)],
  ["items", oneOrMore(isSchema)],
]);
const NAMING = byKeyword([
  ["properties patternProperties dependentSchemas $defs definitions", mapOf(isSchema)],
  ["dependencies", mapOf((value) => isSchema(value) || listOf(isText)(value))],
]);
/** The keywords that constrain a value, each with a test of its argument. */
const KEYWORDS = new Map([
  ...NESTING,
  ...NAMING,
  ...byKeyword([
    ["type", oneOrMore((value) => TYPES.includes(value as string))],
    ["format", isText],
    ["const", () => true],
    ["enum", Array.isArray],
    ["required", listOf(isText)],
    ["dependentRequired", mapOf(listOf(isText))],
    ["$ref $dynamicRef $recursiveRef pattern", isText],
    ["minimum maximum multipleOf minLength maxLength minItems maxItems", isNumeric],
    ["minProperties maxProperties minContains maxContains", isNumeric],
    ["exclusiveMinimum exclusiveMaximum", (it) => isNumeric(it) || typeof it === "boolean"],
    ["uniqueItems", (value) => typeof value === "boolean"],
  ]),
]);
/** The keywords that only describe. */
const ANNOTATION =
  /^(\$(schema|id|anchor|comment|vocabulary|\w+Anchor)|id|title|description|default|examples?|deprecated|readOnly|writeOnly|content\w+|discriminator|xml|externalDocs|x-.*)$/;

/** The type of value that a keyword is about. It lets a value of any other type pass. */
export const KEYWORD_TYPES: ReadonlyMap<string, string> = byKeyword([
  ["required properties patternProperties additionalProperties propertyNames", "object"],
  ["minProperties maxProperties dependencies dependentRequired dependentSchemas", "object"],
  ["items prefixItems contains minItems maxItems uniqueItems", "array"],
  ["pattern format minLength maxLength", "string"],
  ["minimum maximum exclusiveMinimum exclusiveMaximum multipleOf", "number"],
]);

/** The validator's drafts, oldest first. */
const DRAFTS = ["4", "7", "2019-09", "2020-12"] as const;
/** A draft of JSON Schema. */
export type Draft = typeof DRAFTS[number];

/** The first and the last draft that have a keyword, unless all do. */
const KEYWORD_DRAFTS = byKeyword<[Draft, Draft]>([
  ["const contains propertyNames if then else", ["7", "2020-12"]],
  ["dependentRequired dependentSchemas minContains maxContains", ["2019-09", "2020-12"]],
  ["unevaluatedProperties unevaluatedItems", ["2019-09", "2020-12"]],
  ["prefixItems $dynamicRef", ["2020-12", "2020-12"]],
  ["$recursiveRef", ["2019-09", "2019-09"]],
  ["additionalItems", ["4", "2019-09"]],
  ["dependencies", ["4", "7"]],
]);

/** The draft that a `$schema` names, if it is known. Draft 7 only adds to draft 6. */
export function draftOf(uri: unknown = "json-schema.org/schema"): Draft | undefined {
  const name = /json-schema\.org\/(?:draft(?:-0|\/)([\d-]+)\/)?schema#?$/.exec(String(uri));
  const version = name && (name[1] ?? "2020-12").replace(/^6$/, "7");
  return DRAFTS.find((draft) => draft === version);
}

/** Whether a draft ignores the keywords beside a `$ref`. */
export function hidesSiblings(draft?: Draft): boolean {
  return draft === "4" || draft === "7";
}

/** Changes a schema so that the validator resolves its references as their author meant. */
export function tidyIdentifiers(root: JsonObject, draft?: Draft): void {
  const byId = new Map<unknown, JsonObject>();
  for (const schema of subschemas(root)) {
    // The validator knows only some of the ways to name a draft.
    delete schema.$schema;
    const isHidden = schema !== root && schema.$ref && hidesSiblings(draft);
    // TypeBox writes a schema out, with its `$id`, wherever it is used.
    const isRepeat = jsonEquals(byId.get(schema.$id), schema);
    if (isHidden || isRepeat) delete schema[draft === "4" ? "id" : "$id"];
    else if (schema.$id) byId.set(schema.$id, schema);
  }
}

/** Whether a draft has a keyword, with an argument of this form. */
function isInDraft(key: string, argument: unknown, draft: Draft): boolean {
  if (key.startsWith("exclusiveM")) return (typeof argument === "boolean") === (draft === "4");
  if (key === "items" && Array.isArray(argument)) return draft !== "2020-12";
  const [first, last] = KEYWORD_DRAFTS.get(key) ?? [draft, draft];
  return DRAFTS.slice(DRAFTS.indexOf(first), DRAFTS.indexOf(last) + 1).includes(draft);
}

/** @throws {Error} If a keyword is unknown, has a wrong argument, or is of another draft. */
export function checkKeywords(schema: JsonObject, draft: Draft): void {
  for (const each of subschemas(schema)) checkFormat(each);
  for (const [key, argument] of subschemas(schema).flatMap(Object.entries)) {
    const fits = KEYWORDS.get(key);
    if (/^(id|title|description)$/.test(key) && isObject(argument)) {
      throw new Error(`"${key}" holds a schema (a property belongs under "properties")`);
    }
    if (!fits && ANNOTATION.test(key)) continue;
    if (!fits) {
      const near = key === "nullable" ? "type: [..., 'null']" : suggest(key, KEYWORDS.keys());
      const advice = near ? `did you mean "${near}"?` : 'start a keyword of your own with "x-"';
      throw new Error(`"${key}" is no keyword (${advice})`);
    }
    if (key === "type" && [argument].flat().includes(null)) {
      throw new Error('the type "null" needs its quotes');
    }
    if (!fits(argument)) throw new Error(`"${key}" cannot be ${JSON.stringify(argument)}`);
    if (isInDraft(key, argument, draft)) continue;
    const right = DRAFTS.findLast((other) => isInDraft(key, argument, other));
    throw new Error(
      `this "${key}" is of draft ${right}, not ${draft} (name the draft in "$schema")`,
    );
  }
}

/** An unknown format checks nothing, unless a `pattern` beside it does the work, as in Zod's. */
function checkFormat({ format, pattern }: JsonObject): void {
  if (typeof format !== "string" || pattern !== undefined) return;
  if (FORMATS.includes(format) || DESCRIPTIVE_FORMAT.test(format)) return;
  const near = suggest(format, FORMATS);
  const advice = near ? `did you mean "${near}"?` : 'remove it, or add a "pattern"';
  throw new Error(`"format" cannot be "${format}" (${advice})`);
}

/** A copy of a schema, in which each schema directly inside it is replaced. */
export function mapSubschemas(
  schema: JsonObject,
  replace: (inner: unknown) => unknown,
): JsonObject {
  const mapValues = (map: JsonObject, change: (value: unknown, key: string) => unknown) =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
  return mapValues(schema, (value, key) => {
    if (NAMING.has(key)) return isObject(value) ? mapValues(value, replace) : value;
    if (!NESTING.has(key)) return value;
    return Array.isArray(value) ? value.map(replace) : replace(value);
  });
}

/** A schema and every schema inside it. */
export function subschemas(schema: unknown): JsonObject[] {
  if (!isObject(schema)) return [];
  const inner = Object.entries(schema).flatMap(([key, value]) =>
    NAMING.has(key) ? Object.values(members(value)) : NESTING.has(key) ? [value].flat() : []
  );
  return [schema, ...inner.flatMap(subschemas)];
}

/** Whether a keyword can refuse a value by itself, unlike `$ref`, `then` or `required: []`. */
export function constrains([key, argument]: [string, unknown]): boolean {
  if (!KEYWORDS.has(key) || /^(\$defs|definitions|then|else|\$ref|allOf)$/.test(key)) return false;
  const isEmpty = ["{}", "[]"].includes(JSON.stringify(argument));
  return !isEmpty || ["const", "enum", "not"].includes(key);
}
