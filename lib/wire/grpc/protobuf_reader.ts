/**
 * Reads protobuf straight into ProtoJSON, using the data model's tables. Decoding into the protobuf
 * library's message objects first would make streams take twice as long.
 */
import {
  type BinaryReader,
  type DescMessage,
  fromBinary,
  StructSchema,
  TimestampSchema,
  toJson,
  ValueSchema,
  WireType,
} from "../../deps/protobuf.ts";
import { MAX_DEPTH } from "../../protocol/json.ts";
import {
  blank,
  type Field,
  type MessageShape,
  type Scalar,
  type Shape,
} from "../../protocol/model/shape.ts";
import type { JsonObject } from "../../protocol/types.ts";

/** In a Struct, each level of JSON takes three nested messages: Struct, map entry and Value. */
export const RECURSION_LIMIT = 3 * (MAX_DEPTH + 1);
/** The longest string that {@linkcode stringReader} remembers. Ids are shorter than this. */
const MAX_REMEMBERED = 64;

/** A message's bytes, and a reader that holds the current position in them. */
export interface Source {
  bytes: Uint8Array;
  reader: BinaryReader;
}

/** Reads one occurrence of a field. `earlier` is the value built from its earlier occurrences. */
type Read = (source: Source, earlier?: unknown) => unknown;

/** Reads the fields of a message into an object, up to the byte offset `end`. */
export type ReadFields = (source: Source, end: number, into: JsonObject) => JsonObject;

const SCALARS: Record<Scalar, () => Read> = {
  string: stringReader,
  bool: () => ({ reader }) => reader.bool(),
  int: () => ({ reader }) => reader.int32(),
  bytes: () => ({ reader }) => reader.bytes().toBase64(),
  timestamp: () => wellKnownReader(TimestampSchema),
  struct: () => wellKnownReader(StructSchema),
  value: () => wellKnownReader(ValueSchema),
};

/**
 * Makes the reader of a type of message. Unknown fields are skipped, and defaults left out. Protobuf
 * cannot show an empty value, so a missing field that must be present is read as empty.
 */
export function fieldsReader(
  { name: type, fields }: Pick<MessageShape, "name" | "fields">,
): ReadFields {
  const byNumber: { name: string; read: Read; wireType: WireType; unset: unknown }[] = [];
  for (const { name, number, shape, presence } of fields.values()) {
    const explicit = presence === "optional" || presence === "oneof";
    const zero = zeroOf(shape);
    const wireType = zero === undefined || zero === "" ? WireType.LengthDelimited : WireType.Varint;
    byNumber[number] = {
      name,
      read: readerOf(shape),
      wireType,
      unset: explicit ? undefined : zero,
    };
  }
  const present = [...fields.values()].filter(({ presence }) => presence === "present");
  return (source, end, into) => {
    const { reader } = source;
    while (reader.pos < end) {
      const [number, wireType] = reader.tag();
      const field = byNumber[number];
      if (!field) {
        reader.skip(wireType, number);
        continue;
      }
      if (wireType !== field.wireType) throw new Error(`${type}.${field.name} has the wrong type`);
      const value = field.read(source, into[field.name]);
      if (value !== field.unset) into[field.name] = value;
      else delete into[field.name];
    }
    if (reader.pos > end) throw new Error(`a field runs past the end of its ${type}`);
    for (const { name, shape } of present) into[name] ??= blank(shape);
    return into;
  };
}

/** Protobuf's default value for a scalar or an enum. */
function zeroOf(shape: Shape): unknown {
  if (shape.kind === "enum") return shape.values[0];
  const zeros: Partial<Record<string, unknown>> = { string: "", bytes: "", bool: false, int: 0 };
  return shape.kind === "scalar" ? zeros[shape.name] : undefined;
}

function readerOf(shape: Shape): Read {
  switch (shape.kind) {
    case "scalar":
      return SCALARS[shape.name]();
    case "enum":
      return ({ reader }) => {
        const number = reader.int32();
        return shape.values[number] ?? number;
      };
    case "list":
      return listReader(readerOf(shape.of));
    case "map":
      return mapReader(shape.of);
    default:
      return messageReader(fieldsReader(shape as MessageShape));
  }
}

/** Reads a nested message. If the field occurs twice, protobuf merges the two messages. */
function messageReader(readFields: ReadFields): Read {
  return (source, earlier = {}) => {
    const length = source.reader.uint32();
    return readFields(source, source.reader.pos + length, earlier as JsonObject);
  };
}

function listReader(read: Read): Read {
  return (source, earlier) => {
    if (!earlier) return [read(source)];
    (earlier as unknown[]).push(read(source));
    return earlier;
  };
}

function mapReader(shape: Shape): Read {
  const entry: Field[] = [
    { name: "key", number: 1, shape: { kind: "scalar", name: "string" } },
    { name: "value", number: 2, shape },
  ];
  const fields = new Map(entry.map((field) => [field.name, field]));
  const read = messageReader(fieldsReader({ name: "entry", fields }));
  return (source, earlier = {}) => {
    const { key = "", value = zeroOf(shape) ?? {} } = read(source) as JsonObject;
    // Assigning would lose the key `__proto__`.
    const member = { value, enumerable: true, writable: true, configurable: true };
    return Object.defineProperty(earlier, key as string, member);
  };
}

/**
 * Reads a string field. Every event of a stream repeats its ids, so the last value is remembered:
 * comparing bytes with it is much faster than decoding them.
 */
function stringReader(): Read {
  let last = "";
  return ({ bytes, reader }) => {
    const start = reader.pos + 1;
    const { length } = last;
    let same = bytes[reader.pos] === length;
    for (let index = 0; same && index < length; index++) {
      same = bytes[start + index] < 0x80 && bytes[start + index] === last.charCodeAt(index);
    }
    if (same) {
      reader.pos = start + length;
      return last;
    }
    const text = reader.string(true);
    if (text.length <= MAX_REMEMBERED) last = text;
    return text;
  };
}

function wellKnownReader(schema: DescMessage): Read {
  const options = { recursionLimit: RECURSION_LIMIT };
  return ({ reader }) => toJson(schema, fromBinary(schema, reader.bytes(), options));
}
