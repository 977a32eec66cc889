import type { Agent } from "../../lib/client/agent.ts";
import type { Endpoint } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import { Fixtures } from "./fixtures.ts";
import { Pace } from "../steps/watchdog.ts";
import { makeFixture } from "./run_steps.ts";
import type { RunState } from "./run_state.ts";
import { skip } from "../assertions/check.ts";

/** How many messages that could start work the built-in suite may send on one binding. */
const MESSAGE_BUDGET = 20;

/** One binding of the agent under test, and what has been learnt of it. */
export class BindingState {
  readonly run: RunState;
  readonly fixtures: Fixtures;
  readonly endpoint: Endpoint;
  readonly pace: Pace = new Pace();
  /** The agent as each caller sees it, by the step's `credentials`. */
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
  trouble?: A2ashError;
  /** Why the interface cannot be tested at all. */
  dead?: A2ashError;

  /** @throws {A2ashError} If the card does not offer the binding. */
  constructor(run: RunState, binding: Binding) {
    const { agent, kind } = run;
    const offered = agent.endpoints.filter((endpoint) => endpoint.binding === binding);
    // Left open, a scenario's version falls back to 0.3 on an agent whose card is wrong.
    const pinned = kind === "conformance" || offered[0]?.version !== "1.0";
    const newest = offered.find(({ version }) => version === "1.0") ?? offered[0];
    const version = agent.connection.options.version ?? (pinned ? newest?.version : undefined);
    this.run = run;
    this.fixtures = new Fixtures((recipe, library, fresh) =>
      makeFixture(recipe, library, this, fresh)
    );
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
    if (this.run.kind === "conformance" && this.messages >= MESSAGE_BUDGET) {
      skip(`all ${MESSAGE_BUDGET} messages that a run may send on a binding are spent`, true);
    }
    this.messages++;
  }

  /** Learns from a call with the run's own credentials. `foreseen` errors were asked for. */
  learn(sends: boolean, error?: unknown, foreseen = false): void {
    const failure = error instanceof A2ashError ? error : undefined;
    if (error && !failure) return;
    if (!failure || failure.code === "agent" || failure.code === "protocol") this.answered = true;
    if (!failure) this.accepted ||= sends;
    else if (!foreseen || !failure.wire) {
      this.trouble ??= failure;
      if (sends) this.rejection ??= failure;
    }
  }
}
