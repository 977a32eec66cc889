/** What a step may hold. */

import * as v from "../../lib/deps/valibot.ts";
import { BINDING_NAMES, bindingOf } from "../../lib/protocol/endpoint.ts";
import { members } from "../../lib/protocol/json.ts";
import { findOperation, OPERATION_NAMES } from "../../lib/protocol/operations.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { COMBINATORS } from "../assertions/matcher.ts";
import { OPERATORS } from "../assertions/operators.ts";
import { parsePath } from "../assertions/paths.ts";
import { parseCondition } from "../assertions/repeat_condition.ts";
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
const assertion = v.lazy((input) => input === undefined ? operatorHints : v.unknown());
/** Used only when the JSON Schema is generated, so that an editor can offer the operators. */
const operatorHints = v.union([
  v.looseObject(Object.fromEntries(
    [...OPERATORS, ...COMBINATORS]
      .map(([name, { takes }]) => [name, option(v.unknown(), `Takes ${takes}`)]),
  )),
  v.unknown(),
]);
const anyMap = dictionary(v.unknown());
const path = textThat(parsePath, "a path such as task.artifacts[0].name");
const operation = word(
  [...OPERATION_NAMES, "get_agent_card"],
  (name) => findOperation(name) ?? name.toLowerCase(),
);

const events = option(
  some(v.looseObject({
    description: v.optional(text),
    index: v.optional(whole(0)),
    match: v.optional(word(["exact_position", "any_position"])),
  }, "a map")),
  "Assertions on single events",
);
const eventChecks = {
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

const expectStream = map({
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

const expectError = map({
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
const expect = map({ ...answer, any_of: option(some(map(answer)), "Answers that are all right") });

/** The `version` of a test, a recipe or a step. */
export const onlyVersion = option(word(["1.0", "0.3"]), "Run it only on this version of A2A");
const skipHint = option(text, "How to make the skipped test run");
const race = option(
  flag,
  "The skip depends on timing, so a baseline does not count it as a failure",
);
const quantifier = map({ path, match: assertion });
const namedAssertion = map({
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

const common = {
  version: onlyVersion,
  id: option(text, "The name by which later steps refer to this one"),
  description: v.optional(text),
};
const call = {
  ...common,
  transport: option(
    word([...BINDING_NAMES, "other"], (name) => bindingOf(name) ?? name.toLowerCase()),
    "The binding for this step alone",
  ),
  credentials: option(word(["own", "none", "invalid", "other", "limited"]), "Who is calling"),
  delay_ms: option(whole(0), "Wait first"),
  expect_error: option(expectError, "The call must fail like this"),
  capture: option(dictionary(path), "Names for values in the answer"),
  assertions,
};
const wireCall = {
  ...call,
  expect: option(expect, "What the answer must be"),
  expect_stream: option(expectStream, "What the events must be"),
  skip_if: option(
    listOf(
      map({ reason: text, hint: skipHint, race, ...answer, first_event: v.optional(assertion) }),
    ),
    "Valid answers that make the test skip, since they leave nothing to check",
  ),
  background: option(flag, "Go on after the first event, and check after the last step"),
};

const part = map({
  text: option(text, "Text"),
  data: option(v.unknown(), "JSON"),
  file: option(text, "A file, relative to the scenario"),
  url: option(text, "A file's URL"),
  raw: option(text, "A file's bytes, in base64"),
  filename: v.optional(text),
  mediaType: v.optional(text),
  metadata: v.optional(anyMap),
});

/** What a message says: text, a part, or a list of those. */
export const content = listOf(either(text, part));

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

const resultChecks = {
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

const turn = {
  ...call,
  stream: option(flag, "Use SendStreamingMessage"),
  metadata: option(anyMap, "The request's metadata"),
  message_metadata: option(anyMap, "The message's metadata"),
  timeout: option(duration, "How long to wait"),
  expect: option(map(resultChecks), "What the result must be"),
};

const KINDS = {
  send: map({ send: content, new: option(flag, "Begin a new conversation"), ...turn }),
  approve: map({
    approve: v.pipe(flag, v.description("Approve or deny what the last step's task is waiting on")),
    value: option(v.unknown(), "A value to send with the approval"),
    ...turn,
  }),
  operation: map({
    ...wireCall,
    operation,
    params: option(anyMap, "The request, as the specification prints it"),
    headers: option(dictionary(v.nullable(text)), "Headers to set; null removes one"),
    all_pages: option(flag, "Follow nextPageToken, and join the pages of a list"),
    repeat: option(
      map({
        until: textThat(
          parseCondition,
          "one condition: path == value, path != value or path in [a, b]",
        ),
        max_attempts: v.optional(whole(1)),
        delay_ms: v.optional(whole(0)),
        backoff: v.optional(word(["none", "linear", "exponential"])),
      }),
      "Call again until a condition holds",
    ),
  }),
  raw: map({
    ...wireCall,
    raw: map({
      method: word(["GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"]),
      path: text,
      headers: v.optional(dictionary(text)),
      body: option(v.unknown(), "The body, as JSON"),
      body_raw: option(text, "The body, as literal text"),
    }),
  }),
  client_response: map({
    ...common,
    client_response: map({ operation, wire_payload: v.unknown() }),
    expect_parsed: option(assertion, "What the agent's client must make of the payload"),
    assertions,
  }),
  expect_webhook: map({
    ...common,
    expect_webhook: map({
      ...eventChecks,
      task_id: text,
      url: option(assertion, "Count only deliveries to a URL that matches"),
      timeout_ms: option(whole(1), "How long to wait"),
      token: option(assertion, "The X-A2A-Notification-Token of every delivery"),
      headers: option(anyMap, "The headers of every delivery"),
    }),
  }),
  received: map({
    ...common,
    received: map({
      by: v.pipe(text, v.description("The name of one of the test's mocks")),
      count: option(assertion, "How many messages must fit; at least one, by default"),
      ...messageChecks,
      timeout: option(duration, "How long to wait for them; 2s by default"),
    }),
  }),
  assertion: map({ ...common, assertion: namedAssertion }),
};

type Kind = keyof typeof KINDS;
/** A step of one kind, as it was written. */
export type StepOf<K extends Kind> = v.InferOutput<(typeof KINDS)[K]>;
/** One turn of a conversation: a `send` step, or an `approve` step with no parts of its own. */
export type TurnStep = StepOf<"send"> & Partial<Pick<StepOf<"approve">, "approve" | "value">>;
/** An `expect` of an operation or raw step. */
export type Expect = v.InferOutput<typeof expect>;
/** An `expect_stream`. */
export type ExpectStream = v.InferOutput<typeof expectStream>;
/** The checks on one list of events. */
export type StreamChecks = v.InferOutput<typeof streamChecksSchema>;
/** An entry of `assertions`. */
export type NamedAssertion = v.InferOutput<typeof namedAssertion>;

const names = Object.keys(KINDS) as Kind[];
const anyKind = v.union(Object.values(KINDS));
const noKind = v.custom<never>(() => false, `a step with one of the keys ${names.join(", ")}`);

/**
 * A step. Its kind is chosen first, by its main key (even a misspelt one), so that mistakes are
 * reported against that kind alone.
 */
export const stepSchema: v.GenericSchema<unknown, StepOf<Kind>> = v.lazy((input) => {
  if (input === undefined) return anyKind;
  const keys = Object.keys(members(input));
  const kind = names.find((name) => keys.includes(name)) ??
    names.find((name) => name !== "assertion" && suggest(name, keys));
  return kind ? KINDS[kind] : noKind;
});
