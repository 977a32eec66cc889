import type { Agent } from "../../lib/client/agent.ts";
import { tasksByMessageId } from "../../lib/client/tasks/find_task.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { type Phase, phaseOf } from "../../lib/protocol/states.ts";
import type { TaskState } from "../../lib/protocol/types.ts";
import { stateIn, taskIdIn } from "../steps/events.ts";

const TIMEOUT = { timeout: 5000 };

/** The tasks that a run has made, so that it can cancel those, and no others, when it ends. */
export class Leftovers {
  readonly #tasks = new Map<string, { agent: Agent; state?: TaskState }>();
  /** Messages that may have begun a task whose id has not come back. */
  readonly #unanswered = new Map<unknown, Agent>();

  /** Notes a message that names no task, before it is sent. */
  sending(messageId: unknown, agent: Agent): void {
    this.#unanswered.set(messageId, agent);
  }

  /** Notes a result or an event. A task is the run's own only if it answers a noted message. */
  saw(payload: unknown, messageId?: unknown): void {
    const [taskId, state] = [taskIdIn(payload), stateIn(payload)];
    const agent = messageId === undefined ? undefined : this.#unanswered.get(messageId);
    this.#unanswered.delete(messageId);
    if (!taskId || !state) return;
    const known = this.#tasks.get(taskId) ?? (agent && { agent });
    if (phaseOf(state) === "ended") this.#tasks.delete(taskId);
    else if (known) this.#tasks.set(taskId, { ...known, state });
  }

  /** Cancels the tasks that were last seen in these phases. Failures are ignored. */
  async cancel(phases: readonly Phase[]): Promise<void> {
    await Promise.allSettled([...new Set(this.#unanswered.values())].map((it) => this.#find(it)));
    const limit = pLimit(16);
    await Promise.allSettled(
      [...this.#tasks].filter(([, { state }]) => phases.includes(phaseOf(state) ?? "running"))
        .map(([id, { agent }]) => limit(() => agent.call("cancel_task", { id }, TIMEOUT))),
    );
  }

  /** Finds the tasks of sends that were cut short, by the message ids in the listed histories. */
  async #find(agent: Agent): Promise<void> {
    const tasks = await tasksByMessageId(agent, { limit: 100, ...TIMEOUT });
    for (const [messageId, { id, status }] of tasks) {
      if (this.#unanswered.get(messageId) === agent) this.#tasks.set(id, { agent, ...status });
    }
  }
}
