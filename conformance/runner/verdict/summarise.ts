/** From the results of a binding's tests to what is published: with rules, baseline and causes. */

import { maskResult } from "../../masking.ts";
import { linkCauses } from "../../explain/causes.ts";
import { explainRule } from "../../explain/explain.ts";
import { overlapEntry, silentReceiverEntry, unreachableEntry } from "../../explain/run_entries.ts";
import type { Test } from "../../loader/types.ts";
import { type BindingResult, countOutcomes, type TestResult } from "../../results.ts";
import { compareWith } from "./baseline.ts";
import type { BindingState } from "../binding_state.ts";
import { ruleEntry } from "./rule_results.ts";
import { isWhole } from "../selection.ts";
import { HINDRANCES, isBlocking } from "./verdict.ts";

/** A result as it is published: compared with the baseline, marked if it fails the run, and masked. */
export function weigh(
  result: TestResult,
  { run: { agent, profile, options }, endpoint }: BindingState,
): TestResult {
  const compared = compareWith(options.baseline, endpoint.binding, result, profile);
  const blocking = isBlocking(compared, !profile.onlyMustBlocks || !!options.strict);
  return maskResult({ ...compared, blocking }, agent.session.secrets);
}

/** The result of one binding. `results` are those of `tests`, and have been weighed. */
export function summarise(
  target: BindingState,
  tests: readonly Test[],
  results: TestResult[],
  duration: number,
): BindingResult {
  const { run: { profile, options, findings, signal }, endpoint, messages } = target;
  const { binding, version, url } = endpoint;
  const broken = findings.entries(binding).map((entry) => explainRule(entry, endpoint));
  const counted = profile.countsRules || options.strict;
  const failures = [...entriesOnRun(target), ...counted ? broken : []];
  // Only a complete run can show that a rule in the baseline is no longer broken.
  const known = counted && typeof options.baseline === "object" && isWhole(options) &&
    !signal.aborted && Object.keys(options.baseline[binding] ?? {});
  const mended = (known || [])
    .filter((id) => id.startsWith("rule/") && !failures.some((it) => it.id === id))
    .map((id) => explainRule(ruleEntry(id.slice("rule/".length)), endpoint));
  const entries = [
    ...results.map((result) => excusedByOverlap(result, target)),
    ...[...failures, ...mended].map((entry) => weigh(entry, target)),
  ];
  return {
    binding,
    version,
    url,
    duration,
    tests: linkCauses(entries, tests),
    counts: countOutcomes(entries),
    messages,
    warnings: counted ? [] : broken,
  };
}

function entriesOnRun({ run: { webhooks, workload }, endpoint, dead }: BindingState): TestResult[] {
  const overlap = workload?.overlap;
  const failed = overlap?.failed.filter(({ binding }) => binding === endpoint.binding) ?? [];
  const unanswered = webhooks.silent ? webhooks.awaited.get(endpoint.binding) : undefined;
  return [
    dead && unreachableEntry(dead, endpoint),
    unanswered && silentReceiverEntry(endpoint, unanswered.exchange),
    failed.length > 0 && overlapEntry(overlap!, failed[0], endpoint),
  ].filter((entry) => typeof entry === "object");
}

/** A test that failed only because its message overlapped with others says nothing of its rule. */
function excusedByOverlap(result: TestResult, { run }: BindingState): TestResult {
  const refused = run.workload?.overlap?.refused;
  if (!result.failure || !refused?.includes(result.exchanges.at(-1)!)) return result;
  return {
    ...result,
    outcome: "skip",
    race: true,
    skipReason: HINDRANCES.overlap,
    skipHint: "Let the agent work on several tasks at once, or run this test alone with --filter.",
    blocking: false,
    baseline: undefined,
    failure: undefined,
    exchanges: [],
  };
}
