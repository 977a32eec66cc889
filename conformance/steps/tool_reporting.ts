/**
 * Whether an agent reports the tools that it calls. An answer with no call in it does not tell: the
 * agent may have called none, or may never say. Any answer in the run can settle that.
 */
import type { Result } from "../../lib/client/result.ts";
import { stringifyJson } from "../../lib/protocol/json.ts";
import type { Failure, TestResult } from "../results.ts";

/** What to say of an agent that has not shown that it reports its tools. */
export const MAY_NOT_REPORT = "no answer like this one has shown a tool call in this run, so the " +
  "agent may not report its tools; docs/frameworks.md lists the frameworks that do";

/** A `not_called` that held, though the agent had not yet shown that it reports its tools. */
export interface Doubt {
  /** Whether the agent has shown that since. */
  isSettled(): boolean;
  /** The test's error if it never does. */
  failure: Failure;
}

/** Of the checks that a result has passed, the key of one that rests on a call not being there. */
export function checkOnAbsentCalls(
  expect: { not_called?: unknown; tools?: unknown; steps?: unknown },
  { tools, steps }: Result,
): string | undefined {
  if (expect.not_called !== undefined) return "not_called";
  if (tools.length > 0) return undefined;
  if (expect.tools !== undefined) return "tools";
  if (expect.steps === undefined) return undefined;
  // A check on thoughts or notes alone says nothing of calls.
  const written = stringifyJson(expect.steps);
  const namesCalls = /"(tool|name|args|result)"/.test(written);
  const namesTexts = /"(thought|progress|text)"/.test(written);
  return namesCalls || (steps.length === 0 && !namesTexts) ? "steps" : undefined;
}

/** What the answers on one binding have shown. */
export class ToolReporting {
  #inStreams = false;
  #inBlockingSends = false;
  #onlyInStreams = false;

  /** Takes an answer, and gives a function that tells whether its calls would have been reported. */
  learn({ outcome, task }: Result, streamed: boolean): () => boolean {
    if (streamed) this.#inStreams ||= outcome.reportsTools;
    else this.#inBlockingSends ||= outcome.reportsTools;
    this.#onlyInStreams ||= outcome.toolsOnlyInStreams;
    // Calls that a stream has as status updates reach a blocking send only in the task's history.
    const hasHistory = Boolean(task?.history?.length);
    return () =>
      this.#inBlockingSends ||
      (this.#inStreams && (streamed || (hasHistory && !this.#onlyInStreams)));
  }
}

/**
 * A test's result once its doubts are decided. A test that passed in doubt waits for `allTests`,
 * so that its outcome does not depend on the order in which tests ran.
 */
export async function decideDoubts(
  result: TestResult,
  doubts: Doubt[],
  allTests: () => Promise<unknown>,
): Promise<TestResult> {
  const open = (): Doubt | undefined => doubts.find((doubt) => !doubt.isSettled());
  if (result.outcome !== "pass" || !open()) return result;
  await allTests();
  const failure = open()?.failure;
  return failure ? { ...result, outcome: "error", failure } : result;
}
