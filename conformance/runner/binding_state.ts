import type { Agent } from "../../lib/client/agent.ts";
import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { Fixtures } from "./fixtures.ts";
import { Pace } from "../steps/call/watchdog.ts";
import { ToolReporting } from "../steps/tool_reporting.ts";
import { RateLimit } from "./rate_limit.ts";
import type { RunState } from "./run_state.ts";
import { skip } from "../assertions/check.ts";

/** The bindings of one run. */
export interface RunBindings {
  /** Those that are being tested. */
  tested: BindingState[];
  /** Those, and any others that a step has named. */
  all: Map<Binding, BindingState>;
}

/** One binding of the agent under test, and what has been learnt of it. */
export class BindingState {
  readonly run: RunState;
  readonly bindings: RunBindings;
  readonly fixtures: Fixtures = new Fixtures(() => this.endpoint.version);
  readonly endpoint: Endpoint;
  readonly pace: Pace = new Pace();
  readonly rateLimit: RateLimit = new RateLimit();
  readonly toolReporting: ToolReporting = new ToolReporting();
  /** A client for each value of a step's `credentials`, such as `own` or `none`. */
  readonly callers = new Map<string, Agent>();
  /** How many messages have been sent that could start work. */
  messages = 0;
  /** Whether any message was accepted. */
  accepted = false;
  /** Whether any call got an answer other than a refusal of the credentials. */
  answered = false;
  /** The first error for a message that should have been accepted. */
  rejection?: A2ashError;
  /** The first error for any call that should have worked. */
  firstError?: A2ashError;
  /** The media type of request bodies, if it is not the binding's usual one. */
  requestType?: string;
  /** Why the interface cannot be tested at all. */
  dead?: A2ashError;

  /**
   * Joins the run's `bindings`.
   *
   * @throws {A2ashError} If the card does not offer the binding.
   */
  constructor(run: RunState, binding: Binding, bindings: RunBindings) {
    const { agent, profile } = run;
    const offered = agent.endpoints.filter((endpoint) => endpoint.binding === binding);
    // With no version given, the client falls back to 0.3 if a card wrongly declares 1.0.
    const pinned = profile.pinsVersion || offered[0]?.version !== "1.0";
    const newest = offered.find(({ version }) => version === "1.0") ?? offered[0];
    const version = agent.connection.options.version ?? (pinned ? newest?.version : undefined);
    this.run = run;
    this.bindings = bindings;
    bindings.all.set(binding, this);
    try {
      const own = agent.using({ transport: binding, version });
      this.endpoint = own.endpoint;
      this.callers.set("own", own);
    } catch (error) {
      if (!(error instanceof A2ashError) || error.code !== "unreachable" || !newest) throw error;
      this.endpoint = newest;
      this.dead = error;
    }
  }

  /** Counts a message that is about to be sent, or skips the test if there are none left. */
  spend(): void {
    const { messageBudget } = this.run.profile;
    if (this.messages >= messageBudget) {
      skip(
        `all ${messageBudget} messages that a run may send on a binding are spent`,
        true,
        "Run the test alone, with --filter and its id.",
      );
    }
    this.messages++;
  }

  /**
   * Records how a call with the run's own credentials went. `sends` says that it carried a message,
   * and `expected` that the step was meant to get an error.
   */
  learn(sends: boolean, error?: unknown, expected = false): void {
    const failure = error instanceof A2ashError ? error : undefined;
    if (error && !failure) return;
    if (!failure || failure.code === "agent" || failure.code === "protocol") this.answered = true;
    if (!failure) this.accepted ||= sends;
    else if (!expected || !failure.wire) {
      this.firstError ??= failure;
      if (sends) this.rejection ??= failure;
    }
  }
}
