/** `called` and `not_called`: the checks of a `send` step on the tools that the agent called. */

import type { Result } from "../../lib/client/result.ts";
import type { ToolStep } from "../../lib/client/steps/step.ts";
import { isObject } from "../../lib/protocol/json.ts";
import { cannotEvaluate, fail, holds, shorten, show } from "../assertions/check.ts";
import type { Location } from "../loader/source.ts";
import { MAY_NOT_REPORT } from "./tool_reporting.ts";

/** How many calls a failure lists, and how many characters of each call's arguments. */
const [MAX_LISTED, MAX_ARGS] = [20, 120];

/** What a step expects of the agent's tool calls. An entry is a name, or assertions on a call. */
export interface ToolExpectations {
  called?: unknown[];
  not_called?: unknown[];
}

/**
 * Checks a turn's tool calls. A call whose approval was denied does not count. `reportsTools` is
 * whether the agent is known to report them; if not, a `not_called` that holds here proves nothing.
 *
 * @throws {StepEnd} A failure, or an error if the agent did not send what a check needs.
 */
export function checkTools(
  result: Result,
  { called = [], not_called: notCalled = [] }: ToolExpectations,
  reportsTools: boolean,
  place: Location,
): void {
  if (called.length + notCalled.length === 0) return;
  const tools = result.steps.filter((step) => step.kind === "tool");
  const calls = tools.filter(({ denied }) => !denied);
  const wasCut = result.findings.some(({ rule }) => rule === "stream-cut");
  const missingTools = result.outcome.missingTools ??
    (wasCut ? "the stream was cut, so calls may have been missed" : undefined);
  const made = tools.length > 0 ? `the calls were ${listOf(tools)}` : "no call was reported";
  const actual = show(result.tools);

  let next = 0;
  for (const [index, entry] of called.entries()) {
    const at = place.at("called", index);
    const wanted = assertionOf(entry);
    const fits = (call: ToolStep, i: number): boolean =>
      holds(viewOf(call), wanted, at, ["tools", i]);
    const found = calls.findIndex((call, i) => i >= next && fits(call, i));
    if (found < 0) {
      const more = { expected: show(entry), actual, path: "$.tools" };
      for (const call of calls.slice(next)) requireFields(call, wanted, at);
      if (missingTools) cannotEvaluate(at, `${missingTools}; ${made}`, more);
      const problem = calls.some(fits)
        ? "got no such call after the one before it"
        : "got no such call";
      fail(at, `${problem}; ${made}`, { ...more, hint: reportsTools ? undefined : MAY_NOT_REPORT });
    }
    next = found + 1;
  }

  for (const [index, entry] of notCalled.entries()) {
    const at = place.at("not_called", index);
    const unwanted = assertionOf(entry);
    const more = { expected: `no call like ${show(entry)}`, actual, path: "$.tools" };
    for (const [i, call] of calls.entries()) {
      requireFields(call, unwanted, at);
      if (holds(viewOf(call), { $not: unwanted }, at, ["tools", i])) continue;
      fail(at, tools.length > 1 ? `got ${listOf([call])}; ${made}` : `got ${listOf([call])}`, more);
    }
  }
  if (notCalled.length > 0 && missingTools) {
    cannotEvaluate(place.at("not_called"), `${missingTools}; ${made}`);
  }
}

function assertionOf(entry: unknown): Record<string, unknown> {
  return isObject(entry) ? entry : { name: entry };
}

function viewOf({ id, name, args, result }: ToolStep): Record<string, unknown> {
  return { id, name, args, result };
}

/** Ends the test with an error if only a field that the agent did not send could rule a call out. */
function requireFields(call: ToolStep, assertion: Record<string, unknown>, place: Location): void {
  const unsent = Object.keys(assertion).filter((key) =>
    key === "args"
      ? call.args === undefined
      : key === "result" && call.done && call.result === undefined
  );
  if (unsent.length === 0) return;
  const rest = Object.entries(assertion).filter(([key]) => !unsent.includes(key));
  if (!holds(viewOf(call), Object.fromEntries(rest), place, ["tools", 0])) return;
  const field = unsent[0] === "args" ? "arguments" : "result";
  cannotEvaluate(
    place.at(unsent[0]),
    `the agent called ${shorten(call.name)} but did not send its ${field}`,
    { hint: `some frameworks never send that; remove \`${unsent[0]}\` from the check` },
  );
}

function listOf(tools: ToolStep[]): string {
  const listed = tools.slice(0, MAX_LISTED).map(({ name, args, denied }) =>
    [shorten(name), args && show(args, MAX_ARGS), denied && "(denied)"].filter(Boolean).join(" ")
  );
  const more = tools.length > MAX_LISTED ? ` and ${tools.length - MAX_LISTED} more` : "";
  return listed.join(", ") + more;
}
