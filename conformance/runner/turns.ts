/**
 * Lets tests run side by side, except that one with mocks runs alone. Any test may make the agent
 * call another, and a mock cannot tell which test a message is for.
 */
export class Turns {
  readonly #unfinished = new Set<Promise<unknown>>();
  #lastAlone: Promise<unknown> = Promise.resolve();

  /** Runs `work` after the earlier work that it must not overlap. */
  take<T>(isAlone: boolean, work: () => Promise<T>): Promise<T> {
    const result = (isAlone ? Promise.all(this.#unfinished) : this.#lastAlone).then(work);
    const over: Promise<unknown> = result.catch(() => {}).then(() => this.#unfinished.delete(over));
    this.#unfinished.add(over);
    if (isAlone) this.#lastAlone = over;
    return result;
  }
}
