import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type {
  Artifact,
  JsonObject,
  Part,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "../../protocol/types.ts";
import { answerOf, latestAgentMessages, withStatusInHistory } from "../tasks/answer.ts";
import { TaskBuilder } from "../tasks/task_builder.ts";
import { authorOf, hasMarkerKey, isPlainText, placeOf, withoutMarked } from "./markers.ts";
import { answerPartOf, outcomeOf, startLog, type TurnOutcome, type TurnStart } from "./outcome.ts";
import { readHolder, readTask } from "./read_steps.ts";
import { holdsTokens, repeatsTokens, withoutText } from "./repeats.ts";
import { attachmentsBeyond, messagesBeyond, partsBeyond } from "./snapshot.ts";
import type { Step } from "./step.ts";
import type { StepLog } from "./step_log.ts";

/** Callbacks for a stream's steps and its answer, in the order in which they arrive. */
export interface StreamListener {
  /** Called when a step begins, and again with the same object each time that it changes. */
  onStep?(step: Step): void;
  /**
   * Called with each event that may add to the answer, without the parts that are steps. A whole
   * task holds only the artifacts of this turn.
   */
  onAnswer?(event: StreamResponse): void;
}

const [LIVE, LIVE_NOTES, LIVE_CHUNK] = [
  { live: true },
  { live: true, notes: true },
  { live: true, continues: true },
];

/**
 * Builds a task from a stream, as its base class does, and also separates the steps from the
 * answer. That is done event by event, since a built task no longer has each event's metadata.
 */
export class StepBuilder extends TaskBuilder {
  readonly #before?: Task;
  readonly #listener: StreamListener;
  readonly #log: StepLog;
  /** Builds the task from the unmarked parts alone. There is none until a part is left out. */
  #unmarked?: TaskBuilder;
  /** The ids of the artifacts that `#unmarked` has in part, or under another id. */
  readonly #filtered = new Set<string>();
  /** Whether a status message was left out, which a task's history may later repeat. */
  #statusFiltered = false;
  /** Whether a working status has had a message. Only the first is sure to be read in full. */
  #hasNotes = false;
  /** The id of the artifact that last got text, and of the last that got text more than once. */
  #textId?: string;
  #tokensId?: string;
  /** The text of that last artifact, once it has been needed. */
  #tokens?: string;
  /** The artifact that was left out as a repeat. If it grows, it was no repeat. */
  #repeat?: Artifact;
  /** The metadata of each artifact that has markers in it. Later chunks need not repeat them. */
  readonly #artifactMarkers = new Map<string, JsonObject>();
  /** The metadata of the task and of its marked status updates, which tells the framework. */
  #taskMetadata?: JsonObject;

  constructor({ before, sent }: TurnStart, listener: StreamListener) {
    super(before);
    this.#before = before;
    this.#taskMetadata = before?.metadata;
    this.#listener = listener;
    this.#log = startLog({ before, sent });
    this.#log.onStep = (step) => listener.onStep?.(step);
  }

  /** The answer and the steps so far. `task` is this builder's task, which is costly to copy. */
  outcome(task: Task | undefined): TurnOutcome {
    const before = this.#unmarked && this.#before ? answerPartOf(this.#before) : this.#before;
    const { message } = this.#unmarked ?? this;
    const answer = answerOf({ task: this.#unmarked ? this.#unmarked.task : task, message }, before);
    return outcomeOf(task, this.#log, answer);
  }

  /** Takes the next event. */
  override add(event: StreamResponse): void {
    const metadata = event.task?.metadata;
    if (metadata) this.#taskMetadata = { ...this.#taskMetadata, ...metadata };
    const streamed = event.task && this.#unmarked && this.counterpartOf(event.task);
    let unmarked: StreamResponse;
    if (streamed) {
      // Adding the snapshot first shows which artifacts it has given new ids.
      super.add(event);
      unmarked = { task: this.#readRepeatingSnapshot(event.task!, streamed) };
    } else {
      unmarked = this.#read(event);
      if (unmarked !== event) this.#unmarked ??= this.#fork();
      super.add(event);
    }
    this.#unmarked?.add(unmarked);
    if (!this.#listener.onAnswer) return;
    const { task } = unmarked;
    const before = task && this.#before && answerPartOf(this.#before);
    this.#listener.onAnswer(
      before ? { task: { ...task, artifacts: answerOf({ task }, before).artifacts } } : unmarked,
    );
  }

  /** A second builder in the same state, from which the marked parts can be left out. */
  #fork(): TaskBuilder {
    const builder = new TaskBuilder(this.#before && answerPartOf(this.#before));
    const { task, message } = this;
    builder.add({ task: task && answerPartOf(task), message });
    return builder;
  }

  /** Logs an event's steps, and returns the rest of it: the same object if that is all of it. */
  #read(event: StreamResponse): StreamResponse {
    const { artifactUpdate, statusUpdate, task, message } = event;
    if (artifactUpdate) {
      const rest = this.#readChunk(artifactUpdate);
      return rest === artifactUpdate ? event : { artifactUpdate: rest };
    }
    if (statusUpdate) {
      const rest = this.#readStatus(statusUpdate);
      return rest === statusUpdate ? event : { statusUpdate: rest };
    }
    if (task) {
      const rest = this.#readSnapshot(task);
      return rest === task ? event : { task: rest };
    }
    if (!message || message.role === "ROLE_USER") return event;
    const place = placeOf(message);
    const anyMarked = readHolder(this.#log, message, place, LIVE);
    return anyMarked ? { message: withoutMarked(message, place) } : event;
  }

  #readStatus(update: TaskStatusUpdateEvent): TaskStatusUpdateEvent {
    const { status, metadata } = update;
    const message = status.message?.role === "ROLE_USER" ? undefined : status.message;
    const isWorking = status.state === "TASK_STATE_WORKING";
    if (isWorking && this.#hasNotes && message && isPlainText(message, metadata)) {
      const author = authorOf(placeOf(message, metadata));
      this.#log.addText("progress", { text: message.parts[0].text!, author });
      return update;
    }
    const place = placeOf(message, metadata);
    if (hasMarkerKey(metadata)) this.#taskMetadata = { ...metadata, ...this.#taskMetadata };
    this.#hasNotes ||= isWorking && message !== undefined;
    const options = phaseOf(status.state) === "running" ? LIVE_NOTES : LIVE;
    if (!readHolder(this.#log, message, place, options)) return update;
    this.#statusFiltered = true;
    return { ...update, status: { ...status, message: withoutMarked(message!, place) } };
  }

  #readChunk(update: TaskArtifactUpdateEvent): TaskArtifactUpdateEvent | undefined {
    const { artifact, append, metadata } = update;
    const { artifactId: id } = artifact;
    const inherited = append ? this.#artifactMarkers.get(id) : undefined;
    const isPlain = isPlainText(artifact, metadata);
    if (isPlain && append && !inherited && id === this.#tokensId) {
      this.#tokens = undefined;
      return update;
    }
    if (hasMarkerKey(artifact.metadata)) this.#artifactMarkers.set(id, artifact.metadata!);
    else if (!append) this.#artifactMarkers.delete(id);
    const around = inherited ? { ...inherited, ...metadata } : metadata;
    const place = placeOf(artifact, around, this.#taskMetadata);
    const anyMarked = readHolder(this.#log, artifact, place, append ? LIVE_CHUNK : LIVE);
    if (anyMarked && inherited && isPlain) {
      // An agent may mean a marker for one chunk only. That shows if it gives no other answer.
      this.#log.perhapsAnswer += artifact.parts[0].text;
    }
    const unmarked = anyMarked ? withoutMarked(artifact, place) : artifact;
    const rest = unmarked && this.#withoutRepeat(unmarked, append);
    if (rest === artifact) return update;
    this.#filtered.add(id);
    return rest && { ...update, artifact: rest };
  }

  #withoutRepeat(artifact: Artifact, append = false): Artifact | undefined {
    const { artifactId: id, parts } = artifact;
    if (!parts[0]?.text && !parts.some(({ text }) => text)) return artifact;
    if (id === this.#repeat?.artifactId) {
      const held = append ? this.#repeat.parts.filter(({ text }) => text) : [];
      this.#repeat = undefined;
      artifact = { ...artifact, parts: [...held, ...parts] };
    }
    if (this.#tokensId && id !== this.#tokensId && id !== this.#textId) {
      this.#tokens ??= (this.#unmarked ?? this).textOf(this.#tokensId).trim();
      if (repeatsTokens(artifact, this.#tokens)) {
        [this.#repeat, this.#tokensId] = [artifact, undefined];
        return withoutText(artifact);
      }
    }
    if (append || id === this.#textId || holdsTokens(artifact)) {
      this.#tokensId = id;
      this.#tokens = undefined;
    }
    this.#textId = id;
    return artifact;
  }

  /** Logs the steps that a snapshot adds, and returns its part of the answer. */
  #readSnapshot(snapshot: Task): Task {
    const before = this.#before?.id === snapshot.id ? this.#before : undefined;
    readTask(this.#log, snapshot, this.counterpartOf(snapshot) ?? before);
    return answerPartOf(snapshot);
  }

  /** Like `#readSnapshot`, for one that may repeat steps without the markers of their events. */
  #readRepeatingSnapshot(snapshot: Task, streamed: Task): Task {
    const [news, answer] = [{ ...snapshot }, { ...snapshot }];
    const [whole, unmarked] = [streamed, this.#unmarked!.counterpartOf(snapshot)].map((task) =>
      new Map(task?.artifacts?.map((artifact) => [artifact.artifactId, artifact]))
    );
    const artifacts = snapshot.artifacts?.map((artifact) => {
      const [old, kept] = [whole.get(artifact.artifactId), unmarked.get(artifact.artifactId)];
      const added = this.#partsAddedBy(artifact, old);
      if (!added) return { news: artifact, answer: artifact };
      if (added.length === 0) return { news: [], answer: [] };
      const withAdded = (parts: Part[]): Artifact => ({ ...artifact, parts: parts.concat(added) });
      return { news: withAdded(old?.parts ?? []), answer: withAdded(kept?.parts ?? []) };
    });
    news.artifacts = artifacts?.flatMap((it) => it.news);
    answer.artifacts = artifacts?.flatMap((it) => it.answer);
    if (this.#statusFiltered) {
      const old = latestAgentMessages(withStatusInHistory(streamed), this.#before);
      news.history = messagesBeyond(latestAgentMessages(snapshot, this.#before), old);
      const { history = [], status } = withStatusInHistory(this.#unmarked!.task!);
      answer.history = [...history, ...news.history];
      if (jsonEquals(snapshot.status.message, streamed.status.message)) {
        news.status = answer.status = { ...snapshot.status, message: status.message };
      }
    }
    readTask(this.#log, news, streamed);
    return answerPartOf(answer);
  }

  /** What a snapshot's artifact adds, if the answer already has its chunks in another form. */
  #partsAddedBy(artifact: Artifact, streamed: Artifact | undefined): Part[] | undefined {
    // The answer keeps the first ids, since renaming only some artifacts would change their order.
    const replaced = this.replaced.get(artifact);
    if (replaced?.some((it) => this.#isOfThisTurn(it))) {
      this.#filtered.add(artifact.artifactId);
      return attachmentsBeyond(artifact, replaced);
    }
    const isFiltered = streamed && this.#filtered.has(streamed.artifactId);
    return isFiltered ? partsBeyond(artifact, streamed) : undefined;
  }

  #isOfThisTurn({ artifactId: id }: Artifact): boolean {
    return this.#filtered.has(id) || !this.#before?.artifacts?.some((it) => it.artifactId === id);
  }
}
