/** The lines that sum up an agent or a result, in the REPL and in chat. */
import type { Agent } from "../../lib/client/agent.ts";
import type { Result } from "../../lib/client/result.ts";
import { describeEndpoint } from "../../lib/protocol/endpoint.ts";
import {
  approvalLines,
  noAnswerLines,
  statusLine,
  type StatusOptions,
} from "../../lib/view/result.ts";
import { clip, count, oneLine, paint } from "../../lib/view/text.ts";

/** How the REPL's user answers a request for approval. */
export const APPROVAL_HINT = "approve() or deny()";

/** `Demo Agent · JSON-RPC · A2A 1.0`, and then any other facts. */
export function agentLine({ card, endpoint }: Agent, ...more: string[]): string {
  const facts = [describeEndpoint(endpoint), ...more.map(oneLine)];
  return paint("bold", clip(oneLine(card.name), 60)) + paint("dim", ` · ${facts.join(" · ")}`);
}

/** A result's status line, with the command that shows its findings if it has any. */
export function summaryOf(
  result: Result,
  { stats, mark = "." }: Pick<StatusOptions, "stats"> & { mark?: string } = {},
): string {
  const { findings, agent } = result;
  const exchange = findings.length > 0 &&
    agent.traffic.findLast((each) => each.findings.includes(findings[0]));
  const more = exchange
    ? paint("yellow", ` · ${count(findings.length, "finding")} in ${mark}traffic ${exchange.id}`)
    : "";
  return statusLine(result, { stats }) + more;
}

/**
 * The status message as a line, unless the answer includes it. It may say why a task failed after a
 * partial answer.
 */
function extraStatusLine({ text, answer: { statusText } }: Result): string[] {
  return text.includes(statusText) ? [] : [paint("dim", oneLine(statusText))];
}

/** The lines that follow a result's answer and summary. `hint` says how to approve or deny. */
export function closingLines(result: Result, hint = APPROVAL_HINT): string[] {
  return [...extraStatusLine(result), ...noAnswerLines(result), ...approvalLines(result, hint)];
}
