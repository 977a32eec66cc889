/** The `expect` of a `send` step. */

import type { Result } from "../../lib/client/result.ts";
import { jsonEquals, members } from "../../lib/protocol/json.ts";
import type { State } from "../../lib/protocol/states.ts";
import type { JsonObject, StreamResponse } from "../../lib/protocol/types.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import {
  attempt,
  cannotEvaluate,
  check,
  fail,
  holds,
  mistakeAsError,
  shorten,
  show,
} from "../assertions/check.ts";
import { readAssertion } from "../loader/expectations.ts";
import { SHAPES } from "../loader/shapes.ts";
import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { eventView } from "./events.ts";
import { checkTools } from "./tool_checks.ts";

/** The most events that a step keeps. */
export const MAX_EVENTS = 100_000;

/** A result, with the states and events through which it went. */
export interface SendOutcome {
  result: Result;
  states: State[];
  /** Milliseconds from the request to the end of the answer. */
  took: number;
  streamed: boolean;
  /** The stream's events, or the one response of a blocking send. Absent if there were too many. */
  events?: StreamResponse[];
}

type Expect = NonNullable<StepOf<"send">["expect"]>;

/** A task that stops in one of these states fails the step, unless the step expects that. */
export const UNSUCCESSFUL: readonly State[] = [
  "failed",
  "rejected",
  "canceled",
  "unknown",
  "auth-required",
];

/** A result as plain JSON, for the matcher. */
export function viewOf({ result, states, events }: SendOutcome): Record<string, unknown> {
  const { state, text, data, taskId, contextId, task, message, findings } = result;
  const files = result.files.map(({ bytes, ...rest }) =>
    bytes ? { ...rest, size: bytes.length, raw: bytes.toBase64() } : rest
  );
  const { tools, steps, usage, approvals } = result;
  return {
    ...{ state, states, text, data, files, taskId, contextId, task, message, findings },
    ...{ tools, steps, usage, approvals, events: events?.map(eventView) },
  };
}

/**
 * Checks a result, whose `view` is that of {@linkcode viewOf}. `reportsTools` is whether the agent
 * is known to report its tool calls, and `isContinued` whether a later step answers this one.
 */
export function checkResult(
  { result, states: seen, took }: SendOutcome,
  view: Record<string, unknown>,
  { within, state: writtenState, states: writtenStates, called, not_called, ...fields }: Expect,
  { reportsTools, isContinued }: { reportsTools: boolean; isContinued?: boolean },
  place: Location,
): void {
  // The loader could not check the spelling of a state that comes from a variable.
  const mode = { complain: mistakeAsError };
  const state = readAssertion(writtenState, SHAPES("State"), place.at("state"), mode);
  const states = readAssertion(writtenStates, SHAPES("State[]"), place.at("states"), mode);

  const words = shorten(result.answer.statusText || result.text);
  const got = `got "${result.state}"${words ? `: ${words}` : ""}`;
  const wrong = attempt(() => check(result.state, state, place.at("state"), ["state"]));
  if (wrong) fail(place, got, { ...wrong.failure, message: got });

  /** Whether the checks on the state would pass had the task ended in another one. */
  function passesWith(name: string): boolean {
    const wireName = `TASK_STATE_${name.toUpperCase().replace("-", "_")}`;
    const task = { ...members(view.task), status: { ...result.task?.status, state: wireName } };
    return !attempt(() => {
      check(name, state, place.at("state"), ["state"]);
      checkStates([...seen.slice(0, -1), name], states, place.at("states"));
      check(task, fields.task, place.at("task"), ["task"]);
    });
  }
  // An error message must not pass as the answer. A step asks for such an ending only if it names
  // the state or rules out success, which `not: input-required` and `exists: true` do not.
  const isSigningIn = result.state === "auth-required" && isContinued;
  if (UNSUCCESSFUL.includes(result.state) && !isSigningIn) {
    const expected = passesWith(result.state) && !["completed", "other"].every(passesWith);
    if (!expected) fail(place, got, { hint: `if that is right, expect state: ${result.state}` });
  }
  checkStates(seen, states, place.at("states"));
  if (fields.events !== undefined && !view.events) {
    cannotEvaluate(place.at("events"), `the stream had more than ${MAX_EVENTS} events`);
  }
  const { findings, ...others } = fields;
  const mismatch = attempt(() => check(view, others, place, [], { strict: true }));
  if (mismatch) {
    const { failure } = mismatch;
    fail(place, got, { ...failure, hint: failure.hint ?? approvalHint(result, failure.path) });
  }
  // No findings is the best case, so `items` needs no element here.
  check(view.findings, findings, place.at("findings"), ["findings"]);
  checkNotEmpty(view, others, place);
  checkTools(result, { called, not_called }, reportsTools, place);
  if (within !== undefined && took > within) {
    fail(place.at("within"), `took ${formatDuration(took)}`);
  }
}

/** A request for approval is not part of the answer, so a failure alone would show only `""`. */
function approvalHint({ text, approvals }: Result, path?: string): string | undefined {
  if (path !== "$.text" || text || approvals.length === 0) return undefined;
  return "the agent is waiting for a tool call to be approved; check `approvals` here, " +
    "and the answer in a next step with `approve: true`";
}

/** A result always has `text`, `files` and its other lists, so `exists` asks that one be not empty. */
function checkNotEmpty(view: JsonObject, fields: JsonObject, place: Location): void {
  for (const [key, assertion] of Object.entries(fields)) {
    const isEmpty = key !== "data" && ["", []].some((empty) => jsonEquals(view[key], empty));
    if (isEmpty && members(assertion).exists === true) fail(place.at(key), `got no ${key}`);
  }
}

/** A list of states must have been seen in that order, with any others between them. */
function checkStates(seen: readonly string[], expected: unknown, place: Location): void {
  if (!Array.isArray(expected) || expected.length === 0) {
    return check(seen, expected, place, ["states"]);
  }
  let next = 0;
  for (const [index, wanted] of expected.entries()) {
    next = 1 + seen.findIndex((each, i) => i >= next && holds(each, wanted, place.at(index)));
    if (next > 0) continue;
    const more = { expected: show(expected), actual: show(seen), path: "$.states" };
    fail(place.at(index), `got ${seen.join(", ")}`, more);
  }
}
