import { LimitReached } from "../server/problem.ts";
import { Rate, rateOf } from "./rate.ts";
import { type Shared, Visitor } from "./visitor.ts";

/** A client may start this many sessions at once, and then one every so many seconds. */
const [START_BURST, START_INTERVAL] = [10, 10];
/** The longest time between two looks for sessions that have expired, in milliseconds. */
const SWEEP_INTERVAL = 5000;

/** How many milliseconds a second one client's scenarios, views and masking may each take up. */
const SCENARIO_TIME = {
  perSecond: 50,
  burst: 1000,
  refusal: "One client's scenarios may take up 5% of the server's time",
};
const VIEWING_TIME = {
  perSecond: 100,
  burst: 3000,
  refusal: "One client's views of traffic, files and reports may take up 10% of the server's time",
};
const MASKING_TIME = {
  perSecond: 200,
  burst: 3000,
  refusal: "One client's masking may take up 20% of the server's time",
};

/** What every session has in common. */
export type Common = Pick<Shared, "limits" | "egress" | "caCert">;

/** Whoever is behind one address. Dropping the cookie gives a new session, but not a new client. */
interface Client {
  sessions: number;
  starts: Rate;
  egress: Rate;
  scenarioTime: Rate;
  viewingTime: Rate;
  maskingTime: Rate;
}

/** Every session of a hosted inspector, by the id in its cookie. */
export class Visitors implements AsyncDisposable {
  /** How many sessions have begun. */
  started = 0;
  readonly #shared: Common;
  readonly #egress: Rate;
  readonly #sessions = new Map<string, { visitor: Visitor; client: Client }>();
  readonly #clients = new Map<string, Client>();
  readonly #sweeper: ReturnType<typeof setInterval>;

  constructor(shared: Common) {
    const { sessionIdleTimeout, sessionMaxAge } = shared.limits;
    this.#shared = shared;
    this.#egress = rateOf(shared.limits, "egressRate");
    const interval = Math.min(SWEEP_INTERVAL, sessionIdleTimeout / 10, sessionMaxAge / 10);
    this.#sweeper = setInterval(() => this.#sweep(), interval);
  }

  /** How many sessions are open. */
  get size(): number {
    return this.#sessions.size;
  }

  /** The session with an id, unless it has ended. */
  find(id: string | undefined): Visitor | undefined {
    return this.#sessions.get(id ?? "")?.visitor;
  }

  /**
   * Starts a session for a client, and gives its id.
   *
   * @throws {LimitReached} If the server or the client may not have another.
   */
  start(address: string): string {
    const { maxSessions, clientMaxSessions, clientHeader } = this.#shared.limits;
    if (this.size >= maxSessions) {
      throw new LimitReached(`This server may have ${maxSessions} sessions (--max-sessions)`);
    }
    const client = this.#clients.get(address) ?? this.#newClient();
    if (client.sessions >= clientMaxSessions) {
      const why = clientHeader
        ? ""
        : "; behind a proxy, everyone is one client until --client-header is set";
      throw new LimitReached(
        `One client may have ${clientMaxSessions} sessions (--client-max-sessions)${why}`,
      );
    }
    client.starts.check();
    client.starts.take();
    client.sessions++;
    this.#clients.set(address, client);
    this.started++;
    const id = crypto.getRandomValues(new Uint8Array(32)).toHex();
    const visitor = new Visitor({
      ...this.#shared,
      egressRates: [client.egress, this.#egress],
      scenarioTime: client.scenarioTime,
      viewingTime: client.viewingTime,
      maskingTime: client.maskingTime,
    });
    this.#sessions.set(id, { visitor, client });
    return id;
  }

  /** Ends every session. */
  async [Symbol.asyncDispose](): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([...this.#sessions.keys()].map((id) => this.#end(id)));
  }

  #newClient(): Client {
    const { clientMaxSessions } = this.#shared.limits;
    const burst = Math.max(START_BURST, clientMaxSessions);
    const refusal =
      `One client may start ${burst} sessions at once, and then one every ${START_INTERVAL} s`;
    return {
      sessions: 0,
      starts: new Rate({ perSecond: 1 / START_INTERVAL, burst, refusal }),
      egress: rateOf(this.#shared.limits, "clientEgressRate"),
      scenarioTime: new Rate(SCENARIO_TIME),
      viewingTime: new Rate(VIEWING_TIME),
      maskingTime: new Rate(MASKING_TIME),
    };
  }

  #sweep(): void {
    for (const [id, { visitor }] of this.#sessions) if (visitor.hasExpired()) this.#end(id);
    for (const [address, { sessions, starts }] of this.#clients) {
      if (sessions === 0 && starts.isFull) this.#clients.delete(address);
    }
  }

  async #end(id: string): Promise<void> {
    const { visitor, client } = this.#sessions.get(id)!;
    this.#sessions.delete(id);
    client.sessions--;
    await visitor[Symbol.asyncDispose]();
  }
}
