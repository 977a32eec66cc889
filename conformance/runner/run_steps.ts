/** Runs the steps of one test, or of one recipe for a fixture. */

import { A2ashError } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { Deadline } from "../../lib/net/deadline.ts";
import { callerFor } from "./step_caller.ts";
import type { Fixture, Make } from "./fixtures.ts";
import type { Location } from "../loader/source.ts";
import type { TestMocks } from "../mock/scenario_mocks.ts";
import { hintFor, needOfCard, unmetCondition } from "./preconditions.ts";
import { rateLimited } from "./rate_limit.ts";
import type { StepResult } from "../results.ts";
import type { Procedure, Recipe, ScenarioScope, Step } from "../loader/types.ts";
import { skip, StepEnd } from "../assertions/check.ts";
import { runCall } from "../steps/call/call.ts";
import { runClientResponse } from "../steps/client_response.ts";
import { type Finish, StepContext } from "../steps/context.ts";
import { checkNamed } from "../steps/named_assertion.ts";
import { runSend } from "../steps/send.ts";
import type { Doubt } from "../steps/tool_reporting.ts";
import { runWebhook } from "../steps/webhook.ts";
import type { CallTimer } from "./trials/call_timer.ts";
import type { BindingState } from "./binding_state.ts";

/** The kinds of step that call the agent. */
const CALLING = ["send", "operation", "raw", "client_response"];

/** How one run of a procedure went. */
export interface Trial {
  /** The failure, error or skip that ended it. Absent if it passed. */
  end?: StepEnd;
  steps: StepResult[];
  exchanges: Exchange[];
  /** The timer of each step that calls the agent. A call with no answer to time is `undefined`. */
  times: (CallTimer | undefined)[];
  doubts: Doubt[];
  /** What a recipe provides. */
  values: Record<string, unknown>;
}

/**
 * Runs a procedure once. `fresh` makes all its fixtures afresh.
 *
 * @throws The run's abort reason, if the run is stopped meanwhile.
 */
export async function runProcedure(
  procedure: Procedure & Pick<Recipe, "provides">,
  library: ScenarioScope,
  target: BindingState,
  fresh = false,
): Promise<Trial> {
  const { place, steps, assertions = [], provides = {} } = procedure;
  const { run } = target;
  await run.options.beforeStep?.();
  if (JSON.stringify([steps, provides]).includes("webhookUrl")) await run.webhooks.open();
  using lifetime = new Deadline(Infinity, { awaited: "the test", signal: run.signal });
  const context = new StepContext(target, library, lifetime, procedure.builtIn ?? false);
  const trial: Trial = {
    steps: [],
    exchanges: context.exchanges,
    times: [],
    doubts: context.doubts,
    values: {},
  };

  /** Runs a step, or the second half of one in the background, and records how it went. */
  async function record(id: string, at: Location, work: () => Promise<void>): Promise<void> {
    const started = performance.now();
    const known = trial.steps.find((step) => step.id === id);
    const result: StepResult = known ?? { id, outcome: "pass", duration: 0 };
    if (!known) trial.steps.push(result);
    try {
      await run.record(context.exchanges, work);
    } catch (error) {
      const { outcome, failure, race } = asEnd(error, at);
      const end = new StepEnd(outcome, { ...failure, stepId: id }, race);
      Object.assign(result, { outcome, failure: outcome === "skip" ? undefined : end.failure });
      throw end;
    } finally {
      result.duration += performance.now() - started;
      if (context.answers.has(id)) result.answer = context.answers.get(id);
    }
  }

  let mocks: TestMocks | undefined;
  try {
    if (procedure.mocks?.length) {
      const module: typeof import("../mock/scenario_mocks.ts") = await import(
        import.meta.resolve("../mock/scenario_mocks.ts")
      );
      mocks = new module.TestMocks(context);
      await mocks.start(procedure.mocks);
    }
    await prepare(procedure, context, library, fresh);
    mocks?.forgetMessages();
    const pending: (() => Promise<void>)[] = [];
    for (const [index, step] of steps.entries()) {
      if (!appliesTo(step, target)) continue;
      if (index > 0) await run.options.beforeStep?.();
      const at = place.at("steps", index);
      await record(step.id, at, async () => {
        const finish = await begin(step, context, at, mocks);
        const complete = async (): Promise<void> => {
          await finish?.();
          const named = "assertions" in step ? step.assertions : undefined;
          named?.forEach((each, i) => checkNamed(each, context, at.at("assertions", i)));
        };
        if ("background" in step && step.background) {
          pending.push(() => record(step.id, at, complete));
        } else await complete();
      });
    }
    for (const complete of pending) await complete();
    assertions.forEach((each, i) => checkNamed(each, context, place.at("assertions", i)));
    trial.values = context.expand(provides, place.at("provides"));
  } catch (error) {
    run.signal.throwIfAborted();
    trial.end = asEnd(error, place);
    trial.exchanges.push(...trial.end.exchanges ?? []);
    if (trial.end.outcome === "fail") {
      trial.end = await skipOnRecheck(procedure, context) ?? trial.end;
    }
    // A task goes on while a test waits out a rate limit, so the wait may be why the test failed.
    if (context.pausedMidway && trial.end.outcome !== "skip") trial.end = rateLimited();
  } finally {
    lifetime.abort(new Error("The test has ended"));
    await mocks?.[Symbol.asyncDispose]();
  }
  // A message that a mock could not answer is the likely cause of whatever else went wrong.
  trial.end = mocks?.failure ?? trial.end;
  trial.times = timesOf(steps, trial.steps, context);
  return trial;
}

/** An error or a failure that was not asked for often comes at once, and would flatter the times. */
function timesOf(steps: Step[], results: StepResult[], context: StepContext): Trial["times"] {
  const passed = new Set(results.flatMap(({ id, outcome }) => outcome === "pass" ? id : []));
  return steps
    .filter((step) => CALLING.some((key) => key in step) && appliesTo(step, context.target))
    .map(({ id }) => {
      const timer = context.timers.get(id);
      const isAnswered = timer?.firstEvent !== undefined && (timer.succeeded || passed.has(id));
      return isAnswered || timer?.timedOut ? timer : undefined;
    });
}

function appliesTo({ version }: Step, { endpoint }: BindingState): boolean {
  return !version || version === endpoint.version;
}

/** Runs the steps of `before_failing`, and gives the skip that they end in, if any. */
async function skipOnRecheck(
  { recheck }: Procedure,
  context: StepContext,
): Promise<StepEnd | undefined> {
  if (!recheck) return undefined;
  try {
    for (const [index, step] of recheck.steps.entries()) {
      if (!appliesTo(step, context.target)) continue;
      await (await begin(step, context, recheck.place.at(index)))?.();
    }
  } catch (error) {
    context.target.run.signal.throwIfAborted();
    const end = asEnd(error, recheck.place);
    if (end.outcome === "skip") return end;
  }
}

/** Follows a recipe on a binding. */
async function makeFixture(
  recipe: Recipe,
  library: ScenarioScope,
  target: BindingState,
  fresh: boolean,
): Promise<Fixture> {
  const { end, values, exchanges } = await runProcedure(recipe, library, target, fresh);
  if (end) throw Object.assign(end, { exchanges });
  return { values, exchanges };
}

/** Skips a procedure that cannot run, before any message is spent on it, and gets its fixtures. */
async function prepare(
  procedure: Procedure,
  context: StepContext,
  library: ScenarioScope,
  fresh: boolean,
): Promise<void> {
  const { target } = context;
  const { run } = target;
  const { steps, fixtures = [], fresh_fixtures: own = [] } = procedure;
  const { card, connection: { site } } = run.agent;
  const unmet = (!site.found && needOfCard(procedure)) ||
    unmetCondition(procedure, card, run.behaviors);
  if (unmet) skip(unmet, false, hintFor(unmet));
  const applicable = steps.filter((step) => appliesTo(step, target));
  if (steps.length > 0 && applicable.length === 0 && !procedure.builtIn) {
    skip(`none of its steps is for A2A ${target.endpoint.version}`);
  }
  for (const step of applicable) {
    if ("expect_webhook" in step) run.webhooks.mustBeReachable();
    else if ("send" in step || "operation" in step || "raw" in step) callerFor(step, target);
  }
  const names = [...fixtures, ...own];
  const make: Make = (recipe, fresh) => makeFixture(recipe, library, target, fresh);
  // Shared fixtures come first: if one cannot be made, no message is spent on the fresh ones.
  await Promise.all(names.map((name) => target.fixtures.get(name, library, false, make)));
  const made = await Promise.all(
    names.map((name) => target.fixtures.get(name, library, fresh || own.includes(name), make)),
  );
  made.forEach((fixture, index) => context.provide(names[index], fixture));
}

function begin(
  step: Step,
  context: StepContext,
  place: Location,
  mocks?: TestMocks,
): Promise<Finish | void> | void {
  if ("send" in step) return runSend(step, context, place);
  if ("received" in step) return mocks!.check(step, place);
  if ("assertion" in step) return checkNamed(step.assertion, context, place.at("assertion"));
  if ("expect_webhook" in step) return runWebhook(step, context, place);
  if ("client_response" in step) return runClientResponse(step, context, place);
  return runCall(step, context, place);
}

/** An error from the agent, or a malformed answer, is a failure. Any other leaves the test in error. */
function asEnd(error: unknown, place: Location): StepEnd {
  if (error instanceof StepEnd) return error;
  if (!(error instanceof A2ashError)) throw error;
  const { code, message, hint } = error;
  const outcome = code === "agent" || code === "protocol" ? "fail" : "error";
  return new StepEnd(outcome, { message, hint, position: place.position() });
}
