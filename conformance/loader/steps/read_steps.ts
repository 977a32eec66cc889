/**
 * The checks on steps that a schema cannot express: keys that exclude each other, and the fields
 * that assertions name.
 */

import type { Shape } from "../../../lib/protocol/model/shape.ts";
import { hasWildcard, parsePath } from "../../assertions/paths.ts";
import { hasReference, referenceIn } from "../../assertions/variables.ts";
import type { NamedAssertion } from "../expectation_schema.ts";
import { type CheckMode, readAssertion, shapeAt } from "../expectations.ts";
import type { Complain } from "../mistake.ts";
import type { RecipeText } from "../schema.ts";
import { SHAPES } from "../shapes.ts";
import type { Location } from "../source.ts";
import type { StepOf, TurnStep } from "../step_schema.ts";
import type { Step } from "../types.ts";
import { KeyReader } from "./key_reader.ts";
import { checkContent, readMessageChecks } from "./messages.ts";
import { readCall } from "./read_call.ts";

const QUANTIFIERS = ["any", "all", "none"] as const;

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

class StepReader {
  readonly #mode: CheckMode;
  readonly #keys: KeyReader;
  /** The type of each earlier step's response, where it is known. */
  readonly #responses = new Map<string, Shape | undefined>();

  /** The captures of `send` steps, as `step.name`. One hides a result field of the same name. */
  readonly #captured = new Set<string>();

  #lastTurn?: TurnStep;

  constructor(complain: Complain) {
    this.#mode = { complain };
    this.#keys = new KeyReader(complain);
  }

  step(step: Step, place: Location): void {
    if (this.#responses.has(step.id)) {
      this.#keys.refuse(place.at("id"), `Duplicate step "${step.id}"`);
    }
    this.#responses.set(step.id, undefined);
    if ("send" in step) this.#send(step, place);
    if ("operation" in step || "raw" in step) {
      this.#responses.set(step.id, readCall(step, this.#keys, place));
    }
    if ("received" in step) this.#received(step.received, place.at("received"));
    if ("assertion" in step) this.named(step.assertion, place.at("assertion"));
    if ("expect_webhook" in step) {
      this.#keys.events(step.expect_webhook, SHAPES("Event"), place.at("expect_webhook"));
    }
    if ("expect" in step && step.expect && Object.keys(step.expect).length === 0) {
      this.#keys.refuse(place.at("expect"), "An empty expectation checks nothing");
    }
    if ("expect_error" in step) this.#keys.assertion(step, "expect_error", SHAPES("Error"), place);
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
      this.#keys.refuse(
        place,
        "This assertion checks nothing",
        "add match, any, all, none or stream",
      );
    } else if (typeof named.source === "string" && !hasReference(named.source)) {
      const hint = `write "{{${named.source}}}"`;
      const message = "This source has no {{reference}}, so it says nothing about the agent";
      this.#keys.complain(place.at("source").position(), message, hint);
    }
    this.#keys.assertion(named, "match", shape, place);
    if (named.stream) this.#keys.events(named.stream, SHAPES("Event"), place.at("stream"));
    for (const name of QUANTIFIERS) {
      const quantifier = named[name];
      if (!quantifier) continue;
      const negated = name === "none";
      const mode = { ...this.#mode, strict: negated };
      const each = shapeAt(shape, quantifier.path, place.at(name, "path"), mode);
      this.#keys.assertion(quantifier, "match", each, place.at(name), { negated });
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
    if (step.approve === undefined) checkContent(step.send, place.at("send"), this.#keys.complain);
    else if (!this.#lastTurn) {
      this.#keys.refuse(
        place.at("approve"),
        "There is nothing to approve",
        "put a send step before it",
      );
    } else if (!step.approve && "value" in step) {
      this.#keys.refuse(place.at("value"), "A denial takes no value");
    }
    if (this.#lastTurn && !step.new) this.#lastTurn.isContinued = true;
    this.#lastTurn = step;
    this.#keys.exclusive(step, "expect_error", ["expect", "capture"], place);
    const strict = { ...this.#mode, strict: true };
    const { within: _, called, not_called, ...checks } = step.expect ?? {};
    for (const [key, entries] of Object.entries({ called, not_called })) {
      const here = place.at("expect", key);
      if (entries?.length === 0) {
        this.#keys.refuse(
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
    this.#keys.assertion(received, "count", SHAPES("int"), place, { strict: true });
    if (Object.keys(checks).length === 0) return;
    Object.assign(received, readMessageChecks(checks, place, this.#keys.complain));
  }
}
