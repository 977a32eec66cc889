import { AsyncLocalStorage } from "node:async_hooks";
import type { Agent } from "../../lib/client/agent.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import type { TrafficNotice } from "../../lib/wire/traffic/log.ts";
import { FindingTally } from "./rule_results.ts";
import { Leftovers } from "./task_cleanup.ts";
import type { RunOptions } from "../options.ts";
import type { RunResult } from "../results.ts";
import type { BindingState } from "./binding_state.ts";
import { Webhooks } from "./webhooks.ts";

/** How many requests may be opening at once, and for how many milliseconds each counts as that. */
const [BURST, OPENING] = [16, 50];
const LISTED_MESSAGE = /\.tasks\[\d+\]\.history\[/;

/** What all the tests of a run share. */
export class RunState implements AsyncDisposable {
  readonly agent: Agent;
  readonly kind: RunResult["kind"];
  readonly options: RunOptions;
  readonly behaviors: ReadonlySet<string>;
  readonly webhooks: Webhooks;
  readonly findings = new FindingTally();
  readonly leftovers = new Leftovers();
  /** The bindings that are being tested. */
  readonly tested: BindingState[] = [];
  /** Those, and any others that a step has named. */
  readonly targets = new Map<Binding, BindingState>();
  /** Aborted when the run stops early. */
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #recording = new AsyncLocalStorage<Exchange[]>();
  readonly #own = new WeakSet<Exchange>();
  readonly #gate = pLimit(BURST);
  readonly #unlisten: () => void;

  constructor(agent: Agent, kind: RunResult["kind"], options: RunOptions) {
    this.agent = agent;
    this.kind = kind;
    this.options = options;
    this.signal = AbortSignal.any([this.#stop.signal, ...options.signal ? [options.signal] : []]);
    // A prompt is what its giver wants sent, so the suite does not go round it by a tck-* skill.
    const scripted = kind === "scenarios" || options.prompt === undefined;
    const skills = scripted ? agent.card.skills.map(({ id }) => id) : [];
    this.behaviors = new Set(options.behaviors ?? skills);
    this.webhooks = new Webhooks(agent, options);
    this.#unlisten = agent.log.on((notice) => this.#notice(notice));
    for (const finding of agent.findings) {
      this.findings.add(finding, agent.connection.site.found?.exchange);
    }
  }

  /** Runs work, adding every exchange that it begins to a list and its findings to the run's. */
  record<T>(exchanges: Exchange[], work: () => T): T {
    return this.#recording.run(exchanges, work);
  }

  /**
   * Begins a call when its turn comes. Hundreds of connections in one instant would overflow a
   * small server's backlog, yet a slow call must not hold up the rest, so a turn is short.
   */
  async paced<T>(call: () => Promise<T>): Promise<T> {
    const { promise: over, resolve: release } = Promise.withResolvers<void>();
    await new Promise<void>((begin) => this.#gate(() => (begin(), over)));
    const timer = setTimeout(release, OPENING);
    try {
      return await call();
    } finally {
      clearTimeout(timer);
      release();
    }
  }

  /** Stops the run. */
  stop(reason: unknown): void {
    this.#stop.abort(reason);
  }

  /** Cancels what the run has left behind. A scenario's waiting task stays, to be looked at. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#unlisten();
    this.stop(new Error("The run has ended"));
    await this.leftovers.cancel(this.kind === "conformance" ? ["running", "waiting"] : ["running"]);
    await this.webhooks.close();
  }

  #notice(notice: TrafficNotice): void {
    const { exchange } = notice;
    const pushed = exchange.operation === "push";
    const list = notice.type === "request" && !pushed && this.#recording.getStore();
    if (list) {
      list.push(exchange);
      // With no version or an old one, the agent may lawfully answer in the shapes of 0.3.
      const version = exchange.request.headers["a2a-version"] ?? "";
      const unversioned = exchange.version === "1.0" && /^(0\.|$)/.test(version);
      if (!unversioned) this.#own.add(exchange);
    } else if (notice.type === "finding" && (pushed || this.#own.has(exchange))) {
      // A list may hold the malformed messages of an earlier run. GetTask shows our own history.
      const inherited = this.kind === "conformance" && LISTED_MESSAGE.test(notice.finding.path);
      if (!inherited) this.findings.add(notice.finding, exchange);
    }
  }
}
