/** Building blocks for the schemas of YAML files, with error messages written for people. */

import * as v from "../../lib/deps/valibot.ts";
import { excerpt, isObject } from "../../lib/protocol/json.ts";
import { parseDuration } from "../../lib/protocol/units.ts";
import { type Complain, hintFor } from "./mistake.ts";
import type { Location } from "./source.ts";

type Schema<T> = v.GenericSchema<unknown, T>;
type Output<E extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<E, undefined>>;

/** Valibot accepts a list as an object, so this refuses lists first. */
function notList<T>(schema: v.GenericSchema): Schema<T> {
  const refusal = v.custom(() => false, "a map");
  return v.lazy((input) => Array.isArray(input) ? refusal : schema) as Schema<T>;
}

/**
 * A map with these keys and no others. The Valibot message for an unknown key is the list of known
 * keys, from which `validate` makes its hint.
 */
export function map<E extends v.ObjectEntries>(entries: E): Schema<Output<E>> {
  return notList(v.objectWithRest(entries, v.never(Object.keys(entries).join(" ")), "a map"));
}

/** A map with any keys. */
export function dictionary<T>(value: Schema<T>): Schema<Record<string, T>> {
  return notList(v.record(v.string(), value, "a map"));
}

/** A short form, such as text, or a map that says more. A mistake is reported for the form used. */
export function either<S, L>(short: Schema<S>, long: Schema<L>): Schema<S | L> {
  const both = v.union([short, long]);
  return v.lazy((input) => input === undefined ? both : isObject(input) ? long : short);
}

/** A list with at least one entry. */
export function some<T>(item: Schema<T>): Schema<T[]> {
  return v.pipe(v.array(item, "a list"), v.minLength(1, "at least one entry"));
}

/** A list, where a single entry may be written without the brackets. */
export function listOf<T>(item: Schema<T>): Schema<T[]> {
  const many = v.array(item);
  const one = v.pipe(item, v.transform((value) => [value]));
  const both = v.union([many, one]);
  return v.lazy((input) => input === undefined ? both : Array.isArray(input) ? many : one);
}

/** One of a fixed set of words, in any letter case. `spell` maps other spellings to those words. */
export function word<const T extends string>(
  words: readonly T[],
  spell = (text: string): string | undefined =>
    words.find((each) => each.toLowerCase() === text.toLowerCase()),
): Schema<T> {
  const exact = v.picklist(words, words.join(" "));
  return v.lazy((input) => {
    const meant = typeof input === "string" ? spell(input) : undefined;
    return meant ? v.pipe(v.unknown(), v.transform(() => meant), exact) : exact;
  });
}

/** An optional key, with the description that an editor shows for it. */
export function option<T>(
  schema: Schema<T>,
  description: string,
): v.OptionalSchema<Schema<T>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

/** Text that passes a test. `wanted` completes "Expected …". */
export function textThat(passes: (text: string) => unknown, wanted: string): Schema<string> {
  return v.pipe(v.string(wanted), v.check((text) => Boolean(passes(text)), wanted));
}

/** A whole number of at least `least`. */
export function whole(least: number): Schema<number> {
  const wanted = `a whole number from ${least}`;
  return v.pipe(v.number(wanted), v.integer(wanted), v.minValue(least, wanted));
}

export const text: Schema<string> = v.string("text");
export const flag: Schema<boolean> = v.boolean("true or false");

/** A duration, read as milliseconds. The unit is required, since 5 could mean seconds too. */
export const duration: Schema<number> = v.pipe(
  v.string("a duration with its unit, such as 500ms or 5s"),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return parseDuration(dataset.value);
    } catch {
      addIssue({ message: "a duration such as 500ms or 5s" });
      return NEVER;
    }
  }),
);

/**
 * Validates a value and gives the schema's output, or reports every mistake and gives `undefined`.
 */
export function validate<T>(
  schema: Schema<T>,
  value: unknown,
  place: Location,
  complain: Complain,
): T | undefined {
  const { success, output, issues } = v.safeParse(schema, value);
  if (success) return output;
  const misspelt = new Set(
    issues.filter(({ type }) => type === "never").map(({ path }) => path?.at(-1)?.input),
  );
  for (const { type, message, input, path = [] } of issues) {
    const keys = path.map(({ key }) => key as string | number);
    const here = place.at(...keys);
    const key = String(keys.at(-1));
    if (type === "never") {
      complain(here.position("key"), `Unknown key "${key}"`, hintFor(key, message.split(" ")));
    } else if (input === undefined) {
      // If the same map has an unknown key, that is probably this key misspelt, and is reported.
      if (!misspelt.has(path.at(-1)?.input)) complain(here.position(), `Missing key "${key}"`);
    } else if (type === "picklist") {
      const hint = hintFor(String(input), message.split(" "));
      complain(here.position(), `Unknown value ${excerpt(input)}`, hint);
    } else {
      const given = input === null ? "nothing" : excerpt(input, 40);
      complain(here.position(), `Expected ${message}, not ${given}`);
    }
  }
}

/** Removes the invalid keys from a copy of a value, and gives the rest if that is valid. */
export function salvage<T>(schema: Schema<T>, value: unknown): T | undefined {
  const copy = structuredClone(value);
  for (const { path } of v.safeParse(schema, copy).issues ?? []) {
    const last = path?.at(-1);
    if (last?.type === "object") delete last.input[last.key];
  }
  const { success, output } = v.safeParse(schema, copy);
  return success ? output : undefined;
}
