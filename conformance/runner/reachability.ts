/** Tells an agent that cannot be tested from one that fails its tests. */

import { askForUnknownTask } from "../../lib/client/diagnosis/probe.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { ruleEntry } from "./rule_results.ts";
import type { TestResult } from "../results.ts";
import type { BindingState } from "./binding_state.ts";

/** Reads a task that does not exist, so that an unreachable interface is one failure, not a hundred. */
export async function probe(target: BindingState): Promise<void> {
  const { signal } = target.run;
  const own = target.callers.get("own");
  try {
    if (own) await askForUnknownTask(own, signal);
    target.answered = true;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof A2ashError)) throw error;
    // A 403 may only hide whether the task exists. The sends will show if our credentials are bad.
    const refused = error.code === "unauthorized" && error.wire?.status !== 403;
    if (refused || error.code === "unreachable" || error.code === "timeout") target.dead = error;
    if (refused && !error.wire) throw error;
    target.learn(false, error, true);
  }
}

/**
 * Stops a run whose results would say nothing about the agent.
 *
 * @throws {A2ashError} If no interface answered, or the credentials got no message through.
 */
export function checkAccess(tested: readonly BindingState[]): void {
  if (tested.every(({ dead }) => dead)) throw tested[0].dead;
  if (tested.some(({ accepted }) => accepted)) return;
  const refusal = tested.find(({ rejection }) => rejection?.code === "unauthorized")?.rejection;
  if (refusal) throw refusal;
  if (tested.some(({ answered }) => answered)) return;
  const trouble = tested.map(({ firstError }) => firstError)
    .find((error) => error?.code === "unreachable" || error?.code === "unauthorized");
  if (trouble) throw trouble;
}

/** The failure of an interface that the card declares but that cannot be used. */
export function unreachableEntry({ message, hint, exchange }: A2ashError): TestResult {
  return {
    ...ruleEntry("interface-reachable"),
    name: "The interface on the card can be called",
    specRef: "A2A §8.3.1",
    outcome: "error",
    rule: { id: "interface-reachable", count: 1 },
    failure: { message, hint },
    exchanges: exchange ? [exchange] : [],
  };
}
