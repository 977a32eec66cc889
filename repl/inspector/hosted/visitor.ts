import { withMeter } from "../../../lib/protocol/metered.ts";
import { Session } from "../../../lib/client/session/session.ts";
import type { Ceiling } from "../../../lib/net/deadline.ts";
import type { EgressPolicy } from "../../../lib/net/egress.ts";
import { Network } from "../../../lib/net/network.ts";
import { formatDuration, formatSize } from "../../../lib/protocol/units.ts";
import { LimitReached } from "../server/problem.ts";
import type { Demand, Sharing } from "../server/sharing.ts";
import { Workbench } from "../server/workbench.ts";
import type { HostedLimits } from "./flags.ts";
import { awaitTurn, type Rate, rateOf } from "./rate.ts";
import { timeMeter } from "./time_meter.ts";

const MIB = 2 ** 20;
/** The largest request from a page, and the largest response or event from an agent. */
const [MAX_UPLOAD, MAX_RESPONSE] = [4 * MIB, 4 * MIB];
/** How much one stream may bring in, and how much one test run may, which keeps its traffic. */
const MAX_RECEIVED = 16 * MIB;
/** What each of a session's stores keeps, such as one agent's tasks. */
const KEPT_SIZE = MIB;
const MAX_SCENARIO = 2 ** 16;
const MAX_TABS = 20;
/**
 * How many milliseconds a call to an agent may wait for its turn: usually, and during a test run.
 * A test must not wait for so long that it blames the agent.
 */
const [PATIENCE, TEST_PATIENCE] = [1000, 5000];
/** The most tests that run at once. With more, their calls would only queue. */
const TEST_JOBS = 4;
const SCENARIO_WORK = { what: "Reading a scenario, or one of its checks,", longest: 250 };
const MASKING = { what: "Masking credentials", longest: 1000 };

/** What a visitor shares with others. */
export interface Shared {
  limits: HostedLimits;
  egress?: EgressPolicy;
  /** A certificate authority to trust beside the usual ones. */
  caCert?: string;
  /** The rates of calls to agents that it counts against, beside its own. */
  egressRates: Rate[];
  /** The milliseconds that its scenarios may take up. */
  scenarioTime: Rate;
  /** The milliseconds that masking its credentials may take up. */
  maskingTime: Rate;
}

/** One browser's session on a hosted inspector, held within its limits. It has no abilities. */
export class Visitor implements Sharing, AsyncDisposable {
  readonly workbench: Workbench;
  readonly maxScenarioSize = MAX_SCENARIO;
  readonly #session: Session;
  readonly #shared: Shared;
  readonly #requests: Rate;
  readonly #egressRates: Rate[];
  readonly #startedAt = performance.now();
  #seenAt = performance.now();
  #openCalls = 0;
  /** A session that cannot mask its credentials can show nothing, and so ends. */
  #isBroken = false;
  /** Stops the test run, while there is one. */
  #testRun?: AbortController;

  constructor(shared: Shared) {
    const { limits, egress, caCert, egressRates } = this.#shared = shared;
    this.#requests = rateOf(limits, "requestRate");
    this.#egressRates = [rateOf(limits, "sessionEgressRate"), ...egressRates];
    this.#session = new Session({
      network: new Network({ egress, admit: (signal) => this.#admitCall(signal) }, { caCert }),
      limits: {
        trafficSize: limits.trafficBufferMib * MIB,
        keptSize: KEPT_SIZE,
        responseSize: MAX_RESPONSE,
        ceiling: this.#ceiling(),
        maskingMeter: timeMeter({
          ...MASKING,
          budget: shared.maskingTime,
          onRefusal: () => this.#isBroken = true,
        }),
      },
    });
    this.#session.log.on(({ type }) => {
      if (type === "request") this.#openCalls++;
      if (type === "end") this.#openCalls--;
    });
    this.workbench = new Workbench(this.#session, { maxUpload: MAX_UPLOAD, sharing: this });
  }

  /**
   * Counts a request from the page.
   *
   * @throws {LimitReached} If there have been too many.
   */
  noteRequest(): void {
    this.#seenAt = performance.now();
    this.#requests.check();
    this.#requests.take();
  }

  /** Answers a request, with a limit on the time that a scenario in it may take up. */
  metering<T>(answer: () => T): T {
    return withMeter(timeMeter({ ...SCENARIO_WORK, budget: this.#shared.scenarioTime }), answer);
  }

  admit(demand: Demand): void {
    const { maxConnections, maxStreams } = this.#shared.limits;
    const { agents, feed } = this.workbench;
    const [used, limit, what] = ({
      agent: [agents.size, maxConnections, "agents (--max-connections)"],
      turn: [agents.running, maxStreams, "streams and sends under way (--max-streams)"],
      tests: [this.#testRun ? 1 : 0, 1, "test run under way"],
      tab: [feed.readers, MAX_TABS, "open tabs"],
    } as const)[demand];
    if (used >= limit) throw new LimitReached(`A session may have ${limit} ${what}`);
  }

  async runTests<T>(run: (pace: { jobs: number; signal: AbortSignal }) => Promise<T>): Promise<T> {
    const { limits, scenarioTime } = this.#shared;
    const rate = Math.min(limits.sessionEgressRate, limits.clientEgressRate, limits.egressRate);
    const jobs = Math.min(TEST_JOBS, limits.maxStreams, Math.ceil(rate / 2));
    const { signal } = this.#testRun = new AbortController();
    const stopCounting = this.#limitRunTraffic();
    try {
      const meter = timeMeter({
        ...SCENARIO_WORK,
        budget: scenarioTime,
        onRefusal: (error) => this.#refusal(error),
      });
      const result = await withMeter(meter, () => run({ jobs, signal }));
      signal.throwIfAborted();
      return result;
    } finally {
      stopCounting();
      this.#testRun = undefined;
    }
  }

  /** Whether the session is too old, or has had no open tab for too long. Ask it regularly. */
  hasExpired(): boolean {
    if (this.#isBroken) return true;
    const now = performance.now();
    if (this.workbench.feed.readers > 0) this.#seenAt = now;
    const { sessionIdleTimeout, sessionMaxAge } = this.#shared.limits;
    return now - this.#seenAt > sessionIdleTimeout || now - this.#startedAt > sessionMaxAge;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _session = this.#session;
    await this.workbench[Symbol.asyncDispose]();
  }

  async #admitCall(signal?: AbortSignal): Promise<void> {
    const { maxConnections, maxStreams } = this.#shared.limits;
    const most = maxConnections + maxStreams + 4 * TEST_JOBS;
    try {
      if (this.#openCalls > most) throw new LimitReached(`A session may have ${most} calls open`);
      await awaitTurn(this.#egressRates, this.#testRun ? TEST_PATIENCE : PATIENCE, signal);
    } catch (error) {
      throw error instanceof LimitReached ? this.#refusal(error) : error;
    }
  }

  #ceiling(): Ceiling {
    const ms = this.#shared.limits.maxStreamDuration;
    const messages = {
      ms: `A stream may last ${formatDuration(ms)} (--max-stream-duration)`,
      size: `A stream may bring ${formatSize(MAX_RECEIVED)} on this server`,
    };
    const error = (passed: "ms" | "size"): Error =>
      this.#refusal(new LimitReached(messages[passed]));
    return { ms, size: MAX_RECEIVED, error };
  }

  #limitRunTraffic(): () => void {
    let size = 0;
    return this.#session.log.on((notice) => {
      const { request, response } = notice.exchange;
      if (notice.type === "end") {
        size += (request.body?.length ?? 0) + (response?.body?.length ?? 0);
      }
      if (notice.type === "events") { for (const { text } of notice.events) size += text.length; }
      if (size <= MAX_RECEIVED) return;
      this.#refusal(new LimitReached(`A test run may have ${formatSize(MAX_RECEIVED)} of traffic`));
    });
  }

  /** Stops any test run for a refusal, which one of its tests could mistake for the agent's fault. */
  #refusal(error: LimitReached): LimitReached {
    this.#testRun?.abort(error);
    return error;
  }
}
