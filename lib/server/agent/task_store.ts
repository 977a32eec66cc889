import { Buffer } from "node:buffer";
import type {
  ListTasksRequest,
  ListTasksResponse,
  ServerCallContext,
  Task,
} from "../../deps/sdk_server.ts";
import { demand } from "./validation.ts";

/** How many tasks are kept. Past that, the one that has gone longest without a change is dropped. */
const MAX_TASKS = 10_000;
const CURSOR = /^\d{4}-[\d\-T:.]+Z [\da-f-]{36}$/;

function cursorOf(task: Task): string {
  return `${task.status?.timestamp} ${task.id}`;
}

function ownerOf({ tenant, user }: ServerCallContext): string {
  return JSON.stringify([tenant || "", user?.userName]);
}

/**
 * The latest tasks. The SDK's own store keeps every task for ever, refuses a page token once the
 * last task of its page has changed, and leaves out tasks at exactly `statusTimestampAfter`.
 */
export class TaskStore {
  /** Told of a task that is dropped to make room. */
  onDrop?: (task: Task, context: ServerCallContext) => void;
  readonly #entries = new Map<string, { task: Task; owner: string; context: ServerCallContext }>();

  load(id: string, context: ServerCallContext): Promise<Task | undefined> {
    const entry = this.#entries.get(id);
    return Promise.resolve(
      entry?.owner === ownerOf(context) ? structuredClone(entry.task) : undefined,
    );
  }

  save(task: Task, context: ServerCallContext): Promise<void> {
    // The call's own context would keep its connection in memory.
    const scope = { tenant: context.tenant, user: { userName: context.user?.userName } };
    this.#entries.delete(task.id);
    this.#entries.set(task.id, {
      task: structuredClone(task),
      owner: ownerOf(context),
      context: scope as ServerCallContext,
    });
    if (this.#entries.size > MAX_TASKS) {
      const [oldest] = this.#entries.values();
      this.#entries.delete(oldest.task.id);
      this.onDrop?.(oldest.task, oldest.context);
    }
    return Promise.resolve();
  }

  /**
   * Changes a task in place, and gives the stored task itself. The SDK would copy the whole task
   * for each chunk, which takes quadratic time over a long answer.
   */
  update(id: string, change: (task: Task) => void): Task | undefined {
    const entry = this.#entries.get(id);
    if (!entry) return undefined;
    change(entry.task);
    this.#entries.delete(id);
    this.#entries.set(id, entry);
    return entry.task;
  }

  list(params: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const { contextId, status, pageSize = 50, pageToken, statusTimestampAfter: after } = params;
    const cursor = Buffer.from(pageToken, "base64url").toString();
    demand(!pageToken || CURSOR.test(cursor), "pageToken must be a nextPageToken of this agent");
    const owner = ownerOf(context);
    const all = [...this.#entries.values()].filter((entry) => entry.owner === owner)
      .map(({ task }) => task)
      .filter((task) =>
        (!contextId || task.contextId === contextId) &&
        (!status || task.status?.state === status) &&
        (!after || Date.parse(task.status?.timestamp ?? "") >= Date.parse(after))
      )
      .sort((a, b) => cursorOf(a) < cursorOf(b) ? 1 : -1);
    const rest = all.filter((task) => !pageToken || cursorOf(task) < cursor);
    const tasks = rest.slice(0, pageSize)
      .map((task) => structuredClone(params.includeArtifacts ? task : { ...task, artifacts: [] }));
    const nextPageToken = rest.length > pageSize
      ? Buffer.from(cursorOf(rest[pageSize - 1])).toString("base64url")
      : "";
    return Promise.resolve({ tasks, nextPageToken, pageSize, totalSize: all.length });
  }
}
