import { setTimeout as sleep } from "node:timers/promises";
import { keyOf } from "../../../lib/args/params.ts";
import { LimitReached } from "../server/problem.ts";
import type { HostedLimits } from "./flags.ts";

/** A rate may be exceeded for a moment: this many seconds' worth can be used at once. */
const BURST_SECONDS = 4;
/** Who each rate's flag limits, and in what. */
const RATES = {
  requestRate: ["A session", "requests"],
  sessionEgressRate: ["A session", "calls to agents"],
  clientEgressRate: ["One client", "calls to agents"],
  egressRate: ["This server", "calls to agents"],
} as const;

/** Options for a {@linkcode Rate}. */
export interface RateOptions {
  perSecond: number;
  /** How much may be used at once after a quiet time. */
  burst: number;
  /** The message of a refusal, which names the limit. */
  refusal: string;
}

/** A token bucket. What is taken from an empty one is owed, which is how callers queue. */
export class Rate {
  readonly #options: RateOptions;
  /** The time at which the bucket is full again. */
  #fullAt = 0;

  constructor(options: RateOptions) {
    this.#options = options;
  }

  /** Whether it is as if nothing had been taken. */
  get isFull(): boolean {
    return this.#fullAt <= performance.now();
  }

  /**
   * How many milliseconds it is until `amount` more may be taken, or all of a smaller burst.
   *
   * @throws {LimitReached} If that is longer than `patience`.
   */
  check(patience = 0, amount = 1): number {
    const { perSecond, burst, refusal } = this.#options;
    const spare = Math.max(burst - amount, 0);
    const wait = this.#fullAt - performance.now() - spare * 1000 / perSecond;
    if (wait > patience) throw new LimitReached(refusal, wait - patience);
    return Math.max(wait, 0);
  }

  /** Takes from the bucket, whatever is left in it. */
  take(amount = 1): void {
    const cost = amount * 1000 / this.#options.perSecond;
    this.#fullAt = Math.max(this.#fullAt, performance.now()) + cost;
  }
}

/** The rate that a flag sets. */
export function rateOf(limits: HostedLimits, flag: keyof typeof RATES): Rate {
  const [perSecond, [who, what]] = [limits[flag], RATES[flag]];
  const refusal = `${who} may make ${perSecond} ${what} a second (--${keyOf(flag)})`;
  return new Rate({ perSecond, burst: perSecond * BURST_SECONDS, refusal });
}

/**
 * Takes one from each of some rates, and waits until all of them allow it.
 *
 * @throws {LimitReached} If the wait would be longer than `patience`. Then nothing is taken.
 */
export async function awaitTurn(
  rates: Rate[],
  patience: number,
  signal?: AbortSignal,
): Promise<void> {
  const wait = Math.max(...rates.map((rate) => rate.check(patience)));
  for (const rate of rates) rate.take();
  if (wait > 0) await sleep(wait, undefined, { signal });
}
