import type { Agent } from "../agent.ts";

/**
 * Asks for a task that does not exist, which any agent can answer without doing work.
 *
 * @throws {A2ashError} Nearly always. Its code tells an agent that answers from one that does not.
 */
export async function askForUnknownTask(agent: Agent, signal?: AbortSignal): Promise<void> {
  await agent.call("get_task", { id: crypto.randomUUID() }, { signal });
}
