/** What a client ends up knowing from an answer, be it a task or the events of a stream. */

import { elements, isObject, members } from "../../lib/protocol/json.ts";
import type { JsonObject, TaskState } from "../../lib/protocol/types.ts";
import { eventView, stateIn, taskIdIn } from "./events.ts";

/** A step's `outcome`. */
export interface TaskOutcome {
  taskId?: string;
  /** The last state that the answer gave. */
  state?: TaskState;
  /**
   * The artifacts in the order of their ids, with chunks put together as A2A §4.2.2 says. Each run
   * of text is one part, so that two ways of cutting the same content are equal. A file's URL has
   * no query, since an agent may sign it afresh for each answer.
   */
  artifacts: { artifactId: string; parts: JsonObject[] }[];
}

/**
 * The outcome of some results or events. Unlike the client's `TaskBuilder`, it repairs nothing that
 * frameworks get wrong, since tests judge it.
 */
export function outcomeOf(payloads: readonly unknown[]): TaskOutcome {
  const outcome: Omit<TaskOutcome, "artifacts"> = {};
  const artifacts = new Map<string, JsonObject[]>();

  function take(artifact: unknown, append: boolean): void {
    const id = String(members(artifact).artifactId);
    const parts = append ? artifacts.get(id) ?? [] : [];
    for (const part of elements(members(artifact).parts)) addPart(parts, members(part));
    artifacts.set(id, parts);
  }

  for (const payload of payloads) {
    const { artifact, append, artifacts: snapshot } = members(eventView(payload));
    outcome.taskId ??= taskIdIn(payload);
    outcome.state = stateIn(payload) ?? outcome.state;
    if (isObject(artifact)) take(artifact, append === true);
    for (const each of elements(snapshot)) take(each, false);
  }
  const ids = [...artifacts.keys()].sort();
  return {
    ...outcome,
    artifacts: ids.map((id) => ({ artifactId: id, parts: artifacts.get(id)! })),
  };
}

function addPart(parts: JsonObject[], { text, metadata: _, ...content }: JsonObject): void {
  const last = parts.at(-1);
  if (typeof content.url === "string") content.url = content.url.split("?", 1)[0];
  if (typeof text !== "string") parts.push(content);
  else if (typeof last?.text === "string") last.text += text;
  else if (text !== "") parts.push({ text });
}
