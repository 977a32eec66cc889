/** The message that approves or denies what a task is waiting for. */
import { isObject, jsonEquals, parseJson } from "../../protocol/json.ts";
import type { Message } from "../../protocol/types.ts";
import { toMessage } from "../parts.ts";
import type { ApprovalMarker, Convention, Decision } from "./convention.ts";
import type { PendingApproval } from "./step_log.ts";

/** A decision, with what it answers. */
export interface MadeDecision extends Decision {
  requests: ApprovalMarker[];
  convention: Convention;
}

/** A decision's value is among the first few members of its data. */
const MAX_VALUES_TRIED = 20;

/** The decision in each message that `decisionMessage` has made, by the message's first part. */
const decisions = new WeakMap<object, MadeDecision>();

/** The message for a decision, or `undefined` if there is no request that a2ash can answer. */
export function decisionMessage(
  pending: PendingApproval[],
  decision: Decision,
): Message | undefined {
  // A request may be marked in two ways at once. The later marking is the more specific.
  const convention = pending.at(-1)?.convention;
  const requests = pending.filter((it) => it.convention === convention).map((it) => it.request);
  const fields = convention?.decide?.(requests, decision);
  if (!convention || !fields) return undefined;
  decisions.set(fields.parts[0], { ...decision, requests, convention });
  return toMessage(fields);
}

/**
 * The decision in a message of a task's history: the one for which a2ash would have sent that data.
 * It has a `value` if it is more than a yes or a no, and then `approved` says nothing.
 */
export function recognizeDecision(
  pending: PendingApproval[],
  { parts }: Message,
): Decision | undefined {
  const sent = parts.map(({ data }) => data);
  if (sent[0] === undefined) return undefined;
  const within = (value: unknown): unknown[] => isObject(value) ? Object.values(value) : [];
  const values = [sent[0], ...within(sent[0]), ...within(sent[0]).flatMap(within)];
  return [
    { approved: true },
    { approved: false },
    ...values.slice(0, MAX_VALUES_TRIED).map((value) => ({ approved: true, value })),
  ].find((decision) => {
    const data = decisionMessage(pending, decision)?.parts.map(({ data }) => data) ?? [];
    return jsonEquals(parseJson(JSON.stringify(data)), sent);
  });
}

/** The decision that a message carries, if it was made by {@linkcode decisionMessage}. */
export function decisionIn({ parts }: Message): MadeDecision | undefined {
  return decisions.get(parts[0]);
}
