/** Works out what one turn of a conversation said, leaving out what earlier turns did. */
import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { Artifact, Message, Part, SendMessageResponse, Task } from "../../protocol/types.ts";
import { joinPieces } from "./join_pieces.ts";

/**
 * What one turn said.
 *
 * @internal
 */
export interface Answer {
  /** The artifacts that it added or changed, each with its new parts only. */
  artifacts: Artifact[];
  /** What follows the artifacts' text: a question, a direct reply, or the only text there is. */
  words: string;
  /** The artifacts' text, and then those words. */
  text: string;
  /** The text of its status message, whether or not that is part of the answer. */
  statusText: string;
  /** Every part that is not text. */
  attachments: Part[];
}

/** An artifact's text. Its parts are chunks, so nothing comes between them. */
export function artifactText({ parts }: Artifact): string {
  return parts.length === 1 ? parts[0].text ?? "" : parts.map(({ text }) => text).join("");
}

/** A message's text, a line for each part. */
export function messageText(message: Message | undefined): string {
  if (message?.parts.length === 1) return message.parts[0].text ?? "";
  return message?.parts.map(({ text }) => text).filter(Boolean).join("\n") ?? "";
}

/** About how many characters some parts hold. */
export function sizeOf(parts: Part[]): number {
  return parts.reduce((sum, it) => sum + (it.text ?? it.raw ?? JSON.stringify(it)).length, 0);
}

/** Whether a part is a file or data. */
export function isAttachment(part: Part): boolean {
  return "data" in part || part.raw !== undefined || part.url !== undefined;
}

/** The answer in a response. `before` is the task as it stood when the turn began. */
export function answerOf({ task, message }: SendMessageResponse, before?: Task): Answer {
  const earlier = before?.id === task?.id ? before : undefined;
  const artifacts = earlier ? addedArtifacts(task!, earlier) : task?.artifacts ?? [];
  const asks = phaseOf(task?.status.state) === "waiting";
  // An unchanged status message is from the last turn, unless it is a question with a new
  // timestamp.
  const stale = jsonEquals(task?.status.message, earlier?.status.message) &&
    (!asks || task?.status.timestamp === earlier?.status.timestamp);
  const status = stale ? undefined : task?.status.message;
  const statusText = messageText(status);
  const silent = task && artifacts.length === 0 && !status && !message &&
    (asks || task.status.state === "TASK_STATE_COMPLETED");
  const recalled = silent ? latestAgentMessages(task, earlier) : [];

  const written = artifacts.map(artifactText);
  const texts = written.map((text) => text.trim()).filter(Boolean);
  const said = [asks || texts.length === 0 ? statusText : "", messageText(message)];
  const words = silent
    ? joinPieces(recalled.map(messageText).filter(Boolean))
    : [...new Set(said)].filter((text) => text && !texts.includes(text.trim())).join("\n");

  const attachments = artifacts.flatMap(({ parts }) => parts.filter(isAttachment));
  const more = [status, message, ...recalled].flatMap((it) => it?.parts.filter(isAttachment) ?? []);
  const known = new Set(more.length > 0 ? attachments.map((part) => JSON.stringify(part)) : []);
  const fresh = more.filter((part) => !known.has(JSON.stringify(part)));
  const text = [...written, words].filter(Boolean).join("\n");
  return { artifacts, words, text, statusText, attachments: attachments.concat(fresh) };
}

/**
 * The artifacts that are new or changed since `earlier`. One that only grew has just its new parts.
 */
export function addedArtifacts({ artifacts = [] }: Task, earlier: Task): Artifact[] {
  const olds = Map.groupBy(earlier.artifacts ?? [], ({ artifactId }) => artifactId);
  return artifacts.flatMap((artifact) => {
    const old = olds.get(artifact.artifactId)?.[0];
    if (!old?.parts.every((part, index) => jsonEquals(part, artifact.parts[index]))) {
      return artifact;
    }
    const parts = artifact.parts.slice(old.parts.length);
    return parts.length > 0 ? { ...artifact, parts } : [];
  });
}

/** A task whose history ends with its status message. */
export function withStatusInHistory(task: Task): Task {
  const { history = [], status: { message } } = task;
  return message ? { ...task, history: [...history, message] } : task;
}

/**
 * The agent's new messages since the user's last one. They are the answer of an agent that puts
 * it only in the history, or only in status updates. If the history has the message that was
 * `sent`, they are all that follow it, since a tool's result may be in the user's role.
 */
export function latestAgentMessages(
  { history = [] }: Task,
  earlier: Task | undefined,
  sent?: Message,
): Message[] {
  const own = history.findLastIndex(({ role, messageId }) =>
    role !== "ROLE_AGENT" && messageId === sent?.messageId
  );
  const last = own >= 0 ? own : history.findLastIndex(({ role }) => role !== "ROLE_AGENT");
  const old = [earlier?.status.message ?? [], earlier?.history ?? []].flat();
  const byId = Map.groupBy(old, ({ messageId }) => messageId);
  return history.slice(last + 1)
    .filter(({ messageId, parts }) =>
      !byId.get(messageId)?.some((it) => jsonEquals(parts, it.parts))
    );
}
