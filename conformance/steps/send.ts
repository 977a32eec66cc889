/** The `send` step: one turn of a conversation, made with the library's `Agent` and `Result`. */

import { Agent } from "../../lib/client/agent.ts";
import { type Input, toMessage } from "../../lib/client/parts.ts";
import type { Result, SendOptions } from "../../lib/client/result.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { type State, stateName } from "../../lib/protocol/states.ts";
import type { Message, Part, StreamResponse } from "../../lib/protocol/types.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { type Caller, callerFor } from "../runner/step_caller.ts";
import { besideScenario } from "../loader/files.ts";
import type { Location } from "../loader/source.ts";
import type { TurnStep } from "../loader/step_schema.ts";
import { cannotEvaluate, fail, shorten } from "../assertions/check.ts";
import { checkError, errorView } from "./answer.ts";
import { CallTimer } from "../runner/trials/call_timer.ts";
import type { StepContext } from "./context.ts";
import { checkResult, MAX_EVENTS, type SendOutcome, UNSUCCESSFUL, viewOf } from "./send_checks.ts";
import { checkOnAbsentCalls, MAY_NOT_REPORT } from "./tool_reporting.ts";
import type { Answer } from "../results.ts";

type SendStep = TurnStep & { id: string };

/** Sends a message, waits for its result and checks that. */
export async function runSend(
  step: SendStep,
  context: StepContext,
  place: Location,
): Promise<void> {
  const caller = callerFor(step, context.target);
  if (step.delay_ms) await context.lifetime.sleep(step.delay_ms);
  const expectedError = context.expand(step.expect_error, place.at("expect_error"));
  const message = await messageOf(step, context, place);
  const timer = new CallTimer(context.exchanges);
  context.timers.set(step.id, timer);
  let outcome: SendOutcome;
  try {
    outcome = await converse(step, caller, message, timer, context, place);
    if (caller.own) caller.target.learn(true);
  } catch (error) {
    if (caller.own) caller.target.learn(true, error, expectedError !== undefined);
    const [limit, at] = limitOf(step, caller, place);
    if (error instanceof A2ashError && error.code === "timeout") {
      timer.giveUp();
      const within = step.expect?.within;
      if (limit && within !== undefined && limit > within && timer.answer <= within) {
        const hint = "give the step a longer timeout";
        cannotEvaluate(at, "the time ran out while a2ash waited for a token", { hint });
      }
      if (limit) fail(at, `got no answer in ${formatDuration(limit)}`);
    }
    if (!expectedError || !(error instanceof A2ashError) || !error.wire) throw error;
    timer.heard();
    const answer = { error: errorView(error.wire), response: undefined };
    context.name(step.id, answer);
    return checkError(answer, expectedError, place.at("expect_error"));
  }

  const { result } = outcome;
  timer.succeeded = !UNSUCCESSFUL.includes(result.state);
  if (context.target.run.options.keepsAnswers) context.answers.set(step.id, answerOf(result));
  const response = viewOf(outcome);
  if (expectedError) checkError({ response: result }, expectedError, place.at("expect_error"));
  const expect = context.expand(step.expect ?? {}, place.at("expect"));
  const own = place.at(step.approve === undefined ? "send" : "approve");
  const reportsTools = context.target.toolReporting.learn(result, outcome.streamed);
  checkResult(
    outcome,
    response,
    expect,
    { reportsTools: reportsTools(), isContinued: step.isContinued },
    step.expect ? place.at("expect") : own,
  );
  // These checks may have held only because the agent tells nothing of its calls.
  const onCalls = checkOnAbsentCalls(expect, result);
  if (onCalls && !reportsTools()) {
    const message = `Cannot evaluate this check: ${MAY_NOT_REPORT}`;
    const failure = { message, position: place.at("expect", onCalls).position() };
    context.doubts.push({ isSettled: reportsTools, failure: { ...failure, stepId: step.id } });
  }
  context.last = result;
  context.name("taskId", result.taskId);
  context.name("contextId", result.contextId);
  context.capture(step, { ...response, response }, place);
}

function answerOf({ state, text, data, files, tools }: Result): Answer {
  return {
    ...{ state, text, data },
    files: files.map(({ filename, mediaType }) => filename ?? mediaType ?? "a file"),
    tools: tools.map(({ name, args }) => ({ name, args })),
  };
}

/**
 * The step's own time limit, and where it is written. With only `within`, the step waits a little
 * over twice as long: enough to report the real time of an answer that is slightly late.
 */
function limitOf(
  step: SendStep,
  { agent }: Caller,
  place: Location,
): [number | undefined, Location] {
  const within = agent.connection.options.timeout === undefined ? step.expect?.within : undefined;
  if (step.timeout !== undefined || within === undefined) {
    return [step.timeout, place.at("timeout")];
  }
  return [2 * within + 1000, place.at("expect", "within")];
}

async function converse(
  step: SendStep,
  caller: Caller,
  message: Message,
  timer: CallTimer,
  context: StepContext,
  place: Location,
): Promise<SendOutcome> {
  const { agent, target } = caller;
  const { run } = target;

  const options: SendOptions = {
    after: step.new ? undefined : context.last,
    metadata: context.expand(step.metadata, place.at("metadata")),
    timeout: limitOf(step, caller, place)[0],
    signal: context.lifetime.signal,
  };
  // A separate `Agent` on the same connection, so that the watcher sees only this step's results.
  const watched = new Agent(agent.connection);
  watched.watch(({ result }) => run.leftovers.saw(result.toJSON(), message.messageId));
  const streams = step.stream ?? (step.expect?.states ?? step.expect?.events) !== undefined;
  try {
    return await run.paced(() => {
      options.signal?.throwIfAborted();
      target.spend();
      run.leftovers.sending(message.messageId, agent);
      return exchange(watched, message, options, streams, timer);
    });
  } catch (error) {
    if (error instanceof A2ashError && error.wire) run.leftovers.saw({}, message.messageId);
    throw error;
  }
}

async function exchange(
  agent: Agent,
  message: Input,
  options: SendOptions,
  streams: boolean,
  timer: CallTimer,
): Promise<SendOutcome> {
  const states: State[] = [];
  const pending = streams ? agent.stream(message, options) : agent.send(message, options);
  let events: StreamResponse[] | undefined = [];
  for await (const event of Symbol.asyncIterator in pending ? pending : []) {
    if (timer.firstEvent === undefined) timer.heard();
    if (events && events.push(event) > MAX_EVENTS) events = undefined;
    const { task, statusUpdate } = event;
    const status = (task ?? statusUpdate)?.status;
    if (status && stateName(status.state) !== states.at(-1)) states.push(stateName(status.state));
  }
  const result = await pending;
  timer.heard();
  if (result.state !== states.at(-1)) states.push(result.state);
  return {
    result,
    states,
    took: timer.answer,
    streamed: streams && agent.canStream,
    events: streams ? events : [result.toJSON()],
  };
}

/** The message that a step sends: its own parts, or a decision on the last result. */
async function messageOf(step: SendStep, context: StepContext, place: Location): Promise<Message> {
  const parts = step.send.map((part, index) => partOf(part, context, place.at("send", index)));
  const message = step.approve === undefined
    ? toMessage(await Promise.all(parts))
    : decisionOf(step, context, place);
  const metadata = context.expand(step.message_metadata, place.at("message_metadata"));
  return metadata ? { ...message, metadata: { ...metadata, ...message.metadata } } : message;
}

function decisionOf({ approve, value }: SendStep, context: StepContext, place: Location): Message {
  const { last } = context;
  if (!last?.approvals.length) {
    const words = last?.text ? `: ${shorten(last.text)}` : "";
    fail(
      place.at("approve"),
      `got no request for approval; the last answer was "${last?.state ?? "an error"}"${words}`,
    );
  }
  return last.decision(approve === true, context.expand(value, place.at("value")));
}

async function partOf(
  written: SendStep["send"][number],
  context: StepContext,
  place: Location,
): Promise<Part> {
  const expanded = context.expand(typeof written === "string" ? { text: written } : written, place);
  const { file: path, text, ...part } = expanded;
  // A `{{reference}}` may have expanded to a number or a map, which is sent as JSON text.
  if (text !== undefined) {
    return { ...part, text: typeof text === "string" ? text : JSON.stringify(text) };
  }
  if (path === undefined) return part;
  context.target.run.agent.session.require("files", `send the file "${path}"`);
  const { file }: typeof import("../../lib/client/file_part.ts") = await import(
    import.meta.resolve("../../lib/client/file_part.ts")
  );
  return { ...file(besideScenario(String(path), place), part), metadata: part.metadata };
}
