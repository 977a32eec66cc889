import { createContext, Script } from "node:vm";
import type { Meter } from "../../../lib/protocol/metered.ts";
import { members } from "../../../lib/protocol/json.ts";
import { LimitReached } from "../server/problem.ts";
import type { Rate } from "./rate.ts";

// A script's timeout is the only way to stop a regular expression that is running. Each use
// starts a thread, which costs far more than masking one event of a stream.
const script = new Script("work()");
const context = createContext({});

/** Options for {@linkcode timeMeter}. */
export interface MeterOptions {
  /** What is metered, to begin a refusal. */
  what: string;
  /** The longest that one piece of work may hold up the server, in milliseconds. */
  longest: number;
  /** Each millisecond is taken from it. */
  budget: Rate;
  onRefusal?(error: LimitReached): void;
}

/** A meter that stops long work, and refuses any once its budget is spent. */
export function timeMeter({ what, longest, budget, onRefusal }: MeterOptions): Meter {
  let isRunning = false;
  return (work, isBrief) => {
    if (isRunning) return work();
    const started = performance.now();
    isRunning = true;
    try {
      budget.check();
      if (isBrief?.()) return work();
      return script.runInContext(Object.assign(context, { work }), { timeout: longest });
    } catch (cause) {
      const isSlow = members(cause).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      const error = isSlow ? new LimitReached(`${what} may take ${longest} ms here`) : cause;
      if (error instanceof LimitReached) onRefusal?.(error);
      throw error;
    } finally {
      isRunning = false;
      context.work = undefined;
      budget.take(performance.now() - started);
    }
  };
}

/** The meter for reading a scenario, and for its checks. */
export function scenarioMeter(budget: Rate, onRefusal?: MeterOptions["onRefusal"]): Meter {
  const what = "Reading a scenario, or one of its checks,";
  return timeMeter({ what, longest: 250, budget, onRefusal });
}
