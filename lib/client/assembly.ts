import { phaseOf } from "../protocol/states.ts";
import type {
  Artifact,
  Message,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatus,
} from "../protocol/types.ts";

/** A stream may last for ever, and history need not be complete (A2A §3.7). */
const MAX_HISTORY = 10_000;

/** Builds a task up from the events of a stream. The events themselves are never changed. */
export class Assembly {
  readonly #before?: Task;
  readonly #artifacts = new Map<string, Artifact>();
  #task?: Task;
  #history: Message[] = [];
  #message?: Message;
  /** Whether the only status so far is the question that this turn answers. */
  #stale = false;

  /** `before` is the task as it stood when the turn began. */
  constructor(before?: Task) {
    this.#before = before;
    for (const artifact of before?.artifacts ?? []) this.#put(artifact);
  }

  /** The id of the task, once it is known. */
  get taskId(): string | undefined {
    return this.#task?.id || undefined;
  }

  /** Whether there is a task that has ended, or has a new question. */
  get settled(): boolean {
    return this.#task !== undefined && !this.#stale && !this.running;
  }

  /** Whether there is a task on which the agent is still at work. */
  get running(): boolean {
    return phaseOf(this.#task?.status.state) === "running";
  }

  /** The messages that came as events of their own, as one. */
  get message(): Message | undefined {
    return this.#message;
  }

  /** A copy of the task as it now stands. */
  get task(): Task | undefined {
    if (!this.#task) return undefined;
    const task = { ...this.#task };
    const artifacts = [...this.#artifacts.values()].map((it) => ({ ...it, parts: [...it.parts] }));
    if (artifacts.length > 0) task.artifacts = artifacts;
    if (this.#history.length > 0) task.history = [...this.#history];
    return task;
  }

  /** Takes the next event. */
  add({ task, message, statusUpdate, artifactUpdate }: StreamResponse): void {
    if (artifactUpdate) this.#addChunk(artifactUpdate);
    if (task) this.#addSnapshot(task);
    if (statusUpdate) {
      const { taskId: id, contextId, status } = statusUpdate;
      this.#task ??= { id, contextId, status: { state: status.state } };
      this.#setStatus(this.#task, status);
    }
    if (message) {
      this.#message = { ...message, parts: [...this.#message?.parts ?? [], ...message.parts] };
    }
  }

  #addSnapshot(task: Task): void {
    const { state, message } = task.status;
    // A stream that continues a task may open with the task as it was, still waiting.
    this.#stale = !this.#task && this.#before !== undefined && phaseOf(state) === "waiting" &&
      (!message || message.messageId === this.#before.status.message?.messageId);
    this.#task = { ...task };
    if (task.history) this.#history = [...task.history];
    for (const artifact of task.artifacts ?? []) this.#put(artifact);
  }

  #setStatus(task: Task, status: TaskStatus): void {
    const { message } = task.status;
    if (message && this.#history.at(-1)?.messageId !== message.messageId) {
      if (this.#history.push(message) > 2 * MAX_HISTORY) this.#history.splice(0, MAX_HISTORY);
    }
    task.status = status;
    this.#stale = false;
  }

  #addChunk({ taskId: id, contextId, artifact, append }: TaskArtifactUpdateEvent): void {
    this.#task ??= { id, contextId, status: { state: "TASK_STATE_WORKING" } };
    const known = this.#artifacts.get(artifact.artifactId);
    if (!known) return this.#put(artifact);
    if (artifact.parts.every(({ text }) => text === "")) return;
    if (!append) return this.#put(artifact);
    for (const part of artifact.parts) known.parts.push(part);
    if (artifact.name) known.name = artifact.name;
    if (artifact.metadata) known.metadata = { ...known.metadata, ...artifact.metadata };
  }

  #put(artifact: Artifact): void {
    this.#artifacts.set(artifact.artifactId, { ...artifact, parts: [...artifact.parts] });
  }
}
