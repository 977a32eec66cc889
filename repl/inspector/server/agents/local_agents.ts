import type { CommandSession } from "../../../../lib/commands/runtime/session.ts";
import { type Resolved, resolveTarget } from "../../../../lib/settings/resolve_agent.ts";
import { readSaved } from "../../../../lib/settings/saved_agents.ts";
import { SLIM_FLAGS } from "../../../../lib/args/shared_flags.ts";

/** The agents that this machine knows by name, and their stored logins. */
export interface LocalAgents {
  /** Resolves an address, a saved agent's name, or `demo`. With no name, the endpoint is meant. */
  resolve(name: string | undefined, endpoint?: string): Promise<Resolved>;
  /** The saved agents, each with the `address` that resolves to it. */
  saved(): Promise<{ address: string; name: string; description: string }[]>;
}

/** The local agents of a command. The credentials and addresses on its line are not for them. */
export function localAgents(session: CommandSession): LocalAgents {
  const { timeout, maxSize, caCert, agentsDir, config } = session.settings;
  // A SLIM node and the identity on it serve every agent there.
  const slim = Object.entries(session.settings).filter(([name]) => name in SLIM_FLAGS);
  const settings = { timeout, maxSize, caCert, agentsDir, config, ...Object.fromEntries(slim) };
  let demo: Promise<Resolved> | undefined;
  return {
    resolve: (name, endpoint) =>
      name === "demo"
        ? demo ??= resolveTarget(name, settings, session)
        : resolveTarget(name, { ...settings, endpoint }, session),
    async saved(): ReturnType<LocalAgents["saved"]> {
      return (await readSaved(settings)).flatMap(({ slug, content }) => {
        if (!content) return [];
        const { name, description } = content.found.card;
        return { address: content.digest, name: name || slug, description };
      });
    },
  };
}
