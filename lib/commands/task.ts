import type { Result } from "../client/result.ts";
import { transcript } from "../client/transcript.ts";
import type { Command } from "../deps/commander.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import { transcriptView } from "../view/tasks.ts";
import { examples, id } from "./flags.ts";
import { printAnswer } from "./live_answer.ts";
import { conclude, reportResult, reportStream } from "./outcome.ts";
import { printData } from "./output.ts";
import { definePushConfig } from "./push_config.ts";
import { runSession, type Session } from "./session.ts";
import { SHARED_FLAGS } from "./shared_flags.ts";
import { defineList } from "./task_list.ts";
import { stderr, stdout } from "./terminal.ts";

/** Declares `task`. */
export function define(task: Command): void {
  /** A subcommand that takes one id, which it uses in its example. */
  function subcommand<Flags>(
    name: string,
    summary: string,
    run: (session: Session, id: string, flags: Flags) => Promise<number | void>,
    noun = "task",
  ): Command {
    const command = task.command(name).description(summary)
      .argument(`<${noun}-id>`, `the ${noun}'s id`, id)
      .action((given, flags) =>
        runSession(command, (session) => run(session, given, flags).catch(explainDemo(session)))
      );
    return examples(command, `task ${name} ${noun.toUpperCase()}_ID -a localhost:9999`);
  }

  subcommand("get", "Print a task's answer and state", get)
    .option(SHARED_FLAGS.history.usage, SHARED_FLAGS.history.help)
    .option("--wait", "poll until the task has ended or needs input");
  defineList(task.command("list"));
  subcommand(
    "history",
    "Print a conversation, oldest first; a task's id will do",
    history,
    "context",
  );
  subcommand("cancel", "Ask the agent to cancel a task", cancel);
  subcommand("subscribe", "Follow a task until it has ended or needs input", subscribe)
    .option("--stream", "print the answer as it arrives (the default)")
    .option("--raw", "print each event as a line of JSON");
  subcommand("download", "Save a task's files, overwriting nothing", download)
    .option("--dir <dir>", "the folder to save them in", ".");
  definePushConfig(task.command("push-config"));
  examples(task, "task list -a localhost:9999", "task get TASK_ID --wait -a localhost:9999");
}

function explainDemo({ settings }: Session): (error: unknown) => never {
  return (error) => {
    if (settings.agentCard === "demo" && error instanceof A2ashError && error.code === "agent") {
      error.hint = "each -a demo starts with no tasks; to keep them, run a2ash demo-server";
    }
    throw error;
  };
}

async function get(session: Session, taskId: string, flags: { wait?: boolean }): Promise<number> {
  const agent = await session.connect();
  const options = { historyLength: session.settings.history };
  if (!flags.wait) return await show(session, await agent.getTask(taskId, options));
  const print = (result: Result): Promise<void> => printTask(session, result);
  return await reportResult(session, agent, () => agent.wait(taskId, options), { taskId, print });
}

async function cancel(session: Session, taskId: string): Promise<number> {
  const agent = await session.connect();
  return await show(session, await agent.cancel(taskId));
}

/** Reports a task that was not waited for, so that whatever its state, the command has succeeded. */
async function show(session: Session, result: Result): Promise<number> {
  await printTask(session, result);
  conclude(session, result);
  return 0;
}

async function printTask({ format, settings }: Session, result: Result): Promise<void> {
  if (format !== "text") await printData(result.task, format);
  else if (settings.history) stdout.line(transcriptView(transcript([result.task!])));
  else printAnswer(result);
}

async function history(session: Session, contextId: string): Promise<void> {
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

async function subscribe(
  session: Session,
  taskId: string,
  { raw }: { raw?: boolean },
): Promise<number> {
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

async function download(session: Session, taskId: string, { dir }: { dir: string }): Promise<void> {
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
