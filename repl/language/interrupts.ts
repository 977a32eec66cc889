/** Thrown into the code and the calls that Ctrl-C stops. */
export class Interrupted extends Error {
  override readonly name = "Interrupted";
  override readonly message = "Stopped by Ctrl-C";
}

/**
 * Carries Ctrl-C into running code. The keyboard's worker counts presses in shared memory, where
 * code that never yields to the event loop can still see them.
 */
export class Interrupts {
  /** The number of presses that have not been handled yet. */
  readonly presses: Int32Array = new Int32Array(new SharedArrayBuffer(4));
  /** Handles one press. */
  onPress: () => void = () => this.stop();
  /** Counts the stops. Code notes the count when it starts, and ends when the count has changed. */
  epoch = 0;
  #controller = new AbortController();

  /** A signal that aborts the next time `stop` is called. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Handles one waiting press of Ctrl-C, and returns whether there was one. */
  poll(): boolean {
    if (Atomics.load(this.presses, 0) === 0) return false;
    Atomics.sub(this.presses, 0, 1);
    this.onPress();
    return true;
  }

  /** Throws if a press of Ctrl-C is waiting, or if there has been a stop since `epoch`. */
  check(epoch: number): void {
    if (this.poll() || epoch !== this.epoch) throw new Interrupted();
  }

  /** Stops all the code that is running now. */
  stop(): void {
    const controller = this.#controller;
    this.epoch++;
    this.#controller = new AbortController();
    controller.abort(new Interrupted());
  }

  /** Runs `work`, and rejects at once if `stop` is called before it ends. */
  race<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason);
      signal.addEventListener("abort", giveUp);
      work().then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
    });
  }
}
