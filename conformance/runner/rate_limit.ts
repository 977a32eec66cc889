/** Waits for an agent that limits the rate of requests, since our own burst may be the cause. */

import { pauseAskedBy } from "../../lib/client/calls/retry.ts";
import type { Deadline } from "../../lib/net/deadline.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { StepEnd } from "../assertions/check.ts";
import { HINDRANCES } from "./verdict/verdict.ts";

/** How many milliseconds an agent may refuse every request. Limits are often for a minute. */
const PATIENCE = 70_000;
/** The first and the longest pause in milliseconds, unless `Retry-After` asks for more. */
const [FIRST_PAUSE, MAX_PAUSE] = [100, 3000];
/** A 503 page that takes this long is a gateway's timeout, and the agent may have done the work. */
const GATEWAY_TIMEOUT = 10_000;
const HINT = "Raise the agent's limit for the run, or run these tests alone with --filter.";

interface Head {
  status: number;
  headers: Record<string, string>;
}

/** Whether an answer says to come back later. By default, nginx says so with a 503 page in HTML. */
export function isBusy({ status, headers }: Head, { response }: Exchange): boolean {
  if (status !== 503) return status === 429;
  const isPage = /^text\/html/i.test(headers["content-type"] ?? "");
  return "retry-after" in headers || (isPage && (response?.at ?? 0) < GATEWAY_TIMEOUT);
}

/** The end of a test that a rate limit has stopped, or may have spoilt. */
export function rateLimited(): StepEnd {
  return new StepEnd("skip", { message: HINDRANCES.rateLimit, hint: HINT }, true);
}

/** The rate limit of one binding. */
export class RateLimit {
  /** When the first of the latest refusals in a row came. */
  #refusingSince?: number;

  /** Notes that a request was let through. */
  noteServed(): void {
    this.#refusingSince = undefined;
  }

  /** Pauses after a request's refusal, or skips the test if the agent would refuse for too long. */
  async waitOut({ headers }: Head, tries: number, test: Deadline, timeout: number): Promise<void> {
    const refusedFor = performance.now() - (this.#refusingSince ??= performance.now());
    // The random part keeps the requests that were refused together from returning together.
    const backoff = Math.min(FIRST_PAUSE * 2 ** tries, MAX_PAUSE) * (1 + Math.random());
    const pause = Math.max(pauseAskedBy(headers) ?? 0, backoff);
    if (refusedFor + pause > Math.min(PATIENCE, timeout)) throw rateLimited();
    await test.sleep(pause);
  }
}
