import type { Agent } from "../../../lib/client/agent.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import { members } from "../../../lib/protocol/json.ts";
import { phaseOf } from "../../../lib/protocol/states.ts";
import type { TaskState } from "../../../lib/protocol/types.ts";
import { formatDuration } from "../../../lib/protocol/units.ts";
import type { Deadline } from "../../../lib/net/deadline.ts";
import { stateIn, taskIdIn } from "../events.ts";
import { afterSilence } from "./silence.ts";

/** How many milliseconds a stream may be silent, in each situation. */
const SILENCE = {
  /** After its task has ended. */
  ended: 3000,
  /** After its task has begun to wait for the client. */
  waiting: 30_000,
  /** Before the first event of a subscription, which the agent can send without doing any work. */
  opening: 10_000,
  /**
   * Before the watchdog calls GetTask, and again after GetTask has shown that the task stopped
   * running without the stream saying so.
   */
  beforeCheck: 2000,
};

/**
 * Hangs up on a stream that has stalled, so that a test need not wait for its deadline. A silent
 * stream may only mean a slow agent, so the watchdog asks GetTask whether the task is still
 * running.
 */
export class Watchdog implements Disposable {
  readonly #agent: Agent;
  readonly #deadline: Deadline;
  #giveUp: () => void;
  #timer?: ReturnType<typeof setInterval>;
  #lastEventAt = 0;
  #taskId?: string;
  #state?: TaskState;
  #shouldClose = false;

  /**
   * Call this as the request is sent. For a message, `pace` says how long the agent takes to answer
   * other messages. A subscription has no `pace`.
   */
  constructor(agent: Agent, deadline: Deadline, pace?: Pace) {
    this.#agent = agent;
    this.#deadline = deadline;
    const started = performance.now();
    const waited = (): number => performance.now() - started;
    this.#giveUp = () => {
      const message = `The stream got no answer in ${formatDuration(Math.round(waited()))}`;
      // A silent message is a timeout, which is reported. As a protocol error it would only make a
      // fixture skip, and then no test would report it.
      deadline.abort(new A2ashError(pace ? "timeout" : "protocol", message));
    };
    const check = (): void =>
      pace!.isOverdue(waited()) ? this.#giveUp() : this.#after(SILENCE.beforeCheck, check);
    if (pace) check();
    else this.#after(SILENCE.opening, () => this.#giveUp());
  }

  /** Sets the function that hangs up. Call it once the stream is open. */
  watch(giveUp: () => void): void {
    this.#giveUp = giveUp;
  }

  /** Notes that an event or an error has arrived, and restarts the timer. */
  noteEvent(event: unknown, failed: boolean): void {
    this.#lastEventAt = performance.now();
    this.#taskId ??= taskIdIn(event);
    this.#state = stateIn(event) ?? this.#state;
    const direct = !this.#state && members(members(event).result ?? event).message !== undefined;
    this.#shouldClose ||= failed || direct || phaseOf(this.#state) === "ended";
    if (this.#shouldClose) this.#after(SILENCE.ended, () => this.#giveUp());
    else this.#after(SILENCE.beforeCheck, () => this.#checkTask());
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #checkTask(): Promise<void> {
    const [timer, id, { signal }] = [this.#timer, this.#taskId, this.#deadline];
    const task = id === undefined
      ? undefined
      : await this.#agent.call("get_task", { id, historyLength: 0 }, { signal }).catch(() => {});
    if (timer !== this.#timer) return;
    const state = task?.status.state ?? this.#state;
    const missedUpdate = state !== this.#state && phaseOf(state) !== "running";
    const silent = performance.now() - this.#lastEventAt;
    if (phaseOf(state) === "waiting" && silent > SILENCE.waiting) this.#giveUp();
    else if (missedUpdate) this.#after(SILENCE.beforeCheck, () => this.#giveUp());
    else this.#after(Math.max(SILENCE.beforeCheck, silent / 4), () => this.#checkTask());
  }

  #after(ms: number, action: () => unknown): void {
    clearInterval(this.#timer);
    this.#timer = afterSilence(ms, action);
  }
}

/**
 * A stream's first event is overdue after at least this many milliseconds, and this many times the
 * slowest blocking send.
 */
const [MIN_WAIT, SLOWEST_FACTOR] = [20_000, 5];

/** Measures an agent's blocking sends, to tell when the first event of a stream is overdue. */
export class Pace {
  #pending = 0;
  #slowest?: number;

  /** Starts timing a blocking send. Dispose of the result when the answer arrives. */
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

  /**
   * Whether a wait of this many milliseconds is far longer than any blocking send took. It is never
   * so while a blocking send is still unanswered, since the agent may simply be slow.
   */
  isOverdue(waited: number): boolean {
    if (this.#pending > 0 || this.#slowest === undefined) return false;
    return waited > Math.max(MIN_WAIT, SLOWEST_FACTOR * this.#slowest);
  }
}
