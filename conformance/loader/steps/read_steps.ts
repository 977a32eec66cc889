/**
 * The checks on steps that a schema cannot express: keys that exclude each other, and the fields
 * that assertions name.
 */

import type { Shape } from "../../../lib/protocol/model/shape.ts";
import { isObject, members } from "../../../lib/protocol/json.ts";
import { OPERATIONS } from "../../../lib/protocol/operations.ts";
import type { Step } from "../types.ts";
import { COMBINATORS, operatorName } from "../../assertions/matcher.ts";
import { hasWildcard, parsePath } from "../../assertions/paths.ts";
import { parseCondition } from "../../assertions/repeat_condition.ts";
import { hasReference, referenceIn } from "../../assertions/variables.ts";
import {
  type CheckMode,
  checkParams,
  readAssertion,
  readCondition,
  shapeAt,
} from "../expectations.ts";
import { whyUnreadable } from "../files.ts";
import type { Complain } from "../mistake.ts";
import type { RecipeText } from "../schema.ts";
import { SHAPES } from "../shapes.ts";
import type { Location } from "../source.ts";
import type { Expect, NamedAssertion, StepOf, StreamChecks, TurnStep } from "../step_schema.ts";

const QUANTIFIERS = ["any", "all", "none"] as const;
const CONTENTS = ["text", "data", "file", "url", "raw"];

/**
 * Checks the steps and assertions of a procedure. Gives each step an id, and rewrites enum values
 * such as `Completed` to the spelling that they have at run time.
 */
export function readSteps(
  text: RecipeText,
  place: Location,
  complain: Complain,
  key = "steps",
): Step[] {
  const reader = new StepReader(complain);
  const steps = text.steps.map((written, index) => {
    const id = written.id ?? `step-${index + 1}`;
    // An `approve` step runs as a `send` step whose message is made from the last result.
    const step = "approve" in written ? { ...written, id, send: [] } : { ...written, id };
    reader.step(step, place.at(key, index));
    return step;
  });
  text.assertions?.forEach((each, i) => reader.named(each, place.at("assertions", i)));
  return steps;
}

/** Reports the mistakes in the parts of a message. */
export function checkContent(
  parts: StepOf<"send">["send"],
  place: Location,
  complain: Complain,
): void {
  if (parts.length === 0) complain(place.position("key"), "A message needs at least one part");
  parts.forEach((part, index) => {
    if (typeof part === "string") return;
    if (CONTENTS.filter((key) => key in part).length !== 1) {
      const message = `A part needs exactly one of ${CONTENTS.join(", ")}`;
      complain(place.at(index).position("key"), message);
    } else if (part.file && !hasReference(part.file)) {
      const problem = whyUnreadable(part.file, place);
      if (problem) complain(place.at(index, "file").position(), problem);
    }
  });
}

/** Reports the mistakes in assertions on a received message, and gives them as they are matched. */
export function readMessageChecks(
  checks: Record<string, unknown>,
  place: Location,
  complain: Complain,
): Record<string, unknown> {
  const read = readAssertion(checks, SHAPES("Received"), place, { complain, strict: true });
  const { headers, ...others } = members(read);
  return headers ? { ...others, headers: inLowerCase(headers) } : others;
}

/** An assertion on headers, with their names as a server sees them. */
function inLowerCase(assertion: unknown): unknown {
  if (Array.isArray(assertion)) return assertion.map(inLowerCase);
  if (!isObject(assertion)) return assertion;
  return Object.fromEntries(
    Object.entries(assertion).map(([key, value]) =>
      COMBINATORS.has(operatorName(key) ?? "")
        ? [key, inLowerCase(value)]
        : [key.toLowerCase(), value]
    ),
  );
}

class StepReader {
  readonly #mode: CheckMode;
  /** The type of each earlier step's response, where it is known. */
  readonly #responses = new Map<string, Shape | undefined>();

  /** The captures of `send` steps, as `step.name`. One hides a result field of the same name. */
  readonly #captured = new Set<string>();

  #hasSent = false;

  constructor(complain: Complain) {
    this.#mode = { complain };
  }

  step(step: Step, place: Location): void {
    if (this.#responses.has(step.id)) this.#refuse(place.at("id"), `Duplicate step "${step.id}"`);
    this.#responses.set(step.id, undefined);
    if ("send" in step) this.#send(step, place);
    if ("operation" in step || "raw" in step) this.#call(step, place);
    if ("received" in step) this.#received(step.received, place.at("received"));
    if ("assertion" in step) this.named(step.assertion, place.at("assertion"));
    if ("expect_webhook" in step) {
      this.#events(step.expect_webhook, SHAPES("Event"), place.at("expect_webhook"));
    }
    if ("expect" in step && step.expect && Object.keys(step.expect).length === 0) {
      this.#refuse(place.at("expect"), "An empty expectation checks nothing");
    }
    if ("expect_error" in step) this.#read(step, "expect_error", SHAPES("Error"), place);
    if ("assertions" in step) {
      step.assertions?.forEach((each, i) => this.named(each, place.at("assertions", i)));
    }
  }

  named(named: NamedAssertion, place: Location): void {
    const source = this.#shapeOf(named.source, place.at("source"));
    const path = parsePath(named.path ?? "") ?? [];
    const selected = shapeAt(source, path, place.at("path"), this.#mode);
    const shape: Shape | undefined = selected && hasWildcard(path)
      ? { kind: "list", name: `${selected.name}[]`, of: selected }
      : selected;
    if (!["match", "stream", ...QUANTIFIERS].some((key) => key in named)) {
      this.#refuse(place, "This assertion checks nothing", "add match, any, all, none or stream");
    } else if (typeof named.source === "string" && !hasReference(named.source)) {
      const hint = `write "{{${named.source}}}"`;
      const message = "This source has no {{reference}}, so it says nothing about the agent";
      this.#mode.complain(place.at("source").position(), message, hint);
    }
    this.#read(named, "match", shape, place);
    if (named.stream) this.#events(named.stream, SHAPES("Event"), place.at("stream"));
    for (const name of QUANTIFIERS) {
      const quantifier = named[name];
      if (!quantifier) continue;
      const negated = name === "none";
      const mode = { ...this.#mode, strict: negated };
      const each = shapeAt(shape, quantifier.path, place.at(name, "path"), mode);
      this.#read(quantifier, "match", each, place.at(name), { negated });
    }
  }

  /** The type of a source such as `{{step.response.status}}` or `{{send.task}}`, if it is known. */
  #shapeOf(source: unknown, place: Location): Shape | undefined {
    const [id, member, ...rest] = parsePath(referenceIn(source) ?? "") ?? [];
    const response = this.#responses.get(String(id));
    // `[*]` builds a new list, whose type is not that of the field.
    if (!response || hasWildcard(rest)) return undefined;
    if (member === "response") return shapeAt(response, rest, place, this.#mode);
    const isResultField = response.name === "Result" && response.kind === "message" &&
      response.fields.has(String(member)) && !this.#captured.has(`${id}.${member}`);
    return isResultField ? shapeAt(response, [member, ...rest], place, this.#mode) : undefined;
  }

  #send(step: TurnStep & Step, place: Location): void {
    const result = SHAPES("Result");
    this.#responses.set(step.id, result);
    if (step.approve === undefined) checkContent(step.send, place.at("send"), this.#mode.complain);
    else if (!this.#hasSent) {
      this.#refuse(place.at("approve"), "There is nothing to approve", "put a send step before it");
    } else if (!step.approve && "value" in step) {
      this.#refuse(place.at("value"), "A denial takes no value");
    }
    this.#hasSent = true;
    this.#exclusive(step, "expect_error", ["expect", "capture"], place);
    const strict = { ...this.#mode, strict: true };
    const { within: _, called, not_called, ...checks } = step.expect ?? {};
    for (const [key, entries] of Object.entries({ called, not_called })) {
      const here = place.at("expect", key);
      if (entries?.length === 0) {
        this.#refuse(
          here,
          `An empty "${key}" checks nothing`,
          "for no calls at all, write not_called: { name: { exists: true } }",
        );
      }
      const mode = { ...strict, negated: key === "not_called" };
      entries?.forEach((entry, i) => readAssertion(entry, SHAPES("ToolCall"), here.at(i), mode));
    }
    if (Object.keys(checks).length > 0) {
      Object.assign(step.expect!, readAssertion(checks, result, place.at("expect"), strict));
    }
    for (const [name, path] of Object.entries(step.capture ?? {})) {
      shapeAt(result, path, place.at("capture", name), strict);
      this.#captured.add(`${step.id}.${name}`);
    }
  }

  #received(received: StepOf<"received">["received"], place: Location): void {
    const { by: _, count: __, timeout: ___, ...checks } = received;
    this.#read(received, "count", SHAPES("int"), place, { strict: true });
    if (Object.keys(checks).length === 0) return;
    Object.assign(received, readMessageChecks(checks, place, this.#mode.complain));
  }

  #call(step: (StepOf<"operation"> | StepOf<"raw">) & Step, place: Location): void {
    const name = "operation" in step ? step.operation : undefined;
    const operation = name && name !== "get_agent_card" ? OPERATIONS[name] : undefined;
    const shape = name && SHAPES(operation?.response ?? "AgentCard");
    // The events of a raw step have no known type, since they may be in JSON-RPC envelopes.
    const event = name && SHAPES("Event");
    this.#responses.set(step.id, shape);
    this.#exclusive(step, "expect_error", ["expect_stream"], place);
    if ("raw" in step) this.#exclusive(step.raw, "body", ["body_raw"], place.at("raw"));
    else if (operation) {
      const { complain } = this.#mode;
      checkParams(step.params, SHAPES(operation.request), place.at("params"), complain);
    }
    if (operation?.streams) {
      if ("repeat" in step) this.#refuse(place.at("repeat"), "A stream cannot be repeated");
      if (step.expect?.body !== undefined) {
        this.#refuse(place.at("expect", "body"), "A stream has no body", "write expect_stream");
      }
    } else if (name && step.expect_stream) {
      this.#refuse(place.at("expect_stream"), `${name} does not stream`, "write expect");
    }
    const until = "repeat" in step && step.repeat && parseCondition(step.repeat.until);
    if (until && !hasReference(until.path.join("."))) {
      readCondition(until, shape, place.at("repeat", "until"), this.#mode.complain);
    }
    if (step.expect_error && step.expect?.body !== undefined) {
      this.#refuse(place.at("expect", "body"), "An error has no body to expect");
    }
    if ("all_pages" in step && step.all_pages && (!name?.startsWith("list_") || step.repeat)) {
      this.#refuse(place.at("all_pages"), "Only a list that is not repeated has pages to follow");
    }
    if (step.background && !step.expect_stream) {
      this.#refuse(
        place.at("background"),
        "Only a step with expect_stream can be in the background",
      );
    }
    if (step.expect) this.#answer(step.expect, shape, place.at("expect"));
    step.skip_if?.forEach((condition, index) => {
      const here = place.at("skip_if", index);
      if (Object.keys(condition).every((key) => ["reason", "hint", "race"].includes(key))) {
        this.#refuse(here, "This would always skip the test");
      }
      this.#answer(condition, shape, here);
      this.#read(condition, "first_event", event, here);
    });
    if (!step.expect_stream) return;
    const { streams = [] } = step.expect_stream;
    const here = place.at("expect_stream");
    this.#events(step.expect_stream, event, here);
    this.#read(step.expect_stream, "until", event, here);
    if (streams.length > 1 && step.capture) {
      this.#refuse(place.at("capture"), "Cannot capture from several streams");
    }
    if (streams.length < 2 && step.expect_stream.same_events) {
      this.#refuse(here.at("same_events"), "same_events needs at least two streams");
    }
    streams.forEach((each, index) => {
      this.#events(each, event, here.at("streams", index));
      this.#exclusive(each, "disconnect_after", ["max_count"], here.at("streams", index));
    });
  }

  #answer(expect: Expect, body: Shape | undefined, place: Location): void {
    this.#read(expect, "status", SHAPES("int"), place);
    this.#read(expect, "headers", SHAPES("string{}"), place);
    this.#read(expect, "body", body, place);
    this.#read(expect, "error", SHAPES("Error"), place);
    expect.any_of?.forEach((each, index) => this.#answer(each, body, place.at("any_of", index)));
  }

  #events(checks: StreamChecks, event: Shape | undefined, place: Location): void {
    this.#read(checks, "each_event", event, place);
    this.#read(checks, "final_event", event, place);
    checks.events?.forEach((entry, i) => {
      const { description: _, index: __, match: ___, ...assertion } = entry;
      Object.assign(entry, readAssertion(assertion, event, place.at("events", i), this.#mode));
    });
  }

  /** Checks the assertion under a key, if there is one, and replaces it with its respelt form. */
  #read<T extends object>(
    holder: T,
    key: keyof T & string,
    shape: Shape | undefined,
    place: Location,
    how: Partial<CheckMode> = {},
  ): void {
    if (holder[key] === undefined) return;
    const read = readAssertion(holder[key], shape, place.at(key), { ...this.#mode, ...how });
    Object.assign(holder, { [key]: read });
  }

  #exclusive(holder: object, key: string, others: string[], place: Location): void {
    const other = key in holder && others.find((name) => name in holder);
    if (other) this.#refuse(place.at(other), `"${other}" cannot go with "${key}"`);
  }

  #refuse(place: Location, message: string, hint?: string): void {
    this.#mode.complain(place.position("key"), message, hint);
  }
}
