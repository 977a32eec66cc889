import type { ResultEvent } from "../tasks/send.ts";
import type { Result } from "../result.ts";
import { A2ashError } from "../../protocol/error.ts";
import { stringifyJson } from "../../protocol/json.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import type { Task } from "../../protocol/types.ts";
import { weightOf } from "../../protocol/weight.ts";
import { STREAMS } from "../../wire/traffic/event_pages.ts";
import { type RecordedTurn, summaryOf } from "./recorded_turn.ts";
import { BoundedMap } from "./bounded_map.ts";

/** What the user and one agent have said to each other, on any of its interfaces. */
export class Conversation {
  /** The result that `reply` and chat follow on from. */
  latest?: Result;
  /** The active context. Chat can be in one of which no result has been seen. */
  contextId?: string;
  /** The id of the task that was last heard of. */
  latestTaskId?: string;
  /** The tasks that have been seen, each as it last stood, the newest last. */
  readonly tasks: BoundedMap<Task>;
  /** The latest result in each context, the newest last. */
  readonly contexts: BoundedMap<Result>;
  /** What was sent and answered, from which a scenario can be written. */
  readonly turns: RecordedTurn[] = [];
  /** The number of each exchange that carried a message, whatever came of it. */
  readonly #sent: number[] = [];
  readonly #records: boolean;
  readonly #maxSize: number;
  #turnsSize = 0;

  /** It keeps turns only if it `records`. Each of its stores holds at most `maxSize` characters. */
  constructor(records: boolean, maxSize: number) {
    this.tasks = new BoundedMap(maxSize);
    this.contexts = new BoundedMap(maxSize);
    this.#maxSize = maxSize;
    this.#records = records;
  }

  /** The numbers of the exchanges with a message that led to no turn, as when it was refused. */
  get leftOut(): number[] {
    const kept = new Set(
      this.turns.flatMap(({ request, outcome }) => request ? outcome.exchanges : []),
    );
    return this.#sent.filter((id) => !kept.has(id));
  }

  /** Takes note of a request as it goes out. */
  noteRequest({ id, operation }: Exchange): void {
    if (this.#records && operation.startsWith("send")) this.#sent.push(id);
  }

  /** Takes note of a result. */
  add({ result, request, streamed }: ResultEvent): void {
    const { task, message, contextId, exchanges } = result;
    this.latest = result;
    this.contextId = contextId;
    const size = weightOf(task ?? message);
    // A result keeps its exchanges alive after the log has dropped them.
    const traffic = exchanges.reduce((sum, it) => sum + sizeOfExchange(it), 0);
    if (contextId) this.contexts.remember(contextId, result, size + traffic);
    if (task) this.tasks.remember(task.id, task, size);
    this.latestTaskId = task?.id ?? this.latestTaskId;
    if (!this.#records) return;
    const kind = request ? "send" : exchanges[0]?.operation === "cancel_task" ? "cancel" : "read";
    this.turns.push({ kind, outcome: summaryOf(result), request, streamed });
    this.#turnsSize += sizeOfTurn(this.turns.at(-1)!);
    while (this.#turnsSize > this.#maxSize && this.turns.length > 1) {
      this.#turnsSize -= sizeOfTurn(this.turns.shift()!);
    }
  }

  /** Makes another context the active one, or none. */
  switchContext(contextId: string | undefined): void {
    this.contextId = contextId;
    this.latest = contextId === undefined ? undefined : this.contexts.get(contextId);
    this.latestTaskId = this.latest?.task?.id;
  }

  /** Begins afresh. The ids that have been seen stay known. */
  forget(): void {
    this.switchContext(undefined);
    this.turns.length = this.#sent.length = this.#turnsSize = 0;
  }

  /** Remembers a task, so that a prefix of its id is enough. */
  note(task: Task): void {
    this.tasks.remember(task.id, task, weightOf(task));
  }
}

function sizeOfTurn(turn: RecordedTurn): number {
  return stringifyJson(turn).length;
}

function sizeOfExchange(exchange: Exchange): number {
  return weightOf([exchange.request, exchange.response]) + (STREAMS.get(exchange)?.weight ?? 0);
}

/**
 * The known id that begins with what was typed, or that a short id of the form `start..end` stands
 * for. If there is none, it is what was typed.
 *
 * @throws {A2ashError} If several do.
 */
export function expandId(typed: string, known: Iterable<string>): string {
  const [, start = typed, end = ""] = /^(.{4})\.\.(.{8})$/.exec(typed) ?? [];
  const ids = [...new Set(known)].filter((id) =>
    typed !== "" && id.startsWith(start) && id.endsWith(end)
  );
  if (ids.length < 2 || ids.includes(typed)) return ids.length === 1 ? ids[0] : typed;
  throw new A2ashError("usage", `Cannot choose: ${ids.length} ids begin with "${typed}"`, {
    hint: `type more of one of ${ids.slice(-5).join(", ")}`,
  });
}
