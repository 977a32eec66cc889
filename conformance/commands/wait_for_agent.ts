import type { Agent } from "../../lib/client/agent.ts";
import { askForUnknownTask } from "../../lib/client/diagnosis/probe.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { Deadline } from "../../lib/net/deadline.ts";

/** The pause between attempts grows from the first to the second, in milliseconds. */
const [FIRST_PAUSE, LONGEST_PAUSE] = [50, 1000];

function isStarting(error: unknown): error is A2ashError {
  return error instanceof A2ashError &&
    (["unreachable", "timeout"].includes(error.code) || (error.wire?.status ?? 0) >= 502);
}

/**
 * Connects to an agent that may still be starting. A gateway may serve the card before the agent
 * behind it is up, so the interface must answer too.
 *
 * @throws {A2ashError} If the time runs out, with the last thing that went wrong.
 */
export async function waitFor(
  connect: (signal: AbortSignal) => Promise<Agent>,
  ms: number,
  signal: AbortSignal,
): Promise<Agent> {
  using deadline = new Deadline(ms, { awaited: "the agent", signal });
  let agent: Agent | undefined;
  let last: A2ashError | undefined;
  for (let pause = FIRST_PAUSE;; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    try {
      agent ??= await connect(deadline.signal);
      await askForUnknownTask(agent, deadline.signal);
      return agent;
    } catch (error) {
      signal.throwIfAborted();
      if (!isStarting(error)) return agent ?? Promise.reject(error);
      if (!deadline.signal.aborted) last = error;
    }
    await deadline.sleep(pause).catch(() => {
      signal.throwIfAborted();
      const message = `The agent was not ready after ${formatDuration(ms)}`;
      const hint = last?.hint ?? "allow more time with --wait-for";
      throw new A2ashError("unreachable", last ? `${message}. ${last.message}` : message, { hint });
    });
  }
}
