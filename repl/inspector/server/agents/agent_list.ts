import type { Agent } from "../../../../lib/client/agent.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { AgentEntry, type Surroundings } from "./agent_entry.ts";
import { Plan } from "./plan.ts";

/**
 * The agents in the sidebar: those added in the page, and those that the session opens by itself,
 * as the REPL does. An entry is one conversation, whichever of the agent's interfaces carries it.
 */
export class AgentList implements AsyncDisposable {
  readonly #surroundings: Surroundings;
  readonly #entries = new Map<string, AgentEntry>();
  /** Each of the session's agents, with the functions that stop watching it. */
  readonly #watched = new Map<Agent, (() => void)[]>();
  readonly #stopListening: () => void;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#stopListening = surroundings.session.onAgentsChanged(() => this.#sync());
    this.#sync();
  }

  /** How many agents there are. */
  get size(): number {
    return this.#entries.size;
  }

  /** How many turns are under way, with all of them. */
  get running(): number {
    return this.#entries.values().reduce((sum, { transcript }) => sum + transcript.running, 0);
  }

  /**
   * The entry with an id.
   *
   * @throws {A2ashError} If it has been removed.
   */
  get(id: string): AgentEntry {
    const entry = this.#entries.get(id);
    if (entry) return entry;
    throw new A2ashError("usage", "Cannot find that agent: it has been removed");
  }

  /** Adds an agent, and starts connecting to it. */
  connect(plan: Plan): AgentEntry {
    const entry = this.#add(plan);
    entry.connect();
    return entry;
  }

  /** Takes an entry off the list, and closes the connections that it opened. */
  async remove(entry: AgentEntry): Promise<void> {
    this.#entries.delete(entry.id);
    await entry.close();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopListening();
    for (const stop of [...this.#watched.values()].flat()) stop();
    await Promise.all([...this.#entries.values()].map((entry) => this.remove(entry)));
  }

  #sync(): void {
    const { session, signal } = this.#surroundings;
    const open = new Set(session.agents);
    for (const [agent, stops] of this.#watched) {
      if (open.has(agent)) continue;
      for (const stop of stops) stop();
      this.#watched.delete(agent);
    }
    for (const agent of open.difference(this.#watched)) {
      this.#watched.set(agent, [
        agent.watchTurns((turn) => this.#entryOf(agent).noteTurn(agent, turn)),
        agent.watch(({ result }) => this.#entryOf(agent).noteResult(result)),
      ]);
      // A new connection takes over an earlier one's conversation just after it is opened.
      setTimeout(() => {
        if (this.#watched.has(agent) && !signal.aborted) this.#entryOf(agent).follow(agent);
      });
    }
  }

  #entryOf(agent: Agent): AgentEntry {
    const conversation = this.#surroundings.session.conversationOf(agent);
    const known = this.#entries.values().find((entry) => entry.conversation === conversation);
    if (known) return known;
    const entry = this.#add(Plan.of(agent));
    entry.follow(agent);
    return entry;
  }

  #add(plan: Plan): AgentEntry {
    const entry = new AgentEntry(plan, this.#surroundings);
    this.#entries.set(entry.id, entry);
    return entry;
  }
}
