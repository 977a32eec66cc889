import { createContext, Script } from "node:vm";
import type { Meter } from "../../../lib/protocol/metered.ts";
import { members } from "../../../lib/protocol/json.ts";
import { LimitReached } from "../server/problem.ts";
import type { Rate } from "./rate.ts";

/** The longest that one piece of work may hold up the server, in milliseconds. */
const LONGEST = 250;

// A script's timeout is the only way to stop a regular expression that is running.
const script = new Script("work()");
const context = createContext({});

/** A meter that stops long work, and takes each millisecond from a budget. */
export function timeMeter(budget: Rate, onRefusal?: (error: LimitReached) => void): Meter {
  let isRunning = false;
  return (work) => {
    if (isRunning) return work();
    const started = performance.now();
    isRunning = true;
    try {
      budget.check();
      return script.runInContext(Object.assign(context, { work }), { timeout: LONGEST });
    } catch (cause) {
      const error = members(cause).code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlow() : cause;
      if (error instanceof LimitReached) onRefusal?.(error);
      throw error;
    } finally {
      isRunning = false;
      context.work = undefined;
      budget.take(performance.now() - started);
    }
  };
}

function tooSlow(): LimitReached {
  const error = new LimitReached(
    `Reading a scenario, or one of its checks, may take ${LONGEST} ms`,
  );
  error.hint = "simplify its regular expressions, or download it and run it with a2ash test";
  return error;
}
