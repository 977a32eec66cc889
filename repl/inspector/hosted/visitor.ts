import { withMeter } from "../../../lib/protocol/metered.ts";
import { Session } from "../../../lib/client/session/session.ts";
import type { Ceiling } from "../../../lib/net/deadline.ts";
import type { AddressPolicy } from "../../../lib/net/dial.ts";
import type { EgressPolicy } from "../../../lib/net/egress.ts";
import { Network } from "../../../lib/net/network.ts";
import { A2ashError } from "../../../lib/protocol/error.ts";
import { formatDuration, formatSize } from "../../../lib/protocol/units.ts";
import { LimitReached } from "../server/problem.ts";
import type { Demand, Sharing, TestPace } from "../server/sharing.ts";
import { Workbench } from "../server/workbench.ts";
import type { HostedLimits } from "./flags.ts";
import { awaitTurn, type Rate, rateOf } from "./rate.ts";
import { TEST_JOBS, TestSupervisor } from "./test_supervisor.ts";
import { scenarioMeter, timeMeter } from "./time_meter.ts";

const MIB = 2 ** 20;
/** The largest request from a page, and the largest response or event from an agent. */
const [MAX_UPLOAD, MAX_RESPONSE] = [4 * MIB, 4 * MIB];
/** How much one stream may bring in. */
const MAX_RECEIVED = 16 * MIB;
/** What each of a session's stores keeps, such as one agent's tasks. */
const KEPT_SIZE = MIB;
const MAX_SCENARIO = 2 ** 16;
/** The longest credential, and how long all that a session has used may be together. */
const [MAX_SECRET, MAX_SECRETS] = [2 ** 14, 2 ** 19];
const [MAX_TABS, MAX_OPEN_REQUESTS] = [20, 64];
/** How many milliseconds a call to an agent may wait for its turn. */
const PATIENCE = 1000;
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
  /** The milliseconds that preparing traffic, files and reports for its pages may take up. */
  viewingTime: Rate;
  /** The milliseconds that masking its credentials may take up. */
  maskingTime: Rate;
}

/** One browser's session on a hosted inspector, held within its limits. It has no abilities. */
export class Visitor implements Sharing, AsyncDisposable {
  readonly workbench: Workbench;
  readonly name: string = crypto.randomUUID();
  readonly maxScenarioSize = MAX_SCENARIO;
  readonly keptTestRuns = 3;
  readonly #session: Session;
  readonly #shared: Shared;
  readonly #requests: Rate;
  readonly #egressRates: Rate[];
  readonly #startedAt = performance.now();
  #seenAt = performance.now();
  #openCalls = 0;
  #openRequests = 0;
  #secretsSize = 0;
  /** A session that cannot mask its credentials can show nothing, and so ends. */
  #isBroken = false;
  #testRun?: TestSupervisor;

  constructor(shared: Shared) {
    const { limits, egress, caCert, egressRates } = this.#shared = shared;
    this.#requests = rateOf(limits, "requestRate");
    this.#egressRates = [rateOf(limits, "sessionEgressRate"), ...egressRates];
    this.#session = new Session({
      network: new Network({
        egress: egress && this.#watched(egress),
        admit: (signal) => this.#admitCall(signal),
      }, { caCert }),
      limits: {
        trafficSize: limits.trafficBufferMib * MIB,
        keptSize: KEPT_SIZE,
        responseSize: MAX_RESPONSE,
        ceiling: this.#ceiling(),
        maskingMeter: timeMeter({
          ...MASKING,
          budget: shared.maskingTime,
          onRefusal: (error) => {
            this.#isBroken = true;
            this.#refusal(error);
          },
        }),
        admitSecret: (secret) => this.#admitSecret(secret),
      },
    });
    this.#session.log.on(({ type }) => {
      if (type === "request") this.#openCalls++;
      if (type === "end") this.#openCalls--;
    });
    this.workbench = new Workbench(this.#session, { maxUpload: MAX_UPLOAD, sharing: this });
  }

  /**
   * Answers a request from the page. `share` is how much of a request it counts as.
   *
   * @throws {LimitReached} If there have been too many, or too many are open.
   */
  async serve(share: number, answer: () => Promise<void>): Promise<void> {
    this.#seenAt = performance.now();
    if (this.#openRequests >= MAX_OPEN_REQUESTS) {
      throw new LimitReached(`A session may have ${MAX_OPEN_REQUESTS} requests open`);
    }
    this.#requests.check(0, share);
    this.#requests.take(share);
    this.#openRequests++;
    try {
      await withMeter(scenarioMeter(this.#shared.scenarioTime), answer);
    } finally {
      this.#openRequests--;
    }
  }

  async timeView(prepare: () => Promise<void>): Promise<void> {
    const { viewingTime } = this.#shared;
    viewingTime.check();
    const started = performance.now();
    await prepare().finally(() => viewingTime.take(performance.now() - started));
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

  async runTests<T>(run: (pace: TestPace) => Promise<T>, isTimed: boolean): Promise<T> {
    const within = { ...this.#shared, log: this.#session.log, egressRates: this.#egressRates };
    this.#testRun = new TestSupervisor(within, isTimed);
    return await this.#testRun.run(run).finally(() => this.#testRun = undefined);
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
      await awaitTurn(this.#egressRates, this.#testRun?.patience ?? PATIENCE, signal);
    } catch (error) {
      throw error instanceof LimitReached ? this.#refusal(error) : error;
    }
  }

  #admitSecret({ length }: string): void {
    const refuse = (message: string): never => {
      throw this.#refusal(new LimitReached(message));
    };
    if (length > MAX_SECRET) refuse(`A credential may have ${formatSize(MAX_SECRET)} here`);
    if (this.#secretsSize + length > MAX_SECRETS) {
      refuse(`A session may use ${formatSize(MAX_SECRETS)} of credentials in all`);
    }
    this.#secretsSize += length;
  }

  /** The same policy, whose refusals stop a test run as those of a limit do. */
  #watched(policy: AddressPolicy): AddressPolicy {
    return {
      allowsName: (hostname) => policy.allowsName(hostname),
      addressesOf: (hostname) =>
        policy.addressesOf(hostname).catch((error) => {
          // Any other error is that of a name that does not resolve.
          throw error instanceof A2ashError ? this.#refusal(error) : error;
        }),
    };
  }

  #ceiling(): Ceiling {
    const ms = this.#shared.limits.maxStreamDuration;
    const messages = {
      ms: `A stream may last ${formatDuration(ms)} (--max-stream-duration)`,
      size: `A stream may bring ${formatSize(MAX_RECEIVED)} on this server`,
      response: `A response or event may have ${formatSize(MAX_RESPONSE)} on this server`,
    };
    const error: Ceiling["error"] = (passed) => this.#refusal(new LimitReached(messages[passed]));
    return { ms, size: MAX_RECEIVED, error };
  }

  /** Gives a refusal back, once it has stopped any test run. */
  #refusal(error: Error): Error {
    this.#testRun?.stop(error);
    return error;
  }
}
