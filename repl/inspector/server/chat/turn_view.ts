import type { Result } from "../../../../lib/client/result.ts";
import type { TurnProgress } from "../../../../lib/client/tasks/send.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { type Exchange, faultOf, type Finding } from "../../../../lib/protocol/exchange.ts";
import { cut } from "../../../../lib/protocol/secrets.ts";
import type { TurnView } from "../../topics.ts";
import type { PartViewer } from "../part_views.ts";
import { problemOf } from "../problem.ts";

const MAX_FINDINGS = 10;
/** How much of a status message is shown beside the answer. */
const MAX_NOTE = 2000;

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
  const { state, text, duration, answer: { attachments, statusText } } = result;
  const said = !text ? [] : isWhole ? viewer.parts([{ text }]) : [viewer.growingText(text)];
  return {
    state,
    duration,
    answer: [...said, ...viewer.parts(attachments)],
    note: isWhole && !text.includes(statusText.trim()) ? cut(statusText, MAX_NOTE) : undefined,
  };
}

/** Each fault once, with the number of an exchange that shows it. */
function placed(findings: Finding[], exchanges: Exchange[]): TurnView["findings"] {
  const faults = new Map(findings.map((finding) => [faultOf(finding), finding]));
  return [...faults].slice(0, MAX_FINDINGS).map(([fault, finding]) => ({
    ...finding,
    exchange: exchanges.find((it) => it.findings.some((other) => faultOf(other) === fault))?.id,
  }));
}
