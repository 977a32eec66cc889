import type { Agent } from "../lib/client/agent.ts";
import type { Sighting } from "../lib/client/conversation.ts";
import type { Result } from "../lib/client/result.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import type { Exchange } from "../lib/protocol/exchange.ts";
import type { SendMessageRequest, Task } from "../lib/protocol/types.ts";
import { oneLine } from "../lib/view/text.ts";

/** How many tasks and contexts are remembered. */
const MAX_TASKS = 1000;

/** Something that was done, with how it came out. */
export interface Deed {
  kind: "send" | "cancel" | "read";
  result: Result;
  /** What was sent. */
  request?: SendMessageRequest;
  streamed?: boolean;
}

/** What has passed between the user and one agent, on whichever of its interfaces. */
export class Conversation {
  /** The result that `reply` and chat follow on from. */
  latest?: Result;
  /** The active context. Chat can be in one of which no result has been seen. */
  contextId?: string;
  /** The id of the task that was last heard of. */
  latestTaskId?: string;
  /** The tasks that have been seen, each as it last stood, the newest last. */
  readonly tasks: Map<string, Task> = new Map();
  /** The latest result in each context, the newest last. */
  readonly contexts: Map<string, Result> = new Map();
  /** What `.save` writes. */
  readonly deeds: Deed[] = [];
  /** The number of each exchange that carried a message, whatever came of it. */
  readonly #sent: number[] = [];
  readonly #records: boolean;

  /** Unless it `records`, it keeps no deeds, so that a long script does not fill memory. */
  constructor(records: boolean) {
    this.#records = records;
  }

  /** The numbers of the exchanges with a message that led to no deed, as when it was refused. */
  get leftOut(): number[] {
    const kept = new Set(
      this.deeds.flatMap(({ request, result }) => request ? result.exchanges : []).map(({ id }) =>
        id
      ),
    );
    return this.#sent.filter((id) => !kept.has(id));
  }

  /** Takes note of a request as it goes out. */
  overhear({ id, operation }: Exchange): void {
    if (this.#records && operation.startsWith("send")) this.#sent.push(id);
  }

  /** Takes note of a result. */
  sight({ result, request, streamed }: Sighting): void {
    const { task, contextId, agent } = result;
    this.latest = result;
    this.contextId = contextId;
    if (contextId) remember(this.contexts, contextId, result);
    if (task) this.note(task);
    this.latestTaskId = task?.id ?? this.latestTaskId;
    if (!this.#records) return;
    const kind = request ? "send" : lastOperation(agent) === "cancel_task" ? "cancel" : "read";
    this.deeds.push({ kind, result, request, streamed });
  }

  /** Makes another context the active one, or none. */
  turnTo(contextId: string | undefined): void {
    this.contextId = contextId;
    this.latest = contextId === undefined ? undefined : this.contexts.get(contextId);
    this.latestTaskId = this.latest?.task?.id;
  }

  /** Begins afresh. The ids that have been seen stay known. */
  forget(): void {
    this.turnTo(undefined);
    this.deeds.length = this.#sent.length = 0;
  }

  /** Remembers a task, so that a prefix of its id is enough. */
  note(task: Task): void {
    remember(this.tasks, task.id, task);
  }
}

function lastOperation({ traffic }: Agent): string | undefined {
  return traffic.findLast(({ operation, duration }) =>
    operation !== "push" && duration !== undefined
  )?.operation;
}

function remember<T>(map: Map<string, T>, key: string, value: T): void {
  if (map.set(key, value).size > MAX_TASKS) map.delete(map.keys().next().value!);
}

/**
 * The known id that begins with what was typed; if there is none, what was typed.
 *
 * @throws {A2ashError} If several do.
 */
export function expandId(typed: string, known: Iterable<string>): string {
  const ids = [...new Set(known)].filter((id) => typed !== "" && id.startsWith(typed));
  if (ids.length < 2 || ids.includes(typed)) return ids.length === 1 ? ids[0] : typed;
  throw new A2ashError("usage", `Cannot choose: ${ids.length} ids begin with "${typed}"`, {
    hint: `type more of one of ${ids.slice(-5).map(oneLine).join(", ")}`,
  });
}
