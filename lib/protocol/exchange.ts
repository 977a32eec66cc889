import type { OperationName } from "./operations.ts";
import type { Binding, Version } from "./types.ts";

/** Something that an agent or its card does wrong. */
export interface Finding {
  /** The id of the rule, such as `field-required`. */
  rule: string;
  /** An `error` breaks a MUST of the specification. All else is a `warning`. */
  level: "error" | "warning";
  /** Where in the card, result or event, such as `$.skills[0].tags`. */
  path: string;
  /** What is wrong. */
  message: string;
  /** The section of the specification, such as `A2A §5.7`. */
  spec: string;
  /** How the agent's author can put it right. */
  fix: string;
  /** How often it occurred in the exchange. */
  count: number;
  /** In a stream, the number of the first event that showed it, from 1. */
  event?: number;
  /** Who is at fault, if not the agent. A caller's `path` is in the params of the request. */
  by?: "caller" | "agent";
}

/** How many findings a card or an exchange keeps. It may have a million, and nobody reads on. */
export const MAX_FINDINGS = 1000;

/** What a saved file gives as the failure of an exchange that was still open. */
export const NOT_ENDED = "The exchange had not ended";

/** An HTTP request. On gRPC the body is the message as JSON. */
export interface WireRequest {
  /** The HTTP verb. */
  method: string;
  /** The whole URL. */
  url: string;
  /** The headers, by their names in lower case. */
  headers: Record<string, string>;
  /** The body, if it has one. */
  body?: string;
}

/** The head of an HTTP response and, unless it was a stream, its body. */
export interface WireResponse {
  /** The HTTP status. */
  status: number;
  /** The headers, by their names in lower case. */
  headers: Record<string, string>;
  /** Milliseconds from the start of the exchange until the head arrived. */
  at: number;
  /** The body. On gRPC it is the message, or the error status, as JSON. */
  body?: string;
  /** gRPC's trailers. */
  trailers?: Record<string, string>;
}

/** One event of a stream. */
export interface WireEvent {
  /** Milliseconds from the start of the exchange until the event arrived. */
  at: number;
  /** The event's data. On gRPC it is the message as JSON. */
  text: string;
  /** Its SSE event name, if it had one. */
  name?: string;
}

/** One request and its answer as they crossed the wire, with credentials masked. */
export interface Exchange {
  /** Its number in the traffic log, from 1. */
  id: number;
  /** What was asked. `push` is a request from the agent to us; `other` is no A2A call. */
  operation: OperationName | "get_agent_card" | "push" | "other";
  /** The binding, unless it is plain HTTP. */
  binding?: Binding;
  /** The version spoken. */
  version?: Version;
  /** When it began, in milliseconds since the epoch. */
  startedAt: number;
  /** How long it took in milliseconds; absent while it lasts. */
  duration?: number;
  /** The request. */
  request: WireRequest;
  /** The response, once its head has arrived. */
  response?: WireResponse;
  /** The events of a stream: the latest ones, if the log has dropped some. */
  events: WireEvent[];
  /** How many earlier events the log has dropped. */
  droppedEvents: number;
  /** Why the exchange ended early, such as a timeout or a lost connection. */
  failure?: string;
  /** What the checks found. */
  findings: Finding[];
  /** Set if another program made the call, and a tap or a mock saw it. */
  via?: "tap" | "mock";
  /** With `via`, the name of the agent that was called. */
  agent?: string;
  /** The ids of the tests that made this call, or that judged its answer. */
  tests?: string[];
}

/**
 * A key that is equal for repeats of one fault: the rule, and the path without its array indexes.
 */
export function faultOf({ rule, path, by }: Finding): string {
  // A serialiser that writes 0.3's `kind` writes it everywhere, which is one fault.
  const place = rule === "legacy-field" ? path.split(".").at(-1) : path.replace(/\[\d+\]/g, "[]");
  const fault = `${rule} ${place}`;
  return by ? `${fault} by the ${by}` : fault;
}

/** An error as an agent gave it, on any binding. */
export interface WireError {
  /** The A2A name, such as `TaskNotFoundError`. It is never guessed from a status such as 404. */
  name?: string;
  /** The JSON-RPC code, the HTTP status or the gRPC status name. */
  code: string | number;
  /** The HTTP status. On gRPC, it is the HTTP equivalent of the gRPC status. */
  status: number;
  /** The error message that the agent sent. */
  message: string;
  /** JSON-RPC's `data`, or the `details` of the other bindings, unchanged. */
  details?: unknown;
}

/** A response body, or one event of a stream, with nothing repaired, filled in or masked. */
export interface Frame {
  /** The text as it arrived. On gRPC it is the message as JSON. */
  text: string;
  /** The text parsed, with any JSON-RPC envelope; `undefined` if it is not JSON. */
  json: unknown;
  /** The SSE event name, if it had one. */
  name?: string;
  /** The result, out of its envelope. */
  result?: unknown;
  /** The error, if the frame reports one. */
  error?: WireError;
  /** Set by the checks when the result is already valid 1.0, so that decoding can be skipped. */
  plain?: boolean;
}

/** The `Proxy-Status` (RFC 9209) of the answer that a tap gives when it cannot reach its agent. */
export const TAP_CANNOT_REACH = "a2ash-tap; error=destination_unavailable";
