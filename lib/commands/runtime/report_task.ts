/** How the one-shot commands that follow a task report on it. */
import type { Agent } from "../../client/agent.ts";
import { messageText } from "../../client/tasks/answer.ts";
import { showsAnsweredQuestion } from "../../client/tasks/answered_question.ts";
import type { EventStream } from "../../client/event_stream.ts";
import { Result } from "../../client/result.ts";
import { A2ashError } from "../../protocol/error.ts";
import { excerpt } from "../../protocol/json.ts";
import { phaseOf } from "../../protocol/states.ts";
import { approvalLines, noAnswerLines, statusLine } from "../../view/result.ts";
import { oneLine, paint } from "../../view/text.ts";
import { type AwaitedTask, suggestCommands, withResumeHints } from "./resume_hints.ts";
import { EXIT_CODES } from "../../terminal/exit.ts";
import { printAnswer, printStream } from "../../terminal/print_answer.ts";
import { printData, printSeries } from "../../terminal/print_data.ts";
import type { CommandSession } from "./session.ts";
import { exitOnClosedPipe, spinner, stderr, stdout } from "../../terminal/channels.ts";

/** Options for reporting on a task. */
export interface ReportOptions extends AwaitedTask {
  /** Prints the result, in place of the default: its answer as text, or its response as data. */
  print?(result: Result): Promise<void>;
  /** Whether to print a stream's events rather than its answer. */
  raw?: boolean;
  /** Whether the agent was asked to return before it had worked on the message. */
  isAsync?: boolean;
}

/** Waits for a result and prints it. Gives the exit status. */
export async function reportResult(
  session: CommandSession,
  agent: Agent,
  start: () => Promise<Result>,
  options: ReportOptions,
): Promise<number> {
  const { format } = session;
  async function wait(): Promise<Result> {
    using _ = spinner(() => "waiting for the agent");
    return await start();
  }
  const result = await withResumeHints(session, agent, options, async () => {
    const result = await wait().catch((error) => {
      if (error instanceof A2ashError && format === "text") printPartial(error, agent);
      throw error;
    });
    if (options.print) await options.print(result);
    else if (format === "text") printAnswer(result);
    else await printData(result, format);
    return result;
  });
  const { before, task } = result;
  if (!options.isAsync || !task || !showsAnsweredQuestion(task, before)) {
    return conclude(session, result);
  }
  // The task still shows the question that was just answered, so it must not be asked again.
  stderr.line(statusLine(result, { wholeIds: true }));
  stderr.line("The reply was sent; the task has not moved on yet");
  suggestCommands(session, ["To see what follows", ["task", "get", task.id, "--wait"]]);
  return 0;
}

function printPartial({ task }: A2ashError, agent: Agent): void {
  if (!task || phaseOf(task.status.state) !== "running") return;
  const record = { exchanges: [], findings: [], duration: 0 };
  printAnswer(
    new Result({ task: { ...task, status: { state: task.status.state } } }, agent, record),
  );
}

/** Prints a stream as it arrives: its answer or, if `raw`, its events. Gives the exit status. */
export async function reportStream(
  session: CommandSession,
  agent: Agent,
  stream: EventStream,
  options: ReportOptions,
): Promise<number> {
  const { format } = session;
  exitOnClosedPipe();
  if (!agent.canStream) {
    stderr.line(paint("dim", "note: the agent does not stream, so it is polled"));
  }
  const result = await withResumeHints(session, agent, options, async () => {
    if (format === "text" && !options.raw) return await printStream(stream);
    for await (const batch of stream.batches()) await printSeries(batch, format);
    return await stream;
  });
  return conclude(session, result, stream);
}

/** Prints a result's state and suggests the next command to run. Gives the exit status. */
export function conclude(session: CommandSession, result: Result, stream?: EventStream): number {
  const { state, task, taskId = "", answer, text } = result;
  const phase = state === "message" ? "ended" : phaseOf(task?.status.state);
  const failed = phase === "ended" && state !== "completed" && state !== "message";
  stderr.line(statusLine(result, { wholeIds: true, stats: stream?.stats }));
  // The reason for a failure must reach a person even when stdout is going elsewhere.
  if (answer.statusText && (!text.includes(answer.statusText) || (failed && !stdout.isTerminal))) {
    stderr.line(oneLine(answer.statusText));
  }
  const isSilent = !text && answer.attachments.length === 0 && result.approvals.length === 0;
  if (result.before && isSilent && result.tools.length === 0) {
    const question = phase === "waiting" && messageText(task?.status.message);
    stderr.line(
      `This turn added nothing${question ? `; the task still asks: ${oneLine(question)}` : ""}`,
    );
  } else for (const line of [...noAnswerLines(result), ...approvalLines(result)]) stderr.line(line);
  const next = (label: string, ...words: string[]): void =>
    suggestCommands(session, [label, words]);
  if (result.files.length > 0 && taskId) next("To save the files", "task", "download", taskId);
  // Some agents keep the conversation by its context alone.
  const context = result.contextId ? ["--context-id", result.contextId] : [];
  const answerWith = (label: string, ...words: string[]): void =>
    next(label, "send", ...words, "--task-id", taskId, ...context);
  if (result.approvals.length > 0) {
    answerWith("To approve", ...decisionFlags(result, true));
    answerWith("To deny", ...decisionFlags(result, false));
  }
  // A request that names no tool may be any question, so text may be the answer to it.
  if (phase === "waiting" && !result.approvals.some(({ name }) => name)) {
    answerWith("To answer", "TEXT");
  }
  if (phase === "running") next("To wait for it", "task", "get", taskId, "--wait");
  if (phase === undefined) {
    throw new A2ashError(
      "protocol",
      `Cannot tell how the task ended: its state is ${excerpt(task?.status.state)}`,
    );
  }
  return failed ? EXIT_CODES.task : 0;
}

/**
 * The flags of `send` for a decision. If the task will not show its request again, they spell it
 * out.
 */
function decisionFlags(result: Result, approved: boolean): string[] {
  const { approvals } = result.outcome;
  const isForgotten = approvals.some(({ request, convention }) =>
    request.transient || (convention.assumeRequest && approvals.length > 1)
  );
  if (!isForgotten) return [approved ? "--approve" : "--deny"];
  return result.decision(approved).parts.flatMap((
    { data },
  ) => ["--data-part", JSON.stringify(data)]);
}
