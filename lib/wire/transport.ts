/** What all transports have in common: a request goes out, and a body or events come back. */
import type { Report } from "../checks/rules.ts";
import type { WireRequest } from "../protocol/exchange.ts";

/** A body or an event, with its JSON if the transport has that already. */
export interface RawFrame {
  text: string;
  name?: string;
  json?: unknown;
}

/** What a transport needs to know of one request. */
export interface SendContext {
  signal: AbortSignal;
  /** The largest body or event, in bytes. */
  maxSize: number;
  /** Whether a stream is expected. */
  streams: boolean;
  /** Whether it may change something, and so must never reach the agent twice. */
  isOnceOnly?: boolean;
  report: Report;
  /** Called as soon as the head of the response has arrived. */
  onHead(status: number, headers: Record<string, string>): void;
}

/** A response that has been read whole, or whose events are still to be read. */
export interface Incoming {
  status: number;
  headers: Record<string, string>;
  body?: RawFrame;
  /** The body before it was decoded. */
  bytes?: Uint8Array;
  /** The events, in the groups in which they arrive. */
  events?: AsyncIterable<RawFrame[]> | Iterable<RawFrame[]>;
  /** gRPC's trailers, once they have arrived. */
  trailers?: Record<string, string>;
  /** Hangs up, which ends `events`. */
  close?(): void;
}

/** Sends requests over one kind of connection. */
export interface Transport {
  /** Gets ready for its first call. The time that this takes does not count against the call. */
  prepare?(): Promise<void>;
  send(request: WireRequest, context: SendContext): Promise<Incoming>;
  /** Closes the connections that it keeps. */
  close(): void | Promise<void>;
}

/**
 * Runs `work`, which pushes onto `frames`, and yields what it pushed as one batch. If `work` throws,
 * the batch is yielded first, so that the events before a bad one are not lost.
 */
export function* batchOf(frames: RawFrame[], work: () => void): Generator<RawFrame[]> {
  try {
    work();
  } finally {
    if (frames.length > 0) yield frames.splice(0);
  }
}
