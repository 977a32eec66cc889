import { A2ashError } from "../protocol/error.ts";
import { formatDuration } from "../protocol/units.ts";

/** The longest delay that a timer can hold. */
export const MAX_DELAY = 2 ** 31 - 1;

/** The most that one call may take, on a server that many people share. */
export interface Ceiling {
  /** Its total time. */
  ms: number;
  /** The characters of all its events. */
  size: number;
  /** The error for a call that has passed one of them, or the limit on one response. */
  error(passed: "ms" | "size" | "response"): Error;
}

/** Options for a {@linkcode Deadline}. */
export interface DeadlineOptions {
  /** What is being waited for, to finish "Timed out after 30 s waiting for …". */
  awaited: string;
  /** Ends the wait early. */
  signal?: AbortSignal;
  /** Limits silence instead of total time: {@linkcode Deadline.heard} restarts the clock. */
  sliding?: boolean;
  /** Limits that hold whatever else is set. */
  ceiling?: Ceiling;
  /** Each holds the deadline while it runs, so that its owners can abort it. */
  pending?: readonly Set<Deadline>[];
}

/** An abort signal that fires with a timeout error when the time is up, or when `signal` fires. */
export class Deadline implements Disposable {
  readonly #controller = new AbortController();
  readonly #ms: number;
  readonly #options: DeadlineOptions;
  readonly #abortWithParent = (): void => this.abort(this.#options.signal?.reason);
  #since = performance.now();
  #received = 0;
  #timer?: ReturnType<typeof setTimeout>;
  readonly #ceilingTimer?: ReturnType<typeof setTimeout>;

  /** Starts the clock. Dispose of the deadline to stop it. */
  constructor(ms: number, options: DeadlineOptions) {
    this.#ms = ms;
    this.#options = options;
    if (options.signal?.aborted) this.#abortWithParent();
    options.signal?.addEventListener("abort", this.#abortWithParent);
    options.pending?.forEach((calls) => calls.add(this));
    const { ceiling } = options;
    this.#ceilingTimer = ceiling &&
      setTimeout(() => this.abort(ceiling.error("ms")), Math.min(ceiling.ms, MAX_DELAY));
    this.#setTimer();
  }

  /** Aborted once the time is up. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** The limits of a shared server, if the call is made on one. */
  get ceiling(): Ceiling | undefined {
    return this.#options.ceiling;
  }

  /** The milliseconds that are left. */
  get remaining(): number {
    return this.#since + this.#ms - performance.now();
  }

  /** Notes that events have arrived, which restarts the clock of a sliding deadline. */
  heard(events: readonly { text: string }[] = []): void {
    const { sliding, ceiling } = this.#options;
    if (sliding) this.#since = performance.now();
    if (!ceiling) return;
    for (const { text } of events) this.#received += text.length;
    if (this.#received > ceiling.size) this.abort(ceiling.error("size"));
  }

  /** Waits for work that should not count against the time, such as a download on first use. */
  async excluding<T>(work: Promise<T>): Promise<T> {
    const paused = performance.now();
    clearTimeout(this.#timer);
    try {
      return await abortable(work, this.signal);
    } finally {
      this.#since += performance.now() - paused;
      this.#setTimer();
    }
  }

  /** Ends the wait now. */
  abort(reason?: unknown): void {
    this.#controller.abort(reason);
  }

  /** Pauses, and throws the signal's reason if it fires first. */
  sleep(ms: number): Promise<void> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const stop = (): void => {
        clearTimeout(timer);
        reject(signal.reason);
      };
      const timer = setTimeout(() => {
        signal.removeEventListener("abort", stop);
        resolve();
      }, ms);
      signal.addEventListener("abort", stop, { once: true });
    });
  }

  /** Stops the clock. */
  [Symbol.dispose](): void {
    clearTimeout(this.#ceilingTimer);
    clearTimeout(this.#timer);
    this.#options.signal?.removeEventListener("abort", this.#abortWithParent);
    this.#options.pending?.forEach((calls) => calls.delete(this));
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.remaining > 1) return this.#setTimer();
      const { awaited, sliding } = this.#options;
      const time = formatDuration(this.#ms) + (sliding ? " of silence" : "");
      const hint = "allow more time with --timeout";
      this.abort(
        new A2ashError("timeout", `Timed out after ${time} waiting for ${awaited}`, { hint }),
      );
    }, Math.max(0, Math.min(this.remaining, MAX_DELAY)));
  }
}

/** Waits for a promise, but throws the signal's reason if it fires first. The work is not stopped. */
export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
