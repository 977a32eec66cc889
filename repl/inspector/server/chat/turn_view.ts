import type { Result } from "../../../../lib/client/result.ts";
import type { Step } from "../../../../lib/client/steps/step.ts";
import type { TurnProgress } from "../../../../lib/client/tasks/send.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { type Exchange, faultOf, type Finding } from "../../../../lib/protocol/exchange.ts";
import { cut } from "../../../../lib/protocol/secrets.ts";
import type { StepView, TurnView } from "../../topics.ts";
import type { PartViewer } from "../part_views.ts";
import { problemOf } from "../problem.ts";

const [MAX_FINDINGS, MAX_STEPS] = [10, 100];
/** How much is shown of a step or a status message. The traffic has all of it. */
const MAX_DETAIL = 2000;
/** Far more is shown of what is to be approved. */
const MAX_APPROVAL = 40_000;

/** What has come of a turn so far. */
export function outcomeOf(turn: TurnProgress, viewer: PartViewer): Partial<TurnView> {
  const { ended, error } = turn;
  const result = turn.current();
  const failure = error instanceof A2ashError ? error : undefined;
  // An abort throws its reason, which is never an error of our own.
  const wasStopped = error !== undefined && !failure && turn.stopped;
  const exchanges = [...new Set([result?.exchanges ?? [], failure?.exchange ?? []].flat())];
  return {
    status: !ended ? "running" : error === undefined ? "done" : wasStopped ? "stopped" : "failed",
    problem: error === undefined || wasStopped ? undefined : problemOf(error),
    exchanges: exchanges.map(({ id }) => id),
    findings: placed([...result?.findings ?? [], ...failure?.exchange?.findings ?? []], exchanges),
    ...result && answerOf(result, viewer, ended && error === undefined),
  };
}

function answerOf(result: Result, viewer: PartViewer, isWhole: boolean): Partial<TurnView> {
  const { state, text, duration, steps, approvals, usage, answer } = result;
  const said = !text ? [] : isWhole ? viewer.parts([{ text }]) : [viewer.growingText(text)];
  const status = answer.statusText.trim();
  const isTold = [{ text }, ...steps.slice(-1)].some((it) =>
    "text" in it && it.text.includes(status)
  );
  return {
    state,
    duration,
    tokens: usage?.total,
    answer: [...said, ...viewer.parts(answer.attachments)],
    note: isWhole && !isTold ? detail(status) : undefined,
    steps: steps.slice(-MAX_STEPS).map(stepView),
    stepCount: steps.length,
    approvals: approvals.map(({ id, name, args, question }) => ({
      id,
      name,
      args: args === undefined ? undefined : cut(JSON.stringify(args), MAX_APPROVAL),
      question: question && !text.includes(question) ? question : undefined,
    })),
  };
}

function stepView(step: Step): StepView {
  if (step.kind !== "tool") {
    return { kind: step.kind, author: step.author, text: detail(step.text) };
  }
  const { kind, author, name, denied, duration } = step;
  const [args, result] = [step.args, step.result]
    .map((value) => value === undefined ? undefined : detail(JSON.stringify(value)));
  return { kind, author, text: detail(name), args, result, denied, duration };
}

function detail(text: string): string {
  // The clone lets go of a long string, which a slice would keep alive.
  return text.length > MAX_DETAIL ? structuredClone(cut(text, MAX_DETAIL)) : text;
}

/** Each fault once, with the number of an exchange that shows it. */
function placed(findings: Finding[], exchanges: Exchange[]): TurnView["findings"] {
  const faults = new Map(findings.map((finding) => [faultOf(finding), finding]));
  return [...faults].slice(0, MAX_FINDINGS).map(([fault, finding]) => ({
    ...finding,
    exchange: exchanges.find((it) => it.findings.some((other) => faultOf(other) === fault))?.id,
  }));
}
