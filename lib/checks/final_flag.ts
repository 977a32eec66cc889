import { members } from "../protocol/json.ts";
import type { Dialect } from "../protocol/model/dialect.ts";
import type { OperationName } from "../protocol/operations.ts";
import { phaseOf, stateName } from "../protocol/states.ts";
import type { StreamResponse, TaskState } from "../protocol/types.ts";
import type { Report } from "./rules.ts";

/**
 * Checks the `final` flag of the status updates in a stream of A2A 0.3. On JSON-RPC it marks the
 * stream's last event (§7.2.2), and in the proto the last status update.
 */
export class FinalFlagCheck {
  readonly #subscribed: boolean;
  readonly #json: boolean;
  readonly #report: Report;
  /** The state of the update that said it was final. */
  #finalState?: TaskState;
  /** The state of the latest event, if that ended the task and said it was not final. */
  #unmarkedEnd?: TaskState;

  constructor(operation: OperationName, dialect: Dialect, report: Report) {
    this.#subscribed = operation === "subscribe_to_task";
    this.#json = dialect === "0.3-json";
    this.#report = report;
  }

  /** Checks the next event. Decoding drops the flag, so it is read from the event as it came. */
  event({ statusUpdate }: StreamResponse, asSent: unknown): void {
    if (this.#finalState && (statusUpdate || this.#json)) {
      const state = stateName(this.#finalState);
      this.#report("stream-final", "$", `The stream goes on after a final update (${state})`);
    }
    this.#finalState = this.#unmarkedEnd = undefined;
    if (!statusUpdate) return;
    const { state } = statusUpdate.status;
    const { final } = members(this.#json ? asSent : members(asSent).statusUpdate);
    // A subscription may stay open across a question, into the next interaction.
    const mayGoOn = this.#subscribed && phaseOf(state) === "waiting";
    if (final === true && !mayGoOn) this.#finalState = state;
    // On JSON-RPC a missing flag is already reported as a missing field.
    const unmarked = this.#json ? final === false : !final;
    if (unmarked && phaseOf(state) === "ended") this.#unmarkedEnd = state;
  }

  /** Checks a stream that the agent has closed without an error. */
  closed(): void {
    if (!this.#unmarkedEnd) return;
    const text = `The stream's last update (${stateName(this.#unmarkedEnd)}) is not marked final`;
    this.#report("stream-final", "$.final", text);
  }
}
