/** How the one-shot commands that follow a task report on it. */
import type { Agent } from "../client/agent.ts";
import type { EventStream } from "../client/event_stream.ts";
import { Result } from "../client/result.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import { phaseOf } from "../protocol/states.ts";
import { statusLine } from "../view/result.ts";
import { oneLine, paint } from "../view/text.ts";
import { EXIT_CODES } from "./exit.ts";
import { printAnswer, printStream } from "./live_answer.ts";
import { printData } from "./output.ts";
import type { Session } from "./session.ts";
import { spinner, stderr, stdout } from "./terminal.ts";

/** Waits for a result and prints it. Gives the exit status. */
export async function reportResult(
  session: Session,
  agent: Agent,
  start: () => Promise<Result>,
  asData: (result: Result) => unknown = (result) => result,
): Promise<number> {
  const result = await announced(session, agent, async () => {
    using _ = spinner(() => "waiting for the agent");
    return await start();
  }).catch((error) => {
    const partial = error instanceof A2ashError && session.format === "text" && error.task;
    if (partial && phaseOf(partial.status.state) === "running") {
      const origin = { agent, exchanges: [], findings: [], duration: 0 };
      printAnswer(
        new Result({ task: { ...partial, status: { state: partial.status.state } } }, origin),
      );
    }
    throw error;
  });
  if (session.format === "text") printAnswer(result);
  else await printData(asData(result), session.format);
  return conclude(session, result);
}

/** Prints a stream as it arrives: its answer or, if `raw`, its events. Gives the exit status. */
export async function reportStream(
  session: Session,
  agent: Agent,
  stream: EventStream,
  raw = false,
): Promise<number> {
  const { format } = session;
  if (!agent.canStream) {
    stderr.line(paint("dim", "note: the agent does not stream, so it is polled"));
  }
  const result = await announced(session, agent, async () => {
    if (format === "text" && !raw) return await printStream(stream);
    for await (const batch of stream.batches()) {
      if (format !== "yaml") {
        stdout.text(batch.map((event) => `${JSON.stringify(event)}\n`).join(""));
      } else for (const event of batch) await printData(event, format, { series: true });
    }
    return await stream;
  });
  return conclude(session, result, stream);
}

/** Runs a wait, naming its task as soon as that is known, so that no ending can lose the id. */
async function announced(
  session: Session,
  agent: Agent,
  wait: () => Promise<Result>,
): Promise<Result> {
  let running: string | undefined;
  const stop = agent.watch(({ result: { taskId, task }, request }) => {
    if (running || request || !taskId || phaseOf(task?.status.state) === "ended") return;
    running = taskId;
    stderr.line(paint("dim", `task ${oneLine(taskId)}`));
  });
  try {
    return await wait();
  } catch (error) {
    const cutShort = session.signal.aborted ||
      (error instanceof A2ashError && error.code === "timeout");
    const words = running ? ["get", running, "--wait"] : ["list"];
    if (cutShort) {
      stderr.line(`The task may still be running: ${session.commandLine("task", ...words)}`);
    }
    if (cutShort && running) {
      stderr.line(`To cancel it: ${session.commandLine("task", "cancel", running)}`);
    }
    throw error;
  } finally {
    stop();
  }
}

/** Prints a result's state and the command that carries on from it. Gives the exit status. */
export function conclude(session: Session, result: Result, stream?: EventStream): number {
  const { state, task, taskId = "", answer, text } = result;
  const phase = state === "message" ? "ended" : phaseOf(task?.status.state);
  const lost = phase === "ended" && state !== "completed" && state !== "message";
  stderr.line(statusLine(result, { wholeIds: true, stats: stream?.stats }));
  // The reason for a failure must reach a person even when stdout is going elsewhere.
  if (answer.statusText && (!text.includes(answer.statusText) || (lost && !stdout.isTerminal))) {
    stderr.line(oneLine(answer.statusText));
  }
  const next = (label: string, ...words: string[]): void =>
    stderr.line(paint("dim", `${label}: ${session.commandLine(...words)}`));
  if (result.files.length > 0 && taskId) next("To save the files", "task", "download", taskId);
  // Some agents keep the conversation by its context alone.
  const context = result.contextId ? ["--context-id", result.contextId] : [];
  if (phase === "waiting") next("To answer", "send", "TEXT", "--task-id", taskId, ...context);
  if (phase === "running") next("To wait for it", "task", "get", taskId, "--wait");
  if (phase === undefined) {
    throw new A2ashError(
      "protocol",
      `Cannot tell how the task ended: its state is ${excerpt(task?.status.state)}`,
    );
  }
  return lost ? EXIT_CODES.task : 0;
}
