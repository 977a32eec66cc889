import type { Agent, TaskRef } from "../../lib/client/agent.ts";
import type { ConnectOptions } from "../../lib/client/options.ts";
import { Result } from "../../lib/client/result.ts";
import type { LocatedAgent, Target } from "../../lib/client/discovery/locate.ts";
import { type Conversation, expandId } from "../../lib/client/session/conversation.ts";
import { agentAt } from "../../lib/client/session/resend.ts";
import type { CommandSession } from "../../lib/commands/runtime/session.ts";
import { type Resolved, resolveTarget } from "../../lib/settings/resolve_agent.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";

/** How a {@linkcode Workspace} begins. */
export interface WorkspaceOptions {
  /** The agent's name, as the user gave it. */
  name?: string;
  /** Whether to keep what `.save` needs. */
  records?: boolean;
  /** The URL at which agents reach a webhook receiver, and the address that the receiver binds. */
  webhookUrl?: string;
  webhookBind?: string;
}

/**
 * The REPL's view of a session: which agent is the current one. Code, commands and chat share it.
 */
export class Workspace {
  readonly session: CommandSession;
  readonly options: WorkspaceOptions;
  /**
   * The results of sends and waits. A failed task among these sets the exit status; one that was
   * only read with `getTask` does not.
   */
  readonly awaited: WeakSet<Result> = new WeakSet();
  readonly #watched = new WeakSet<Agent>();
  /** How each agent was reached, so that it can be reached again. */
  readonly #reconnect = new Map<LocatedAgent, () => Promise<Agent>>();
  #agent!: Agent;
  #outsideConversation = false;

  private constructor(session: CommandSession, options: WorkspaceOptions) {
    this.session = session;
    this.options = options;
    session.records = options.records ?? false;
  }

  /** Connects to the agent that the command line names. */
  static async open(session: CommandSession, options: WorkspaceOptions): Promise<Workspace> {
    const workspace = new Workspace(session, options);
    workspace.agent = await workspace.#open(() => session.connect(options.name));
    session.log.on(({ type, exchange }) => {
      if (type === "request" && session.records) workspace.#noteRequest(exchange);
    });
    return workspace;
  }

  /** The agent that `send` and the other built-in functions call. */
  get agent(): Agent {
    return this.#agent;
  }

  set agent(agent: Agent) {
    this.#adopt(agent);
    this.#agent = agent;
  }

  /** The conversation with the current agent. */
  get conversation(): Conversation {
    return this.session.conversationOf(this.#agent);
  }

  /** The id of every task that has been seen. */
  get taskIds(): string[] {
    return this.session.taskIds;
  }

  /** The open agents, the current one first. */
  get agents(): Agent[] {
    return [this.#agent, ...this.session.agents];
  }

  /** Opens another agent. It does not get the command line's credentials or addresses. */
  connect(given: Target | undefined, overrides: ConnectOptions = {}): Promise<Agent> {
    const { session } = this;
    const { timeout, maxSize, caCert, agentsDir, config } = session.settings;
    return this.#open(async () => {
      const { target, options, note }: Resolved = typeof given === "string"
        ? await resolveTarget(given, { timeout, maxSize, caCert, agentsDir, config }, session)
        : { target: given, options: { timeout, maxSize } };
      session.note(note);
      const agent = await session.open(target, { ...options, ...overrides });
      this.session.warn(agent.findings);
      return agent;
    });
  }

  /** Reconnects to the current agent to read its card again, and keeps the conversation. */
  async reconnect(): Promise<Agent> {
    const agent = await this.#reconnect.get(this.#agent.connection.site)?.() ?? this.#agent;
    this.session.carryOver(this.#agent, agent);
    return agent;
  }

  /**
   * The task that a helper's argument means, and the agent that has it.
   *
   * @throws {A2ashError} If there is no argument and no task yet, or a prefix is ambiguous.
   */
  find(given: TaskRef | undefined): [Agent, TaskRef] {
    const task = typeof given === "string"
      ? expandId(given, this.taskIds)
      : given ?? this.#latestTask();
    if (task instanceof Result) {
      const source = task.agent as Agent;
      const isCurrent = this.session.conversationOf(source) === this.conversation;
      return [isCurrent ? this.#agent : source, task];
    }
    const id = typeof task === "string" ? task : task.id;
    const owner = this.agents.find((agent) => this.session.conversationOf(agent).tasks.has(id));
    return [owner ?? this.#agent, task];
  }

  /**
   * Runs work, such as a test run, whose calls `.save` must not record and whose findings must not
   * be printed as warnings.
   */
  async outsideConversation<T>(work: (agent: Agent) => Promise<T>): Promise<T> {
    [this.#outsideConversation, this.session.warnings] = [true, false];
    try {
      return await work(this.#agent.using({}));
    } finally {
      [this.#outsideConversation, this.session.warnings] = [false, true];
    }
  }

  /** Tells an agent's conversation of a request, so that `.save` can name what it leaves out. */
  #noteRequest(exchange: Exchange): void {
    if (exchange.via || this.#outsideConversation || this.session.isShownElsewhere()) return;
    if (!exchange.operation.startsWith("send")) return;
    const agent = agentAt(this.agents, exchange.request.url) ?? this.#agent;
    this.session.conversationOf(agent).noteRequest(exchange);
  }

  #latestTask(): TaskRef {
    const { latest, latestTaskId } = this.conversation;
    if (latestTaskId) return latest?.task?.id === latestTaskId ? latest : latestTaskId;
    throw new A2ashError("usage", "Cannot tell which task is meant: there has been none yet", {
      hint: "send a message first, or give a task's id",
    });
  }

  async #open(reach: () => Promise<Agent>): Promise<Agent> {
    const agent = await reach();
    this.#reconnect.set(agent.connection.site, () => this.#open(reach));
    this.#adopt(agent);
    return agent;
  }

  #adopt(agent: Agent): void {
    if (this.#watched.has(agent)) return;
    this.#watched.add(agent);
    this.session.adopt(agent);
    agent.watch(({ request, streamed, result }) => {
      if (request || streamed) this.awaited.add(result);
    });
  }
}
