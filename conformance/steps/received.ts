/** The `received` step: what the agent under test has sent to a mock. */

import { Deadline } from "../../lib/net/deadline.ts";
import { count } from "../../lib/view/text.ts";
import { attempt, cannotEvaluate, check, fail, holds, show } from "../assertions/check.ts";
import { onlyForbids } from "../assertions/matcher.ts";
import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import type { ReceivedMessage } from "../mock/types.ts";
import type { StepContext } from "./context.ts";

/** How long the step waits for messages that have not come yet, in milliseconds. */
const DEFAULT_TIMEOUT = 2000;
const MAX_MESSAGES = 10_000;

/** The messages that one mock has received during a test. */
export class Inbox {
  readonly messages: ReceivedMessage[] = [];
  /** Whether more have come than are kept, so that they can no longer be counted. */
  hasOverflowed = false;
  #arrival = Promise.withResolvers<void>();

  /** Resolves when the next message comes. */
  get next(): Promise<void> {
    return this.#arrival.promise;
  }

  add(message: ReceivedMessage): void {
    if (this.messages.length < MAX_MESSAGES) this.messages.push(message);
    else this.hasOverflowed = true;
    this.#arrival.resolve();
    this.#arrival = Promise.withResolvers();
  }

  clear(): void {
    this.messages.length = 0;
  }
}

/**
 * Counts the messages whose content fits. One message without a token must not hide another that has
 * it. So each of those must also fit `headers` and `metadata`, and with no `count`, all must fit a
 * description that only forbids.
 */
export async function runReceived(
  step: StepOf<"received"> & { id: string },
  inbox: Inbox,
  context: StepContext,
  at: Location,
): Promise<void> {
  const place = at.at("received");
  const { by, timeout, count: written, ...checks } = context.expand(step.received, place);
  const { headers, metadata, ...content } = checks;
  const wanted = written ?? { gte: 1 };
  const allows = (amount: number): boolean => holds(amount, wanted, place.at("count"), ["count"]);
  const { messages } = inbox;
  const picked = (): ReceivedMessage[] => messages.filter((it) => holds(it, content, place));

  const { signal } = context.lifetime;
  using deadline = new Deadline(timeout ?? DEFAULT_TIMEOUT, { awaited: "a message", signal });
  const over = new Promise((resolve) => deadline.signal.addEventListener("abort", resolve));
  const isShort = (amount: number): boolean =>
    typeof wanted === "number" ? amount < wanted : !allows(amount);
  // With a `timeout` of its own, a step that sets a most waits to see whether one too many comes.
  const watches = timeout !== undefined && !allows(MAX_MESSAGES);
  const isOpen = (amount: number): boolean => isShort(amount) || (watches && allows(amount));
  while (isOpen(picked().length) && !deadline.signal.aborted) {
    await Promise.race([inbox.next, over]);
  }
  signal.throwIfAborted();
  if (inbox.hasOverflowed) cannotEvaluate(place, `${by} got over ${MAX_MESSAGES} messages`);

  const fitting = picked();
  context.name(step.id, { response: fitting.at(-1), messages: fitting });
  if (allows(0) && !allows(1)) {
    // "None like this" is about the whole description, headers and all.
    const found = messages.flatMap(readingsOf).find((it) => !holds(it, { $not: checks }, place));
    if (found) fail(place.at("count"), `${by} got such a message: ${summaryOf([found])}`);
    return;
  }
  if (!allows(fitting.length)) {
    const got = `${by} got ${count(messages.length, "message")}`;
    if (messages.length === 0) {
      const hint = "check that the agent calls the mock's port";
      fail(written === undefined ? place : place.at("count"), `${by} got no message`, { hint });
    }
    if (fitting.length === 0) {
      const { failure } = attempt(() => check(messages.at(-1), content, place, []))!;
      const others = messages.length > 1 ? `${got} and none fits; in the last, ` : "";
      fail(place, failure.message, { ...failure, message: others + failure.message });
    }
    const some = fitting.length < messages.length ? `, of which ${fitting.length} fit` : "";
    fail(place.at("count"), `${got}${some}: ${summaryOf(fitting)}`, {
      expected: show(wanted),
      actual: String(fitting.length),
    });
  }
  if (written === undefined && onlyForbids(content)) {
    for (const message of messages) check(message, content, place, []);
  }
  for (const message of fitting.flatMap(readingsOf)) {
    check(message.headers, headers, place.at("headers"), ["headers"]);
    check(message.metadata, metadata, place.at("metadata"), ["metadata"]);
  }
}

/** If the request's metadata and the message's have the same key, neither may hide the other. */
function readingsOf(received: ReceivedMessage): ReceivedMessage[] {
  const { metadata, message } = received;
  return [received, { ...received, metadata: { ...metadata, ...message.metadata } }];
}

function summaryOf(messages: ReceivedMessage[]): string {
  const shown = messages.slice(0, 3).map(({ text, data }) => show(text || data, 60));
  return [...shown, ...messages.length > shown.length ? ["…"] : []].join(", ");
}
