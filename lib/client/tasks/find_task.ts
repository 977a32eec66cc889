import type { Task } from "../../protocol/types.ts";
import type { Agent } from "../agent.ts";
import type { ListTasksOptions } from "../options.ts";

/** How many of each task's latest messages are searched. */
const HISTORY_LENGTH = 100;

/**
 * The agent's latest tasks, by the ids of the messages in them. A blocking send that is cut short
 * never gives its task's id, but the task's history has the message. If tasks cannot be listed, the
 * map is empty.
 */
export async function tasksByMessageId(
  agent: Agent,
  search: Pick<ListTasksOptions, "limit" | "timeout">,
): Promise<Map<string, Task>> {
  const tasks = await agent.listTasks({ ...search, historyLength: HISTORY_LENGTH })
    .then(null, () => []);
  // Some agents copy a message into later tasks of its context. The oldest comes last, and wins.
  return new Map(
    tasks.flatMap((task) =>
      (task.history ?? []).flatMap(({ messageId }) => messageId ? [[messageId, task]] : [])
    ),
  );
}
