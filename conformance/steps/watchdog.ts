import type { Agent } from "../../lib/client/agent.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { members } from "../../lib/protocol/json.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import type { TaskState } from "../../lib/protocol/types.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import type { Deadline } from "../../lib/net/deadline.ts";
import { stateIn, taskIdIn } from "./events.ts";

/** How many milliseconds of silence a stream is allowed. */
const SILENCE = {
  /** Once its task has ended. */
  ended: 3000,
  /** Once its task waits for the client. */
  waiting: 30_000,
  /** Before the first event of a subscription, which takes no thinking. */
  opening: 10_000,
  /** Before the task is read, and again once that has shown the stream to be behind. */
  doubt: 2000,
};

/** Tells a stream that has stalled from one whose agent is thinking, so that no test waits in vain. */
export class Watchdog implements Disposable {
  readonly #agent: Agent;
  readonly #deadline: Deadline;
  #giveUp: () => void;
  #timer?: ReturnType<typeof setTimeout>;
  #since = 0;
  #taskId?: string;
  #state?: TaskState;
  #over = false;

  /** Starts as the request is sent. A send has the `pace` of other sends; a subscription has none. */
  constructor(agent: Agent, deadline: Deadline, pace?: Pace) {
    this.#agent = agent;
    this.#deadline = deadline;
    const started = performance.now();
    const waited = (): number => performance.now() - started;
    this.#giveUp = () => {
      const message = `The stream got no answer in ${formatDuration(Math.round(waited()))}`;
      // A fixture only skips for a protocol error, and no other test would report a silent send.
      deadline.abort(new A2ashError(pace ? "timeout" : "protocol", message));
    };
    const check = (): void =>
      pace!.isOverdue(waited()) ? this.#giveUp() : this.#after(SILENCE.doubt, check);
    if (pace) check();
    else this.#after(SILENCE.opening, () => this.#giveUp());
  }

  /** Sets how to hang up, now that the stream is open. */
  watch(giveUp: () => void): void {
    this.#giveUp = giveUp;
  }

  /** Notes an event, or an error. */
  heard(event: unknown, failed: boolean): void {
    this.#since = performance.now();
    this.#taskId ??= taskIdIn(event);
    this.#state = stateIn(event) ?? this.#state;
    const direct = !this.#state && members(members(event).result ?? event).message !== undefined;
    this.#over ||= failed || direct || phaseOf(this.#state) === "ended";
    if (this.#over) this.#after(SILENCE.ended, () => this.#giveUp());
    else this.#after(SILENCE.doubt, () => this.#doubt());
  }

  [Symbol.dispose](): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #doubt(): Promise<void> {
    const [timer, id, { signal }] = [this.#timer, this.#taskId, this.#deadline];
    const task = id === undefined
      ? undefined
      : await this.#agent.call("get_task", { id, historyLength: 0 }, { signal }).catch(() => {});
    if (timer !== this.#timer) return;
    const state = task?.status.state ?? this.#state;
    const behind = state !== this.#state && phaseOf(state) !== "running";
    const silent = performance.now() - this.#since;
    if (phaseOf(state) === "waiting" && silent > SILENCE.waiting) this.#giveUp();
    else if (behind) this.#after(SILENCE.doubt, () => this.#giveUp());
    else this.#after(Math.max(SILENCE.doubt, silent / 4), () => this.#doubt());
  }

  #after(ms: number, action: () => unknown): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}

/** A first event is overdue after this many milliseconds, or this many of the slowest reply. */
const [AT_LEAST, REPLIES] = [20_000, 5];

/** How long an agent takes over the sends that are not streamed, as a yardstick for those that are. */
export class Pace {
  #pending = 0;
  #slowest?: number;

  /** Times a send until the result is disposed of. */
  time(): Disposable {
    const started = performance.now();
    this.#pending++;
    return {
      [Symbol.dispose]: () => {
        this.#pending--;
        this.#slowest = Math.max(this.#slowest ?? 0, performance.now() - started);
      },
    };
  }

  /** Whether a wait of so many milliseconds is far beyond every reply, with none still to come. */
  isOverdue(waited: number): boolean {
    if (this.#pending > 0 || this.#slowest === undefined) return false;
    return waited > Math.max(AT_LEAST, REPLIES * this.#slowest);
  }
}
