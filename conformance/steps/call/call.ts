/**
 * Runs operation and raw steps. They see the answer as the agent sent it, with nothing repaired.
 */

import { refusal } from "../../../lib/client/calls/agent_error.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import { isObject } from "../../../lib/protocol/json.ts";
import { OPERATIONS } from "../../../lib/protocol/operations.ts";
import { stateName } from "../../../lib/protocol/states.ts";
import { formatDuration } from "../../../lib/protocol/units.ts";
import type { Reply } from "../../../lib/wire/wire.ts";
import { type Caller, callerFor } from "../../runner/step_caller.ts";
import { CallTimer } from "../../runner/trials/call_timer.ts";
import { isBusy, rateLimited } from "../../runner/rate_limit.ts";
import type { Location } from "../../loader/source.ts";
import type { ExpectStream } from "../../loader/expectation_schema.ts";
import type { StepOf } from "../../loader/step_schema.ts";
import { attempt, fail, holds, shorten, show, StepEnd } from "../../assertions/check.ts";
import { checkAnswer, checkSkipIf, type StepResponse } from "../answer.ts";
import type { Finish, StepContext } from "../context.ts";
import { checkEvents, checkSameEvents, checkUntil, eventView } from "../events.ts";
import { noteOrigin } from "../origins.ts";
import { outcomeOf } from "../outcome.ts";
import { UNSUCCESSFUL } from "../send_checks.ts";
import { readAllPages, unfinishedList } from "./pages.ts";
import { repeatCall } from "./repeat.ts";
import { requestOf, withSecondTry } from "./request.ts";
import { type ReadOptions, receive, type Received } from "./stream_reader.ts";
import { Watchdog } from "./watchdog.ts";

type CallStep = StepOf<"operation" | "raw"> & { id: string };

/** The default limit on a whole stream in milliseconds, so that an endless one ends its test. */
const STREAM_TIMEOUT = 300_000;
/** How many milliseconds a stream that should have been refused gets to end in an error. */
const LATE_REFUSAL = 1000;
/** The fields of which a result must have one. Without any, every check under `not` would pass. */
const RESULT_FIELDS: Record<string, string[] | undefined> = {
  send_message: ["task", "message"],
  get_task: ["status"],
  cancel_task: ["status"],
};

/**
 * Sends a step's request, and gives the function that waits for the answer and checks it. For a
 * step in the background, it first waits until every stream has its first event.
 */
export async function runCall(
  step: CallStep,
  context: StepContext,
  place: Location,
): Promise<Finish | void> {
  const call = new Call(step, context, place);
  if (step.delay_ms) await context.lifetime.sleep(step.delay_ms);
  return await call.begin();
}

class Call {
  readonly #step: CallStep;
  readonly #context: StepContext;
  readonly #place: Location;
  readonly #caller: Caller;
  readonly #stream?: ExpectStream;
  readonly #timer: CallTimer;

  constructor(step: CallStep, context: StepContext, place: Location) {
    this.#step = step;
    this.#context = context;
    this.#place = place;
    this.#caller = callerFor(step, context.target);
    this.#stream = step.expect_stream;
    this.#timer = new CallTimer(context.exchanges);
    context.timers.set(step.id, this.#timer);
  }

  async begin(): Promise<Finish | void> {
    const [step, context] = [this.#step, this.#context];
    if ("repeat" in step && step.repeat) {
      const { last, unmet } = await repeatCall(step, context, this.#place, () => this.#sender()());
      if (unmet && !last.error) this.#timer.giveUp();
      return this.#check([last], unmet);
    }
    if ("all_pages" in step && step.all_pages) {
      const whole = await readAllPages((token) => this.#sender(token)());
      // The built-in suite has its own test for a list with no end.
      return this.#check([whole], context.builtIn ? undefined : unfinishedList(whole, this.#place));
    }
    const entries = this.#stream?.streams ?? [{}];
    const firsts = entries.map(() => Promise.withResolvers<unknown>());
    const send = this.#sender();
    const each = entries.map(({ disconnect_after: limit }, i) => send(limit, firsts[i].resolve));
    const all = Promise.all(each);
    const finish = async (): Promise<void> => this.#check(await all);
    if (!step.background) return finish;
    const opened = Promise.all(firsts.map(({ promise }) => promise));
    const openings = await Promise.race([opened, all.then(() => [undefined])]);
    // A refusal must end the test now, before later steps act on a stream that never opened.
    if (openings.includes(undefined)) {
      const refused = await each[openings.indexOf(undefined)];
      // Do not wait for the streams that did open: they may end only after the later steps.
      if (refused.error && !step.expect) this.#check([refused]);
      return await finish();
    }
    const [response] = openings;
    const conditions = context.expand(step.skip_if, this.#place.at("skip_if"));
    const opening = { status: 200, headers: {}, response, events: [response] };
    checkSkipIf(opening, { skip_if: conditions?.filter((it) => "first_event" in it) }, this.#place);
    context.capture(step, { response }, this.#place);
    return finish;
  }

  /** Builds the request, and gives a function that sends it once and reads the answer. */
  #sender(
    pageToken?: string,
  ): (limit?: number, onFirst?: (payload: unknown) => void) => Promise<Received> {
    const [step, context, place] = [this.#step, this.#context, this.#place];
    const { target, agent, sends, own } = this.#caller;
    const { connection } = agent;
    const { run } = target;
    const request = requestOf(step, this.#caller, context, place, pageToken);
    const { operation, params = {}, message } = request;
    const { send } = context.builtIn ? withSecondTry(request, this.#caller) : request;
    const timeoutMs = this.#stream?.timeout_ms;
    const streams = this.#stream || (operation && OPERATIONS[operation].streams);
    const timeout = timeoutMs ?? connection.options.timeout ?? (streams && STREAM_TIMEOUT);
    // If an error is expected but a stream opens, stop at its first event and wait briefly, since
    // some agents send the error as a later event.
    const { until, grace_ms: grace } = step.expect_error
      ? { until: {}, grace_ms: LATE_REFUSAL }
      : context.expand(
        { until: this.#stream?.until, grace_ms: this.#stream?.grace_ms },
        place.at("expect_stream"),
      );
    // Decide whether to cancel this message's task when the run ends. A scenario may continue a
    // task that someone else began, which must be left alone. The built-in suite names only its own
    // tasks and made-up ids, for which a faulty agent may begin a task.
    const startsOwnTask = sends && (!message.taskId || run.profile.ownsNamedTasks);
    const opening = startsOwnTask ? message.messageId ?? Symbol() : undefined;
    // Whether the answer shows if the agent is reachable and accepts our credentials. The extended
    // card does not: it may need credentials when nothing else does.
    const showsAccess = own && operation && operation !== "get_extended_agent_card";

    // A message that is meant to be refused says nothing of how the agent's tasks turn out.
    const isWork = own && !step.expect_error;

    return async (limit, onFirst) => {
      using sending = sends
        ? await run.workload?.begin(params, Boolean(streams), isWork)
        : undefined;
      const readOptions: ReadOptions = {
        operation: "raw" in step ? undefined : operation,
        limit,
        keepsBroken: context.builtIn,
        until: until === undefined
          ? undefined
          : (event) => holds(eventView(event), until, place.at("expect_stream", "until")),
        grace,
        onPayload: (payload) => {
          this.#timer.heard();
          run.leftovers.saw(payload, opening);
          sending?.saw(payload);
          run.workload?.saw(payload);
          onFirst?.(payload);
        },
      };
      using stack = new DisposableStack();
      const open = (stack: DisposableStack, isFirstTry: boolean): Promise<Reply> =>
        run.paced(() => {
          const options = { timeout: timeout || undefined, signal: context.lifetime.signal };
          const timedAs = sends ? "send_message" : operation ?? "get_task";
          const deadline = stack.use(connection.deadline(timedAs, options));
          deadline.signal.throwIfAborted();
          if (sends && isFirstTry) target.spend();
          // Time blocking sends, to judge when a stream is overdue. Only in the built-in suite,
          // where every message has the same text and so takes about as long.
          if (sends && !streams && run.profile.comparesReplyTimes) stack.use(target.pace.time());
          if (streams && timeoutMs === undefined) {
            readOptions.watchdog = stack.use(
              new Watchdog(agent, deadline, sends ? target.pace : undefined),
            );
          }
          if (opening) run.leftovers.sending(opening, agent);
          return send(deadline);
        });
      try {
        const reply = await this.#pastRateLimit(open, stack);
        const received = await receive(reply, readOptions);
        // A stream may open, and be refused only in its first event.
        if (run.profile.excusesRateLimits && isBusy(received, reply.exchange)) throw rateLimited();
        sending?.answered(reply.exchange, received.failure?.error);
        // The built-in suite writes a send by hand only to malform it, and the agent may echo that.
        if (sends && context.builtIn && "raw" in step && !received.error) {
          run.findings.excuse(reply.exchange);
        }
        const error = received.failure && operation &&
          refusal(connection, operation, reply, received.failure);
        const errorExpected = Boolean(step.expect_error ?? step.expect?.error) || "raw" in step;
        if (showsAccess) target.learn(sends, error, errorExpected);
        return received;
      } catch (error) {
        if (showsAccess) target.learn(sends, error);
        if (!(error instanceof A2ashError) || error.code !== "timeout") throw error;
        this.#timer.giveUp();
        if (timeoutMs === undefined) throw error;
        const at = place.at("expect_stream", "timeout_ms");
        fail(at, `the stream was still open after ${formatDuration(timeoutMs)}`);
      }
    };
  }

  /** Opens a call, again while the agent is busy. `stack` takes over the timers of the last try. */
  async #pastRateLimit(
    open: (stack: DisposableStack, isFirstTry: boolean) => Promise<Reply>,
    stack: DisposableStack,
  ): Promise<Reply> {
    const context = this.#context;
    const { rateLimit, run } = this.#caller.target;
    for (let tries = 0;; tries++) {
      const timers = stack.use(new DisposableStack());
      const reply = await open(timers, tries === 0);
      if (!run.profile.excusesRateLimits || !isBusy(reply, reply.exchange)) {
        rateLimit.noteServed();
        return reply;
      }
      reply.close();
      timers.dispose();
      context.pausedMidway ||= context.exchanges.some((it) =>
        it.response && !isBusy(it.response, it)
      );
      await rateLimit.waitOut(reply, tries, context.lifetime, run.timeLimit);
    }
  }

  /** `unmet` is the failure of `repeat` or `all_pages`. A failed `expect` is reported instead. */
  #check(all: Received[], unmet?: StepEnd): void {
    const [step, context, place] = [this.#step, this.#context, this.#place];
    const { id, expect, expect_error, skip_if } = step;
    const { reply, failure: _, leftOpen: __, ...received } = all[0];
    const answer = { ...received, outcome: outcomeOf(received.events ?? [received.response]) };
    const streams = all.map(({ events = [] }) => events);
    const kept: StepResponse & { streams?: unknown } = answer.events
      ? { ...answer, streams }
      : answer;
    const { state } = answer.outcome;
    this.#timer.succeeded = !answer.error && !(state && UNSUCCESSFUL.includes(stateName(state)));
    context.putLast(reply.exchange);
    noteOrigin(answer, reply.exchange);
    context.name(id, kept);
    const failedCapture = attempt(() => context.capture(step, kept, place));

    const conditions = context.expand({ skip_if }, place);
    for (const each of all) checkSkipIf(each, conditions, place);
    const expected = { ...step, ...context.expand({ expect, expect_error }, place) };
    for (const each of all) checkAnswer(each, expected, place);
    if (!answer.error) this.#checkKindOfAnswer(all[0]);
    if (unmet) throw unmet;
    if (this.#stream) {
      this.#checkStreams(all, context.expand(this.#stream, place.at("expect_stream")));
    }
    if (failedCapture) throw failedCapture;
  }

  /** Fails if a streaming operation got no stream, or another operation got no result object. */
  #checkKindOfAnswer({ reply: { body, headers }, response, events }: Received): void {
    const step = this.#step;
    const name = "raw" in step || step.operation === "get_agent_card" ? undefined : step.operation;
    const streams = this.#stream || (name && OPERATIONS[name].streams);
    const got = `${headers["content-type"] ?? "no content type"}, ${shorten(body?.text ?? "")}`;
    if (streams && !events) fail(this.#place, `got no stream: ${got}`);
    // With `expect_stream`, the events are counted there.
    if (streams && !this.#stream && events?.length === 0) fail(this.#place, "got no events");
    const junk = name && streams ? events?.findIndex((event) => !isObject(event)) ?? -1 : -1;
    if (junk >= 0) fail(this.#place, `got an event with no result: ${show(events![junk], 200)}`);
    if (streams || !name || name === "delete_push_config") return;
    if (events || !isObject(response)) fail(this.#place, `got no result: ${got}`);
    // The built-in suite has its own tests for this, with their own words.
    const wanted = this.#context.builtIn ? undefined : RESULT_FIELDS[name];
    if (wanted && !wanted.some((field) => isObject(response[field]))) {
      fail(this.#place, `got a result with no ${wanted.join(" or ")}: ${show(response, 200)}`);
    }
  }

  #checkStreams(all: Received[], checks: ExpectStream): void {
    const place = this.#place.at("expect_stream");
    all.forEach(({ events = [], leftOpen, error }, index) => {
      // An expected error needs no events. Built-in fixtures record even an empty stream, for the
      // tests that judge it.
      const mayBeEmpty = error || this.#context.builtIn ? { min_count: 0 } : {};
      const entry = checks.streams?.[index];
      const end = attempt(() => {
        checkEvents(events, { ...mayBeEmpty, ...checks }, place);
        if (entry) checkEvents(events, { min_count: 0, ...entry }, place.at("streams", index));
        if (leftOpen && checks.until === undefined) {
          fail(place, "the agent did not close the stream", { actual: show(events) });
        }
        // Built-in steps only record the stream, and leave it to their assertions to judge.
        if (!error && !this.#context.builtIn) checkUntil(events, checks, leftOpen ?? false, place);
      });
      if (!end) return;
      const which = all.length > 1 ? `${entry?.description ?? `stream ${index + 1}`}: ` : "";
      throw new StepEnd("fail", { ...end.failure, message: which + end.message });
    });
    if (!checks.same_events) return;
    const whole = all.filter((_, index) => !checks.streams?.[index].disconnect_after);
    checkSameEvents(whole.map(({ events = [] }) => events), place.at("same_events"));
  }
}
