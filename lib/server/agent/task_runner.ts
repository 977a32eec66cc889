import { setTimeout as sleep } from "node:timers/promises";
import {
  AgentEvent,
  Message,
  type ServerCallContext,
  type StreamResponse,
  type Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "../../deps/sdk_server.ts";
import { MAX_DELAY } from "../../net/deadline.ts";
import type { Part } from "../../protocol/types.ts";
import type { ChunkStep, Skill, State, StatusStep, TaskPlan } from "./skill.ts";
import type { TaskStore } from "./task_store.ts";
import type { Webhooks } from "./webhooks.ts";

/** Streams stay open in these states. One that waits for authorisation does too (A2A §7.6.1). */
const STREAMING_STATES: State[] = ["WORKING", "AUTH_REQUIRED"];

type AgentUpdate = ReturnType<typeof AgentEvent[keyof typeof AgentEvent]>;
type Watcher = ReadableStreamDefaultController<Update>;

/** The next thing for a call that watches a task: an event to send, or the end of its connection. */
export type Update = StreamResponse | "cut";

/** What the runner keeps of a task until the task ends. */
interface OpenTask {
  /** The plan that is being played, or was played last. */
  plan?: TaskPlan;
  /** Stops the plan. */
  playing?: AbortController;
  /** The calls that wait for the task's updates. */
  watchers: Set<Watcher>;
}

/** A message from the agent. */
export function agentMessage(parts: Part[], ids: { taskId?: string; contextId: string }): Message {
  return Message.fromJSON({ messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts, ...ids });
}

function eventFor(step: StatusStep | ChunkStep, task: Task): AgentUpdate {
  const ids = { taskId: task.id, contextId: task.contextId };
  if ("parts" in step) {
    const { parts, artifact: head = { artifactId: "result" }, ...chunk } = step;
    const artifact = { ...head, parts };
    return AgentEvent.artifactUpdate(
      TaskArtifactUpdateEvent.fromJSON({ ...ids, ...chunk, artifact }),
    );
  }
  const status = { state: `TASK_STATE_${step.state}`, timestamp: new Date().toISOString() };
  const update = TaskStatusUpdateEvent.fromJSON({ ...ids, status });
  update.status!.message = step.say && agentMessage(step.say, ids);
  return AgentEvent.statusUpdate(update);
}

/** Changes a task as an update says. */
function apply(event: AgentUpdate, task: Task): void {
  if (event.kind === "statusUpdate") {
    task.status = event.data.status;
    if (task.status?.message) task.history.push(task.status.message);
  } else if (event.kind === "artifactUpdate") {
    const chunk = event.data.artifact!;
    const index = task.artifacts.findIndex(({ artifactId }) => artifactId === chunk.artifactId);
    if (index >= 0 && event.data.append) task.artifacts[index].parts.push(...chunk.parts);
    else task.artifacts[index < 0 ? task.artifacts.length : index] = structuredClone(chunk);
  }
}

function responseOf({ kind, data }: AgentUpdate): StreamResponse {
  return { payload: { $case: kind, value: data } } as StreamResponse;
}

/**
 * Plays the steps of tasks. Each update is stored, streamed and pushed here, once. The SDK would do
 * that in every request that watches the task, so that a second request would repeat them.
 */
export class TaskRunner {
  readonly #tasks = new Map<string, OpenTask>();
  readonly #store: TaskStore;
  readonly #webhooks: Webhooks;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(store: TaskStore, webhooks: Webhooks, closed: AbortSignal) {
    this.#store = store;
    this.#webhooks = webhooks;
    store.onDrop = ({ id }, context) => {
      const { playing, watchers = [] } = this.#tasks.get(id) ?? {};
      playing?.abort();
      for (const watcher of watchers) watcher.close();
      this.#tasks.delete(id);
      webhooks.forget(id, context);
    };
    closed.addEventListener("abort", () => this.#tasks.forEach(({ playing }) => playing?.abort()));
  }

  /** Runs `change` once every earlier change has finished, so that no two write a task at once. */
  exclusively<T>(change: () => Promise<T>): Promise<T> {
    const result = this.#lastChange.then(change);
    this.#lastChange = result.catch(() => {});
    return result;
  }

  /** The skill that takes the next message to a task, if the task is waiting for one. */
  nextSkillOf(taskId: string): Skill | undefined {
    const { plan, playing } = this.#tasks.get(taskId) ?? {};
    return playing ? undefined : plan?.next;
  }

  /** The task's updates from this moment, until it ends or asks for input. */
  watch(task: Task): AsyncIterable<Update> {
    const { watchers } = this.#open(task);
    let watcher: Watcher;
    return new ReadableStream<Update>({
      start: (controller) => void watchers.add(watcher = controller),
      cancel: () => void watchers.delete(watcher),
    });
  }

  /** Sets the task to work and plays the plan in the background. Call it within `exclusively`. */
  async start(task: Task, plan: TaskPlan, context: ServerCallContext): Promise<void> {
    const playing = new AbortController();
    Object.assign(this.#open(task), { plan, playing });
    await this.#publish({ state: "WORKING" }, task, context);
    this.#play(task, plan, context, playing.signal).catch((error) => {
      if (!playing.signal.aborted) throw error;
    });
  }

  /** Stops the task's steps and marks it canceled. Call it within `exclusively`. */
  async cancel(task: Task, context: ServerCallContext): Promise<void> {
    this.#open(task).playing?.abort();
    await this.#publish({ state: "CANCELED" }, task, context);
  }

  #open({ id }: Task): OpenTask {
    if (!this.#tasks.has(id)) this.#tasks.set(id, { watchers: new Set() });
    return this.#tasks.get(id)!;
  }

  async #play(
    task: Task,
    { steps }: TaskPlan,
    context: ServerCallContext,
    signal: AbortSignal,
  ): Promise<void> {
    for (const step of steps) {
      if ("pauseMs" in step) {
        await sleep(Math.min(step.pauseMs, MAX_DELAY), undefined, { signal });
        continue;
      }
      await this.exclusively(() => {
        signal.throwIfAborted();
        return "cut" in step ? this.#cut(task) : this.#publish(step, task, context);
      });
    }
  }

  #cut(task: Task): Promise<void> {
    const { watchers } = this.#open(task);
    for (const watcher of watchers) watcher.enqueue("cut");
    watchers.clear();
    return Promise.resolve();
  }

  async #publish(
    step: StatusStep | ChunkStep,
    task: Task,
    context: ServerCallContext,
  ): Promise<void> {
    const open = this.#open(task);
    const event = eventFor(step, task);
    const stored = this.#store.update(task.id, event, (it) => apply(event, it));
    if (!stored) return;
    for (const watcher of open.watchers) watcher.enqueue(responseOf(event));
    if ("state" in step) this.#enter(step.state, task);
    const pushed = "parts" in step && open.plan?.pushesWholeTask ? AgentEvent.task(stored) : event;
    await this.#webhooks.send(responseOf(pushed), context, stored);
  }

  /** Ends the streams, and forgets the task, if its new state calls for that. */
  #enter(state: State, task: Task): void {
    const open = this.#open(task);
    if (state !== "WORKING") open.playing = undefined;
    if (STREAMING_STATES.includes(state)) return;
    for (const watcher of open.watchers) watcher.close();
    open.watchers.clear();
    if (state !== "INPUT_REQUIRED") this.#tasks.delete(task.id);
  }
}
