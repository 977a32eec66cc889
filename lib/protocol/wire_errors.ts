import { BINDINGS } from "./endpoint.ts";
import type { WireError } from "./exchange.ts";
import { elements, isObject, members } from "./json.ts";
import type { Binding, JsonObject } from "./types.ts";

/** How each binding writes one error. The errors of JSON-RPC itself have only a code. */
export interface ErrorMapping {
  jsonrpc: number;
  grpc?: GrpcStatus;
  http?: number;
  /** The gRPC or HTTP status in release 1.0.0 of the specification, if 1.0.1 changed it. */
  formerly?: GrpcStatus | number;
}

/** The errors that A2A names (A2A §5.4, §9.5). */
export const ERRORS: Readonly<Record<string, ErrorMapping>> = {
  TaskNotFoundError: { jsonrpc: -32001, grpc: "NOT_FOUND", http: 404 },
  TaskNotCancelableError: precondition(-32002, 409),
  PushNotificationNotSupportedError: precondition(-32003, "UNIMPLEMENTED"),
  UnsupportedOperationError: precondition(-32004, "UNIMPLEMENTED"),
  ContentTypeNotSupportedError: {
    jsonrpc: -32005,
    grpc: "INVALID_ARGUMENT",
    http: 400,
    formerly: 415,
  },
  InvalidAgentResponseError: { jsonrpc: -32006, grpc: "INTERNAL", http: 500, formerly: 502 },
  ExtendedAgentCardNotConfiguredError: precondition(-32007),
  ExtensionSupportRequiredError: precondition(-32008),
  VersionNotSupportedError: precondition(-32009, "UNIMPLEMENTED"),
  JSONParseError: { jsonrpc: -32700 },
  InvalidRequestError: { jsonrpc: -32600 },
  MethodNotFoundError: { jsonrpc: -32601 },
  InvalidParamsError: { jsonrpc: -32602 },
  InternalError: { jsonrpc: -32603 },
};

function precondition(jsonrpc: number, formerly?: GrpcStatus | number): ErrorMapping {
  return { jsonrpc, grpc: "FAILED_PRECONDITION", http: 400, formerly };
}

/** gRPC's statuses in the order of their numbers, each with its HTTP equivalent. */
export const GRPC_STATUSES = {
  OK: 200,
  CANCELLED: 499,
  UNKNOWN: 500,
  INVALID_ARGUMENT: 400,
  DEADLINE_EXCEEDED: 504,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  PERMISSION_DENIED: 403,
  RESOURCE_EXHAUSTED: 429,
  FAILED_PRECONDITION: 400,
  ABORTED: 409,
  OUT_OF_RANGE: 400,
  UNIMPLEMENTED: 501,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DATA_LOSS: 500,
  UNAUTHENTICATED: 401,
} as const;

/** The name of a gRPC status. */
export type GrpcStatus = keyof typeof GRPC_STATUSES;

/** The `google.rpc.ErrorInfo` among an error's details. */
export function errorInfo(details: unknown): JsonObject | undefined {
  return elements(details).filter(isObject)
    .find((detail) => String(detail["@type"]).endsWith("/google.rpc.ErrorInfo"));
}

/** The error that an ErrorInfo reason such as `TASK_NOT_FOUND` names. */
export function nameOfReason(reason: unknown): string | undefined {
  if (typeof reason !== "string") return undefined;
  return Object.keys(ERRORS).find((name) =>
    name.slice(0, -"Error".length).replace(/(?<=.)(?=[A-Z][a-z])/g, "_").toUpperCase() === reason
  );
}

/**
 * Reads an error in any form that agents use: a JSON-RPC error, `google.rpc.Status` with or without
 * its `error` wrapper, problem+json, a web framework's `detail`, or plain text.
 */
export function readError(body: unknown, binding: Binding, status: number): WireError {
  const { http, envelope, statusErrors } = BINDINGS[binding];
  const outer = members(body);
  const error = isObject(outer.error) ? outer.error : outer;
  const details = error.data ?? error.details;
  const message = [error.message, error.detail, error.title, error.error_description, outer.error]
    .find((text) => typeof text === "string" && text !== "");
  const own = http ? error.code : error.status;
  const code = typeof own === "number" || typeof own === "string" ? own : status;
  const byCode = Object.keys(ERRORS).find((name) => ERRORS[name].jsonrpc === code);
  const text = String(message ?? (typeof body === "string" ? body : JSON.stringify(body) ?? ""));
  const name = envelope
    ? byCode
    : statusErrors
    ? nameOfReason(errorInfo(details)?.reason) ?? byCode
    : nameInMessage(text);
  return {
    name,
    code,
    status: !http && typeof error.code === "number" ? error.code : status,
    message: text.startsWith(`${name}: `) ? text.slice(`${name}: `.length) : text,
    details,
  };
}

/** On SLIM, an error's message begins with its name, or is the library's own for an unknown method. */
function nameInMessage(message: string): string | undefined {
  if (message.startsWith("Method not found: ")) return "MethodNotFoundError";
  return Object.keys(ERRORS).find((name) => message.startsWith(`${name}:`));
}
