import type { Exchange } from "../../../lib/protocol/exchange.ts";

/**
 * Times the calls of one step, in milliseconds from when its first request left. Getting a token
 * and loading a transport come before that, and are not the agent's time.
 */
export class CallTimer {
  /** To the first event, or to the body. */
  firstEvent?: number;
  /** To the end of the answer, or to when the step gave up. */
  answer = 0;
  /** Whether the step gave up waiting, so that the answer would have taken longer. */
  timedOut = false;
  /** Whether the answer was a result, as opposed to an error or a task that did not succeed. */
  succeeded = false;
  readonly #exchanges: readonly Exchange[];
  readonly #earlier: number;
  #first?: Exchange;

  /** `exchanges` is the test's list, to which the step has yet to add its own. */
  constructor(exchanges: readonly Exchange[]) {
    this.#exchanges = exchanges;
    this.#earlier = exchanges.length;
  }

  /** Notes that an event or a body has come. */
  heard(): void {
    this.answer = this.#elapsed();
    this.firstEvent ??= this.answer;
  }

  /** Notes that the step has given up waiting. */
  giveUp(): void {
    this.answer = this.#elapsed();
    this.timedOut = true;
  }

  #elapsed(): number {
    this.#first ??= this.#exchanges.slice(this.#earlier).find(isToAgent);
    return this.#first ? performance.timeOrigin + performance.now() - this.#first.startedAt : 0;
  }
}

/** A request to an identity provider has no binding. */
function isToAgent({ binding, operation }: Exchange): boolean {
  return binding !== undefined || operation === "get_agent_card";
}
