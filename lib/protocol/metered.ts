/** Lets a server that runs strangers' scenarios limit the time that they take up. */
import { AsyncLocalStorage } from "node:async_hooks";

/**
 * Runs synchronous work, and throws if it takes more time than it may. Being ready to stop work is
 * costly, so `isBrief` may say that it is sure to end soon by itself.
 */
export type Meter = <T>(work: () => T, isBrief?: () => boolean) => T;

const current = new AsyncLocalStorage<Meter>();

/** Runs something with a meter on all the {@linkcode metered} work that it leads to. */
export function withMeter<T>(meter: Meter, run: () => T): T {
  return current.run(meter, run);
}

/** Does work whose time depends on what a scenario says, as that of a regular expression does. */
export function metered<T>(work: () => T): T {
  const meter = current.getStore();
  return meter ? meter(work) : work();
}
