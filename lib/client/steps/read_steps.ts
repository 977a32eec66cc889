/** Reads the steps in messages, artifacts and whole tasks into a log. */
import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { Artifact, Message, Task } from "../../protocol/types.ts";
import { addedArtifacts, latestAgentMessages } from "../tasks/answer.ts";
import type { Place } from "./convention.ts";
import { CONVENTIONS } from "./conventions.ts";
import { authorOf, placeOf, readMetadata, readPart } from "./markers.ts";
import { type PendingApproval, StepLog } from "./step_log.ts";

/** How the parts of a message or an artifact are read. */
export interface ReadOptions {
  /** Whether unmarked text is a progress note, as it is in the status of a running task. */
  notes?: boolean;
  /** Whether the parts are chunks that continue what came before. */
  continues?: boolean;
  /** Whether they have come in an update, as they happened. */
  live?: boolean;
}

/** Adds the steps in a message or an artifact to a log. Returns whether any part was marked. */
export function readHolder(
  log: StepLog,
  holder: Message | Artifact | undefined,
  place: Place,
  { notes, continues, live }: ReadOptions,
): boolean {
  let anyMarked = false;
  for (const part of holder?.parts ?? []) {
    const marked = readPart(part, place);
    if (marked) {
      const source = { convention: marked.convention, author: marked.author, continues, live };
      for (const marker of marked.markers) log.add(marker, source);
      // An artifact's parts are chunks of one text, unlike a message's.
      continues ||= place.artifact !== undefined;
      anyMarked = true;
    } else if (notes && part.text) {
      log.addText("progress", { text: part.text, author: authorOf(place) });
    }
  }
  readMetadata(
    place,
    (facts, convention) => log.addFacts(facts, { convention, author: authorOf(place), live }),
  );
  return anyMarked;
}

/**
 * Adds the steps that a task has gained since `known`, an earlier state of the same task. `sent` is
 * the message that began the turn.
 */
export function readTask(log: StepLog, task: Task, known?: Task, sent?: Message): void {
  const { status, metadata } = task;
  const running = phaseOf(status.state) === "running";
  const read = (holder: Message | Artifact, options: ReadOptions): void =>
    void readHolder(log, holder, placeOf(holder, undefined, metadata), options);

  const { message } = status;
  const isStatus = (other: Message): boolean =>
    other.messageId === message?.messageId && jsonEquals(other.parts, message.parts);
  for (const said of latestAgentMessages(task, known, sent)) {
    // The status message is read below, and a call with no id must not be counted twice.
    if (!isStatus(said)) read(said, { notes: said.role === "ROLE_AGENT" });
  }
  for (const artifact of known ? addedArtifacts(task, known) : task.artifacts ?? []) {
    read(artifact, {});
  }
  // A stream that continues a task may open with the task as it was.
  if (jsonEquals(status, known?.status)) return;
  if (message && message.role !== "ROLE_USER" && !(running && isOld(message, known))) {
    read(message, { notes: running });
  }
  if (running || !metadata) return;
  for (const convention of CONVENTIONS) {
    const facts = convention.readTask?.(metadata);
    // A task's metadata repeats the counts of its latest event.
    if (facts) {
      log.addFacts({ ...facts, usage: log.usage ? undefined : facts.usage }, { convention });
    }
  }
}

function isOld(message: Message, known: Task | undefined): boolean {
  return jsonEquals(message, known?.status.message);
}

/** The log of a task's latest turn. */
export function logOf(task: Task): StepLog {
  const log = new StepLog();
  readTask(log, task);
  return log;
}

/**
 * The approvals that a waiting task asked for before the user's latest messages, if those were only
 * text. An agent that wants a decision answers text with a complaint, and goes on waiting.
 */
export function unansweredApprovals(task: Task): PendingApproval[] {
  const log = new StepLog();
  for (const message of task.history?.toReversed() ?? []) {
    if (message.role === "ROLE_USER") {
      if (message.extensions?.length || message.parts.some((part) => "data" in part)) break;
    } else {
      readHolder(log, message, placeOf(message, undefined, task.metadata), {});
      if (log.approvals.size > 0 || log.steps.length > 0) break;
    }
  }
  return [...log.approvals.values()];
}
