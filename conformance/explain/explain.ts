/** Puts a result of the built-in suite into words: what was sent, got and wanted, and what to do. */

import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { callName } from "../../lib/view/traffic/exchange_summary.ts";
import type { Test } from "../loader/types.ts";
import type { Failure, TestResult } from "../results.ts";
import { describeAnswer } from "./answer_words.ts";
import { RULE_TITLES } from "./rule_titles.ts";
import { stockNote } from "./stock_sdks.ts";
import { inTermsOf } from "./terms.ts";

const RACE_HINT = "Give a --prompt that makes the agent ask a question, or work for a second.";

/**
 * A test's result with the test's words. `card` is the exchange in which the card came, which a
 * test that made no call of its own is about.
 */
export function explainTest(
  result: TestResult,
  { id, sends, wants, fix, steps }: Test,
  endpoint: Endpoint,
  card?: Exchange,
): TestResult {
  const { outcome, failure, race, skipReason = "" } = result;
  if (outcome === "skip") {
    const skipHint = result.skipHint ?? (race ? RACE_HINT : undefined);
    const advice = skipHint ? { skipHint } : { notApplicable: true };
    return { ...result, sends, wants, ...advice, skipReason: inTermsOf(skipReason, endpoint) };
  }
  if (!failure) return { ...result, sends, wants };
  const exchanges = result.exchanges.length === 0 && card ? [card] : result.exchanges;
  const exchange = exchanges.at(-1);
  const step = steps.find((step) => step.id === failure.stepId);
  const sent = step?.description ? inTermsOf(step.description, endpoint) : sends;
  const got = inTermsOf(describeAnswer(failure, exchange), endpoint) +
    (step && "raw" in step ? "" : sourceOf(failure, exchange, sent));
  // A test that could not be finished has found no fault to fix, but its error has a hint.
  const advice = outcome === "fail"
    ? { fix, hint: undefined, note: stockNote(id, endpoint) }
    : { hint: failure.hint };
  const words = { message: got, sent, got, wanted: wants, exchangeId: exchange?.id };
  return { ...result, sends, wants, exchanges, failure: { ...failure, ...words, ...advice } };
}

/** Names the call that gave an answer, if the test's words leave that open. */
function sourceOf({ message }: Failure, exchange?: Exchange, sends = ""): string {
  if (!exchange?.binding || exchange.operation === "other" || !message.startsWith("got ")) {
    return "";
  }
  const call = callName(exchange);
  return sends.startsWith(call) && !sends.includes("and then") ? "" : ` (from ${call})`;
}

/** The entry of a passive rule, with the rule's words. */
export function explainRule(entry: TestResult, endpoint: Endpoint): TestResult {
  const { id, failure, exchanges } = entry;
  const title = RULE_TITLES[id.slice("rule/".length) as keyof typeof RULE_TITLES];
  if (!title) return entry;
  const wants = title[0].toLowerCase() + title.slice(1);
  return {
    ...entry,
    name: title,
    wants,
    failure: failure && {
      ...failure,
      got: failure.message,
      wanted: wants,
      fix: failure.hint,
      note: stockNote(id, endpoint),
      exchangeId: exchanges.at(-1)?.id,
    },
  };
}
