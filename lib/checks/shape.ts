import { type Dialect, MODELS } from "../protocol/dialect.ts";
import { camelCase, excerpt, formatPath, isObject, jsonType } from "../protocol/json.ts";
import type { Field, MessageShape, Scalar, Shape } from "../protocol/model.ts";
import { parseState } from "../protocol/states.ts";
import type { JsonObject } from "../protocol/types.ts";
import { innerBase64, schemeMember } from "../protocol/upgrades.ts";
import type { Report, RuleId } from "./rules.ts";

const TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/;
const NOT_BASE64 = /[^\w+/=-]/;

/**
 * Checks a value against a type of the data model: required fields, types, oneofs, enums, casing
 * and timestamps. Unknown fields are lawful (A2A §5.7), and so is null for an optional one.
 */
export class ShapeCheck {
  readonly #dialect: Dialect;
  readonly #report: Report;
  readonly #excused?: ReadonlySet<unknown>;
  readonly #path: (string | number)[] = [];
  #plain = true;

  /** Tasks whose ids are in `excused` are passed over. */
  constructor(dialect: Dialect, report: Report, excused?: ReadonlySet<unknown>) {
    this.#dialect = dialect;
    this.#report = report;
    this.#excused = excused;
  }

  /** Reports each fault, and tells whether the value is exactly as the model has it. */
  run(value: unknown, type: string): boolean {
    this.#plain = true;
    this.#check(value, MODELS[this.#dialect](type));
    return this.#plain;
  }

  /** Reports a fault of the current value or, given a key, of that member of it. */
  #fault(rule: RuleId, problem: string, key?: string, fix?: string): void {
    const path = formatPath(key === undefined ? this.#path : [...this.#path, key]);
    this.#plain = false;
    this.#report(rule, path, `${path === "$" ? "The value" : path.slice(2)} ${problem}`, fix);
  }

  #wrongType(value: unknown, wanted: string): void {
    this.#fault("field-type", `must be ${wanted}, not ${jsonType(value)}: ${excerpt(value, 40)}`);
  }

  #member(key: string | number, value: unknown, shape: Shape): void {
    this.#path.push(key);
    this.#check(value, shape);
    this.#path.pop();
  }

  #check(value: unknown, shape: Shape): void {
    if (shape.kind === "scalar") return this.#scalar(value, shape.name);
    if (shape.kind === "enum") return this.#enum(value, shape.values);
    if (shape.kind === "list") {
      if (!Array.isArray(value)) return this.#wrongType(value, "an array");
      for (let index = 0; index < value.length; index++) {
        this.#member(index, value[index], shape.of);
      }
      return;
    }
    if (!isObject(value)) return this.#wrongType(value, "an object");
    if (shape.kind === "message") return this.#message(value, shape);
    if (shape.kind !== "union") {
      return Object.keys(value).forEach((key) => this.#member(key, value[key], shape.of));
    }
    const variant = shape.variants.get(value[shape.tag] as string);
    if (variant) return this.#check(value, variant);
    const wanted = `one of ${[...shape.variants.keys()].join(", ")}`;
    if (value[shape.tag] === undefined) {
      this.#fault("field-required", `is required: ${wanted}`, shape.tag);
    } else this.#fault("enum-value", `is ${excerpt(value[shape.tag])}, not ${wanted}`, shape.tag);
  }

  #scalar(value: unknown, type: Scalar): void {
    switch (type) {
      case "value":
        return;
      case "struct":
        return isObject(value) ? undefined : this.#wrongType(value, "an object");
      case "bool":
        return typeof value === "boolean" ? undefined : this.#wrongType(value, "a boolean");
      case "int":
        return Number.isInteger(value) ? undefined : this.#wrongType(value, "an integer");
    }
    if (typeof value !== "string") return this.#wrongType(value, "a string");
    if (type === "bytes" && NOT_BASE64.test(value)) {
      this.#fault("field-type", `must be base64, not ${excerpt(value, 40)}`);
    } else if (type === "bytes" && this.#dialect === "0.3-proto" && innerBase64(value)) {
      this.#fault("file-encoding", "is base64 twice over, and has been decoded twice");
    } else if (type === "timestamp") {
      const zoned = TIMESTAMP.test(value) && !Number.isNaN(Date.parse(value));
      if (this.#dialect === "1.0" && !(zoned && value.endsWith("Z"))) {
        this.#fault("timestamp-format", `is ${excerpt(value)}, not ISO 8601 ending in Z`);
      } else if (!zoned) {
        this.#fault("timestamp-unclear", `is ${excerpt(value)}, not ISO 8601 with a time zone`);
      }
    }
  }

  #enum(value: unknown, values: readonly string[]): void {
    if (values.includes(value as string)) return;
    const state = typeof value === "string" && this.#dialect === "1.0" && parseState(value);
    const fix = state ? `Write "${state}"` : `Write one of ${values.join(", ")}`;
    this.#fault("enum-value", `is ${excerpt(value)}, which A2A does not define`, undefined, fix);
  }

  #message(object: JsonObject, shape: MessageShape): void {
    if (this.#excused?.size && this.#excused.has(object.taskId ?? object.id)) {
      this.#plain = false;
      return;
    }
    let needed = 0;
    let chosen = 0;
    for (const key in object) {
      const value = object[key];
      const field = shape.fields.get(key) ?? this.#miscased(key, shape);
      if (!field) continue;
      if (value === null) {
        this.#plain = false;
        continue;
      }
      if (field.presence === "oneof") chosen++;
      else if (field.presence === "present" || field.presence === "required") needed++;
      if (field.presence === "required" && isEmpty(value)) {
        this.#fault("field-empty", "is required and must not be empty", key);
      } else if (!(field.isString && typeof value === "string")) {
        this.#member(key, value, field.shape);
      }
    }
    if (needed < shape.needed.length || !this.#plain) this.#missing(object, shape);
    if (shape.choices.length > 0 && chosen !== 1) this.#oneof(object, shape, chosen);
  }

  /** The field that a snake_case key means. The fault is reported, and its value still checked. */
  #miscased(key: string, shape: MessageShape): Field | undefined {
    const field = /_./.test(key) ? shape.fields.get(camelCase(key)) : undefined;
    if (field) this.#fault("field-casing", `must be written "${field.name}"`, key);
    return field;
  }

  #missing(object: JsonObject, shape: MessageShape): void {
    for (const { name } of shape.needed) {
      // `in_` for `in` is one field missing and another unknown, rather than a matter of case.
      const given = Object.keys(object)
        .some((key) => object[key] !== null && camelCase(key) === name && !key.endsWith("_"));
      if (given) continue;
      this.#fault(
        "field-required",
        `is required${object[name] === null ? ", not null" : ""}`,
        name,
      );
    }
  }

  #oneof(object: JsonObject, shape: MessageShape, chosen: number): void {
    // In a data part that has nothing else, null is the value.
    if (chosen === 0 && shape.name === "Part" && object.data === null) return;
    const names = shape.choices.map(({ name }) => name).join(", ");
    const member = shape.name === "SecurityScheme" && schemeMember(object);
    const fix = member ? `Write { "${member}": { … } }, with no "type"` : undefined;
    const count = chosen === 0 ? "none" : chosen;
    this.#fault(
      "field-oneof",
      `must have exactly one of ${names}; it has ${count}`,
      undefined,
      fix,
    );
  }
}

function isEmpty(value: unknown): boolean {
  return value === "" || value === "ROLE_UNSPECIFIED" ||
    (Array.isArray(value) && value.length === 0);
}
