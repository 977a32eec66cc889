/** Turns the calls that an agent was seen to answer into the script of a mock. */

import { TaskBuilder } from "../../../lib/client/tasks/task_builder.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import type { Exchange, Frame } from "../../../lib/protocol/exchange.ts";
import { jsonEquals, members, parseJson } from "../../../lib/protocol/json.ts";
import { decode } from "../../../lib/protocol/model/decode.ts";
import { dialectOf } from "../../../lib/protocol/model/dialect.ts";
import { type OperationName, OPERATIONS } from "../../../lib/protocol/operations.ts";
import type { AgentCard, JsonObject, StreamResponse } from "../../../lib/protocol/types.ts";
import { HUNG_UP } from "../../../lib/server/tap/route.ts";
import { identify, unwrap } from "../../../lib/wire/requests.ts";
import { receivedMessage } from "../received.ts";
import { type RecordedTurn, rulesOf } from "./rules.ts";
import type { MockScript } from "../types.ts";

/** How many messages are recorded, and how many characters of them and their answers. */
export const [MAX_TURNS, MAX_SIZE] = [1000, 8 * 2 ** 20];

/** What one agent has been asked, and has answered. */
export class Recording {
  /** Whether messages have been left out, for the limits. */
  isFull = false;
  #card?: AgentCard;
  readonly #firstTurns: RecordedTurn[] = [];
  /** The latest turn of each task. */
  readonly #latest = new Map<string, RecordedTurn>();
  #usesGrpc = false;
  #count = 0;
  #size = 0;

  /** `name` is the agent's, for as long as no card has been seen. */
  constructor(readonly name: string, card?: AgentCard) {
    this.#card = card;
  }

  /** How many messages have been recorded. */
  get count(): number {
    return this.#count;
  }

  /** Takes an exchange that has ended, and tells whether the script may have changed. */
  add(exchange: Exchange): boolean {
    const { operation, binding, version, response } = exchange;
    try {
      if (operation === "get_agent_card" && response?.status === 200) {
        const card = decode<AgentCard>(parseJson(response.body ?? ""), "AgentCard", "1.0");
        if (card.supportedInterfaces.length > 0) this.#card = card;
      }
      if (!binding || !version || !Object.hasOwn(OPERATIONS, operation)) return false;
      const request = { ...exchange.request, headers: { "a2a-version": version } };
      const { params } = identify(request, binding);
      const turn = OPERATIONS[operation as OperationName].effect === "send"
        ? this.#begin(exchange, params)
        : this.#latest.get(String(params.id));
      if (turn) this.#follow(turn, exchange);
      return turn !== undefined;
    } catch (error) {
      // JSON that nests past the limit cannot be recorded.
      if (error instanceof A2ashError) return false;
      throw error;
    }
  }

  /** The script of a mock that gives the same answers to the same messages. */
  script(): MockScript {
    const { name = this.name, description, skills = [], capabilities } = this.#card ?? {};
    const { streaming, pushNotifications } = capabilities ?? {};
    const { securitySchemes, securityRequirements = [] } = this.#card ?? {};
    const card = {
      // A caller chooses between streaming, polling and waiting by what the card says.
      ...capabilities && { capabilities: { streaming: !!streaming, pushNotifications } },
      ...skills.length > 0 && { skills },
      ...securityRequirements.length > 0 && { securitySchemes, securityRequirements },
    };
    return {
      name,
      ...description && { description },
      ...this.#usesGrpc && { transports: ["jsonrpc", "rest", "grpc"] },
      replies: rulesOf(this.#firstTurns),
      ...Object.keys(card).length > 0 && { card },
    };
  }

  #begin(exchange: Exchange, params: JsonObject): RecordedTurn | undefined {
    const { response, failure, findings, request } = exchange;
    // An absent agent, a redirect and a demand to log in say nothing about the message's answer.
    if (!response && failure !== HUNG_UP) return undefined;
    const status = response?.status ?? 0;
    if (status === 401 || (status >= 300 && status < 400)) return undefined;
    const isMalformed = findings.some(({ by, level }) => by === "caller" && level === "error");
    const first = firstAnswerOf(exchange);
    if (isMalformed && first?.error) return undefined;
    // An answer that cannot be read, such as one whose body a browser left out, cannot be played.
    if (!first && !failure) return undefined;
    this.isFull = this.#count >= MAX_TURNS || this.#size > MAX_SIZE;
    if (this.isFull) return undefined;

    const { text, data, taskId, message } = receivedMessage(params);
    const asker = taskId ? this.#latest.get(taskId) : undefined;
    // A mock cannot be asked about a task that began before the recording did.
    if (taskId && !asker) return undefined;
    const before = asker?.builder.task;
    const turn: RecordedTurn = {
      // Without its `$`, the operator would be ambiguous for data that has a field named `equals`.
      when: { ...text && { text }, ...data !== undefined && { data: { $equals: data } } },
      messageId: message.messageId,
      before,
      builder: new TaskBuilder(before),
      followUps: [],
      isUnanswered: !first && failure === HUNG_UP,
    };
    if (jsonEquals(turn.when, {})) turn.when = { text: { equals: "" } };
    (asker?.followUps ?? this.#firstTurns).push(turn);
    this.#count++;
    this.#size += request.body?.length ?? 0;
    this.#usesGrpc ||= exchange.binding === "grpc";
    return turn;
  }

  /** Adds what an exchange says of a turn: the send itself, or a later look at its task. */
  #follow(turn: RecordedTurn, exchange: Exchange): void {
    const { response: type, effect } = OPERATIONS[exchange.operation as OperationName];
    const isSend = effect === "send";
    if (type !== "Task" && !type.endsWith("Response")) return;
    if (!isSend && (turn.builder.settled || type.startsWith("List"))) return;
    const dialect = dialectOf({ binding: exchange.binding!, version: exchange.version! });
    for (const { result, error, text } of framesOf(exchange)) {
      if (error && isSend) turn.error = error;
      if (result === undefined) continue;
      this.#size += type === "Task" ? 0 : Math.min(text.length, sizeOfContent(result));
      const decoded = decode<StreamResponse>(result, type, dialect);
      turn.builder.add(type === "Task" ? { task: decoded } as StreamResponse : decoded);
    }
    turn.isStreamed ||= exchange.events.length > 0;
    if (isSend && exchange.failure && exchange.failure !== HUNG_UP) turn.isCut = true;
    const { taskId } = turn.builder;
    if (taskId && !turn.error) this.#latest.set(taskId, turn);
  }
}

/** Roughly how much an event adds to a task. Most of a small event is ids, which add nothing. */
function sizeOfContent(result: unknown): number {
  const { artifactUpdate = result } = members(result);
  return JSON.stringify(members(members(artifactUpdate).artifact).parts ?? result).length;
}

function framesOf({ events, response, binding }: Exchange): IteratorObject<Frame> {
  const bodies = response ? [{ text: response.body ?? "" }] : [];
  return (events.length > 0 ? events : bodies).values()
    .map((raw) => unwrap(raw, binding, response?.status ?? 200));
}

function firstAnswerOf(exchange: Exchange): Frame | undefined {
  return framesOf(exchange).find(({ result, error }) => error || result !== undefined);
}

/**
 * The recording of one agent in some traffic. `wanted` is part of its name or address.
 *
 * @throws {A2ashError} If no agent, or more than one, was sent a message.
 */
export function recordingOf(exchanges: Exchange[], source: string, wanted?: string): Recording {
  const machineOf = ({ agent, request }: Exchange): string =>
    agent ?? URL.parse(request.url)?.hostname ?? "";
  const hostOf = ({ request }: Exchange): string => URL.parse(request.url)?.host ?? "";
  const groups = Map.groupBy(exchanges, (it) => it.agent ?? hostOf(it));
  const cards = exchanges.filter(({ operation }) => operation === "get_agent_card");
  const recordings = [...groups].map(([name, own]) => {
    const recording = new Recording(name);
    // An agent's gRPC is on another port than its card.
    const nearby = cards.filter((card) => machineOf(card) === machineOf(own[0]));
    for (const exchange of [...nearby, ...own]) recording.add(exchange);
    const label = recording.script().name!;
    return { recording, label: label === name ? name : `${label} (${name})` };
  }).filter(({ recording }) => recording.count > 0);
  const lower = wanted?.toLowerCase() ?? "";
  const exact = recordings.filter(({ label }) => label.toLowerCase() === lower);
  const fitting = exact.length > 0
    ? exact
    : recordings.filter(({ label }) => label.toLowerCase().includes(lower));
  if (fitting.length === 1) return fitting[0].recording;
  const problem = recordings.length === 0
    ? "it holds no A2A message that was answered"
    : `it holds messages to ${recordings.map(({ label }) => `"${label}"`).join(" and ")}`;
  throw new A2ashError("usage", `Cannot make a mock of "${source}": ${problem}`, {
    hint: recordings.length > 0 ? "pick one with --agent NAME" : undefined,
  });
}

/**
 * The recording of the calls that a tap has passed to the agent with this name.
 *
 * @throws {A2ashError} If the agent has answered no message.
 */
export function recordingFrom(exchanges: Exchange[], name: string, card?: AgentCard): Recording {
  const recording = new Recording(name, card);
  for (const exchange of exchanges) if (isTapped(exchange, name)) recording.add(exchange);
  if (recording.count > 0) return recording;
  throw new A2ashError(
    "usage",
    `Cannot save "${name}": it has answered no message through the tap`,
  );
}

/** Whether an exchange is a finished call that a tap passed to the agent with this name. */
export function isTapped({ agent, via, duration }: Exchange, name: string): boolean {
  return agent === name && via !== "mock" && duration !== undefined;
}
