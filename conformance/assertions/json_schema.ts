/** The `schema` operator: checks a value against a JSON Schema. */

import { type Schema, Validator } from "../../lib/deps/json_schema.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { elements, isObject, jsonType, members, type Path } from "../../lib/protocol/json.ts";
import { isNumeric, numericValue } from "../../lib/protocol/large_integer.ts";
import { percentDecoded } from "../../lib/protocol/percent.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import {
  checkKeywords,
  constrains,
  draftOf,
  KEYWORD_TYPES,
  subschemas,
  tidyIdentifiers,
} from "./schema_keywords.ts";

/** A schema that has no fault. */
interface Compiled {
  validator: Validator;
  /** If the schema names no `type`, the types that its keywords are about. */
  impliedTypes: string[];
}

/** A copy that the validator can read: with no `undefined`, and with plain numbers. */
function plainJson(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

/**
 * A pattern that is valid with the `u` flag, which the validator uses. Elsewhere any punctuation
 * may be escaped, as in `\-`, and `[\w-.]` holds a hyphen.
 *
 * @throws {SyntaxError} If it is not a regular expression.
 */
function unicodePattern(pattern: string): string {
  const source = pattern.replace(/\\([dsw])-|\\(.)/gis, (whole, set, char) => {
    if (set) return `\\${set}\\x2d`;
    return /[ !"#%&',:;<=>@_`~-]/.test(char) ? `\\x${char.charCodeAt(0).toString(16)}` : whole;
  });
  return new RegExp(source, "u").source;
}

/** @throws {Error} If the schema has a mistake. */
function compile(written: JsonObject): Compiled {
  // TypeBox names no draft, and writes a tuple in the older way.
  const hasOldTuple = subschemas(written).some((each) => "additionalItems" in each);
  const draft = hasOldTuple && !written.$schema ? "2019-09" : draftOf(written.$schema);
  if (!draft) throw new Error(`"$schema" names no known draft: ${written.$schema}`);
  checkKeywords(written, draft);
  const schema = plainJson(written) as JsonObject;
  tidyIdentifiers(schema, draft);
  for (const each of subschemas(schema)) {
    if (each.pattern) each.pattern = unicodePattern(String(each.pattern));
    each.patternProperties &&= Object.fromEntries(
      Object.entries(members(each.patternProperties))
        .map(([pattern, inner]) => [unicodePattern(pattern), inner]),
    );
  }
  const validator = new Validator(schema as Schema, { defaultDraft: draft });
  const targetOf = (part: JsonObject): unknown =>
    part.$ref === undefined ? true : validator.resolve(String(part.$ref), part as Schema);
  for (const each of subschemas(schema)) {
    if (targetOf(each) === undefined) throw new Error(`"$ref" names nothing: ${each.$ref}`);
  }

  // The schemas that apply to the value itself. The loop also visits those that it adds.
  const outermost = new Set([schema]);
  for (const part of outermost) {
    for (const next of [targetOf(part), ...elements(part.allOf)]) {
      if (isObject(next)) outermost.add(next);
    }
  }
  const keys = [...outermost].flatMap(Object.entries).filter(constrains).map(([key]) => key);
  if (keys.length === 0) throw new Error("it checks nothing, or its $ref goes round in a circle");
  const impliedTypes = keys.includes("type")
    ? []
    : keys.flatMap((key) => KEYWORD_TYPES.get(key) ?? []);
  return { validator, impliedTypes };
}

/** Each schema is compiled once, though `items` may apply it to thousands of values. */
const cache = new WeakMap<JsonObject, Compiled | string>();

/** The compiled schema, or else its fault. */
function compileOnce(schema: JsonObject): Compiled | string {
  if (!cache.has(schema)) {
    try {
      cache.set(schema, compile(schema));
    } catch (error) {
      cache.set(schema, messageOf(error));
    }
  }
  return cache.get(schema)!;
}

/** Why a value is not a JSON Schema that can be used, if it is not. */
export function faultInSchema(schema: unknown): string | undefined {
  if (typeof schema === "string") return "it is text (name a file as { $ref: PATH })";
  const compiled = isObject(schema) ? compileOnce(schema) : "it is not a map";
  return typeof compiled === "string" ? compiled : undefined;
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
 * rounding could decide it, or if a schema with no `type` is about values of another type.
 * JSON Schema would let any text pass `required: [seat]`.
 */
export function fitsSchema(value: unknown, schema: JsonObject): boolean | undefined {
  const { validator, impliedTypes } = compileOnce(schema) as Compiled;
  const isOtherType = impliedTypes.length > 0 && !impliedTypes.includes(jsonType(value));
  try {
    if (dependsOnRounding(value, schema)) return undefined;
    const { valid } = validator.validate(plainJson(value));
    return valid && isOtherType ? undefined : valid;
  } catch {
    return undefined;
  }
}

/** The innermost place where a value breaks a schema, and how. */
export function findViolation(value: unknown, schema: JsonObject): { path: Path; reason: string } {
  const { errors } = (compileOnce(schema) as Compiled).validator.validate(plainJson(value));
  // For a `false` schema, the error before it has the clearer words. A choice with another
  // constant, such as another `kind`, is not the one that the value was meant to fit.
  const worded = errors
    .filter(({ keyword, keywordLocation }) =>
      keyword !== "false" && !(keyword === "const" && /\/(any|one)Of\//.test(keywordLocation))
    )
    .map((each) => ({ ...each, keys: each.instanceLocation.split("/").slice(1) }));
  const { keys, instanceLocation, error } = worded
    .reduce((a, b) => b.keys.length >= a.keys.length ? b : a);
  // The last error at that place may be about only one of several choices.
  const here = worded.filter((each) => each.instanceLocation === instanceLocation);
  const reasons = here.some(({ keyword }) => /^(any|one)Of$/.test(keyword))
    ? here.filter(({ keyword }) => !/^(\$ref|allOf|properties)$/.test(keyword))
      .map((each) => each.error)
    : [error];
  let parent = value;
  const path = keys.map((escaped) => {
    const key = percentDecoded(escaped).replaceAll("~1", "/").replaceAll("~0", "~");
    const isIndex = Array.isArray(parent);
    parent = isIndex ? elements(parent)[Number(key)] : members(parent)[key];
    return isIndex ? Number(key) : key;
  });
  return { path, reason: [...new Set(reasons)].join(" ") };
}
