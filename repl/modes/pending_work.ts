type Timer = ReturnType<typeof setTimeout>;
type StartTimer = (
  callback: (...args: unknown[]) => unknown,
  delay?: number,
  ...args: unknown[]
) => Timer;

/**
 * The timers and promises that a script has started and not awaited. They must be counted: the
 * event loop never empties by itself, since the demo agent and open connections keep it busy.
 */
export class PendingWork {
  readonly #work = new Set<unknown>();
  #onChange = (): void => {};

  /** Replacements for the global timer functions, which count the timers that are running. */
  readonly timers: Record<string, StartTimer | ((timer: Timer) => void)> = {
    setTimeout: this.#starter(setTimeout, true),
    setInterval: this.#starter(setInterval, false),
    clearTimeout: (timer: Timer) => this.#clear(timer),
    clearInterval: (timer: Timer) => this.#clear(timer),
  };

  /** Counts a promise until it settles. A rejection is still reported as unhandled. */
  add(promise: Promise<unknown>): void {
    this.#work.add(promise);
    promise.finally(() => this.#remove(promise));
  }

  /**
   * Resolves when no work is left. It waits one more turn of the event loop, so that an unhandled
   * rejection is reported first.
   */
  async finished(): Promise<void> {
    do {
      if (this.#work.size > 0) await new Promise<void>((resolve) => this.#onChange = resolve);
      await new Promise((resolve) => setImmediate(resolve));
    } while (this.#work.size > 0);
  }

  #starter(start: StartTimer, once: boolean): StartTimer {
    return (callback, delay, ...args) => {
      const timer = start(() => {
        if (once) this.#remove(timer);
        const value = callback(...args);
        if (value instanceof Promise) this.add(value);
      }, delay);
      this.#work.add(timer);
      return timer;
    };
  }

  #clear(timer: Timer): void {
    clearTimeout(timer);
    this.#remove(timer);
  }

  #remove(work: unknown): void {
    this.#work.delete(work);
    this.#onChange();
  }
}
