import { setTimeout as sleep } from "node:timers/promises";
import {
  AgentEvent,
  type AgentExecutor,
  DefaultExecutionEventBusManager,
  ExecutionEventQueue,
  Message,
  ResultManager,
  type ServerCallContext,
  type StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "../../deps/sdk_server.ts";
import { skillFor } from "../demo/skills.ts";
import type { Step } from "./skill.ts";
import type { TaskStore } from "./task_store.ts";
import type { Webhooks } from "./webhooks.ts";

/** `setTimeout` fires at once for anything longer. */
const MAX_PAUSE_MS = 2 ** 31 - 1;

type AgentUpdate = ReturnType<typeof AgentEvent[keyof typeof AgentEvent]>;

function agentMessage(text: string, ids: { taskId?: string; contextId: string }): object {
  return { messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }], ...ids };
}

function eventFor(step: Exclude<Step, { pauseMs: number }>, task: Task): AgentUpdate {
  const ids = { taskId: task.id, contextId: task.contextId };
  if ("parts" in step) {
    const { parts, ...chunk } = step;
    const artifact = { artifactId: "result", parts };
    return AgentEvent.artifactUpdate(
      TaskArtifactUpdateEvent.fromJSON({ ...ids, ...chunk, artifact }),
    );
  }
  const status = {
    state: `TASK_STATE_${step.state}`,
    message: step.say && agentMessage(step.say, ids),
    timestamp: new Date().toISOString(),
  };
  return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status }));
}

function responseOf({ kind, data }: AgentUpdate): StreamResponse {
  return { payload: { $case: kind, value: data } } as StreamResponse;
}

/** Answers a message directly, or with its task as it stands. `TaskRunner` does the work. */
export const intake: AgentExecutor = {
  execute({ userMessage, task, taskId: id, contextId }, bus): Promise<void> {
    const { start } = skillFor(userMessage);
    const status = { state: "TASK_STATE_SUBMITTED", timestamp: new Date().toISOString() };
    bus.publish(
      !task && typeof start === "string"
        ? AgentEvent.message(Message.fromJSON(agentMessage(start, { contextId })))
        : AgentEvent.task(task ?? Task.fromJSON({ id, contextId, status })),
    );
    return Promise.resolve();
  },
  cancelTask: () => Promise.resolve(),
};

/**
 * Plays skills' steps. Each update is stored, streamed and pushed here, once. The SDK does that in
 * every request that watches the task, so a second request would repeat chunks and notifications.
 */
export class TaskRunner {
  readonly #buses = new DefaultExecutionEventBusManager();
  readonly #running = new Map<string, AbortController>();
  readonly #store: TaskStore;
  readonly #webhooks: Webhooks;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(store: TaskStore, webhooks: Webhooks, closed: AbortSignal) {
    this.#store = store;
    this.#webhooks = webhooks;
    closed.addEventListener("abort", () => this.#running.forEach((turn) => turn.abort()));
  }

  /** Runs `change` while nothing else reads a task in order to write it. */
  exclusively<T>(change: () => Promise<T>): Promise<T> {
    const result = this.#lastChange.then(change);
    this.#lastChange = result.catch(() => {});
    return result;
  }

  /** The task's updates from this moment, until it ends or asks for input. */
  watch(task: Task, context: ServerCallContext): AsyncIterable<StreamResponse> {
    const queue = new ExecutionEventQueue(this.#buses.createOrGetByTaskId(task.id, context));
    return (async function* (): AsyncGenerator<StreamResponse> {
      try {
        for await (const event of queue.events()) yield responseOf(event);
      } finally {
        queue.stop();
      }
    })();
  }

  /** Sets the task to work and takes `steps` in the background. Call it within `exclusively`. */
  async start(task: Task, steps: Step[], context: ServerCallContext): Promise<void> {
    const turn = new AbortController();
    this.#running.set(task.id, turn);
    await this.#publish(eventFor({ state: "WORKING" }, task), task, context);
    this.#play(task, steps, context, turn.signal).catch((error) => {
      if (!turn.signal.aborted) throw error;
    });
  }

  /** Stops the task's steps and marks it canceled. Call it within `exclusively`. */
  async cancel(task: Task, context: ServerCallContext): Promise<void> {
    this.#running.get(task.id)?.abort();
    await this.#publish(eventFor({ state: "CANCELED" }, task), task, context);
  }

  async #play(
    task: Task,
    steps: Step[],
    context: ServerCallContext,
    signal: AbortSignal,
  ): Promise<void> {
    for (const step of steps) {
      if ("pauseMs" in step) {
        await sleep(Math.min(step.pauseMs, MAX_PAUSE_MS), undefined, { signal });
        continue;
      }
      await this.exclusively(() => {
        signal.throwIfAborted();
        return this.#publish(eventFor(step, task), task, context);
      });
    }
  }

  async #publish(event: AgentUpdate, { id }: Task, context: ServerCallContext): Promise<void> {
    const results = new ResultManager(this.#store, context);
    await results.processEvent(event);
    this.#buses.getByTaskId(id, context)?.publish(event);
    const task = results.getCurrentTask()!;
    const whole = event.kind === "artifactUpdate" && skillFor(task.history[0]).pushesWholeTask;
    await this.#webhooks.send(responseOf(whole ? AgentEvent.task(task) : event), context, task);
  }
}
