import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type {
  Artifact,
  Message,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
} from "../../protocol/types.ts";
import { artifactText, beginsWith, isAttachment, joinPieces, messageText } from "./answer.ts";
import { StatusHistory } from "./status_history.ts";

/** Builds a task up from the events of a stream. The events themselves are never changed. */
export class TaskBuilder {
  readonly #before?: Task;
  /** By id; one that has none gets a key of its own. */
  readonly #artifacts = new Map<string | symbol, Artifact>();
  readonly #messages: Message[] = [];
  #nameless?: Artifact;
  #task?: Task;
  #history = new StatusHistory();
  /** Whether the only status so far is the question that this turn answers. */
  #stale = false;
  #replied = false;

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

  /** Whether the latest event was a message from the agent. */
  get replied(): boolean {
    return this.#replied;
  }

  /** The agent's direct reply. If it came as several message events, they are merged. */
  get message(): Message | undefined {
    return this.#messages.length > 1 ? merge(this.#messages) : this.#messages[0];
  }

  /** A copy of the task as it now stands. */
  get task(): Task | undefined {
    if (!this.#task) return undefined;
    const task = { ...this.#task };
    const artifacts = [...this.#artifacts.values()].map(copyOf);
    if (artifacts.length > 0) task.artifacts = artifacts;
    const history = this.#history.read();
    if (history.length > 0) task.history = history;
    return task;
  }

  /** Takes the next event. */
  add({ task, message, statusUpdate, artifactUpdate }: StreamResponse): void {
    if (artifactUpdate) this.#addChunk(artifactUpdate);
    if (task) this.#addSnapshot(task);
    if (statusUpdate) {
      const { taskId: id, contextId, status } = statusUpdate;
      this.#archiveStatus();
      this.#task ??= { id, contextId, status };
      this.#task.status = status;
      this.#stale = false;
    }
    // Some agents begin a task's stream by echoing what they were sent.
    this.#replied = message !== undefined && !(this.#task && message.role === "ROLE_USER");
    if (this.#replied) this.#messages.push(message!);
  }

  #addSnapshot(task: Task): void {
    const { status: { state, message }, history = [], artifacts = [] } = task;
    // A stream that continues a task may open with the task as it was, still waiting.
    this.#stale = !this.#task && this.#before !== undefined && phaseOf(state) === "waiting" &&
      (!message || jsonEquals(message, this.#before.status.message));
    this.#archiveStatus();
    this.#task = { ...task };
    if (history.length > 0) this.#history = new StatusHistory(history);
    if (artifacts.length > 0) this.#forgetCopies(artifacts);
    for (const artifact of artifacts) {
      // While the task runs, a snapshot may lag behind the chunks.
      const held = this.running ? this.#artifacts.get(artifact.artifactId) : undefined;
      const [text, heldText] = [artifactText(artifact), held ? artifactText(held) : ""];
      if (heldText === text || !beginsWith(heldText, text)) this.#put(artifact);
    }
  }

  /** Drops what was streamed under no id, or under another id than a snapshot gives it. */
  #forgetCopies(snapshot: Artifact[]): void {
    const ids = new Set<unknown>(snapshot.map(({ artifactId }) => artifactId));
    const texts = new Set(snapshot.map(artifactText));
    const others = [...this.#artifacts].filter(([key]) => !ids.has(key));
    const whole = texts.has(others.map(([, artifact]) => artifactText(artifact)).join(""));
    for (const [key, artifact] of others) {
      const copy = !artifact.parts.some(isAttachment) &&
        (whole || texts.has(artifactText(artifact)));
      if (copy || (typeof key === "symbol" && ids.has(""))) this.#artifacts.delete(key);
    }
  }

  /** Moves the status message, which is about to be replaced, into the history. */
  #archiveStatus(): void {
    const message = this.#task?.status.message;
    if (message) this.#history.add(message);
  }

  #addChunk({ taskId: id, contextId, artifact, append }: TaskArtifactUpdateEvent): void {
    this.#task ??= { id, contextId, status: { state: "TASK_STATE_WORKING" } };
    const { artifactId, parts, name, metadata } = artifact;
    const known = artifactId ? this.#artifacts.get(artifactId) : append && this.#nameless;
    if (!known) return this.#put(artifact);
    if (parts.every((part) => !part.text && !isAttachment(part))) return;
    if (!append) return this.#put(artifact);
    for (const part of parts) known.parts.push(part);
    if (name) known.name = name;
    // Assigning would let a key named `__proto__` set the prototype.
    if (metadata) {
      Object.defineProperties(known.metadata ??= {}, Object.getOwnPropertyDescriptors(metadata));
    }
  }

  #put(artifact: Artifact): void {
    const copy = copyOf(artifact);
    this.#artifacts.set(artifact.artifactId || Symbol(), copy);
    if (!artifact.artifactId) this.#nameless = copy;
  }
}

/** A copy that chunks can be added to. */
function copyOf(artifact: Artifact): Artifact {
  const { parts, metadata } = artifact;
  return { ...artifact, parts: [...parts], ...metadata && { metadata: { ...metadata } } };
}

/** Merges messages that are pieces of one reply. */
function merge(messages: Message[]): Message {
  const text = joinPieces(messages.map(messageText));
  const others = messages.flatMap(({ parts }) => parts.filter(isAttachment));
  return { ...messages.at(-1)!, parts: text ? [{ text }, ...others] : others };
}
