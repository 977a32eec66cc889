/** The protobuf messages of each RPC, which gRPC and SLIM share. */
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { limitDepth, parseJson } from "../../protocol/json.ts";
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
 * @throws {A2ashError} If it does not fit its type.
 */
export function encodeMessage(text: string, codec: Codec): Uint8Array {
  try {
    return codec.encode(parseJson(text));
  } catch (cause) {
    throw new A2ashError("usage", `Cannot write the request as protobuf: ${messageOf(cause)}`);
  }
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
