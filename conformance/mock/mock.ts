/**
 * A mock is a script on the agent server, behind a tap. The tap gives it one port for every
 * binding, puts its calls in the traffic log, and checks its callers.
 */

import { setTimeout as sleep } from "node:timers/promises";
import type { ReadRequest } from "../../lib/checks/request.ts";
import { cardFromText } from "../../lib/client/discovery/fetch_card.ts";
import type { SessionContext } from "../../lib/client/session/context.ts";
import { MAX_DELAY } from "../../lib/net/deadline.ts";
import { isLoopback } from "../../lib/net/hosts.ts";
import { messageOf } from "../../lib/protocol/error.ts";
import { excerpt } from "../../lib/protocol/json.ts";
import { OPERATIONS } from "../../lib/protocol/operations.ts";
import { serveAgent } from "../../lib/server/agent/server.ts";
import type { Input, Plan, Skill } from "../../lib/server/agent/skill.ts";
import { CALL_ID_HEADER } from "../../lib/server/tap/route.ts";
import { TapServer } from "../../lib/server/tap/tap.ts";
import type { SourcePosition } from "../results.ts";
import { Chooser, type NoFit, type Replies } from "./choose.ts";
import { planOf } from "./plan.ts";
import { printedAs } from "./printed_as.ts";
import { receivedMessage } from "./received.ts";
import { cardOf, type Script } from "./script.ts";
import type { Mock, MockOptions, ReceivedMessage, UnansweredMessage } from "./types.ts";

/** How many messages a mock keeps, and how many characters of them. */
const [MAX_KEPT, MAX_KEPT_SIZE] = [10_000, 64 * 2 ** 20];
const MAX_UNANSWERED = 100;

/** What the commands and the runner need to know of a mock, beside what the library is told. */
export interface MockHooks {
  /** The name on the card, unless the script gives one. */
  name?: string;
  /** Like `onUnanswered`, with the place of the nearest reply if it is in a file. */
  onMiss?(unanswered: UnansweredMessage, position?: SourcePosition): void;
  /** Told of each message that arrives. */
  onReceived?(message: ReceivedMessage): void;
}

/**
 * Starts a mock.
 *
 * @throws {A2ashError} If the port cannot be listened on.
 */
export async function openMock(
  script: Script,
  session: SessionContext,
  options: MockOptions & MockHooks,
): Promise<Mock> {
  session.require("ports", "start a mock");
  const card = cardOf(script, options.name ?? "Mock");
  const name = String(card.name);
  const received: ReceivedMessage[] = [];
  /** The same messages with their sizes, by the tap's id for the call. */
  const calls = new Map<unknown, { message: ReceivedMessage; size: number }>();
  const unanswered: UnansweredMessage[] = [];
  const chooser = new Chooser();
  const closing = new AbortController();
  let keptSize = 0;

  /** Every message counts as received, even one that the server goes on to refuse. */
  function onCall({ call: { operation, params }, request }: ReadRequest, id: string): void {
    if (!operation || OPERATIONS[operation].effect !== "send") return;
    const [message, size] = [receivedMessage(params, request.headers), request.body?.length ?? 0];
    received.push(message);
    calls.set(id, { message, size });
    keptSize += size;
    while (calls.size > MAX_KEPT || (keptSize > MAX_KEPT_SIZE && calls.size > 1)) {
      const [[oldestId, oldest]] = calls;
      calls.delete(oldestId);
      keptSize -= oldest.size;
      if (received[0] === oldest.message) received.shift();
    }
    options.onReceived?.(message);
  }

  /** The message as the caller sent it. The server's copy is used only if the tap has none. */
  function messageFor({ messageId, text, attachments, headers }: Input): ReceivedMessage {
    return calls.get(headers[CALL_ID_HEADER])?.message ??
      receivedMessage({ message: { messageId, parts: [{ text }, ...attachments] } });
  }

  function miss(message: ReceivedMessage, { problem, nearest }: NoFit): Plan {
    const mask = (text: string): string => session.secrets.maskMessage(text);
    const position = nearest?.place.position();
    const subject = excerpt(message.text || (message.data ?? message.files), 200);
    const entry: UnansweredMessage = {
      message,
      problem: mask(`The mock "${name}" ${problem}, for the message ${subject}`),
      nearest: position && {
        where: position.line ? `${position.file}:${position.line}` : position.text,
        reason: mask(nearest!.reason),
        isAtFault: nearest!.isAtFault ?? false,
      },
    };
    if (unanswered.push(entry) > MAX_UNANSWERED) unanswered.shift();
    options.onUnanswered?.(entry);
    options.onMiss?.(entry, position?.line ? position : undefined);
    const { where, reason } = entry.nearest ?? {};
    const text = entry.problem + (where ? `. See the reply at ${where}: ${reason}` : "");
    return { steps: [{ state: "FAILED", say: [{ text }] }] };
  }

  function skillOf(replies: Replies): Skill {
    return async (input) => {
      const message = messageFor(input);
      const choice = await chooser.choose(message, replies);
      if ("problem" in choice) return miss(message, choice);
      const { rule, place } = choice;
      let made: ReturnType<typeof planOf>;
      try {
        made = planOf(rule, place);
      } catch (error) {
        const nearest = { place, reason: messageOf(error), isAtFault: true };
        return miss(message, { problem: "has a reply that failed", nearest });
      }
      const { plan, delay } = made;
      if (delay > 0) await sleep(Math.min(delay, MAX_DELAY), undefined, { signal: closing.signal });
      if (!("steps" in plan)) return plan;
      const nested = rule.replies && { list: rule.replies, place: place.at("replies") };
      return { ...plan, next: skillOf(nested ?? replies) };
    };
  }

  const given = [options.transports, script.transports].find((list) => list?.length);
  const server = await serveAgent({
    card,
    skill: skillOf({ list: script.replies, place: script.place.at("replies") }),
    // Google ADK refuses a whole card if it lists gRPC.
    bindings: given ?? ["jsonrpc", "rest"],
    versions: script.versions?.length ? script.versions : ["1.0", "0.3"],
    isStandIn: true,
    isExposed: !isLoopback(options.hostname ?? "localhost"),
  });
  const { port, hostname, onNote } = options;
  const tap = await TapServer.open([server.url], session, { port, hostname, onNote }, {
    via: "mock",
    onCall,
    card: cardFromText(JSON.stringify(server.card), new URL(server.url)),
    // The server is in this process, so no proxy of the environment may come in between.
    dial: (origin) => session.network.openTcp(origin),
  }).catch(async (error) => {
    await server.close();
    throw error;
  });

  async function close(): Promise<void> {
    closing.abort();
    await tap.close();
    await server.close();
  }
  return {
    name,
    url: tap.addresses[0].url,
    received,
    unanswered,
    traffic: session.log.exchanges,
    close,
    [Symbol.asyncDispose]: close,
    ...printedAs(`Mock ${JSON.stringify(name)} at ${tap.addresses[0].url}`),
  };
}
