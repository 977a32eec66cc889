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
