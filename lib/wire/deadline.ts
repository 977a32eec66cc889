import { A2ashError } from "../protocol/error.ts";
import { formatDuration } from "../protocol/units.ts";

/** The longest delay that a timer can hold. */
const FOREVER = 2 ** 31 - 1;

/** Options for a {@linkcode Deadline}. */
export interface DeadlineOptions {
  /** What is being waited for, to finish "Timed out after 30 s waiting for …". */
  awaited: string;
  /** Ends the wait early. */
  signal?: AbortSignal;
  /** Makes it a limit on silence, which {@linkcode Deadline.heard} starts anew. */
  sliding?: boolean;
  /** The clock to run on, if it is not to have one of its own. */
  clock?: Clock;
}

/**
 * One timer for many deadlines. Setting and clearing a timer for each would add a tenth to a quick
 * call. It keeps the process alive only while a deadline runs.
 */
export class Clock {
  readonly #running = new Set<Deadline>();
  #timer?: ReturnType<typeof setTimeout>;
  #ringsAt = Infinity;

  /** Times a deadline. */
  add(deadline: Deadline): void {
    this.#running.add(deadline);
    if (deadline.due < this.#ringsAt || !this.#timer) this.#set(deadline.due);
    else if (this.#running.size === 1) this.#timer.ref();
  }

  /** Stops timing a deadline. */
  remove(deadline: Deadline): void {
    if (this.#running.delete(deadline) && this.#running.size === 0) this.#timer?.unref();
  }

  /** Ends every deadline that is running, and puts the timer away. */
  abort(reason?: unknown): void {
    for (const deadline of this.#reset()) deadline.abort(reason);
  }

  #set(time: number): void {
    clearTimeout(this.#timer);
    this.#ringsAt = time;
    const delay = Math.max(0, Math.min(time - performance.now(), FOREVER));
    this.#timer = setTimeout(() => this.#ring(), delay);
  }

  #ring(): void {
    const late: Deadline[] = [];
    for (const deadline of this.#reset()) {
      if (deadline.remaining > 1) this.add(deadline);
      else late.push(deadline);
    }
    // They come last, since whoever listens to them may start or stop other deadlines.
    for (const deadline of late) deadline.expire();
  }

  /** Stops timing anything, and gives what was being timed. */
  #reset(): Deadline[] {
    const running = [...this.#running];
    this.#running.clear();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return running;
  }
}

/** An abort signal that fires with a timeout error, or when its parent does. */
export class Deadline implements Disposable {
  /** When the time is up, as `performance.now()` counts. */
  due: number;
  readonly #controller = new AbortController();
  readonly #ms: number;
  readonly #options: DeadlineOptions;
  readonly #clock: Clock;
  readonly #follow = (): void => this.abort(this.#options.signal?.reason);

  /** Starts the clock. Dispose of the deadline to stop it. */
  constructor(ms: number, options: DeadlineOptions) {
    this.due = performance.now() + ms;
    this.#ms = ms;
    this.#options = options;
    this.#clock = options.clock ?? new Clock();
    if (options.signal?.aborted) this.#follow();
    options.signal?.addEventListener("abort", this.#follow);
    this.#clock.add(this);
  }

  /** Aborted once the time is up. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** The milliseconds that are left. */
  get remaining(): number {
    return this.due - performance.now();
  }

  /** Notes a sign of life. */
  heard(): void {
    if (this.#options.sliding) this.due = performance.now() + this.#ms;
  }

  /** Ends the wait now. */
  abort(reason?: unknown): void {
    this.#controller.abort(reason);
  }

  /** Ends the wait as timed out. */
  expire(): void {
    const { awaited, sliding } = this.#options;
    const time = formatDuration(this.#ms) + (sliding ? " of silence" : "");
    const hint = "allow more time with --timeout";
    this.abort(
      new A2ashError("timeout", `Timed out after ${time} waiting for ${awaited}`, { hint }),
    );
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
    this.#options.signal?.removeEventListener("abort", this.#follow);
    this.#clock.remove(this);
    if (!this.#options.clock) this.#clock.abort();
  }
}
