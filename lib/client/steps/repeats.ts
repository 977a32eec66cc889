/** Finds an artifact that only repeats the text which an earlier artifact held as tokens. */
import type { Artifact, Task } from "../../protocol/types.ts";
import { artifactText } from "../tasks/answer.ts";

/** The names that agents give to an artifact of tokens, which a server may have joined. */
const TOKENS_NAME = /stream|partial|delta|token|chunk/i;

/** Whether an artifact holds tokens. Two artifacts that each say "yes" in one piece are two answers. */
export function holdsTokens({ name, parts }: Artifact): boolean {
  return parts.length > 1
    ? parts[0].text !== undefined && parts[1].text !== undefined
    : TOKENS_NAME.test(name ?? "");
}

/** Whether an artifact has, in one piece, the text of some tokens. */
export function repeatsTokens({ parts }: Artifact, tokens: string): boolean {
  const texts = parts.filter(({ text }) => text);
  return texts.length === 1 && tokens !== "" && texts[0].text!.trim() === tokens;
}

/** An artifact's files and data, or `undefined` if it has only text. */
export function withoutText(artifact: Artifact): Artifact | undefined {
  const parts = artifact.parts.filter(({ text }) => text === undefined);
  return parts.length > 0 ? { ...artifact, parts } : undefined;
}

/** A task without the text that repeats earlier tokens. It is the same object if there is none. */
export function withoutRepeats(task: Task): Task {
  if (!task.artifacts || task.artifacts.length < 2) return task;
  let [tokens, changed] = ["", false];
  const artifacts = task.artifacts.flatMap((artifact) => {
    if (repeatsTokens(artifact, tokens)) {
      [tokens, changed] = ["", true];
      return withoutText(artifact) ?? [];
    }
    if (holdsTokens(artifact)) tokens = artifactText(artifact).trim();
    return artifact;
  });
  return changed ? { ...task, artifacts } : task;
}
