import type { Message, Task } from "../protocol/types.ts";
import { artifactText, messageText } from "./answer.ts";

/**
 * What was said in some tasks, oldest first. The tasks come latest first, as A2A lists them. Each
 * artifact becomes a message of the agent, since that is where most answers are.
 */
export function transcript(tasks: Task[]): Message[] {
  const seen = new Set<string>();
  return tasks.toReversed().flatMap(({ id: taskId, contextId, history = [], ...task }) => {
    const closing = task.status.message;
    const earlier = history.filter(({ messageId }) => messageId !== closing?.messageId);
    const answers = (task.artifacts ?? []).map((artifact): Message => {
      const text = artifactText(artifact);
      const others = artifact.parts.filter((part) => part.text === undefined);
      const parts = text ? [{ text }, ...others] : others;
      return { messageId: `${taskId}/${artifact.artifactId}`, role: "ROLE_AGENT", parts };
    });
    const repeats = closing?.parts.length === 1 &&
      answers.some((answer) => messageText(answer) === closing.parts[0].text);
    return [...earlier, ...answers, ...closing && !repeats ? [closing] : []]
      .filter(({ messageId }) => !seen.has(messageId) && seen.add(messageId))
      .map((message) => ({ taskId, contextId, ...message }));
  });
}
