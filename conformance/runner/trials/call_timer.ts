/** Times the calls of one step, in milliseconds from its first request. */
export class CallTimer {
  /** To the first event, or to the body. */
  firstEvent?: number;
  /** To the end of the answer, or to when the step gave up. */
  answer = 0;
  /** Whether the step gave up waiting, so that the answer would have taken longer. */
  timedOut = false;
  /** Whether the answer was a result, as opposed to an error or a task that did not succeed. */
  succeeded = false;
  #startedAt?: number;

  /** Call it as a request is sent. Only the first call counts, so polling is timed as a whole. */
  start(): void {
    this.#startedAt ??= performance.now();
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
    return this.#startedAt === undefined ? 0 : performance.now() - this.#startedAt;
  }
}
