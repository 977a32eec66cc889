import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type {
  Artifact,
  Message,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
} from "../../protocol/types.ts";
import { artifactText, isAttachment, messageText } from "./answer.ts";
import { type ArtifactKey, ArtifactKeys } from "./artifact_keys.ts";
import { beginsWith, joinPieces } from "./join_pieces.ts";
import { StatusHistory } from "./status_history.ts";

/** Builds a task up from the events of a stream. The events themselves are never changed. */
export class TaskBuilder {
  /** For each artifact that the latest snapshot gave a new id, the artifacts that it replaced. */
  protected readonly replaced = new Map<Artifact, Artifact[]>();
  readonly #before?: Task;
  readonly #artifacts = new Map<ArtifactKey, Artifact>();
  readonly #keys = new ArtifactKeys(
    (key) => this.textOf(key),
    (key) => this.#artifacts.get(key)?.parts,
  );
  /** The keys of the artifacts that have no id. */
  readonly #nameless = new Set<ArtifactKey>();
  readonly #messages: Message[] = [];
  #task?: Task;
  #history = new StatusHistory();
  /** Whether the only status so far is the question that this turn answers. */
  #stale = false;
  #replied = false;

  /** `before` is the task as it stood when the turn began. */
  constructor(before?: Task) {
    this.#before = before;
    this.#addListed(before?.artifacts ?? []);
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

  /**
   * The task as it stands, with only what a snapshot could repeat. Unlike `task` it is no copy, and
   * it costs no more than the snapshot itself, however large the task has grown.
   */
  counterpartOf({ artifacts = [], history = [] }: Task): Task | undefined {
    const [nameless] = this.#nameless;
    return this.#task && {
      ...this.#task,
      artifacts: artifacts.flatMap(({ artifactId }) =>
        this.#artifacts.get(artifactId || nameless) ?? []
      ),
      history: history.length > 0 ? this.#history.read() : [],
    };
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
    this.#addListed(artifacts);
  }

  /** Takes a snapshot's artifacts, and drops those that it repeats under another id. */
  #addListed(artifacts: Artifact[]): void {
    const listed = this.#keys.ofSnapshot(artifacts, this.running);
    this.replaced.clear();
    for (const { artifact, formerKeys } of listed) {
      if (formerKeys.length > 0) this.#replace(formerKeys, artifact);
    }
    // Artifacts without ids cannot be paired up, so those of a snapshot replace all earlier ones.
    if (artifacts.some(({ artifactId }) => !artifactId)) {
      for (const key of this.#nameless) this.#artifacts.delete(key);
      this.#nameless.clear();
    }
    for (const { artifact, key } of listed) {
      // While the task runs, a snapshot may lag behind the chunks.
      const held = this.running && this.#artifacts.get(key);
      if (!held || !goesBeyond(held, artifactText(artifact))) this.#put(key, artifact);
    }
  }

  /** Drops the artifacts that `successor` repeats, but not one whose files or data it lacks. */
  #replace(formerKeys: ArtifactKey[], successor: Artifact): void {
    const dropped: Artifact[] = [];
    const attachments = successor.parts.filter(isAttachment);
    for (const key of formerKeys) {
      const former = this.#artifacts.get(key);
      const attached = former?.parts.filter(isAttachment) ?? [];
      if (!former || (attached.length > 0 && !jsonEquals(attached, attachments))) continue;
      this.#artifacts.delete(key);
      dropped.push(former);
    }
    this.replaced.set(successor, dropped);
  }

  /** The text that an artifact has so far. */
  textOf(key: ArtifactKey): string {
    const artifact = this.#artifacts.get(key);
    return artifact ? artifactText(artifact) : "";
  }

  /** Moves the status message, which is about to be replaced, into the history. */
  #archiveStatus(): void {
    const message = this.#task?.status.message;
    if (message) this.#history.add(message);
  }

  #addChunk(update: TaskArtifactUpdateEvent): void {
    const { taskId: id, contextId, artifact, append } = update;
    this.#task ??= { id, contextId, status: { state: "TASK_STATE_WORKING" } };
    const { parts, name, metadata } = artifact;
    const key = this.#keys.ofChunk(update);
    const known = this.#artifacts.get(key);
    if (!known) return this.#put(key, artifact);
    if (parts.every((part) => !part.text && !isAttachment(part))) return;
    if (!append) return this.#put(key, artifact);
    for (const part of parts) known.parts.push(part);
    if (name) known.name = name;
    // Assigning would let a key named `__proto__` set the prototype.
    if (metadata) {
      Object.defineProperties(known.metadata ??= {}, Object.getOwnPropertyDescriptors(metadata));
    }
  }

  #put(key: ArtifactKey, artifact: Artifact): void {
    this.#artifacts.set(key, copyOf(artifact));
    if (!artifact.artifactId) this.#nameless.add(key);
  }
}

/** Whether an artifact's text begins with a text and has more. It reads no further than it must. */
function goesBeyond({ parts }: Artifact, text: string): boolean {
  let start = "";
  for (const part of parts) {
    start += part.text ?? "";
    if (start.length > text.length) return beginsWith(start, text);
  }
  return false;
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
