/** What a step may hold. */

import * as v from "../../lib/deps/valibot.ts";
import { BINDING_NAMES, bindingOf } from "../../lib/protocol/endpoint.ts";
import { members } from "../../lib/protocol/json.ts";
import { findOperation, OPERATION_NAMES } from "../../lib/protocol/operations.ts";
import { suggest } from "../../lib/view/suggest.ts";
import { parseCondition } from "../assertions/repeat_condition.ts";
import {
  anyMap,
  assertion,
  assertions,
  eventChecks,
  expect,
  expectError,
  expectStream,
  messageChecks,
  namedAssertion,
  path,
  resultChecks,
  skipCondition,
} from "./expectation_schema.ts";
import {
  dictionary,
  duration,
  either,
  flag,
  listOf,
  map,
  option,
  text,
  textThat,
  whole,
  word,
} from "./schema_parts.ts";

const operation = word(
  [...OPERATION_NAMES, "get_agent_card"],
  (name) => findOperation(name) ?? name.toLowerCase(),
);

/** The `version` of a test, a recipe or a step. */
export const onlyVersion = option(word(["1.0", "0.3"]), "Run it only on this version of A2A");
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
    listOf(skipCondition),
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
export type TurnStep = StepOf<"send"> & Partial<Pick<StepOf<"approve">, "approve" | "value">> & {
  /** Set if a later step goes on with the same conversation. */
  isContinued?: boolean;
};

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
