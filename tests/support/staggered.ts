import { setTimeout as sleep } from "node:timers/promises";
import { pLimit } from "../../lib/deps/p_limit.ts";

/** How long each look at the event loop takes, and how late its timer may be, in milliseconds. */
const [LOOK, LATE] = [4, 4];

/** Waits until timers fire on time, which they do not while other work keeps this thread busy. */
async function untilIdle() {
  for (let onTime = 0; onTime < 3;) {
    const due = performance.now() + LOOK;
    await sleep(LOOK);
    onTime = performance.now() - due < LATE ? onTime + 1 : 0;
  }
}

/**
 * Like `pLimit`, but a job starts only when the others are all waiting. Jobs that crowded one thread
 * would each be slowed by the rest, and would lose their races with an agent's tasks.
 */
export function staggered(most: number) {
  const [limit, gate] = [pLimit(most), pLimit(1)];
  return <Args extends unknown[], T>(job: (...args: Args) => Promise<T>, ...args: Args) =>
    limit(() => gate(untilIdle).then(() => job(...args)));
}
