/** What a step may expect. */

import * as v from "../../lib/deps/valibot.ts";
import { COMBINATORS } from "../assertions/matcher.ts";
import { OPERATORS } from "../assertions/operators.ts";
import { parsePath } from "../assertions/paths.ts";
import {
  dictionary,
  duration,
  either,
  flag,
  listOf,
  map,
  option,
  some,
  text,
  textThat,
  whole,
  word,
} from "./schema_parts.ts";

/**
 * An assertion can be any value, so no schema checks it. `expectations.ts` checks it against the
 * data model.
 */
export const assertion = v.lazy((input) => input === undefined ? operatorHints : v.unknown());
/** Used only when the JSON Schema is generated, so that an editor can offer the operators. */
const operatorHints = v.union([
  v.looseObject(Object.fromEntries(
    [...OPERATORS, ...COMBINATORS]
      .map(([name, { takes }]) => [name, option(v.unknown(), `Takes ${takes}`)]),
  )),
  v.unknown(),
]);
/** A map of any values. */
export const anyMap = dictionary(v.unknown());
/** A path into an answer. */
export const path = textThat(parsePath, "a path such as task.artifacts[0].name");

const events = option(
  some(v.looseObject({
    description: v.optional(text),
    index: v.optional(whole(0)),
    match: v.optional(word(["exact_position", "any_position"])),
  }, "a map")),
  "Assertions on single events",
);
/** The checks on events that streams and webhooks share. */
export const eventChecks = {
  min_count: option(whole(0), "The fewest events"),
  events,
  each_event: option(assertion, "An assertion on every event"),
  final_event: option(assertion, "An assertion on the last event"),
};
const streamChecks = {
  ...eventChecks,
  max_count: option(whole(0), "The most events"),
  ordering: option(listOf(word(["monotonic_state"])), "A rule for the order of events"),
};
const streamChecksSchema = map(streamChecks);

/** An `expect_stream`. */
export const expectStream = map({
  ...streamChecks,
  timeout_ms: option(whole(1), "How long the whole stream may last"),
  until: option(assertion, "Hang up at the first event that matches"),
  grace_ms: option(whole(1), "After until, read on until the stream closes or is silent this long"),
  streams: option(
    some(map({
      ...streamChecks,
      description: v.optional(text),
      disconnect_after: option(whole(1), "Hang up after this many events"),
    })),
    "Open one stream for each entry, all at once",
  ),
  same_events: option(flag, "All the streams must carry the same updates"),
});

/** An `expect_error`. */
export const expectError = map({
  error_type: option(assertion, "The A2A name, such as TaskNotFoundError"),
  stands_for: option(assertion, "The A2A errors that it can lawfully mean; 0.3 leaves some room"),
  code: option(assertion, "The JSON-RPC code, HTTP status or gRPC status name"),
  message: option(assertion, "The error's message"),
  details: option(assertion, "The array of details"),
});

const answer = {
  status: option(assertion, "The HTTP status"),
  headers: option(anyMap, "The response headers, in any letter case"),
  body: option(assertion, "The result"),
  error: option(expectError, "The error"),
};
/** The `expect` of an operation or raw step. */
export const expect = map({
  ...answer,
  any_of: option(some(map(answer)), "Answers that are all right"),
});

const skipHint = option(text, "How to make the skipped test run");
const race = option(
  flag,
  "The skip depends on timing, so a baseline does not count it as a failure",
);
const quantifier = map({ path, match: assertion });
/** An entry of `assertions`, or an `assertion` step. */
export const namedAssertion = map({
  id: v.optional(text),
  description: v.optional(text),
  source: v.unknown(),
  about: option(text, "The answer that a failure is about, if not the first in the source"),
  hint: skipHint,
  path: option(path, "A place in the source"),
  match: option(assertion, "An assertion on the source"),
  any: option(quantifier, "Some value at the path must match"),
  all: option(quantifier, "Every value at the path must match"),
  none: option(quantifier, "No value at the path may match"),
  stream: option(streamChecksSchema, "Checks on a recorded list of events"),
  message: option(text, "What to say if it fails"),
  or_skip: option(text, "Skip the test with this reason, rather than fail it"),
  race,
});

/** The named assertions of a step or a test. */
export const assertions = option(v.array(namedAssertion, "a list"), "Checks on earlier answers");

/** An entry of `skip_if`. */
export const skipCondition = map({
  reason: text,
  hint: skipHint,
  race,
  ...answer,
  first_event: v.optional(assertion),
});

/** The assertions on a message that a mock has received. */
export const messageChecks = {
  text: option(assertion, "The message's text"),
  data: option(assertion, "The message's data"),
  files: option(assertion, "The message's files"),
  metadata: option(assertion, "The metadata of the request and of the message"),
  headers: option(anyMap, "The request's headers, in any letter case"),
  taskId: v.optional(assertion),
  contextId: v.optional(assertion),
  message: option(assertion, "The whole Message"),
};

const toolCalls = listOf(either(
  text,
  map({
    name: option(assertion, "The tool's name"),
    args: option(assertion, "Its arguments"),
    result: option(assertion, "What it returned"),
    id: v.optional(assertion),
  }),
));

/** The `expect` of a `send` step. */
export const resultChecks = {
  state: option(assertion, "completed, input-required, failed, … or message for a direct reply"),
  states: option(assertion, "States that must be seen in this order"),
  text: option(assertion, "The answer's text"),
  data: option(assertion, "The answer's data"),
  files: option(assertion, "The answer's files"),
  taskId: v.optional(assertion),
  contextId: v.optional(assertion),
  task: option(assertion, "The whole Task"),
  message: option(assertion, "The direct reply"),
  called: option(toolCalls, "Tool calls that must be made in this order; others may come between"),
  not_called: option(toolCalls, "Tool calls that must not be made"),
  tools: option(assertion, "Every tool call, as { id, name, args, result }"),
  steps: option(assertion, "The thoughts, tool calls and progress notes"),
  usage: option(assertion, "The token counts: input, output and total"),
  approvals: option(assertion, "What the task wants approved, as { name, args, question }"),
  events: option(assertion, "The stream's events"),
  findings: option(assertion, "What the passive checks found"),
  within: option(duration, "How soon the answer must come"),
};

/** An `expect` of an operation or raw step. */
export type Expect = v.InferOutput<typeof expect>;
/** An `expect_stream`. */
export type ExpectStream = v.InferOutput<typeof expectStream>;
/** The checks on one list of events. */
export type StreamChecks = v.InferOutput<typeof streamChecksSchema>;
/** An entry of `assertions`. */
export type NamedAssertion = v.InferOutput<typeof namedAssertion>;
