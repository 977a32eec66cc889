/** Converts between protobuf and ProtoJSON. Writing uses descriptors built from the data model. */
import {
  BinaryReader,
  create,
  createFileRegistry,
  type DescMessage,
  type DescriptorProtoSchema,
  type EnumDescriptorProtoSchema,
  type FieldDescriptorProtoSchema,
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
  FileDescriptorProtoSchema,
  type FileRegistry,
  fromJson,
  type JsonValue,
  Label,
  type MessageInitShape,
  toBinary,
  Type,
} from "../../deps/protobuf.ts";
import {
  type Field,
  type MessageShape,
  type Model,
  type Scalar,
  type Shape,
} from "../../protocol/model/shape.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { fieldsReader, RECURSION_LIMIT } from "./protobuf_reader.ts";

type MessageInit = MessageInitShape<typeof DescriptorProtoSchema>;
type FieldInit = MessageInitShape<typeof FieldDescriptorProtoSchema>;
type FieldType = { type: Type; typeName?: string };

const WELL_KNOWN = [
  file_google_protobuf_struct,
  file_google_protobuf_timestamp,
];

const SCALARS: Record<Scalar, FieldType> = {
  string: { type: Type.STRING },
  bool: { type: Type.BOOL },
  int: { type: Type.INT32 },
  bytes: { type: Type.BYTES },
  timestamp: { type: Type.MESSAGE, typeName: ".google.protobuf.Timestamp" },
  struct: { type: Type.MESSAGE, typeName: ".google.protobuf.Struct" },
  value: { type: Type.MESSAGE, typeName: ".google.protobuf.Value" },
};

/** Reads and writes one type of message. */
export interface Codec {
  /** Members that the type does not have are left out, as protobuf has no way to send them. */
  encode(json: unknown): Uint8Array;
  /** Defaults are left out, except in the fields that must be present even when empty. */
  decode(bytes: Uint8Array): JsonObject;
}

const codecs = new WeakMap<Shape, Codec>();

/** The codec for the message with this name. */
export function codecFor(model: Model, name: string): Codec {
  const shape = model(name) as MessageShape;
  if (!codecs.has(shape)) {
    let descriptor: DescMessage | undefined;
    const readFields = fieldsReader(shape);
    codecs.set(shape, {
      encode(json) {
        descriptor ??= describe(shape).getMessage(shape.name)!;
        const options = { ignoreUnknownFields: true, recursionLimit: RECURSION_LIMIT };
        return toBinary(descriptor, fromJson(descriptor, json as JsonValue, options));
      },
      decode(bytes) {
        return readFields({ bytes, reader: new BinaryReader(bytes) }, bytes.length, {});
      },
    });
  }
  return codecs.get(shape)!;
}

/** Describes a message and every type that it uses. */
function describe(root: MessageShape): FileRegistry {
  const messages = new Map<string, MessageInit>();
  const enums = new Map<string, MessageInitShape<typeof EnumDescriptorProtoSchema>>();

  function typeOf(shape: Shape): FieldType {
    const { name } = shape;
    if (shape.kind === "scalar") return SCALARS[shape.name];
    if (shape.kind === "enum") {
      enums.set(name, { name, value: shape.values.map((name, number) => ({ name, number })) });
      return { type: Type.ENUM, typeName: `.${name}` };
    }
    if (shape.kind === "list") return typeOf(shape.of);
    if (shape.kind === "map") {
      const entry = `${shape.of.name}Entry`;
      const field = [
        { name: "key", number: 1, ...SCALARS.string },
        { name: "value", number: 2, ...typeOf(shape.of) },
      ];
      messages.set(entry, { name: entry, field, options: { mapEntry: true } });
      return { type: Type.MESSAGE, typeName: `.${entry}` };
    }
    if (shape.kind === "message" && !messages.has(name)) {
      messages.set(name, { name, field: [...shape.fields.values()].map(fieldOf) });
    }
    return { type: Type.MESSAGE, typeName: `.${name}` };
  }

  // Members of a oneof are described as optional, so that a test can send two of them.
  function fieldOf({ name, number, shape, presence }: Field): FieldInit {
    return {
      name,
      jsonName: name,
      number,
      label: shape.kind === "list" || shape.kind === "map" ? Label.REPEATED : Label.OPTIONAL,
      proto3Optional: presence === "optional" || presence === "oneof",
      ...typeOf(shape),
    };
  }

  typeOf(root);
  const file = create(FileDescriptorProtoSchema, {
    name: `${root.name}.proto`,
    syntax: "proto3",
    dependency: WELL_KNOWN.map(({ proto }) => proto.name),
    messageType: [...messages.values()],
    enumType: [...enums.values()],
  });
  return createFileRegistry(file, (name) => WELL_KNOWN.find(({ proto }) => proto.name === name));
}
