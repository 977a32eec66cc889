/**
 * The `schema` operator: checks a value against a JSON Schema. A validator ignores a keyword that
 * it does not know, so `requird` would check nothing. The schema is therefore checked first.
 */

import { type Schema, Validator } from "../../lib/deps/json_schema.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { elements, isObject, members, type Path } from "../../lib/protocol/json.ts";
import { isNumeric, numericValue } from "../../lib/protocol/large_integer.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { suggest } from "../../lib/view/suggest.ts";

type Test = (value: unknown) => boolean;

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
/** The formats that the validator checks, and those of OpenAPI, which only describe a value. */
const FORMATS = `date time date-time duration uri uri-reference iri iri-reference uri-template url
  email idn-email hostname idn-hostname ipv4 ipv6 regex uuid json-pointer relative-json-pointer
  int32 int64 float double byte binary password`.split(/\s+/);

const isText: Test = (value) => typeof value === "string";
const isSchema: Test = (value) => typeof value === "boolean" || isObject(value);
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
const mapOf = (test: Test): Test => (value) => isObject(value) && Object.values(value).every(test);
const oneOrMore = (test: Test): Test => (value) => test(value) || listOf(test)(value);

function byKeyword(rows: [names: string, test: Test][]): Map<string, Test> {
  return new Map(rows.flatMap(([names, test]) => names.split(" ").map((name) => [name, test])));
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
    ["format", (value) => FORMATS.includes(value as string)],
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
  /^(\$(schema|id|anchor|comment|vocabulary|\w+Anchor)|id|title|description|default|examples?|deprecated|readOnly|writeOnly|content\w+|discriminator|x-.*)$/;

/** A schema and every schema inside it. */
export function subschemas(schema: unknown): JsonObject[] {
  if (!isObject(schema)) return [];
  const inner = Object.entries(schema).flatMap(([key, value]) =>
    NAMING.has(key) ? Object.values(members(value)) : NESTING.has(key) ? [value].flat() : []
  );
  return [schema, ...inner.flatMap(subschemas)];
}

/** A copy that the validator can read: with no `undefined`, and with plain numbers. */
function plainJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

/** Whether a keyword can refuse a value by itself, unlike `$defs`, `then` or `required: []`. */
function constrains([key, argument]: [string, unknown]): boolean {
  if (!KEYWORDS.has(key) || /^(\$defs|definitions|then|else)$/.test(key)) return false;
  const isEmpty = ["{}", "[]"].includes(JSON.stringify(argument));
  return !isEmpty || ["const", "enum", "not"].includes(key);
}

/** @throws {Error} If the schema has a mistake. */
function compile(written: JsonObject): Validator {
  for (const [key, value] of subschemas(written).flatMap(Object.entries)) {
    if (KEYWORDS.get(key)?.(value) ?? ANNOTATION.test(key)) continue;
    if (KEYWORDS.has(key)) throw new Error(`"${key}" cannot be ${JSON.stringify(value)}`);
    const near = suggest(key, KEYWORDS.keys());
    throw new Error(`"${key}" is no keyword${near ? ` (did you mean "${near}"?)` : ""}`);
  }
  if (!Object.entries(written).some(constrains)) throw new Error("it checks nothing");
  const schema = plainJson(written) as Schema;
  const validator = new Validator(schema);
  for (const each of subschemas(schema)) {
    const patterns = [each.pattern, ...Object.keys(members(each.patternProperties))];
    for (const pattern of patterns) new RegExp(String(pattern ?? ""), "u");
    if (each.$ref && validator.resolve(String(each.$ref), each as Schema) === undefined) {
      throw new Error(`"$ref" names nothing: ${each.$ref}`);
    }
  }
  return validator;
}

/** Each schema is compiled once, though `items` may apply it to thousands of values. */
const compiled = new WeakMap<JsonObject, Validator | string>();

function validatorFor(schema: JsonObject): Validator | string {
  if (!compiled.has(schema)) {
    try {
      compiled.set(schema, compile(schema));
    } catch (error) {
      compiled.set(schema, messageOf(error));
    }
  }
  return compiled.get(schema)!;
}

/** Why a value is not a JSON Schema that can be used, if it is not. */
export function faultInSchema(schema: unknown): string | undefined {
  const validator = isObject(schema) ? validatorFor(schema) : "it is not a map";
  return typeof validator === "string" ? validator : undefined;
}

/** The integers in a value that are too large for a JavaScript number to tell from their neighbours. */
function largeIntegersIn(value: unknown): bigint[] {
  if (!isNumeric(value)) {
    return (Array.isArray(value) ? value : Object.values(members(value))).flatMap(largeIntegersIn);
  }
  const size = Math.abs(Number(value));
  return size >= 2 ** 53 && size < Infinity ? [BigInt(numericValue(value))] : [];
}

/** Whether the validator, which rounds large integers, could give the wrong answer for that reason. */
function dependsOnRounding(value: unknown, schema: JsonObject): boolean {
  const integers = largeIntegersIn(value);
  if (integers.length === 0) return false;
  const parts = subschemas(schema);
  const others = [
    ...largeIntegersIn(schema),
    ...parts.some(({ uniqueItems }) => uniqueItems) ? integers : [],
  ];
  const byRounded = Map.groupBy(others, Number);
  const divisors = parts.map(({ multipleOf }) => Number(multipleOf))
    .filter((divisor) => Number.isInteger(divisor) && divisor > 0);
  return integers.some((exact) =>
    byRounded.get(Number(exact))?.some((other) => other !== exact) ||
    divisors.some((it) => (exact % BigInt(it) === 0n) !== (Number(exact) % it === 0))
  );
}

/**
 * Whether a value fits a schema that has no fault. There is no answer if the schema loops, if
 * rounding could decide it, or if a schema with no `type` is about fields and the value has none.
 * JSON Schema would let any text pass `required: [seat]`.
 */
export function fitsSchema(value: unknown, schema: JsonObject): boolean | undefined {
  const wantsObject = !schema.type && (schema.required ?? schema.properties) !== undefined;
  try {
    if (dependsOnRounding(value, schema)) return undefined;
    const { valid } = (validatorFor(schema) as Validator).validate(plainJson(value));
    return valid && wantsObject && !isObject(value) ? undefined : valid;
  } catch {
    return undefined;
  }
}

/** The innermost place where a value breaks a schema, and how. */
export function findViolation(value: unknown, schema: JsonObject): { path: Path; reason: string } {
  const { errors } = (validatorFor(schema) as Validator).validate(plainJson(value));
  // For a `false` schema, the error before it has the clearer words.
  const worded = errors.filter(({ keyword }) => keyword !== "false")
    .map(({ instanceLocation, error }) => ({ keys: instanceLocation.split("/").slice(1), error }));
  const { keys, error } = worded.reduce((a, b) => b.keys.length >= a.keys.length ? b : a);
  let parent = value;
  const path = keys.map((escaped) => {
    const key = decodeURIComponent(escaped).replaceAll("~1", "/").replaceAll("~0", "~");
    const isIndex = Array.isArray(parent);
    parent = isIndex ? elements(parent)[Number(key)] : members(parent)[key];
    return isIndex ? Number(key) : key;
  });
  return { path, reason: error };
}
