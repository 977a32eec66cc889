/** The message that approves or denies what a task is waiting for. */
import type { Message } from "../../protocol/types.ts";
import { toMessage } from "../parts.ts";
import type { ApprovalMarker, Convention, Decision } from "./convention.ts";
import type { PendingApproval } from "./step_log.ts";

/** A decision, with what it answers. */
export interface MadeDecision extends Decision {
  requests: ApprovalMarker[];
  convention: Convention;
}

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

/** The decision that a message carries, if it was made by {@linkcode decisionMessage}. */
export function decisionIn({ parts }: Message): MadeDecision | undefined {
  return decisions.get(parts[0]);
}
