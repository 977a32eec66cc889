import { Buffer } from "node:buffer";
import type {
  ListTasksRequest,
  ListTasksResponse,
  ServerCallContext,
  Task,
} from "../../deps/sdk_server.ts";
import { demand } from "./validation.ts";

/** Past either limit, the task that has gone longest without a change is dropped. */
const [MAX_TASKS, MAX_SIZE] = [10_000, 256 * 2 ** 20];
/** How many messages a task keeps when it gets a new one. Every answer carries them all. */
const MAX_HISTORY = 100;
const CURSOR = /^\d{4}-[\d\-T:.]+Z [\da-f-]{36}$/;

interface Entry {
  task: Task;
  owner: string;
  context: ServerCallContext;
  size: number;
  /** Its place in a list, and the page token that leads past it. */
  cursor: string;
}

/** Roughly how many bytes the texts and files in a value take. */
function sizeOf(value: unknown): number {
  if (typeof value === "string" || value instanceof Uint8Array) return value.length;
  if (typeof value !== "object" || value === null) return 8;
  return Object.values(value).reduce((sum, member) => sum + sizeOf(member), 0);
}

/**
 * A copy that later changes to the task do not reach. Messages and parts are never changed, so they
 * are shared: to copy them all on every call would make a long conversation slow.
 */
function copyOf(task: Task): Task {
  const artifacts = task.artifacts.map((it) => ({ ...it, parts: [...it.parts] }));
  return { ...task, artifacts, history: [...task.history] };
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
  readonly #entries = new Map<string, Entry>();
  #size = 0;

  load(id: string, context: ServerCallContext): Promise<Task | undefined> {
    const entry = this.#entries.get(id);
    return Promise.resolve(
      entry?.owner === ownerOf(context) ? copyOf(entry.task) : undefined,
    );
  }

  save(task: Task, context: ServerCallContext): Promise<void> {
    // The call's own context would keep its connection in memory.
    const scope = { tenant: context.tenant, user: { userName: context.user?.userName } };
    this.#size -= this.#entries.get(task.id)?.size ?? 0;
    const entry = {
      task: copyOf({ ...task, history: task.history.slice(-MAX_HISTORY) }),
      owner: ownerOf(context),
      context: scope as ServerCallContext,
      size: 0,
      cursor: "",
    };
    this.#keep(entry, sizeOf(entry.task));
    return Promise.resolve();
  }

  /**
   * Changes a task in place, and gives the stored task itself. The SDK would copy the whole task
   * for each chunk, which takes quadratic time over a long answer. `added` is what the task gains.
   */
  update(id: string, added: unknown, change: (task: Task) => void): Task | undefined {
    const entry = this.#entries.get(id);
    if (!entry) return undefined;
    change(entry.task);
    this.#keep(entry, sizeOf(added));
    return entry.task;
  }

  list(params: ListTasksRequest, context: ServerCallContext): Promise<ListTasksResponse> {
    const { contextId, status, pageSize = 50, pageToken, statusTimestampAfter: after } = params;
    const cursor = Buffer.from(pageToken, "base64url").toString();
    demand(!pageToken || CURSOR.test(cursor), "pageToken must be a nextPageToken of this agent");
    const caller = ownerOf(context);
    const all = [...this.#entries.values()].filter(({ task, owner }) =>
      owner === caller &&
      (!contextId || task.contextId === contextId) &&
      (!status || task.status?.state === status) &&
      (!after || Date.parse(task.status?.timestamp ?? "") >= Date.parse(after))
    );
    const rest = all.filter((entry) => !pageToken || entry.cursor < cursor)
      .sort((a, b) => a.cursor < b.cursor ? 1 : -1);
    const tasks = rest.slice(0, pageSize)
      .map(({ task }) => copyOf(params.includeArtifacts ? task : { ...task, artifacts: [] }));
    const nextPageToken = rest.length > pageSize
      ? Buffer.from(rest[pageSize - 1].cursor).toString("base64url")
      : "";
    return Promise.resolve({ tasks, nextPageToken, pageSize, totalSize: all.length });
  }

  /** Makes a task the latest, counts what it has grown by, and drops the oldest to make room. */
  #keep(entry: Entry, growth: number): void {
    entry.cursor = `${entry.task.status?.timestamp} ${entry.task.id}`;
    entry.size += growth;
    this.#size += growth;
    this.#entries.delete(entry.task.id);
    this.#entries.set(entry.task.id, entry);
    while (this.#entries.size > MAX_TASKS || (this.#size > MAX_SIZE && this.#entries.size > 1)) {
      const [oldest] = this.#entries.values();
      this.#entries.delete(oldest.task.id);
      this.#size -= oldest.size;
      this.onDrop?.(oldest.task, oldest.context);
    }
  }
}
