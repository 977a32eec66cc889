/**
 * Describes the types of the data model at run time. One table for each dialect drives the checks,
 * lenient decoding and the protobuf codec, so that the fields of a type are listed only once.
 */

/** A type with no fields. `struct` is any JSON object, and `value` any JSON at all. */
export type Scalar = "string" | "bool" | "int" | "bytes" | "timestamp" | "struct" | "value";

/**
 * Whether a field has to be there. A `required` one must be present and not empty, a `present` one
 * may be empty, and a message has exactly one of its `oneof` fields. `optional` is as in protobuf:
 * a field that is set to its default value, such as 0, is still sent.
 */
export type Presence = "required" | "present" | "oneof" | "optional";

/** A member of a message. */
export interface Field {
  name: string;
  /** Its protobuf number, or 0 in a dialect that is not protobuf. */
  number: number;
  shape: Shape;
  presence?: Presence;
}

/** An object with named fields. */
export interface MessageShape {
  kind: "message";
  name: string;
  fields: Map<string, Field>;
  /** The fields that must be there. */
  needed: Field[];
  /** The fields of which exactly one must be there. */
  choices: Field[];
}

/** A type of the data model. */
export type Shape =
  | MessageShape
  | { kind: "scalar"; name: Scalar }
  | { kind: "enum"; name: string; values: readonly string[] }
  | { kind: "list" | "map"; name: string; of: Shape }
  | { kind: "union"; name: string; tag: string; variants: Map<string, Shape> };

/**
 * A type as a table writes it:
 *
 * - a message: `{ parts: "5 Part[] required" }`, each field as number, type and presence;
 * - an enum: its values, in the order of their numbers;
 * - a union: `{ $tag: "kind", text: "TextPart" }`, each value of the tag with its type;
 * - an alias: the name of another type. `T[]` is a list and `T{}` a map.
 */
export type Definition = Record<string, string> | readonly string[] | string;

/** Gives a dialect's type by its name. */
export type Model = (name: string) => Shape;

/** Makes a model from a table. Each type is built on first use, which keeps start-up fast. */
export function defineModel(table: Record<string, Definition>): Model {
  const shapes = new Map<string, Shape>();

  function link(name: string): Shape {
    if (/(\[]|\{})$/.test(name)) {
      return { kind: name.endsWith("]") ? "list" : "map", name, of: model(name.slice(0, -2)) };
    }
    if (/^[a-z]/.test(name)) return { kind: "scalar", name: name as Scalar };
    const definition = table[name];
    if (typeof definition === "string") return model(definition);
    if (Array.isArray(definition)) return { kind: "enum", name, values: definition };
    const { $tag: tag, ...entries } = definition as Record<string, string>;
    if (tag) {
      const variants = Object.entries(entries).map(([key, type]) => [key, model(type)] as const);
      return { kind: "union", name, tag, variants: new Map(variants) };
    }
    const fields = Object.entries(entries).map(([key, text]): Field => {
      const words = text.split(" ");
      const number = /^\d/.test(text) ? Number(words.shift()) : 0;
      const [type, presence] = words as [string, Presence?];
      return { name: key, number, shape: model(type), presence };
    });
    return {
      kind: "message",
      name,
      fields: new Map(fields.map((field) => [field.name, field])),
      needed: fields.filter(({ presence }) => presence === "required" || presence === "present"),
      choices: fields.filter(({ presence }) => presence === "oneof"),
    };
  }

  function model(name: string): Shape {
    return shapes.get(name) ?? shapes.set(name, link(name)).get(name)!;
  }
  return model;
}

/** The empty value of a type, which decoding puts in place of a required value that is missing. */
export function blank(shape: Shape): unknown {
  switch (shape.kind) {
    case "scalar":
      return shape.name === "int" ? 0 : "";
    case "enum":
      return shape.values[0];
    case "list":
      return [];
    case "message":
      return Object.fromEntries(shape.needed.map((field) => [field.name, blank(field.shape)]));
    default:
      return {};
  }
}
