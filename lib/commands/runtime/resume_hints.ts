/**
 * However a wait for a task ends, prints the task's id and the commands that continue from there.
 */
import type { Agent } from "../../client/agent.ts";
import type { Result } from "../../client/result.ts";
import { tasksByMessageId } from "../../client/tasks/find_task.ts";
import { A2ashError } from "../../protocol/error.ts";
import { phaseOf } from "../../protocol/states.ts";
import type { Message, Task } from "../../protocol/types.ts";
import { oneLine, paint } from "../../view/text.ts";
import type { CommandSession } from "./session.ts";
import { stderr } from "../../terminal/channels.ts";

/** The search for an interrupted send's task is optional, so it must not delay the exit. */
const SEARCH = { timeout: 1000, limit: 10 };

/** What is being waited for. */
export interface AwaitedTask {
  /** The task, if the user named it. */
  taskId?: string;
  /** The message that was sent, if any. */
  message?: Message;
}

/** Runs a wait, and prints the task's id as soon as it is known. */
export async function withResumeHints(
  session: CommandSession,
  agent: Agent,
  { message, taskId = message?.taskId }: AwaitedTask,
  wait: () => Promise<Result>,
): Promise<Result> {
  let named = false;
  function name(): void {
    if (!taskId || named) return;
    named = true;
    stderr.line(paint("dim", `task ${oneLine(taskId)}`));
  }
  const stop = agent.watch(({ result, request }) => {
    taskId = result.taskId ?? taskId;
    if (message && !request && phaseOf(result.task?.status.state) !== "ended") name();
  });
  // A closed pipe ends the process before the status line is printed, so the id is printed on exit.
  addEventListener("unload", name);
  try {
    return await wait();
  } catch (error) {
    if (session.signal.aborted || (error instanceof A2ashError && error.code === "timeout")) {
      taskId ??= message && (await tasksByMessageId(agent, SEARCH)).get(message.messageId)?.id;
      name();
      adviseOnRunning(session, taskId);
    } else if (error instanceof A2ashError && isAtWork(error.task)) {
      adviseOnRunning(session, error.task?.id);
    }
    throw error;
  } finally {
    removeEventListener("unload", name);
    stop();
  }
}

/** Prints commands that the user can run next, each after its label. */
export function suggestCommands(
  session: CommandSession,
  ...steps: [label: string, words: string[]][]
): void {
  const lines = session.settings.agentCard === "demo"
    ? ["The demo agent ends with this command. To keep its tasks, use a2ash demo or demo-server"]
    : steps.map(([label, words]) => `${label}: ${session.commandLine(...words)}`);
  stderr.line(paint("dim", lines.join("\n")));
}

/** Whether a task is running. One with no state is not waited for. */
function isAtWork(task: Task | undefined): boolean {
  const state = task?.status.state;
  return phaseOf(state) === "running" && state !== "TASK_STATE_UNSPECIFIED";
}

function adviseOnRunning(session: CommandSession, taskId: string | undefined): void {
  const label = "The task may still be running";
  if (!taskId) return suggestCommands(session, [label, ["task", "list"]]);
  const cancel = ["task", "cancel", taskId];
  suggestCommands(session, [label, ["task", "get", taskId, "--wait"]], ["To cancel it", cancel]);
}
