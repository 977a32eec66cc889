/**
 * Checks a value against a type of the data model: required fields, types, oneofs, enums, casing
 * and timestamps. Unknown fields are lawful (A2A §5.7), and so is null for an optional one.
 *
 * Every event of a stream comes through here, so each type is compiled to a function once.
 */
import { type Dialect, MODELS } from "../protocol/model/dialect.ts";
import { camelCase, excerpt, formatPath, isObject, jsonType } from "../protocol/json.ts";
import type { Field, MessageShape, Scalar, Shape } from "../protocol/model/shape.ts";
import { parseState } from "../protocol/states.ts";
import type { JsonObject } from "../protocol/types.ts";
import { schemeMember } from "../protocol/model/upgrade.ts";
import { looksEncodedTwice } from "./encoded_twice.ts";
import type { Report, RuleId } from "./rules.ts";

const TIMESTAMP =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$/;
/** A2A 0.3 asks only for ISO 8601, and its own examples have no time zone. */
const ANY_ISO_TIME = /^\d{4}-?\d\d-?\d\d[T ]\d\d/i;
/** The types that had a `kind` in A2A 0.3. */
const ONCE_TAGGED = /^(Task|Message|Part|Task\w+UpdateEvent)$/;
const NOT_BASE64 = /[^\w+/=-]/;

/** Checks the value that the first `depth` keys of the walk's path lead to. */
type Check = (value: unknown, walk: Walk, depth: number) => void;

/** Checks values against the types of one dialect. */
export class ShapeCheck {
  readonly #walk: Walk;
  #last?: { type: string; check: Check };

  /** Tasks whose ids are in `excused` are not checked. */
  constructor(dialect: Dialect, report: Report, excused?: ReadonlySet<unknown>) {
    this.#walk = new Walk(dialect, report, excused);
  }

  /** Reports each fault, and tells whether the value is exactly as the model has it. */
  run(value: unknown, type: string): boolean {
    const walk = this.#walk;
    if (this.#last?.type !== type) {
      this.#last = { type, check: checkOf(MODELS[walk.dialect](type)) };
    }
    walk.plain = true;
    this.#last.check(value, walk, 0);
    return walk.plain;
  }
}

/** The state of one check of a value. */
class Walk {
  readonly path: (string | number)[] = [];
  /** Whether the value so far needs no repair. */
  plain = true;

  constructor(
    readonly dialect: Dialect,
    readonly report: Report,
    readonly excused?: ReadonlySet<unknown>,
  ) {}

  /** Reports a fault of the value at a depth or, given a key, of that member of it. */
  fault(depth: number, rule: RuleId, problem: string, { key, fix }: Detail = {}): void {
    const path = formatPath([...this.path.slice(0, depth), ...key === undefined ? [] : [key]]);
    this.plain = false;
    this.report(rule, path, `${path === "$" ? "The value" : path.slice(2)} ${problem}`, fix);
  }

  wrongType(depth: number, value: unknown, wanted: string): void {
    const problem = `must be ${wanted}, not ${jsonType(value)}: ${excerpt(value, 40)}`;
    this.fault(depth, "field-type", problem);
  }
}

interface Detail {
  key?: string;
  fix?: string;
}

const SCALARS: Record<Scalar, Check> = {
  value() {},
  struct(value, walk, depth) {
    if (!isObject(value)) walk.wrongType(depth, value, "an object");
  },
  bool(value, walk, depth) {
    if (typeof value !== "boolean") walk.wrongType(depth, value, "a boolean");
  },
  int(value, walk, depth) {
    if (!Number.isInteger(value)) walk.wrongType(depth, value, "an integer");
  },
  string(value, walk, depth) {
    if (typeof value !== "string") walk.wrongType(depth, value, "a string");
  },
  bytes(value, walk, depth) {
    if (typeof value !== "string") walk.wrongType(depth, value, "a string");
    else if (!isBase64(value)) {
      walk.fault(depth, "field-type", `must be base64, not ${excerpt(value, 40)}`);
    } else if (walk.dialect === "0.3-proto" && looksEncodedTwice(value)) {
      walk.fault(
        depth,
        "file-encoding",
        "looks encoded twice: the file's content is itself base64",
      );
    }
  },
  timestamp(value, walk, depth) {
    if (typeof value !== "string") return walk.wrongType(depth, value, "a string");
    const zoned = TIMESTAMP.test(value);
    if (zoned && (walk.dialect !== "1.0" || value.endsWith("Z"))) return;
    if (walk.dialect === "1.0") {
      walk.fault(depth, "timestamp-format", `is ${excerpt(value)}, not ISO 8601 ending in Z`);
    } else if (!ANY_ISO_TIME.test(value)) {
      walk.fault(depth, "timestamp-format", `is ${excerpt(value)}, not ISO 8601`);
    } else {
      walk.fault(depth, "timestamp-unclear", `is ${excerpt(value)}, not ISO 8601 with a time zone`);
    }
  },
};

const checks = new Map<Shape, Check>();

function checkOf(shape: Shape): Check {
  return checks.get(shape) ?? checks.set(shape, compile(shape)).get(shape)!;
}

function compile(shape: Shape): Check {
  switch (shape.kind) {
    case "scalar":
      return SCALARS[shape.name];
    case "enum":
      return enumCheck(shape.values);
    case "list":
      return listCheck(checkOf(shape.of));
    case "map":
      return mapCheck(checkOf(shape.of));
    case "union":
      return unionCheck(shape.tag, shape.variants);
    case "message":
      return messageCheck(shape);
  }
}

function enumCheck(values: readonly string[]): Check {
  return (value, walk, depth) => {
    if (values.includes(value as string)) return;
    const state = typeof value === "string" && walk.dialect === "1.0" && parseState(value);
    const fix = state ? `Write "${state}"` : `Write one of ${values.join(", ")}`;
    walk.fault(depth, "enum-value", `is ${excerpt(value)}, which A2A does not define`, { fix });
  };
}

function listCheck(check: Check): Check {
  return (value, walk, depth) => {
    if (!Array.isArray(value)) return walk.wrongType(depth, value, "an array");
    for (let index = 0; index < value.length; index++) {
      walk.path[depth] = index;
      check(value[index], walk, depth + 1);
    }
  };
}

function mapCheck(check: Check): Check {
  return (value, walk, depth) => {
    if (!isObject(value)) return walk.wrongType(depth, value, "an object");
    for (const key in value) {
      walk.path[depth] = key;
      check(value[key], walk, depth + 1);
    }
  };
}

function unionCheck(key: string, variants: Map<string, Shape>): Check {
  const wanted = `one of ${[...variants.keys()].join(", ")}`;
  return (value, walk, depth) => {
    if (!isObject(value)) return walk.wrongType(depth, value, "an object");
    const tag = value[key];
    const variant = variants.get(tag as string);
    if (variant) checkOf(variant)(value, walk, depth);
    else if (tag === undefined) {
      walk.fault(depth, "field-required", `is required: ${wanted}`, { key });
    } else walk.fault(depth, "enum-value", `is ${excerpt(tag)}, not ${wanted}`, { key });
  };
}

/** A key of a JSON object, with the check for the field that it names. */
interface Member {
  key: string;
  check: Check;
  /** The field's name, if the key is that in snake_case. */
  miscased?: string;
  required: boolean;
  /** 1 if the field must be present, else 0. */
  needed: number;
  /** 1 if the field belongs to the oneof, else 0. */
  chosen: number;
}

function messageCheck(shape: MessageShape): Check {
  const { needed: { length: needs }, choices: { length: choices } } = shape;
  const members = new Map<string, Member>();
  // An agent writes its keys in one order, so the previous object's keys predict this one's.
  const predicted: Member[] = [];

  function find(key: string): Member | undefined {
    if (members.has(key)) return members.get(key);
    const field = shape.fields.get(key);
    if (field) return members.set(key, memberOf(key, field)).get(key);
    const meant = /_./.test(key) && shape.fields.get(camelCase(key));
    return meant ? { ...memberOf(key, meant), miscased: meant.name } : undefined;
  }

  return (object, walk, depth) => {
    if (!isObject(object)) return walk.wrongType(depth, object, "an object");
    if (walk.excused?.size && walk.excused.has(object.taskId ?? object.id)) {
      walk.plain = false;
      return;
    }
    let place = 0;
    let needed = 0;
    let chosen = 0;
    for (const key in object) {
      const value = object[key];
      const guess = predicted[place];
      const member = guess !== undefined && guess.key === key ? guess : find(key);
      if (member === undefined) {
        if (key === "kind" || key === "final") checkLeftover(shape, key, walk, depth);
        continue;
      }
      predicted[place++] = member;
      if (member.miscased !== undefined) {
        walk.fault(depth, "field-casing", `must be written "${member.miscased}"`, { key });
      }
      if (value === null) {
        walk.plain = false;
        continue;
      }
      needed += member.needed;
      chosen += member.chosen;
      if (member.required && isEmpty(value)) {
        walk.fault(depth, "field-empty", "is required and must not be empty", { key });
      } else if (member.check !== SCALARS.string || typeof value !== "string") {
        walk.path[depth] = key;
        member.check(value, walk, depth + 1);
      }
    }
    if (needed < needs || !walk.plain) checkMissing(object, shape, walk, depth);
    if (choices > 0 && chosen !== 1) checkOneof(object, shape, chosen, walk, depth);
  };
}

/** A field of 0.3 in an answer of 1.0. Like any unknown field, it needs no repair. */
function checkLeftover({ name }: MessageShape, key: string, walk: Walk, depth: number): void {
  if (walk.dialect !== "1.0" || !ONCE_TAGGED.test(name)) return;
  const path = formatPath([...walk.path.slice(0, depth), key]);
  walk.report("legacy-field", path, `${path.slice(2)} is a field of A2A 0.3, which 1.0 removed`);
}

function memberOf(key: string, { shape, presence }: Field): Member {
  return {
    key,
    check: checkOf(shape),
    miscased: undefined,
    required: presence === "required",
    needed: Number(presence === "required" || presence === "present"),
    chosen: Number(presence === "oneof"),
  };
}

function checkMissing(object: JsonObject, shape: MessageShape, walk: Walk, depth: number): void {
  for (const { name } of shape.needed) {
    // Python's `in_` for `in` is reported as a missing field, not as wrong casing.
    const given = Object.keys(object)
      .some((key) => object[key] !== null && camelCase(key) === name && !key.endsWith("_"));
    const problem = `is required${object[name] === null ? ", not null" : ""}`;
    if (!given) walk.fault(depth, "field-required", problem, { key: name });
  }
}

function checkOneof(
  object: JsonObject,
  shape: MessageShape,
  chosen: number,
  walk: Walk,
  depth: number,
): void {
  // In a data part that has nothing else, null is the value.
  if (chosen === 0 && shape.name === "Part" && object.data === null) return;
  const names = shape.choices.map(({ name }) => name).join(", ");
  const member = shape.name === "SecurityScheme" && schemeMember(object);
  const fix = member ? `Write { "${member}": { … } }, with no "type"` : undefined;
  const problem = `must have exactly one of ${names}; it has ${chosen || "none"}`;
  walk.fault(depth, "field-oneof", problem, { fix });
}

/** Either alphabet is lawful, with or without padding. A decoder stops at padding, or fails. */
function isBase64(text: string): boolean {
  const padded = text.indexOf("=");
  const length = padded < 0 ? text.length : padded;
  return !NOT_BASE64.test(text) && length % 4 !== 1 && /^={0,2}$/.test(text.slice(length));
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "string") return value === "" || value === "ROLE_UNSPECIFIED";
  return Array.isArray(value) && value.length === 0;
}
