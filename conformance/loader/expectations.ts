/**
 * Checks assertions against the data model before they run. The matcher takes any unknown key for a
 * field, so under `absent` or `not` a slip of the pen would pass for ever.
 */

import { camelCase, elements, isObject, members } from "../../lib/protocol/json.ts";
import type { Shape } from "../../lib/protocol/model/shape.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { COMBINATORS } from "../assertions/matcher.ts";
import { OPERATORS } from "../assertions/operators.ts";
import { parsePath } from "../assertions/paths.ts";
import { hasReference } from "../assertions/variables.ts";
import { type Complain, hintFor } from "./mistake.ts";
import { spell } from "./shapes.ts";
import type { Location } from "./source.ts";

const OPERATOR_NAMES = [...OPERATORS.keys(), ...COMBINATORS.keys()];
const TEXT_OPERATORS = ["contains", "icontains", "starts_with", "ends_with", "matches"];
/** Fields of A2A 0.3 and 1.1, whose absence is a fair thing to test. */
const OF_OTHER_VERSIONS = ["kind", "final", "message_update", "messageUpdate"];

/** How an assertion is being read. */
export interface CheckMode {
  complain: Complain;
  /** In a `send` step every field is known and nothing may be empty. ACTS allows both. */
  strict?: boolean;
  /** Whether it is inside `not` or `none`. */
  negated?: boolean;
}

/** Whether the keys of such a value are its author's to choose. */
function isOpen(shape: Shape | undefined): boolean {
  return !shape || (shape.kind === "scalar" && ["struct", "value", "any"].includes(shape.name));
}

function elementOf(shape: Shape | undefined): Shape | undefined {
  return shape?.kind === "list" ? shape.of : undefined;
}

/** Reports an assertion's mistakes, and gives it back with enums spelt as they will be seen. */
export function readAssertion(
  assertion: unknown,
  shape: Shape | undefined,
  place: Location,
  reading: CheckMode,
): unknown {
  const { complain, strict, negated } = reading;
  if (typeof assertion !== "object") return readScalar(assertion, shape, place, reading);
  if (assertion === null) {
    if (!isOpen(shape) && (strict || negated)) {
      complain(place.position(), "This expectation has no value");
    }
    return assertion;
  }
  if (strict && Object.keys(assertion).length === 0) {
    const hint = "write equals or count to ask for an empty value";
    complain(place.position(), "An empty expectation checks nothing", hint);
  }
  if (Array.isArray(assertion)) {
    if (!isOpen(shape) && shape?.kind !== "list") {
      complain(place.position(), "This value is never a list", "write one_of or all_of");
    }
    return assertion.map((each, i) => readAssertion(each, elementOf(shape), place.at(i), reading));
  }
  return Object.fromEntries(
    Object.entries(assertion)
      .map(([key, argument]) => [key, readEntry(key, argument, shape, place.at(key), reading)]),
  );
}

function readScalar(
  value: unknown,
  shape: Shape | undefined,
  place: Location,
  how: CheckMode,
): unknown {
  if (shape?.kind !== "enum" || typeof value !== "string" || hasReference(value)) return value;
  const meant = spell(value, shape.name, shape.values);
  if (meant) return meant;
  how.complain(place.position(), `Unknown value "${value}"`, hintFor(value, shape.values));
}

function readEntry(
  key: string,
  argument: unknown,
  shape: Shape | undefined,
  place: Location,
  reading: CheckMode,
): unknown {
  const operator = OPERATORS.get(key) ?? COMBINATORS.get(key);
  if (operator && hasReference(argument)) return argument;
  if (!operator?.fits(argument)) {
    if (!operator || isOpen(shape)) {
      return readAssertion(argument, fieldOf(shape, key, place, reading), place, reading);
    }
    // In ACTS, `type: { absent: true }` is about a field that happens to be called type.
    if (!reading.strict && shape?.kind === "message" && isObject(argument)) return argument;
    reading.complain(place.position(), `"${key}" takes ${operator.takes}`);
  } else if (key === "not") {
    return readAssertion(argument, shape, place, { ...reading, negated: !reading.negated });
  } else if (key === "items") {
    const of = Array.isArray(argument) ? shape : elementOf(shape);
    return readAssertion(argument, of, place, reading);
  } else if (COMBINATORS.has(key)) {
    return elements(argument).map((each, i) => readAssertion(each, shape, place.at(i), reading));
  } else if (key === "equals" || key === "contains" && shape?.kind === "list") {
    return readScalar(argument, key === "equals" ? shape : elementOf(shape), place, reading);
  } else if (reading.strict && argument === "" && TEXT_OPERATORS.includes(key)) {
    reading.complain(place.position(), `An empty "${key}" checks nothing`);
  }
  return argument;
}

/** The type of a member, if it is known. Reports a key that cannot have been meant. */
function fieldOf(
  shape: Shape | undefined,
  key: string,
  place: Location,
  { complain, strict, negated }: CheckMode,
): Shape | undefined {
  const refuse = (what: string, hint?: string): undefined =>
    void complain(place.position("key"), `Unknown ${what} "${key}"`, hint);
  if (!shape || isOpen(shape)) {
    // Anywhere else, a misspelt operator fails as a missing field.
    const near = negated && key.length > 5 && suggest(key, OPERATOR_NAMES);
    return near && near !== key ? refuse("operator", `did you mean "${near}"?`) : undefined;
  }
  if (shape.kind === "map") return shape.of;
  if (shape.kind === "list") {
    const hint = "this is a list: write items for every element, or a list to go by position";
    return refuse("operator", suggest(key, OPERATOR_NAMES) ? hintFor(key, OPERATOR_NAMES) : hint);
  }
  if (shape.kind !== "message") return refuse("operator", hintFor(key, OPERATOR_NAMES));
  const field = shape.fields.get(key);
  if (field) return field.shape;
  if (!strict && (OF_OTHER_VERSIONS.includes(key) || shape.fields.has(camelCase(key)))) return;
  const fields = [...shape.fields.keys()];
  const near = suggest(key, [...fields, ...OPERATOR_NAMES]);
  if (near || strict) refuse("field", hintFor(near ?? key, near ? [near] : fields));
}

/** The type at a path such as `tasks[*].id`. Reports a misspelt field in it. */
export function shapeAt(
  root: Shape | undefined,
  path: string,
  place: Location,
  reading: CheckMode,
): Shape | undefined {
  const whole = { ...place, position: () => place.position() };
  return (parsePath(path) ?? []).reduce<Shape | undefined>(
    (shape, key) =>
      typeof key === "number" ? elementOf(shape) : fieldOf(shape, key, whole, reading),
    root,
  );
}

/** Reports keys of a request that are nearly right. Others may be there to test the agent. */
export function checkParams(
  params: unknown,
  shape: Shape,
  place: Location,
  complain: Complain,
): void {
  if (shape.kind === "list") {
    elements(params).forEach((each, i) => checkParams(each, shape.of, place.at(i), complain));
  }
  if (shape.kind !== "message" || !isObject(params)) return;
  for (const [key, value] of Object.entries(members(params))) {
    const field = shape.fields.get(camelCase(key));
    const near = !OF_OTHER_VERSIONS.includes(key) && suggest(key, [...shape.fields.keys()]);
    if (field) checkParams(value, field.shape, place.at(key), complain);
    else if (near) {
      complain(place.at(key).position("key"), `Unknown field "${key}"`, `did you mean "${near}"?`);
    }
  }
}
