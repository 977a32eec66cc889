import { Buffer } from "node:buffer";
import { GRPC_STATUSES, type GrpcStatus } from "../../protocol/wire_errors.ts";
import { elements, members } from "../../protocol/json.ts";
import { defineModel } from "../../protocol/model/shape.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { percentDecoded } from "../../protocol/percent.ts";
import type { RawFrame } from "../transport.ts";
import { codecFor } from "./protobuf.ts";

/** The parts of `google.rpc` that agents use for errors. */
const RPC = defineModel({
  Status: { code: "1 int", message: "2 string", details: "3 Detail[]" },
  Detail: { typeUrl: "1 string", value: "2 bytes" },
  ErrorInfo: { reason: "1 string", domain: "2 string", metadata: "3 string{}" },
  BadRequest: { fieldViolations: "1 FieldViolation[]" },
  FieldViolation: { field: "1 string", description: "2 string" },
});

/** The error in a call's trailers, or `undefined` for the status OK. */
export function readStatus(trailers: Record<string, string>): RawFrame | undefined {
  const code = Number(trailers["grpc-status"]);
  if (code === 0) return undefined;
  const encoded = trailers["grpc-status-details-bin"];
  const details = encoded && elements(decodeBase64("Status", encoded).details).map(readDetail);
  return statusFrame(code, percentDecoded(trailers["grpc-message"] ?? ""), details || undefined);
}

/** An RPC's error, written as HTTP+JSON writes one (A2A §11.6), so that one reader serves both. */
export function statusFrame(code: number, message: string, details?: JsonObject[]): RawFrame {
  const status = (Object.keys(GRPC_STATUSES) as GrpcStatus[])[code] ?? "UNKNOWN";
  const error = { code: GRPC_STATUSES[status], status, message, ...details && { details } };
  return { text: JSON.stringify({ error }), json: { error }, name: "error" };
}

function readDetail(detail: unknown): JsonObject {
  const { typeUrl, value = "" } = members(detail);
  const known = /\/google\.rpc\.(ErrorInfo|BadRequest)$/.exec(String(typeUrl));
  return { "@type": typeUrl, ...known ? decodeBase64(known[1], String(value)) : { value } };
}

function decodeBase64(type: string, base64: string): JsonObject {
  try {
    return codecFor(RPC, type).decode(Buffer.from(base64, "base64"));
  } catch {
    // Garbled details must not hide the status that they belong to.
    return { value: base64 };
  }
}
