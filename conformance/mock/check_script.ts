/** The checks on a mock that its schema cannot express. */

import { formatPath, type Path } from "../../lib/protocol/json.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type * as v from "../../lib/deps/valibot.ts";
import type { Complain } from "../loader/mistake.ts";
import { validate } from "../loader/schema_parts.ts";
import type { Location } from "../loader/source.ts";
import { checkContent, readMessageChecks } from "../loader/steps/messages.ts";
import type { ScenarioMock } from "../loader/types.ts";
import {
  ACTIONS,
  type RuleText,
  type ScenarioMockText,
  type ScriptText,
  type StepText,
} from "./schema.ts";

/** One key of a step. */
export interface Action {
  key: keyof StepText;
  step: StepText;
  /** Where the step is, within its reply. */
  path: Path;
}

/** What answers a call outright, so that no task can come before it. */
const WHOLE_ANSWERS: readonly Action["key"][] = ["direct", "error", "http"];
const QUESTIONS: readonly Action["key"][] = ["ask", "ask_auth"];
/** What nothing can follow. */
const ENDINGS = [...WHOLE_ANSWERS, ...QUESTIONS, "fail", "reject", "done", "hang"];

/** What a reply does, in order. */
export function actionsOf(rule: RuleText): Action[] {
  return (rule.steps ?? [rule]).flatMap((step, index) =>
    ACTIONS.filter((key) => key !== "artifact" && step[key] !== undefined)
      .map((key) => ({ key, step, path: rule.steps ? ["steps", index] : [] }))
  );
}

/** Reports the mistakes in some replies, and spells their `when` as it will be matched. */
export function checkReplies(
  replies: ScriptText["replies"],
  place: Location,
  complain: Complain,
): void {
  let catchAll: number | undefined;
  replies.forEach((rule, index) => {
    const here = place.at(index);
    if (catchAll !== undefined) {
      const message = `This reply is never used, since reply ${catchAll + 1} fits every message`;
      complain(here.position(), message, "move that one to the end, or give it when or times");
    }
    if (typeof rule === "function") return;
    if (!rule.when && !rule.times) catchAll ??= index;
    checkRule(rule, here, complain);
  });
}

/** Reports the mistakes in one reply. */
export function checkRule(rule: RuleText, place: Location, complain: Complain): void {
  const refuse = (path: Path, message: string, hint?: string): void =>
    complain(place.at(...path).position("key"), message, hint);
  if (typeof rule.when === "object") {
    rule.when = readMessageChecks(rule.when, place.at("when"), complain);
  }
  const stray = rule.steps && ACTIONS.find((key) => rule[key] !== undefined);
  if (stray) refuse([stray], `"${stray}" cannot go with "steps"`, "make it one of the steps");

  const actions = actionsOf(rule);
  if (actions.length === 0) refuse([], "This reply does nothing", "add say, ask, fail or steps");
  (rule.steps ?? [rule]).forEach((step, index) => {
    if (step.artifact === undefined || step.say) return;
    refuse([...rule.steps ? ["steps", index] : [], "artifact"], '"artifact" goes with "say"');
  });
  let first: string | undefined;
  let ending: string | undefined;
  for (const { key, step, path } of actions) {
    const value = step[key];
    if (Array.isArray(value)) checkContent(value, place.at(...path, key), complain);
    const obstacle = ending ?? (first === "cut" || WHOLE_ANSWERS.includes(key) ? first : undefined);
    const hint = WHOLE_ANSWERS.includes(key)
      ? "it is the whole answer; to end a task that has begun, use fail or cut"
      : undefined;
    if (obstacle) refuse([...path, key], `"${key}" cannot come after "${obstacle}"`, hint);
    if (key !== "wait") first ??= key;
    if (ENDINGS.includes(key)) ending ??= key;
  }
  if (!rule.replies) return;
  if (!actions.some(({ key }) => QUESTIONS.includes(key))) {
    refuse(["replies"], "These replies are never used, since this reply does not ask");
  }
  checkReplies(rule.replies, place.at("replies"), complain);
}

/** Reports the mistakes in a scenario's `mocks`, and lists them. */
export function readMocks(
  mocks: Record<string, ScenarioMockText> = {},
  at: Location,
  complain: Complain,
): ScenarioMock[] {
  const ports = new Set<unknown>();
  return Object.entries(mocks).map(([name, text]) => {
    const place = at.at(name);
    if (!text.file === !text.replies) {
      complain(place.position("key"), 'A mock needs exactly one of "file" and "replies"');
    }
    if (text.replies) checkReplies(text.replies, place.at("replies"), complain);
    if (text.port && ports.has(text.port)) {
      complain(place.at("port").position(), "Another mock has this port");
    }
    ports.add(text.port);
    return { name, text, place };
  });
}

/** The place of a value that code gave. Its line is 0, and its `text` is its path. */
export function placeInCode(path: Path = []): Location {
  return {
    file: "mock",
    at: (...more) => placeInCode([...path, ...more]),
    position: () => ({
      file: "mock",
      line: 0,
      column: 0,
      length: 0,
      text: formatPath(path).slice(2),
    }),
  };
}

/**
 * A value from code as a schema reads it, once `check` has found no mistake in it either.
 *
 * @throws {A2ashError} With every mistake.
 */
export function readFromCode<T>(
  schema: v.GenericSchema<unknown, T>,
  value: unknown,
  check: (read: T, place: Location, complain: Complain) => void,
): T {
  const lines: string[] = [];
  const complain: Complain = ({ text }, message, hint) =>
    void lines.push(`${text && `${text}: `}${message}${hint ? ` (${hint})` : ""}`);
  const read = validate(schema, value, placeInCode(), complain);
  if (read) check(read, placeInCode(), complain);
  if (lines.length === 0) return read!;
  throw new A2ashError("usage", `Cannot use the mock: ${lines.join("; ")}`);
}
