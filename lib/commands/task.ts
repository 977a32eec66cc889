import type { Result } from "../client/result.ts";
import { transcript } from "../client/tasks/transcript.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import { transcriptView } from "../view/tasks.ts";
import type { Command } from "../args/command.ts";
import { printAnswer } from "../terminal/print_answer.ts";
import { conclude, reportResult, reportStream } from "./runtime/report_task.ts";
import { printData } from "../terminal/print_data.ts";
import { byDefault, id, param, type Params, toggle } from "../args/params.ts";
import { pushConfig } from "./task_push_config.ts";
import { type CommandSession, type SessionCommand, sessionCommand } from "./runtime/session.ts";
import { SHARED_FLAGS } from "../args/shared_flags.ts";
import { taskList } from "./task_list.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const taskId = param("<task-id>", "the task's id", id);

/** `task`. */
export const command: Command = {
  commands: {
    "get": onTask({
      summary: "Print a task's answer and state",
      params: {
        taskId,
        history: SHARED_FLAGS.history,
        wait: toggle("--wait", "poll until the task has ended or needs input"),
      },
      examples: ["task get TASK_ID -a localhost:9999"],
      run: (session, { taskId, wait }) => get(session, taskId, wait),
    }),
    "list": taskList,
    "history": onTask({
      summary: "Print a conversation, oldest first",
      params: {
        contextId: param("<context-id>", "the id of the conversation, or of one of its tasks", id),
      },
      examples: ["task history CONTEXT_ID -a localhost:9999"],
      run: (session, { contextId }) => history(session, contextId),
    }),
    "cancel": onTask({
      summary: "Ask the agent to cancel a task",
      params: { taskId },
      examples: ["task cancel TASK_ID -a localhost:9999"],
      run: (session, { taskId }) => cancel(session, taskId),
    }),
    "subscribe": onTask({
      summary: "Follow a task until it has ended or needs input",
      params: {
        taskId,
        stream: toggle("--stream", "print the answer as it arrives (the default)"),
        raw: toggle("--raw", "print each event as a line of JSON"),
      },
      examples: ["task subscribe TASK_ID -a localhost:9999"],
      run: (session, { taskId, raw }) => subscribe(session, taskId, raw),
    }),
    "download": onTask({
      summary: "Save a task's files, overwriting nothing",
      params: { taskId, dir: byDefault(".", param("--dir <dir>", "the folder to save them in")) },
      examples: ["task download TASK_ID -a localhost:9999"],
      run: (session, { taskId, dir }) => download(session, taskId, dir),
    }),
    "push-config": pushConfig,
  },
  examples: ["task list -a localhost:9999", "task get TASK_ID --wait -a localhost:9999"],
};

/** Declares a command on an existing task. With `-a demo`, its error explains why there is none. */
function onTask<P extends Params>(command: SessionCommand<P>): Command {
  return sessionCommand<P>({
    ...command,
    run: (session, ...rest) =>
      command.run(session, ...rest).catch((error) => {
        const refused = error instanceof A2ashError && error.code === "agent";
        if (refused && session.settings.agentCard === "demo") {
          error.hint = "each -a demo starts with no tasks; to keep them, run a2ash demo-server";
        }
        throw error;
      }),
  });
}

async function get(session: CommandSession, taskId: string, wait?: boolean): Promise<number> {
  const agent = await session.connect();
  const options = { historyLength: session.settings.history };
  if (!wait) return await show(session, await agent.getTask(taskId, options));
  const print = (result: Result): Promise<void> => printTask(session, result);
  return await reportResult(session, agent, () => agent.wait(taskId, options), { taskId, print });
}

async function cancel(session: CommandSession, taskId: string): Promise<number> {
  const agent = await session.connect();
  return await show(session, await agent.cancel(taskId));
}

/** Prints a task as it stands. Reading it has succeeded whatever its state, so the status is 0. */
async function show(session: CommandSession, result: Result): Promise<number> {
  await printTask(session, result);
  conclude(session, result);
  return 0;
}

async function printTask({ format, settings }: CommandSession, result: Result): Promise<void> {
  if (format !== "text") await printData(result.task, format);
  else if (settings.history) stdout.line(transcriptView(transcript([result.task!])));
  else printAnswer(result);
}

async function history(session: CommandSession, contextId: string): Promise<void> {
  const agent = await session.connect();
  const messages = await agent.history(contextId).catch((error) => {
    if (error instanceof A2ashError && error.wire?.name === "TaskNotFoundError") {
      error.message = `Cannot find a conversation or a task with the id ${excerpt(contextId)}`;
      if (agent.endpoint.version === "0.3") {
        error.hint = "A2A 0.3 cannot list tasks: give a task's id";
      }
    }
    throw error;
  });
  if (session.format !== "text") await printData(messages, session.format);
  else if (messages.length > 0) stdout.line(transcriptView(messages));
  else stderr.line("The agent has kept no messages");
}

async function subscribe(session: CommandSession, taskId: string, raw?: boolean): Promise<number> {
  const agent = await session.connect();
  return await reportStream(session, agent, agent.subscribe(taskId), { taskId, raw }).catch(
    (error) => {
      if (error instanceof A2ashError && error.wire?.name === "UnsupportedOperationError") {
        error.hint = `if the task has ended, read it: ${
          session.commandLine("task", "get", taskId)
        }`;
      }
      throw error;
    },
  );
}

async function download(session: CommandSession, taskId: string, dir: string): Promise<void> {
  const agent = await session.connect();
  const result = await agent.getTask(taskId, { historyLength: 0 });
  if (result.files.length === 0) {
    throw new A2ashError("agent", `Cannot download: the task is ${result.state} and has no files`, {
      hint: `its text and data are printed by ${session.commandLine("task", "get", taskId)}`,
    });
  }
  const paths = await result.download(dir);
  if (session.format === "text") stdout.text(`${paths.join("\n")}\n`);
  else await printData(paths, session.format);
}
