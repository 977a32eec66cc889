/** Works out what one turn of a conversation said, leaving out what earlier turns did. */
import { jsonEquals } from "../protocol/json.ts";
import { phaseOf } from "../protocol/states.ts";
import type { Artifact, Message, Part, SendMessageResponse, Task } from "../protocol/types.ts";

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
  /** The text of its status message, whether or not that is part of the answer. */
  statusText: string;
  /** Every part that is not text. */
  attachments: Part[];
}

/** An artifact's text. Its parts are chunks, so nothing comes between them. */
export function artifactText({ parts }: Artifact): string {
  let text = "";
  for (const part of parts) text += part.text ?? "";
  return text;
}

/** A message's text, a line for each part. */
export function messageText(message: Message | undefined): string {
  return message?.parts.flatMap(({ text }) => text || []).join("\n") ?? "";
}

/** The answer in a response. `before` is the task as it stood when the turn began. */
export function answerOf({ task, message }: SendMessageResponse, before?: Task): Answer {
  const earlier = before?.id === task?.id ? before : undefined;
  const artifacts = (task?.artifacts ?? []).flatMap((artifact) => added(artifact, earlier) ?? []);
  const stale = jsonEquals(task?.status.message, earlier?.status.message);
  const status = stale ? undefined : task?.status.message;
  const statusText = messageText(status);

  const texts = artifacts.map(artifactText).filter(Boolean);
  const asks = phaseOf(task?.status.state) === "waiting";
  const said = [asks || texts.length === 0 ? statusText : "", messageText(message)];
  let words = [...new Set(said)].filter((text) => text && !texts.includes(text)).join("\n");
  const completed = task?.status.state === "TASK_STATE_COMPLETED";
  if (task && (asks || completed) && artifacts.length === 0 && !status) {
    words ||= lastWords(task, earlier);
  }

  const attachments = artifacts.flatMap(({ parts }) => parts.filter(isAttachment));
  for (const part of [status, message].flatMap((it) => it?.parts.filter(isAttachment) ?? [])) {
    if (!attachments.some((other) => jsonEquals(other, part))) attachments.push(part);
  }
  return { artifacts, words, statusText, attachments };
}

function isAttachment(part: Part): boolean {
  return part.text === undefined;
}

function added(artifact: Artifact, earlier: Task | undefined): Artifact | undefined {
  const old = earlier?.artifacts?.find(({ artifactId }) => artifactId === artifact.artifactId);
  if (!old?.parts.every((part, index) => jsonEquals(part, artifact.parts[index]))) return artifact;
  const parts = artifact.parts.slice(old.parts.length);
  return parts.length > 0 ? { ...artifact, parts } : undefined;
}

/** Some agents answer only in the history, or only as tokens in their status updates. */
function lastWords({ history = [] }: Task, earlier: Task | undefined): string {
  const old = new Set(
    [earlier?.status.message, ...earlier?.history ?? []].map((it) => it?.messageId),
  );
  return history.slice(history.findLastIndex(({ role }) => role !== "ROLE_AGENT") + 1)
    .filter(({ messageId }) => !old.has(messageId)).map(messageText).join("");
}
