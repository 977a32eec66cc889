/** Reads a reply, whether a body or a stream, into an answer. */

import { decode } from "../../lib/protocol/decode.ts";
import { dialectOf } from "../../lib/protocol/dialect.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Frame } from "../../lib/protocol/frame.ts";
import { isObject, members } from "../../lib/protocol/json.ts";
import { type OperationName, OPERATIONS } from "../../lib/protocol/operations.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import { formatSize } from "../../lib/protocol/units.ts";
import { MAX_SIZE, type Reply } from "../../lib/wire/wire.ts";
import { matches } from "../matcher.ts";
import { type Answer, errorView } from "./answer.ts";
import { eventView, stateIn } from "./events.ts";

/** How long a silent stream gets to close once its task has ended, or has stopped to wait. */
const [AFTER_END, AFTER_QUESTION] = [3000, 30_000];

/** How to read a reply. */
export interface Reading {
  /** Absent for a raw request, whose answer keeps its envelope. */
  operation?: OperationName;
  /** Hang up after this many events. */
  limit?: number;
  /** Hang up at an event that matches this assertion. */
  until?: unknown;
  /** Wait for as long as the deadline allows, whatever the task's state. */
  patient?: boolean;
  /** Told of the body, or of each event. */
  onPayload(payload: unknown): void;
}

/** An answer, with how it ended. */
export interface Received extends Answer {
  reply: Reply;
  /** The frame that reported an error. */
  failure?: Frame;
  /** Whether we gave up on a stream that should have closed. */
  lingered?: boolean;
}

/** A 1.0 result is taken as it came. One of 0.3 is translated, as scenarios are written in 1.0. */
function payloadOf(frame: Frame, { exchange }: Reply, operation?: OperationName): unknown {
  if (!operation) return frame.json ?? null;
  const { binding = "rest", version } = exchange;
  if (version !== "0.3" || !isObject(frame.result)) return frame.result;
  return decode(frame.result, OPERATIONS[operation].response, dialectOf({ binding, version }));
}

function patienceAfter(event: unknown, before: number | undefined): number | undefined {
  const phase = phaseOf(stateIn(event));
  if (phase === "ended" || members(members(event).result ?? event).message) return AFTER_END;
  return phase === "waiting" ? AFTER_QUESTION : phase ? undefined : before;
}

/** Reads a reply to its end. */
export async function receive(reply: Reply, reading: Reading): Promise<Received> {
  const { operation, limit, until, patient, onPayload } = reading;
  const { status, headers, body } = reply;
  const received: Received = { reply, status, headers, response: undefined };
  const events: unknown[] = [];

  function take(frame: Frame): void {
    if (frame.error) {
      received.failure ??= frame;
      received.error ??= errorView(frame.error);
      if (events.length === 0) received.status = frame.error.status;
    }
    const payload = payloadOf(frame, reply, operation);
    if (!frame.error || !operation) events.push(payload);
    received.response = events[0];
    onPayload(payload);
  }

  if (body) {
    take(body);
    return received;
  }
  Object.assign(received, { events, closed: false });
  let timer: ReturnType<typeof setTimeout> | undefined;
  let patience: number | undefined;
  let size = 0;
  try {
    for await (const frames of reply.frames) {
      clearTimeout(timer);
      for (const frame of frames) {
        if ((size += frame.text.length) > MAX_SIZE) {
          throw new A2ashError("limit", `Cannot keep a stream of over ${formatSize(MAX_SIZE)}`);
        }
        take(frame);
        const event = events.at(-1);
        if (frame.error) patience = AFTER_END;
        else if (events.length === limit) return received;
        else if (until !== undefined && matches(eventView(event), until)) return received;
        else patience = patienceAfter(event, patience);
      }
      if (patience === undefined || patient) continue;
      timer = setTimeout(() => {
        received.lingered = true;
        reply.close();
      }, patience);
    }
    return { ...received, closed: !received.lingered };
  } finally {
    clearTimeout(timer);
    reply.close();
  }
}
