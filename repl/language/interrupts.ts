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
  /** How often running code has been stopped. */
  epoch = 0;
  #controller = new AbortController();

  /** Aborts at the next stop. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Handles a press, if one is waiting. */
  poll(): boolean {
    if (Atomics.load(this.presses, 0) === 0) return false;
    Atomics.sub(this.presses, 0, 1);
    this.onPress();
    return true;
  }

  /** Throws if Ctrl-C is waiting, or has stopped the code that was running in this epoch. */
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

  /** Does some work, but gives up on it at the next stop. */
  race<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(signal.reason);
      signal.addEventListener("abort", giveUp);
      work().then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
    });
  }
}
