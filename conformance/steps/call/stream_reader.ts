/** Reads a reply, whether a body or a stream, into an answer. */

import { decode } from "../../../lib/protocol/model/decode.ts";
import { dialectOf } from "../../../lib/protocol/model/dialect.ts";
import { traitsOf } from "../../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import type { Frame } from "../../../lib/protocol/exchange.ts";
import { isObject, members } from "../../../lib/protocol/json.ts";
import { type OperationName, OPERATIONS } from "../../../lib/protocol/operations.ts";
import { formatSize } from "../../../lib/protocol/units.ts";
import { MAX_SIZE, type Reply } from "../../../lib/wire/wire.ts";
import { errorView, type StepResponse } from "../answer.ts";
import { afterSilence } from "./silence.ts";
import type { Watchdog } from "./watchdog.ts";

/** How to read a reply. */
export interface ReadOptions {
  /** Absent for a raw request, whose answer keeps its envelope. */
  operation?: OperationName;
  /** Hang up after this many events. */
  limit?: number;
  /** Hang up at the first event for which this is true. */
  until?(event: unknown): boolean;
  /** After `until`, read on until the stream has been silent for this many milliseconds. */
  grace?: number;
  /** Give a stream that breaks off as an answer with an `error`, instead of throwing. */
  keepsBroken?: boolean;
  /** Hangs up on a stream that has stalled. Without a watchdog, only the deadline ends it. */
  watchdog?: Watchdog;
  /** Called with the body, or with each event. */
  onPayload(payload: unknown): void;
}

/** An answer, with how it ended. */
export interface Received extends StepResponse {
  reply: Reply;
  /** The frame that reported an error. */
  failure?: Frame;
  /** Whether the runner hung up because the agent left the stream open and silent. */
  leftOpen?: boolean;
}

/** The result in a frame. A 0.3 result is translated, since scenarios are written for A2A 1.0. */
function payloadOf(frame: Frame, { exchange }: Reply, operation?: OperationName): unknown {
  if (!operation) return frame.json ?? null;
  const { binding = "rest", version } = exchange;
  const isList = operation === "list_push_configs" && Array.isArray(frame.result);
  if (version !== "0.3" || !(isObject(frame.result) || isList)) return frame.result;
  return decode(frame.result, OPERATIONS[operation].response, dialectOf({ binding, version }));
}

/** Reads a reply to its end. */
export async function receive(reply: Reply, options: ReadOptions): Promise<Received> {
  const { operation, limit, until, grace, watchdog, onPayload } = options;
  const { status, headers, body, exchange } = reply;
  const received: Received = { reply, status, headers, response: undefined };
  const [events, wire]: unknown[][] = [[], []];

  function record(frame: Frame): unknown {
    if (frame.error) {
      received.failure ??= frame;
      received.error ??= errorView(frame.error, exchange);
      if (events.length === 0) received.status = frame.error.status;
    }
    const payload = payloadOf(frame, reply, operation);
    if (!frame.error || !operation) {
      events.push(payload);
      wire.push(traitsOf(exchange.binding).envelope ? members(frame.json).result : frame.json);
    }
    const at = performance.timeOrigin + performance.now() - exchange.startedAt;
    received.response = events[0];
    received.elapsed ??= Math.round(at);
    if (!body) received.spread = Math.round(at) - received.elapsed;
    onPayload(payload);
    return payload;
  }

  if (body) {
    record(body);
    return { ...received, wire: wire[0] };
  }
  Object.assign(received, { events, wire, closed: false });
  let [size, matched] = [0, false];
  let timer: ReturnType<typeof setInterval> | undefined;
  function giveUp(): void {
    received.leftOpen = true;
    reply.close();
  }
  try {
    watchdog?.watch(giveUp);
    for await (const frames of reply.frames) {
      for (const frame of frames) {
        if ((size += frame.text.length) > MAX_SIZE) {
          throw new A2ashError("limit", `Cannot keep a stream of over ${formatSize(MAX_SIZE)}`);
        }
        const event = record(frame);
        watchdog?.noteEvent(event, frame.error !== undefined);
        matched ||= until !== undefined && !frame.error && until(event);
        if (events.length === limit || (matched && !grace)) return received;
      }
      clearInterval(timer);
      if (matched) timer = afterSilence(grace!, giveUp);
    }
    return { ...received, closed: !received.leftOpen };
  } catch (error) {
    const broken = error instanceof A2ashError && error.code === "unreachable";
    if (!broken || !options.keepsBroken) throw error;
    return { ...received, error: { stands_for: [], code: error.code, message: error.message } };
  } finally {
    clearInterval(timer);
    reply.close();
  }
}
