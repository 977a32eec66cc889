import type { WireError } from "./wire_errors.ts";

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
  /** Set by the checks when the result is plain 1.0 and so needs no decoding. */
  plain?: boolean;
}
