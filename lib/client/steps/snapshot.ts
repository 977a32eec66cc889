/**
 * A task in the middle or at the end of a stream repeats what was streamed, but without the markers
 * that were on the events. These functions find what it adds.
 */
import { jsonEquals } from "../../protocol/json.ts";
import type { Artifact, Message, Part } from "../../protocol/types.ts";
import { artifactText, isAttachment } from "../tasks/answer.ts";
import { beginsWith } from "../tasks/join_pieces.ts";

/** The parts that an artifact adds to its streamed form, or `undefined` if it replaces that. */
export function partsBeyond(artifact: Artifact, streamed: Artifact): Part[] | undefined {
  const [text, oldText] = [artifactText(artifact), artifactText(streamed)];
  if (!beginsWith(text, oldText) && !beginsWith(oldText, text)) return undefined;
  const oldOthers = streamed.parts.filter(({ text }) => text === undefined);
  let toSkip = oldText.length;
  return artifact.parts.flatMap((part) => {
    if (part.text === undefined) {
      const index = oldOthers.findIndex((old) => jsonEquals(old, part));
      if (index >= 0) oldOthers.splice(index, 1);
      return index >= 0 ? [] : part;
    }
    const rest = part.text.slice(toSkip);
    toSkip = Math.max(0, toSkip - part.text.length);
    return rest === "" ? [] : { ...part, text: rest };
  });
}

/** The files and data that an artifact adds to those that had its text under other ids. */
export function attachmentsBeyond({ parts }: Artifact, replaced: Artifact[]): Part[] {
  const old = replaced.flatMap((artifact) => artifact.parts.filter(isAttachment));
  return parts.filter((part) => isAttachment(part) && !old.some((it) => jsonEquals(it, part)));
}

/** Messages without those that were streamed. An agent may have given them new ids. */
export function messagesBeyond(messages: Message[], streamed: Message[]): Message[] {
  const contentOf = ({ parts }: Message): string => JSON.stringify(parts);
  const unmatched = Map.groupBy(streamed, contentOf);
  return messages.filter((message) => !unmatched.get(contentOf(message))?.pop());
}
