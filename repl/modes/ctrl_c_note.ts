/** What to tell someone who has pressed Ctrl-C. */
import type { Agent } from "../../lib/client/agent.ts";
import { tasksByMessageId } from "../../lib/client/tasks/find_task.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import { shortId } from "../../lib/view/result.ts";
import { paint } from "../../lib/view/text.ts";
import type { Dispatcher } from "../dispatcher.ts";

/** The milliseconds to wait for stopped work to end, and for each call that looks for its task. */
const GRACE = 1000;

/**
 * The note to print after Ctrl-C. If the stopped work called the agent (in exchanges numbered above
 * `since`), the note names the task that may still be running.
 */
export async function interruptionNote(
  work: Promise<unknown>,
  since: number,
  { workspace, chat, shell }: Dispatcher,
): Promise<string> {
  await Promise.race([work.catch(() => {}), new Promise((done) => setTimeout(done, GRACE))]);
  const { agent, conversation } = workspace;
  // A command that is stopped cancels its own tasks.
  const made = chat || shell.source
    ? agent.traffic.filter(({ id, via }) => id > since && !via)
    : [];
  const cutOff = made.findLast(({ operation, response, events }) =>
    operation.startsWith("send") && response?.body === undefined && events.length === 0
  );
  const head = paint("yellow", "Interrupted.");
  if (cutOff && !await findTaskOf(cutOff, agent)) {
    // The new task is unknown, and `cancel()` with no id must not cancel the previous one.
    conversation.latestTaskId = undefined;
    const next = chat
      ? "/tasks all lists the agent's tasks"
      : "find it with .tasks all, and stop it with cancel(id)";
    return `${head} The task may still be running:\n${next}.`;
  }
  const task = made.length > 0 ? conversation.latest?.task : undefined;
  if (!task || phaseOf(task.status.state) !== "running") return head;
  const next = chat ? "/cancel stops it" : "cancel() stops it, and wait() waits for it";
  return `${head} Task ${shortId(task.id)} may still be running:\n${next}.`;
}

/**
 * A blocking send that was stopped never returned its task's id, so this searches the agent's tasks
 * for the message. Reading the task makes it the conversation's latest.
 */
async function findTaskOf({ request }: Exchange, agent: Agent): Promise<boolean> {
  const tasks = await tasksByMessageId(agent, { limit: 20, timeout: GRACE });
  const [, task] = tasks.entries().find(([id]) => request.body?.includes(JSON.stringify(id))) ?? [];
  if (!task) return false;
  return await agent.getTask(task, { timeout: GRACE }).then(() => true, () => false);
}
