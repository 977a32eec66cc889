import { BINDINGS } from "../endpoint.ts";
import { defineModel, type Model } from "./shape.ts";
import { V03_JSON_TYPES, V03_PROTO_TYPES } from "./v03.ts";
import { V1_TYPES } from "./v1.ts";
import type { Binding, Version } from "../types.ts";

/** A JSON form of the data model. 0.3 has two: one for JSON-RPC, and one derived from its protobuf. */
export type Dialect = "1.0" | "0.3-json" | "0.3-proto";

/** A dialect of A2A 0.3. */
export type V03Dialect = Exclude<Dialect, "1.0">;

/** The types of each dialect. A type has the same name, its 1.0 name, in all three. */
export const MODELS: Readonly<Record<Dialect, Model>> = {
  "1.0": defineModel(V1_TYPES),
  "0.3-json": defineModel(V03_JSON_TYPES),
  "0.3-proto": defineModel(V03_PROTO_TYPES),
};

/** The dialect that a binding uses in a version. */
export function dialectOf({ binding, version }: { binding: Binding; version: Version }): Dialect {
  if (version === "1.0") return "1.0";
  return BINDINGS[binding].envelope ? "0.3-json" : "0.3-proto";
}
