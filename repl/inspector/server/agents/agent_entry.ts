import { scenarioOf } from "../../../../conformance/to_scenario.ts";
import { Agent } from "../../../../lib/client/agent.ts";
import { Connection } from "../../../../lib/client/calls/connection.ts";
import { startPluginIfNeeded } from "../../../../lib/client/connect.ts";
import type { FoundCard } from "../../../../lib/client/discovery/fetch_card.ts";
import { locate } from "../../../../lib/client/discovery/locate.ts";
import type { Result } from "../../../../lib/client/result.ts";
import type { Conversation } from "../../../../lib/client/session/conversation.ts";
import type { Session } from "../../../../lib/client/session/session.ts";
import type { TurnProgress } from "../../../../lib/client/tasks/send.ts";
import type { Endpoint } from "../../../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { Exchange } from "../../../../lib/protocol/exchange.ts";
import { phaseOf } from "../../../../lib/protocol/states.ts";
import { brokenCardIn } from "../../../../lib/client/discovery/validate_card.ts";
import type { AgentView, LoginView, Problem } from "../../topics.ts";
import { Transcript } from "../chat/transcript.ts";
import type { Feed } from "../feed.ts";
import type { Files } from "../files.ts";
import { problemOf } from "../problem.ts";
import { cardFacts } from "./card_facts.ts";
import { Diagnosis } from "./diagnosis.ts";
import type { LocalAgents } from "./local_agents.ts";
import { Plan } from "./plan.ts";

/** What an entry uses of its workbench. */
export interface Surroundings {
  session: Session;
  feed: Feed;
  files: Files;
  signal: AbortSignal;
  local?: LocalAgents;
}

/** One agent in the sidebar, connected or not: how to reach it, and what has been said to it. */
export class AgentEntry {
  /** It is random, so that what a page remembers of it cannot apply to another run's agent. */
  readonly id: string = crypto.randomUUID().slice(0, 8);
  readonly transcript: Transcript;
  /** How the agent is reached. A change takes effect at the next `connect`. */
  plan: Plan;
  /** Its card, which may be known even if connecting failed. */
  card?: FoundCard;
  /** The exchange that served a card that is not JSON. */
  brokenCard?: Exchange;
  /** The OAuth login that is under way or has failed. */
  login?: LoginView & { stop: AbortController };
  readonly #surroundings: Surroundings;
  readonly #closed = new AbortController();
  /** The connections that this entry opened, the first with `connect` and the rest with `using`. */
  readonly #owned: Agent[] = [];
  /** Earlier connections, which are closed once no turn or test run is under way. */
  readonly #retired: Agent[] = [];
  #holds = 0;
  #agent?: Agent;
  #trouble?: AgentView["trouble"];
  #status: AgentView["status"] = "connecting";
  #problem?: Problem;
  #revision = 0;
  #attempt = new AbortController();
  #diagnosis?: Diagnosis;

  constructor(plan: Plan, surroundings: Surroundings) {
    this.plan = plan;
    this.#surroundings = surroundings;
    this.transcript = new Transcript(this.id, surroundings);
  }

  /**
   * The connected agent.
   *
   * @throws {A2ashError} If it is not connected.
   */
  get agent(): Agent {
    if (this.#agent && this.#status !== "failed") return this.#agent;
    throw new A2ashError("usage", "Cannot call the agent: it is not connected");
  }

  /** What has been said, once the agent has been connected. */
  get conversation(): Conversation | undefined {
    return this.#agent && this.#surroundings.session.conversationOf(this.#agent);
  }

  /** The latest result, if its task waits for an answer that is not on its way yet. */
  get waiting(): Result | undefined {
    const latest = this.conversation?.latest;
    const waits = phaseOf(latest?.task?.status.state) === "waiting";
    return waits && !this.transcript.isRunning(latest!.taskId) ? latest : undefined;
  }

  /** Fires when the entry is removed. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  /**
   * The conversation so far, as a scenario in YAML.
   *
   * @throws {A2ashError} If nothing has been answered yet.
   */
  scenario(): string {
    return scenarioOf(this.conversation?.turns ?? [], this.#surroundings.session.secrets).text;
  }

  /** Reads the card and chooses an interface. A failure is diagnosed and shown, never thrown. */
  async connect(): Promise<void> {
    const { session } = this.#surroundings;
    const signal = this.#nextAttempt();
    const { target, options } = this.plan;
    const before = session.log.exchanges.at(-1)?.id ?? 0;
    // An agent that works stays usable while its card is read again.
    if (this.#status === "failed") this.#status = "connecting";
    this.#diagnosis = undefined;
    this.publish();
    let site;
    try {
      site = await locate(target, { ...options, session, signal });
      await startPluginIfNeeded(site);
      signal.throwIfAborted();
      // The connection keeps the signal, which a later attempt must not fire.
      this.#attempt = new AbortController();
      const agent = new Agent(new Connection(site, site.options));
      if (this.#agent) session.carryOver(this.#agent, agent);
      this.#retired.push(...this.#owned.splice(0));
      this.#own(agent);
      await this.#closeRetired();
    } catch (error) {
      await site?.wire.close();
      if (signal.aborted) return;
      this.card = site?.found;
      this.brokenCard = brokenCardIn(session.log.exchanges.filter(({ id }) => id > before));
      [this.#status, this.#problem] = ["failed", problemOf(error)];
      this.#revision++;
      this.diagnose();
    }
  }

  /** Keeps the present connection open, even after a reconnection, until the hold is disposed of. */
  hold(): AsyncDisposable {
    this.#holds++;
    return {
      [Symbol.asyncDispose]: () => {
        this.#holds--;
        return this.#closeRetired();
      },
    };
  }

  /** Switches to another of the agent's interfaces. Calls that are under way carry on. */
  switchTo({ binding, version }: Pick<Endpoint, "binding" | "version">): void {
    const choice = { transport: binding, version };
    const { site } = this.agent.connection;
    const open = this.#owned.find(({ endpoint, connection }) =>
      connection.site === site && endpoint.binding === binding && endpoint.version === version
    );
    this.#own(open ?? this.agent.using(choice));
    Object.assign(this.plan.options, choice);
  }

  /** Takes each step of reaching the agent, and shows the steps as they end. */
  diagnose(): void {
    const { target, options } = this.plan;
    const { session } = this.#surroundings;
    const signal = this.#nextAttempt();
    this.#diagnosis = new Diagnosis(target, { ...options, session, signal }, () => this.publish());
    this.publish();
  }

  /** Switches to a connection that the session opened by itself, as the REPL does. */
  follow(agent: Agent): void {
    if ([this.#agent, ...this.#owned, ...this.#retired].includes(agent)) return;
    this.plan = Plan.of(agent);
    this.#use(agent);
  }

  /** Takes note of a turn that has begun, moved on or ended. */
  noteTurn(agent: Agent, turn: TurnProgress): void {
    if (!this.transcript.note(agent, turn)) return;
    // A stream that is cut short gives no result, but its task has been seen.
    const task = turn.ended && turn.error !== undefined && turn.current()?.task;
    if (task) this.conversation?.note(task);
    if (turn.ended && !turn.stopped) {
      const code = turn.error instanceof A2ashError ? turn.error.code : undefined;
      this.#trouble = code === "unreachable" || code === "unauthorized" ? code : undefined;
    }
    this.#closeRetired();
    this.publish();
  }

  /** Takes note of a result, which may have changed the conversation and a task's state. */
  noteResult({ task }: Result): void {
    if (task) this.transcript.noteState(task.id, task.status.state);
    this.publish();
  }

  /** Tells the pages that the entry has changed. */
  publish(): void {
    if (!this.signal.aborted) this.#surroundings.feed.put("agents", this.id, () => this.#view());
  }

  /** Stops its work, and closes the connections that it opened. */
  async close(): Promise<void> {
    const { session, feed } = this.#surroundings;
    this.#closed.abort();
    this.transcript.clear();
    feed.remove("agents", this.id);
    await Promise.all([...this.#owned, ...this.#retired].map((agent) => session.remove(agent)));
  }

  async #closeRetired(): Promise<void> {
    if (this.transcript.running > 0 || this.#holds > 0) return;
    const { session } = this.#surroundings;
    await Promise.all(this.#retired.splice(0).map((agent) => session.remove(agent)));
  }

  #nextAttempt(): AbortSignal {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    return AbortSignal.any([this.#attempt.signal, this.signal]);
  }

  #own(agent: Agent): void {
    if (!this.#owned.includes(agent)) this.#owned.push(agent);
    this.#use(agent);
    this.#surroundings.session.adopt(agent);
  }

  #use(agent: Agent): void {
    [this.#agent, this.#status] = [agent, "ready"];
    this.#problem = this.#trouble = undefined;
    [this.card, this.brokenCard] = [agent.connection.site.found, undefined];
    this.#revision++;
    this.publish();
  }

  #view(): AgentView {
    const { secrets } = this.#surroundings.session;
    const agent = this.#status === "ready" ? this.#agent : undefined;
    const planned = this.plan.view(secrets);
    const { url, code, problem } = this.login ?? {};
    const masked = (it: Endpoint): Endpoint => ({ ...it, url: secrets.maskUrl(it.url) });
    return {
      ...planned,
      ...cardFacts(this.card, this.brokenCard !== undefined),
      id: this.id,
      name: this.card?.card.name || agent?.card.name || planned.address ||
        planned.settings.endpoint || "An agent",
      status: this.#status,
      problem: this.#problem,
      trouble: this.#trouble,
      revision: this.#revision,
      endpoint: agent && masked(agent.endpoint),
      endpoints: agent?.endpoints.map(masked) ?? [],
      canStream: agent?.canStream ?? false,
      login: this.login && { url, code, problem },
      diagnosis: this.#diagnosis?.view,
      contextId: this.conversation?.contextId,
      waitingTaskId: this.waiting?.taskId,
    };
  }
}
