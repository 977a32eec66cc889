/** The checks on operation and raw steps that a schema cannot express. */

import type { Shape } from "../../../lib/protocol/model/shape.ts";
import { OPERATIONS } from "../../../lib/protocol/operations.ts";
import { parseCondition } from "../../assertions/repeat_condition.ts";
import { hasReference } from "../../assertions/variables.ts";
import type { Expect, ExpectStream } from "../expectation_schema.ts";
import { checkParams, readCondition } from "../expectations.ts";
import { SHAPES } from "../shapes.ts";
import type { Location } from "../source.ts";
import type { StepOf } from "../step_schema.ts";
import type { KeyReader } from "./key_reader.ts";

/** Reads an operation or raw step, and gives the type of its response if that is known. */
export function readCall(
  step: StepOf<"operation" | "raw">,
  keys: KeyReader,
  place: Location,
): Shape | undefined {
  const name = "operation" in step ? step.operation : undefined;
  const operation = name && name !== "get_agent_card" ? OPERATIONS[name] : undefined;
  const shape = name && SHAPES(operation?.response ?? "AgentCard");
  // The events of a raw step have no known type, since they may be in JSON-RPC envelopes.
  const event = name && SHAPES("Event");
  keys.exclusive(step, "expect_error", ["expect_stream"], place);
  if ("raw" in step) keys.exclusive(step.raw, "body", ["body_raw"], place.at("raw"));
  else if (operation) {
    checkParams(step.params, SHAPES(operation.request), place.at("params"), keys.complain);
  }
  if (operation?.streams) {
    if ("repeat" in step) keys.refuse(place.at("repeat"), "A stream cannot be repeated");
    if (step.expect?.body !== undefined) {
      keys.refuse(place.at("expect", "body"), "A stream has no body", "write expect_stream");
    }
  } else if (name && step.expect_stream) {
    keys.refuse(place.at("expect_stream"), `${name} does not stream`, "write expect");
  }
  const until = "repeat" in step && step.repeat && parseCondition(step.repeat.until);
  if (until && !hasReference(until.path.join("."))) {
    readCondition(until, shape, place.at("repeat", "until"), keys.complain);
  }
  if (step.expect_error && step.expect?.body !== undefined) {
    keys.refuse(place.at("expect", "body"), "An error has no body to expect");
  }
  if ("all_pages" in step && step.all_pages && (!name?.startsWith("list_") || step.repeat)) {
    keys.refuse(place.at("all_pages"), "Only a list that is not repeated has pages to follow");
  }
  if (step.background && !step.expect_stream) {
    keys.refuse(
      place.at("background"),
      "Only a step with expect_stream can be in the background",
    );
  }
  if (step.expect) readAnswer(step.expect, shape, keys, place.at("expect"));
  step.skip_if?.forEach((condition, index) => {
    const here = place.at("skip_if", index);
    if (Object.keys(condition).every((key) => ["reason", "hint", "race"].includes(key))) {
      keys.refuse(here, "This would always skip the test");
    }
    readAnswer(condition, shape, keys, here);
    keys.assertion(condition, "first_event", event, here);
  });
  if (!step.expect_stream) return shape;
  if ((step.expect_stream.streams?.length ?? 0) > 1 && step.capture) {
    keys.refuse(place.at("capture"), "Cannot capture from several streams");
  }
  readStream(step.expect_stream, event, keys, place.at("expect_stream"));
  return shape;
}

function readStream(
  expected: ExpectStream,
  event: Shape | undefined,
  keys: KeyReader,
  place: Location,
): void {
  const { streams = [] } = expected;
  keys.events(expected, event, place);
  keys.assertion(expected, "until", event, place);
  if (streams.length < 2 && expected.same_events) {
    keys.refuse(place.at("same_events"), "same_events needs at least two streams");
  }
  streams.forEach((each, index) => {
    keys.events(each, event, place.at("streams", index));
    keys.exclusive(each, "disconnect_after", ["max_count"], place.at("streams", index));
  });
}

function readAnswer(
  expect: Expect,
  body: Shape | undefined,
  keys: KeyReader,
  place: Location,
): void {
  keys.assertion(expect, "status", SHAPES("int"), place);
  keys.assertion(expect, "headers", SHAPES("string{}"), place);
  keys.assertion(expect, "body", body, place);
  keys.assertion(expect, "error", SHAPES("Error"), place);
  expect.any_of?.forEach((each, index) => readAnswer(each, body, keys, place.at("any_of", index)));
}
