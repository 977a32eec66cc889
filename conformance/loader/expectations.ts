/**
 * Checks assertions against the data model when a file is loaded, so that a misspelt field,
 * operator or state is reported before anything is sent.
 */

import {
  camelCase,
  elements,
  isObject,
  jsonEquals,
  members,
  type Path,
} from "../../lib/protocol/json.ts";
import type { Shape } from "../../lib/protocol/model/shape.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { COMBINATORS, evaluate, OPERATOR_NAMES, operatorName } from "../assertions/matcher.ts";
import { describeMisfit, OPERATORS } from "../assertions/operators.ts";
import { parsePath } from "../assertions/paths.ts";
import type { Condition } from "../assertions/repeat_condition.ts";
import { hasReference } from "../assertions/variables.ts";
import { type Complain, hintFor } from "./mistake.ts";
import { namesFiles, withSchemaFiles } from "./schema_files.ts";
import { spell } from "./shapes.ts";
import type { Location } from "./source.ts";

const LIST_OPERATORS = [...OPERATORS, ...COMBINATORS]
  .flatMap(([name, { needs }]) => needs?.startsWith("a list") ? name : []);
const TEXT_OPERATORS = ["contains", "icontains", "starts_with", "ends_with", "matches"];
/** Fields of A2A 0.3 and 1.1. A test may check that a 1.0 agent does not send them. */
const OF_OTHER_VERSIONS = ["kind", "final", "message_update", "messageUpdate"];

/** How an assertion is checked. */
export interface CheckMode {
  complain: Complain;
  /** Set in a `send` step, where unknown fields and empty checks are mistakes. ACTS allows both. */
  strict?: boolean;
  /** Whether it is inside `not` or `none`. */
  negated?: boolean;
}

/** Whether values of this type are free-form JSON, which may have any keys. */
function isOpen(shape: Shape | undefined): boolean {
  return !shape || (shape.kind === "scalar" && ["struct", "value", "any"].includes(shape.name));
}

function elementOf(shape: Shape | undefined): Shape | undefined {
  return shape?.kind === "list" ? shape.of : undefined;
}

/**
 * Reports an assertion's mistakes, and returns it with enum values spelt as they are at run time.
 */
export function readAssertion(
  assertion: unknown,
  shape: Shape | undefined,
  place: Location,
  mode: CheckMode,
): unknown {
  const { complain, strict, negated } = mode;
  if (assertion === null) {
    if (isOpen(shape) ? negated && isBlank(place) : strict || negated) {
      complain(place.position(), "This expectation has no value");
    }
    return assertion;
  }
  if (!isObject(assertion) && !Array.isArray(assertion)) {
    return readScalar(assertion, shape, place, mode);
  }
  if (strict && Object.keys(assertion).length === 0) {
    const hint = "write equals or count to ask for an empty value";
    complain(place.position(), "An empty expectation checks nothing", hint);
  }
  if (Array.isArray(assertion)) {
    if (!isOpen(shape) && shape?.kind !== "list") {
      complain(place.position(), "This value is never a list", "write one_of or all_of");
    }
    return assertion.map((each, i) => readAssertion(each, elementOf(shape), place.at(i), mode));
  }
  return Object.fromEntries(
    Object.entries(assertion)
      .map(([key, argument]) => [key, readEntry(key, argument, shape, place.at(key), mode)]),
  );
}

function readScalar(
  value: unknown,
  shape: Shape | undefined,
  place: Location,
  mode: CheckMode,
): unknown {
  if (shape?.kind !== "enum" || typeof value !== "string" || hasReference(value)) return value;
  const meant = spell(value, shape.name, shape.values);
  if (meant) return meant;
  mode.complain(place.position(), `Unknown value "${value}"`, hintFor(value, shape.values));
}

function readEntry(
  key: string,
  argument: unknown,
  shape: Shape | undefined,
  place: Location,
  mode: CheckMode,
): unknown {
  const name = operatorName(key) ?? "";
  const operator = OPERATORS.get(name) ?? COMBINATORS.get(name);
  if (operator && hasReference(argument)) return argument;
  if (name === "schema" && namesFiles(argument)) {
    const schema = withSchemaFiles(argument, place, mode.complain);
    if (schema && !hasReference(JSON.stringify(schema)) && !operator!.fits(schema)) {
      mode.complain(place.position(), describeMisfit(key, operator!, schema));
    }
    return schema;
  }
  // In a schema, `{}` and unknown names have their own meaning. It is checked when the step runs.
  if (name === "schema" && isObject(argument) && hasReference(JSON.stringify(argument))) {
    return argument;
  }
  if (hasReference(key)) {
    mode.complain(place.position("key"), "A {{reference}} is not replaced in a key");
  } else if (name === "not" && argument === null && isBlank(place)) {
    const hint = "indent what it negates, or write not: null";
    mode.complain(place.position(), `"${key}" has nothing under it`, hint);
  } else if (argument === "" && TEXT_OPERATORS.includes(name)) {
    mode.complain(place.position(), `An empty "${key}" checks nothing`);
  } else if (name === "one_of" && jsonEquals(argument, [])) {
    mode.complain(place.position(), `An empty "${key}" checks nothing`);
  } else if (mode.negated && TEXT_OPERATORS.includes(name) && endsInLineBreak(argument, place)) {
    const hint = "write |- or >- to leave it out";
    mode.complain(place.position(), "This text ends in a line break, which must match too", hint);
  } else if (!operator?.fits(argument)) {
    const badPattern = name === "matches" && typeof argument === "string";
    if (!operator || (isOpen(shape) && !badPattern)) {
      const strict = mode.strict || reliesOnAbsence(key, argument, mode);
      const field = fieldOf(shape, key, place, { ...mode, strict }, argument);
      return readAssertion(argument, field, place, mode);
    }
    // In ACTS, `type: { absent: true }` checks a field that happens to be called `type`.
    if (!mode.strict && shape?.kind === "message" && isObject(argument)) return argument;
    mode.complain(place.position(), describeMisfit(key, operator, argument));
  } else if (!canApply(name, shape)) {
    mode.complain(place.position("key"), `"${key}" needs ${operator.needs}, which this never is`);
  } else if (name === "not") {
    return readAssertion(argument, shape, place, { ...mode, negated: !mode.negated });
  } else if (name === "items") {
    const of = Array.isArray(argument) ? shape : elementOf(shape);
    return readAssertion(argument, of, place, mode);
  } else if (COMBINATORS.has(name)) {
    return elements(argument).map((each, i) => readAssertion(each, shape, place.at(i), mode));
  } else if (name === "equals" || name === "contains" && shape?.kind === "list") {
    return readScalar(argument, name === "equals" ? shape : elementOf(shape), place, mode);
  }
  return argument;
}

/** Whether a key has no value written after it. The position of such a value is that of its key. */
function isBlank(place: Location): boolean {
  return jsonEquals(place.position(), place.position("key"));
}

/** Whether text is written as a `|` or `>` block, to which YAML adds a line break that is easy to miss. */
function endsInLineBreak(value: unknown, place: Location): boolean {
  if (typeof value !== "string" || !value.endsWith("\n")) return false;
  const { text, column } = place.position();
  return /^[|>](?!\+)/.test(text.slice(column - 1));
}

/** Whether an operator can test values of a type: `count` cannot test text, nor `matches` a list. */
function canApply(name: string, shape: Shape | undefined): boolean {
  if (!shape || isOpen(shape) || shape.kind === "map") return true;
  if (LIST_OPERATORS.includes(name)) return shape.kind === "list";
  if (!TEXT_OPERATORS.includes(name)) return true;
  return shape.kind === "list" ? name === "contains" : shape.kind !== "message";
}

/**
 * Whether the assertion on a field would prove nothing if the field's name were a typo: it negates
 * something, or it asks that a field further down be absent.
 */
function reliesOnAbsence(key: string, assertion: unknown, { negated }: CheckMode): boolean {
  const mismatch = evaluate(undefined, negated ? { not: assertion } : assertion);
  if (mismatch) return mismatch.problem?.kind === "negated";
  return key.includes(".") || Object.keys(members(assertion)).some((it) => !operatorName(it));
}

/** The type of a member, if it is known. Reports a key that cannot have been meant. */
function fieldOf(
  shape: Shape | undefined,
  key: string,
  place: Location,
  { complain, strict, negated }: CheckMode,
  argument?: unknown,
): Shape | undefined {
  const refuse = (what: string, hint?: string): undefined =>
    void complain(place.position("key"), `Unknown ${what} "${key}"`, hint);
  if (!shape || isOpen(shape)) {
    // Outside `not`, a misspelt operator fails at run time as a missing field, with a hint.
    const near = negated && key.length > 5 && suggest(key, OPERATOR_NAMES);
    const fits = near && near !== key && OPERATORS.get(near)?.fits(argument);
    return fits ? refuse("operator", `did you mean "${near}"?`) : undefined;
  }
  if (shape.kind === "map") return shape.of;
  if (shape.kind === "list") {
    const hint = "this is a list: write items for every element, or a list to go by position";
    return refuse("operator", suggest(key, OPERATOR_NAMES) ? hintFor(key, OPERATOR_NAMES) : hint);
  }
  if (shape.kind !== "message") return refuse("operator", hintFor(key, OPERATOR_NAMES));
  const field = shape.fields.get(key);
  if (field) return field.shape;
  if (OF_OTHER_VERSIONS.includes(key) && shape.name !== "Result") return;
  if (!strict && shape.fields.has(camelCase(key))) return;
  const fields = [...shape.fields.keys()];
  const near = suggest(key, [...fields, ...OPERATOR_NAMES]);
  if (near || strict) refuse("field", hintFor(near ?? key, near ? [near] : fields));
}

/** The type at a path such as `tasks[*].id`. Reports a misspelt field in it. */
export function shapeAt(
  root: Shape | undefined,
  path: string | Path,
  place: Location,
  mode: CheckMode,
): Shape | undefined {
  if (hasReference(path)) return undefined;
  const whole = { ...place, position: () => place.position() };
  return (typeof path === "string" ? parsePath(path) ?? [] : path).reduce<Shape | undefined>(
    (shape, key) => typeof key === "number" ? elementOf(shape) : fieldOf(shape, key, whole, mode),
    root,
  );
}

/** Reports the mistakes in a condition of `repeat`, and returns it with its enum values respelt. */
export function readCondition(
  condition: Condition,
  response: Shape | undefined,
  place: Location,
  complain: Complain,
): Condition {
  const mode = { complain, strict: condition.negated };
  const shape = shapeAt(response, condition.path, place, mode);
  return { ...condition, values: condition.values.map((it) => readScalar(it, shape, place, mode)) };
}

/**
 * Reports keys of a request that look like typos. Other unknown keys may be there on purpose, to
 * test how the agent treats them.
 */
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
