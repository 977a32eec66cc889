/** What a mock file may hold. The JSON Schema for editors is generated from this. */

import * as v from "../../lib/deps/valibot.ts";
import { bindingOf, versionOf } from "../../lib/protocol/endpoint.ts";
import { ERROR_NAMES } from "../../lib/server/agent/skill.ts";
import {
  dictionary,
  duration,
  either,
  listOf,
  map,
  option,
  some,
  text,
  textThat,
  whole,
  word,
} from "../loader/schema_parts.ts";
import { spell } from "../loader/shapes.ts";
import { messageChecks } from "../loader/expectation_schema.ts";
import { content } from "../loader/step_schema.ts";
import { hasReference } from "../assertions/variables.ts";
import type { MockFunction, ReceivedMessage } from "./types.ts";

const yes = v.literal(true, "true");
const errorName = word(ERROR_NAMES, (name) => spell(name, "ErrorName", ERROR_NAMES));
const status = v.pipe(whole(300), v.maxValue(599, "an HTTP status from 300 to 599"));
const headers = v.pipe(
  dictionary(textThat((value) => /^[ -~]*$/.test(value), "printable ASCII")),
  v.check((all) => Object.keys(all).every((name) => /^[\w-]+$/.test(name)), "header names"),
);

/** The keys of a step, in the order in which they take effect. */
const actions = {
  wait: option(duration, "Pause, such as 2s"),
  progress: option(content, "Report progress"),
  say: option(content, "Answer, with a chunk of the task's artifact"),
  artifact: option(text, "The artifact that say adds to, if there are several"),
  cut: option(yes, "Close the caller's connection; a task that has begun carries on"),
  ask: option(content, "Ask for input"),
  ask_auth: option(content, "Ask for authorisation"),
  fail: option(content, "Fail the task"),
  reject: option(content, "Reject the task"),
  done: option(content, "Complete the task with a status message"),
  hang: option(yes, "Do nothing more: give no answer, or never end the task"),
  direct: option(content, "Answer with a message, and make no task"),
  error: option(
    either(errorName, map({ name: errorName, message: v.optional(text) })),
    "Answer with an A2A error",
  ),
  http: option(
    either(status, map({ status, headers: v.optional(headers), body: v.optional(text) })),
    "Answer with an HTTP status",
  ),
};
const stepSchema = map(actions);

/** A step, as its schema reads it. */
export type StepText = v.InferOutput<typeof stepSchema>;

/** The keys of a step, in the order in which they take effect. */
export const ACTIONS = Object.keys(actions) as readonly (keyof StepText)[];

/** A reply, as its schema reads it. */
export interface RuleText extends StepText {
  when?: Record<string, unknown> | ((message: ReceivedMessage) => unknown);
  times?: number;
  steps?: StepText[];
  replies?: (RuleText | MockFunction)[];
}

/** Lets code give a function where a file must follow the schema. */
function orFunction<T, F>(schema: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T | F> {
  const any = v.unknown() as v.GenericSchema<unknown, F>;
  return v.lazy((input) => typeof input === "function" ? any : schema);
}

const replies: v.GenericSchema<unknown, NonNullable<RuleText["replies"]>> = some(
  orFunction<RuleText, MockFunction>(v.lazy(() => ruleSchema)),
);

/** One reply. */
export const ruleSchema: v.GenericSchema<unknown, RuleText> = map({
  when: option(
    orFunction<Record<string, unknown>, (message: ReceivedMessage) => unknown>(map(messageChecks)),
    "What the message must be; by default, anything",
  ),
  times: option(whole(1), "How often the reply may be used"),
  ...actions,
  steps: option(some(stepSchema), "Several steps, in place of one"),
  replies: option(replies, "The replies to the answer, if this reply asks"),
});

const script = {
  name: option(text, "The name on the card"),
  description: option(text, "The description on the card"),
  card: option(
    either(text, dictionary(v.unknown())),
    "A card file, or members of a card, such as skills",
  ),
  transports: option(
    listOf(word(["jsonrpc", "rest", "grpc"], bindingOf)),
    "The bindings to serve; jsonrpc and rest by default",
  ),
  versions: option(listOf(word(["1.0", "0.3"], versionOf)), "The versions; both by default"),
};
const ORDER = "The first that fits a message answers it";

/** A mock file. */
export const mockSchema = map({
  $schema: v.optional(text),
  ...script,
  replies: v.pipe(replies, v.description(ORDER)),
});

const port = v.pipe(whole(0), v.maxValue(65535, "a port from 0 to 65535"));
const reference = textThat(hasReference, "a port from 0 to 65535");
const portOrReference = v.union([port, reference]);

/** An entry of a scenario's `mocks`. */
export const scenarioMockSchema = map({
  port: option(
    v.lazy((input) =>
      input === undefined ? portOrReference : typeof input === "string" ? reference : port
    ) as v.GenericSchema<unknown, number | string>,
    "Where the agent under test expects it; by default, any free port",
  ),
  host: option(text, "The address to listen on; 127.0.0.1 by default"),
  file: option(text, "A mock file or a HAR file, relative to the scenario"),
  ...script,
  replies: option(replies, ORDER),
});

/** A mock file, as its schema reads it. */
export type ScriptText = Omit<v.InferOutput<typeof mockSchema>, "$schema">;
/** An entry of `mocks`, as its schema reads it. */
export type ScenarioMockText = v.InferOutput<typeof scenarioMockSchema>;
