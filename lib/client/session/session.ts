import type { Agent } from "../agent.ts";
import { connect } from "../connect.ts";
import type { LocatedAgent, Target } from "../discovery/locate.ts";
import type { ConnectOptions } from "../options.ts";
import { SessionContext } from "./context.ts";
import { Conversation } from "./conversation.ts";

/**
 * One user's agents, conversations, secrets and traffic. The commands, the REPL and the inspector
 * are front ends on a session. It prints nothing, and shares nothing with any other session.
 */
export class Session extends SessionContext implements AsyncDisposable {
  /** Closed, last first, when the session ends. */
  readonly cleanup: AsyncDisposableStack = new AsyncDisposableStack();
  /** Whether new conversations keep every turn, so that they can be saved as scenarios. */
  records = false;
  /** Each open agent, with the function that stops the session from watching its results. */
  readonly #agents = new Map<Agent, () => void>();
  readonly #conversations = new Map<LocatedAgent, Conversation>();
  readonly #listeners = new Set<() => void>();

  /** The open agents, oldest first. */
  get agents(): Agent[] {
    return [...this.#agents.keys()];
  }

  /** The id of every task that has been seen. */
  get taskIds(): string[] {
    return [...this.#conversations.values()].flatMap(({ tasks }) => [...tasks.keys()]);
  }

  /**
   * Connects to an agent, which stays open until it is removed or the session ends.
   *
   * @throws {A2ashError} As `connect` does.
   */
  async open(target: Target | undefined, options: ConnectOptions = {}): Promise<Agent> {
    const agent = await connect(target, { ...options, session: this });
    if (this.cleanup.disposed) await agent.close();
    else this.adopt(agent);
    return agent;
  }

  /** Makes an agent, such as one from `using()`, part of the session, and follows its results. */
  adopt(agent: Agent): void {
    if (this.#agents.has(agent)) return;
    this.#agents.set(agent, agent.watch((event) => this.conversationOf(agent).add(event)));
    this.#changed();
  }

  /** Closes an agent. Its conversation is forgotten, unless another open agent shares it. */
  async remove(agent: Agent): Promise<void> {
    this.#agents.get(agent)?.();
    this.#agents.delete(agent);
    const { site } = agent.connection;
    if (!this.agents.some((it) => it.connection.site === site)) this.#conversations.delete(site);
    this.#changed();
    await agent.close();
  }

  /** Calls a listener whenever an agent is added or removed. The function returned stops that. */
  onAgentsChanged(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What has been said to an agent, on any of its interfaces. */
  conversationOf({ connection: { site } }: Agent): Conversation {
    if (!this.#conversations.has(site)) {
      this.#conversations.set(site, new Conversation(this.records, this.limits.keptSize));
    }
    return this.#conversations.get(site)!;
  }

  /** Lets a new connection to an agent carry on the conversation of an earlier one. */
  carryOver(earlier: Agent, agent: Agent): void {
    this.#conversations.set(agent.connection.site, this.conversationOf(earlier));
  }

  /** Stops every call that is under way; each throws `reason`. The agents stay usable. */
  abort(reason?: unknown): void {
    for (const agent of this.#agents.keys()) agent.abort(reason);
  }

  /** Runs the cleanup, which may still call the agents, and then closes them. */
  async [Symbol.asyncDispose](): Promise<void> {
    try {
      await this.cleanup.disposeAsync();
    } finally {
      await Promise.all(this.agents.map((agent) => this.remove(agent)));
      this.network.close();
    }
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
