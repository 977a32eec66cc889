import { jsonEquals } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { Task } from "../../protocol/types.ts";

/**
 * Whether a task still waits on a question that has been answered, as it may just after a reply
 * that was sent with `returnImmediately`. `before` is the task as it stood before the reply.
 * Without it, only a history that ends with the reply can show this.
 */
export function showsAnsweredQuestion({ id, status, history = [] }: Task, before?: Task): boolean {
  const { state, timestamp, message: question } = status;
  if (phaseOf(state) !== "waiting") return false;
  // The Python SDK moves the question into the history as soon as the reply arrives.
  if (before?.id === id) {
    return state === before.status.state && timestamp === before.status.timestamp &&
      (!question || jsonEquals(question, before.status.message));
  }
  const asked = history.at(-2);
  return history.at(-1)?.role === "ROLE_USER" && asked?.role === "ROLE_AGENT" &&
    (!question ||
      (question.messageId === asked.messageId && jsonEquals(question.parts, asked.parts)));
}
