/**
 * Lenient decoding: whatever an agent sent, in any dialect, becomes well-typed 1.0. It never throws
 * and never reports; the checks name each fault that is repaired here.
 */
import { type Dialect, MODELS } from "./dialect.ts";
import { camelCase, isObject, members } from "../json.ts";
import { blank, type MessageShape, type Scalar, type Shape } from "./shape.ts";
import { parseState } from "../states.ts";
import type { JsonObject } from "../types.ts";
import { UPGRADES } from "./upgrade.ts";

/** Reads a value as the 1.0 type with this name. Members that no dialect knows are kept. */
export function decode<T>(value: unknown, type: string, dialect: Dialect): T {
  const shape = MODELS["1.0"](type);
  return (read(value, shape, dialect) ?? blank(shape)) as T;
}

/** The value in the given shape, or `undefined` if nothing can be made of it. */
function read(value: unknown, shape: Shape, dialect: Dialect): unknown {
  if (value === null || value === undefined) return undefined;
  switch (shape.kind) {
    case "scalar":
      return readScalar(value, shape.name);
    case "enum":
      return readEnum(value, shape.name, shape.values);
    case "list":
      return (Array.isArray(value) ? value : [value])
        .map((item) => read(item, shape.of, dialect)).filter((item) => item !== undefined);
    case "map":
      if (!isObject(value)) return undefined;
      return Object.fromEntries(
        Object.entries(value)
          .map(([key, item]) => [key, read(item, shape.of, dialect) ?? blank(shape.of)]),
      );
    case "message":
      return readMessage(value, shape, dialect);
  }
}

function readScalar(value: unknown, type: Scalar): unknown {
  switch (type) {
    case "value":
      return value;
    case "struct":
      return isObject(value) ? value : undefined;
    case "bool":
      return value === true || value === "true";
    case "int":
      return isScalar(value) && Number.isInteger(Number(value)) ? Number(value) : undefined;
    default:
      return isScalar(value) ? String(value) : undefined;
  }
}

function isScalar(value: unknown): boolean {
  return !isObject(value) && !Array.isArray(value);
}

/** A value that A2A does not define is kept as it came, so that the user can see it. */
function readEnum(value: unknown, name: string, values: readonly string[]): string | undefined {
  if (typeof value === "number") return values[value] ?? String(value);
  if (typeof value !== "string") return undefined;
  if (name === "TaskState") return parseState(value) ?? value;
  const role = `ROLE_${value.toUpperCase().replace("ROLE_", "").replace("ASSISTANT", "AGENT")}`;
  return values.includes(role) ? role : value;
}

function readMessage(value: unknown, shape: MessageShape, dialect: Dialect): unknown {
  const upgrade = UPGRADES[shape.name];
  const object = isObject(value) ? withCamelCase(value) : upgrade?.wrap?.(value);
  if (!object) return undefined;
  const message = upgrade?.rewrite?.(object, dialect) ?? object;
  for (const key of Object.keys(message)) {
    const field = shape.fields.get(key);
    const item = field ? read(message[key], field.shape, dialect) : message[key];
    if (item === undefined) delete message[key];
    else message[key] = item;
  }
  // Null members were dropped above, but `{ "data": null }` is a data part whose value is null.
  const empty = shape.name === "Part" && !shape.choices.some(({ name }) => name in message);
  if (empty && members(value).data === null) message.data = null;
  for (const field of shape.needed) message[field.name] ??= blank(field.shape);
  return message;
}

/** A copy with no null members, and with snake_case keys renamed unless the new name is taken. */
function withCamelCase(object: JsonObject): JsonObject {
  const copy: JsonObject = {};
  for (const key of Object.keys(object)) {
    if (object[key] === null) continue;
    const name = key.includes("_") ? camelCase(key) : key;
    if (name === key || !Object.hasOwn(object, name)) copy[name] = object[key];
  }
  return copy;
}
