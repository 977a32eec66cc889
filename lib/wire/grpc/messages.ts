/** The protobuf messages of each RPC, which gRPC and SLIM share. */
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { formatPath, isObject, limitDepth, parseJson, type Path } from "../../protocol/json.ts";
import { LargeInteger } from "../../protocol/large_integer.ts";
import { dialectOf, MODELS } from "../../protocol/model/dialect.ts";
import { type OperationName, OPERATIONS } from "../../protocol/operations.ts";
import { identifyRpc } from "../requests.ts";
import type { RawFrame } from "../transport.ts";
import { type Codec, codecFor } from "./protobuf.ts";

/** An RPC, with the codecs of its messages. */
export interface Rpc {
  operation: OperationName;
  requests: Codec;
  responses: Codec;
}

/**
 * The RPC at a path that ends in `/SERVICE/METHOD`.
 *
 * @throws {A2ashError} If A2A has none.
 */
export function rpcAt(path: string): Rpc {
  const rpc = identifyRpc(path);
  if (!rpc) throw new A2ashError("usage", `Cannot call "${path}": it is no RPC of A2A`);
  const { operation, version } = rpc;
  const model = MODELS[dialectOf({ binding: "grpc", version })];
  const { request, response } = OPERATIONS[operation];
  return { operation, requests: codecFor(model, request), responses: codecFor(model, response) };
}

/**
 * The protobuf of a message that is given as JSON text.
 *
 * @throws {A2ashError} If it does not fit its type, or has an integer that would be rounded.
 */
export function encodeMessage(text: string, codec: Codec): Uint8Array {
  const parsed = parseJson(text);
  const json = /\d{16}/.test(text) ? withDoubles(parsed, []) : parsed;
  try {
    return codec.encode(json);
  } catch (cause) {
    throw new A2ashError("usage", `Cannot write the request as protobuf: ${messageOf(cause)}`);
  }
}

/** Protobuf carries every JSON number as a double. An integer that it would round is refused. */
function withDoubles(json: unknown, path: Path): unknown {
  if (Array.isArray(json)) return json.map((item, index) => withDoubles(item, [...path, index]));
  if (isObject(json)) {
    return Object.fromEntries(
      Object.entries(json).map(([key, item]) => [key, withDoubles(item, [...path, key])]),
    );
  }
  if (!(json instanceof LargeInteger)) return json;
  // 2^60 is an exact double but prints as 1152921504606847000, so both forms must be unchanged.
  if (String(Number(json)) === String(json) && BigInt(Number(json)) === json.value) {
    return Number(json);
  }
  const message = `Cannot send ${json} at ${formatPath(path)}: protobuf would round it`;
  throw new A2ashError("usage", message, {
    hint: "send it as a string, or use --transport jsonrpc or rest",
  });
}

/**
 * A protobuf message as JSON.
 *
 * @throws {A2ashError} If it cannot be read, or nests too deeply.
 */
export function decodeMessage(bytes: Uint8Array, codec: Codec): RawFrame {
  let json: unknown;
  try {
    json = codec.decode(bytes);
  } catch (cause) {
    throw new A2ashError("protocol", `Cannot read the answer as protobuf: ${messageOf(cause)}`);
  }
  const text = JSON.stringify(json);
  limitDepth(json, text);
  return { text, json };
}
