import { AsyncLocalStorage } from "node:async_hooks";
import type { Agent } from "../../lib/client/agent.ts";
import { pLimit } from "../../lib/deps/p_limit.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { parseDuration } from "../../lib/protocol/units.ts";
import type { TrafficNotice } from "../../lib/wire/traffic/log.ts";
import { FindingTally } from "./verdict/rule_results.ts";
import { Leftovers } from "./task_cleanup.ts";
import type { RunOptions } from "../options.ts";
import type { RunResult } from "../results.ts";
import { type Profile, PROFILES } from "./profile.ts";
import { Webhooks } from "./webhooks.ts";
import { Workload } from "./workload.ts";

/** How many requests may start at once, unless `jobs` asks for more. */
const BURST = 16;
/** After this many milliseconds a request no longer counts as starting. */
const STARTING_TIME = 50;
const LISTED_MESSAGE = /\.tasks\[\d+\]\.history\[/;

/** What all the tests of a run share. */
export class RunState implements AsyncDisposable {
  readonly agent: Agent;
  readonly profile: Profile;
  readonly options: RunOptions;
  readonly behaviors: ReadonlySet<string>;
  readonly webhooks: Webhooks;
  readonly findings = new FindingTally();
  readonly leftovers = new Leftovers();
  readonly workload?: Workload;
  /** Aborted when the run stops early. */
  readonly signal: AbortSignal;
  /** How many trials may run at once. A test that is run once is one trial. */
  readonly jobs: number;
  /** Runs a trial once fewer than `jobs` others are running. */
  readonly inTurn: (trial: () => Promise<void>) => Promise<void>;
  readonly #stop = new AbortController();
  readonly #recording = new AsyncLocalStorage<Exchange[]>();
  readonly #checked = new WeakSet<Exchange>();
  readonly #gate: ReturnType<typeof pLimit>;
  readonly #unlisten: () => void;

  constructor(agent: Agent, kind: RunResult["kind"], options: RunOptions) {
    this.agent = agent;
    this.profile = PROFILES[kind];
    this.options = options;
    if (this.profile.watchesWorkload) this.workload = new Workload();
    this.jobs = options.jobs ?? this.profile.trialJobs;
    this.inTurn = pLimit(this.jobs);
    this.#gate = pLimit(Math.max(BURST, options.jobs ?? 0));
    this.signal = AbortSignal.any([this.#stop.signal, ...options.signal ? [options.signal] : []]);
    const usesSkills = options.prompt === undefined || !this.profile.promptReplacesSkills;
    const skills = usesSkills ? agent.card.skills.map(({ id }) => id) : [];
    this.behaviors = new Set(options.behaviors ?? skills);
    this.webhooks = new Webhooks(agent, options);
    this.#unlisten = agent.log.on((notice) => this.#notice(notice));
    for (const finding of agent.findings) {
      this.findings.add(finding, agent.connection.site.found?.exchange);
    }
  }

  /** The user's `--timeout` in milliseconds, or else `Infinity`. */
  get timeLimit(): number {
    const { timeout } = this.agent.connection.options;
    return timeout === undefined ? Infinity : parseDuration(timeout);
  }

  /** Runs `work`. Each exchange that it starts goes into `exchanges`, and has its findings counted. */
  record<T>(exchanges: Exchange[], work: () => T): T {
    return this.#recording.run(exchanges, work);
  }

  /**
   * Starts a call once fewer than `BURST` others are starting. Hundreds of connections at once would
   * overflow a small server's backlog. A slow call soon stops counting, so it holds up no others.
   */
  async paced<T>(call: () => Promise<T>): Promise<T> {
    const { promise: over, resolve: release } = Promise.withResolvers<void>();
    await new Promise<void>((begin) => this.#gate(() => (begin(), over)));
    const timer = setTimeout(release, STARTING_TIME);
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

  /** Cancels the tasks that the run has left open, and closes its webhook receiver. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#unlisten();
    this.stop(new Error("The run has ended"));
    await this.leftovers.cancel(this.profile.cleanupPhases);
    await this.webhooks.close();
  }

  #notice(notice: TrafficNotice): void {
    const { exchange } = notice;
    // What a mock or a tap sees is not a call to the agent under test.
    if (exchange.via) return;
    const pushed = exchange.operation === "push";
    const recording = notice.type === "request" && !pushed && this.#recording.getStore();
    if (recording) {
      recording.push(exchange);
      // With no version or an old one, the agent may lawfully answer in the shapes of 0.3.
      const version = exchange.request.headers["a2a-version"] ?? "";
      const unversioned = exchange.version === "1.0" && /^(0\.|$)/.test(version);
      if (!unversioned) this.#checked.add(exchange);
    } else if (notice.type === "finding" && (pushed || this.#checked.has(exchange))) {
      const inherited = this.profile.ignoresListedHistory &&
        LISTED_MESSAGE.test(notice.finding.path);
      // A2A 0.3 shows the form of a notification only in an example (§9.5).
      const optional = pushed && exchange.version === "0.3";
      const finding = optional ? { ...notice.finding, level: "warning" as const } : notice.finding;
      if (!inherited) this.findings.add(finding, exchange);
    }
  }
}
