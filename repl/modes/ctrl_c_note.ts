/** What to tell someone who has pressed Ctrl-C. */
import type { Agent } from "../../lib/client/agent.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import { shortId } from "../../lib/view/result.ts";
import { paint } from "../../lib/view/text.ts";
import type { Dispatcher } from "../dispatcher.ts";

/** How long stopped work has to tidy up, and the agent to say which task a message began. */
const GRACE = 1000;

/** Says that work was stopped and, if it began after exchange `since`, what may still be running. */
export async function interruptionNote(
  work: Promise<unknown>,
  since: number,
  { workspace, chat, shell }: Dispatcher,
): Promise<string> {
  await Promise.race([work.catch(() => {}), new Promise((done) => setTimeout(done, GRACE))]);
  const { agent, conversation } = workspace;
  // A command that is stopped cancels its own tasks.
  const made = chat || shell.source ? agent.traffic.filter(({ id }) => id > since) : [];
  const cutOff = made.findLast(({ operation, response, events }) =>
    operation.startsWith("send") && response?.body === undefined && events.length === 0
  );
  const head = paint("yellow", "Interrupted.");
  if (cutOff && !await sightTaskOf(cutOff, agent)) {
    // A bare cancel() must not fall on the task before it.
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

/** A send that blocks names its task only when it ends, so the task is looked for by its message. */
async function sightTaskOf({ request }: Exchange, agent: Agent): Promise<boolean> {
  try {
    const tasks = await agent.listTasks({ limit: 20, historyLength: 100, timeout: GRACE });
    const task = tasks.find(({ history }) =>
      history?.some(({ messageId }) =>
        messageId && request.body?.includes(JSON.stringify(messageId))
      )
    );
    return task !== undefined && Boolean(await agent.getTask(task, { timeout: GRACE }));
  } catch {
    return false;
  }
}
