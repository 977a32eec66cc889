/** Separates one turn's answer from its steps. */
import { phaseOf } from "../../protocol/states.ts";
import type { Message, SendMessageResponse, Task } from "../../protocol/types.ts";
import { type Answer, answerOf, withStatusInHistory } from "../tasks/answer.ts";
import { CONVENTIONS } from "./conventions.ts";
import { decisionIn } from "./decision.ts";
import { placeOf, taskWithoutMarked, withoutMarked } from "./markers.ts";
import { logOf, readHolder, readTask, unansweredApprovals } from "./read_steps.ts";
import { withoutRepeats } from "./repeats.ts";
import type { Step, Usage } from "./step.ts";
import { type PendingApproval, StepLog } from "./step_log.ts";

/**
 * What a turn said, and how it got there.
 *
 * @internal
 */
export interface TurnOutcome {
  answer: Answer;
  /** The steps, among which are any progress notes that repeat the answer. */
  steps: Step[];
  usage?: Usage;
  approvals: PendingApproval[];
  /** Whether the agent is known to report the tools that it calls. */
  reportsTools: boolean;
  /** Whether it reports them only in a stream. */
  toolsOnlyInStreams: boolean;
  /** Why some tool calls may be missing from the steps. */
  missingTools?: string;
}

/** A task with only what belongs to its answer. It is the same object if that is everything. */
export function answerPartOf(task: Task): Task {
  return withoutRepeats(taskWithoutMarked(task));
}

/** How a turn began. */
export interface TurnStart {
  /** The task as it stood then. */
  before?: Task;
  /** The message that was sent. */
  sent?: Message;
}

/** The log for a turn that is beginning. */
export function startLog({ before, sent }: TurnStart): StepLog {
  let earlier: StepLog | undefined;
  const log = new StepLog(() => before && (earlier ??= logOf(before)));
  const decision = sent && decisionIn(sent);
  log.missingTools = decision?.convention.unreportedAfterDecision;
  if (decision?.approved === false) log.calls.denials.push(...decision.requests);
  return log;
}

/** The outcome of a response that was not streamed. */
export function outcomeOfResponse(response: SendMessageResponse, start: TurnStart): TurnOutcome {
  const { task, message } = response;
  const { before } = start;
  const log = startLog(start);
  if (task) readTask(log, task, before?.id === task.id ? before : undefined, start.sent);
  if (message) readHolder(log, message, placeOf(message), {});
  const unmarked = {
    task: task && answerPartOf(task),
    message: message && withoutMarked(message, placeOf(message)),
  };
  return outcomeOf(task, log, answerOf(unmarked, before && answerPartOf(before)));
}

/** Puts together a turn's log and its answer. `task` is the task as the agent sent it. */
export function outcomeOf(task: Task | undefined, log: StepLog, answer: Answer): TurnOutcome {
  const { usage, reportsTools, toolsOnlyInStreams, missingTools } = log;
  const steps = log.steps.map((step) => ({ ...step }));
  const approvals = task && phaseOf(task.status.state) === "waiting" ? pendingIn(task, log) : [];
  if (approvals.length > 0 && answer.text === answer.words && answer.statusText === "") {
    const words = afterLastResult(answer.words, steps);
    answer = { ...answer, words, text: words };
  }
  const questions = new Set(approvals.flatMap(({ request }) => request.question ?? []));
  const more = [...questions].filter((question) => !answer.text.includes(question));
  // If the whole text never came, its draft is the best answer that there is.
  const asksInWords = task?.status.state === "TASK_STATE_INPUT_REQUIRED" && approvals.length === 0;
  if (answer.text === "" && (asksInWords || task?.status.state === "TASK_STATE_COMPLETED")) {
    more.push(log.draft || log.perhapsAnswer);
  }
  const extended = (text: string): string => [text, ...more].filter(Boolean).join("\n");
  if (more.length > 0) {
    answer = { ...answer, words: extended(answer.words), text: extended(answer.text) };
  }
  return { answer, steps, usage, approvals, reportsTools, toolsOnlyInStreams, missingTools };
}

/** Words from the history, without the notes that led up to tool calls which have ended. */
function afterLastResult(words: string, steps: Step[]): string {
  const waiting = steps.findIndex((step) => step.kind === "tool" && !step.done);
  const earlier = waiting < 0 ? steps : steps.slice(0, waiting);
  for (const step of earlier.slice(0, earlier.findLastIndex(({ kind }) => kind === "tool") + 1)) {
    const note = step.kind === "progress" ? step.text.trim() : "";
    if (note && words.trimStart().startsWith(note)) {
      words = words.trimStart().slice(note.length).trimStart();
    }
  }
  return words;
}

function pendingIn(task: Task, log: StepLog): PendingApproval[] {
  if (log.approvals.size > 0) return [...log.approvals.values()];
  for (const convention of CONVENTIONS) {
    const request = convention.assumeRequest?.(task);
    if (request) return [{ request, convention }];
  }
  if (log.steps.some(({ kind }) => kind !== "progress")) return [];
  // The agent may have left the task exactly as it was.
  return unansweredApprovals(withStatusInHistory(task));
}
