import type { App, Channel, Service, SlimLibrary } from "../../../deps/slim.ts";
import type { Failure, Setup } from "../messages.ts";
import { IdleChannels } from "./idle_channels.ts";
import { clientConfig, identityConfig } from "./native_config.ts";

/** How long the node has to accept a connection, in milliseconds. */
const CONNECT_TIMEOUT = 5000;
/**
 * An agent that is asked whether it is there gets three handshakes, of 1.4 s each. One is not
 * enough: if the agent loses the node for a moment midway, no retry mends that handshake.
 */
const HANDSHAKES = 3;
const HANDSHAKE = { maxRetries: 1, interval: 700, metadata: new Map() };

/** A call that got no answer. */
export class LinkError extends Error {
  readonly failure: Failure;

  constructor(at: Failure["at"], cause: unknown) {
    super(at, { cause });
    this.failure = { at, detail: detailOf(cause).message };
  }
}

/** The message and the RPC status code that the native library keeps inside its errors. */
export function detailOf(error: unknown): { code?: number; message: string } {
  const { inner, message } = error as { inner?: { code?: number; message?: string } } & Error;
  return { code: inner?.code, message: inner?.message ?? message };
}

/** Our identity on SLIM, and our connection to the node. */
export class Link {
  readonly idle: IdleChannels = new IdleChannels();
  readonly #slim: SlimLibrary;
  readonly #setup: Setup;
  readonly #service: Service;
  readonly #app: App;
  #connection?: Promise<bigint>;
  #dials = 0;
  /** The agents that have answered before. */
  readonly #seen = new Set<string>();
  /** The pings under way, so that many waiting calls share one. */
  readonly #pings = new Map<string, Promise<void>>();

  /** @throws {LinkError} If the library cannot be loaded, or the identity cannot be had. */
  static async open(setup: Setup): Promise<Link> {
    const slim: SlimLibrary = await import(setup.library).catch((cause) => {
      throw new LinkError("library", cause);
    });
    // The library logs to stdout, which carries our answers.
    const tracing = { ...slim.newTracingConfig(), logLevel: "off" };
    slim.initializeWithConfigs(slim.newRuntimeConfig(), tracing, [slim.newServiceConfig()]);
    try {
      return new Link(slim, setup);
    } catch (cause) {
      throw new LinkError("identity", cause);
    }
  }

  private constructor(slim: SlimLibrary, setup: Setup) {
    this.#slim = slim;
    this.#setup = setup;
    this.#service = slim.getGlobalService();
    const name = new slim.Name(...setup.localName);
    this.#app = this.#service.createApp(name, ...identityConfig(slim, setup));
  }

  /**
   * A channel to an agent that no other call is using: calls that overlap on one freeze the process.
   *
   * @throws {LinkError} If the node cannot be reached.
   */
  async takeChannel(agent: string[]): Promise<Channel> {
    const { Channel, Name } = this.#slim;
    const connection = await this.#connect();
    return this.idle.take(agent) ??
      Channel.newWithConnection(this.#app, new Name(...agent), connection);
  }

  /** Notes that an agent has answered. */
  heardFrom(agent: string[]): void {
    this.#seen.add(agent.join("/"));
  }

  /**
   * Finds out whether an agent is there, by opening a session and closing it. No A2A call is made.
   *
   * @throws {LinkError} If the agent or the node does not answer.
   */
  ping(agent: string[]): Promise<void> {
    const key = agent.join("/");
    if (!this.#pings.has(key)) {
      this.#pings.set(key, this.#ping(agent).finally(() => this.#pings.delete(key)));
    }
    return this.#pings.get(key)!;
  }

  async #ping(agent: string[]): Promise<void> {
    const name = new this.#slim.Name(...agent);
    const connection = await this.#connect();
    try {
      await this.#app.setRouteAsync(name, connection);
      await this.#shakeHands(name);
      this.heardFrom(agent);
    } catch (cause) {
      // The library does not say when it has lost the node, so only a new connection can tell.
      this.#disconnect(connection);
      await this.#connect();
      throw new LinkError(this.#seen.has(agent.join("/")) ? "gone" : "absent", cause);
    }
  }

  async #shakeHands(agent: object, tries = HANDSHAKES): Promise<void> {
    const config = { ...HANDSHAKE, sessionType: this.#slim.SessionType.PointToPoint };
    try {
      const session = await this.#app.createSessionAndWaitAsync(config, agent);
      this.#app.deleteSessionAndWaitAsync(session).catch(() => {});
    } catch (cause) {
      if (tries === 1) throw cause;
      await this.#shakeHands(agent, tries - 1);
    }
  }

  #disconnect(connection: bigint): void {
    this.#connection = undefined;
    this.idle.closeAll();
    try {
      this.#service.disconnect(connection);
    } catch {
      // The connection has gone already.
    }
  }

  #connect(): Promise<bigint> {
    return this.#connection ??= this.#dial();
  }

  async #dial(): Promise<bigint> {
    const [slim, setup] = [this.#slim, this.#setup];
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT);
    // The library refuses a second connection to an address, even once the first has been lost.
    const node = `${setup.node}/#${++this.#dials}`;
    try {
      const connection = await this.#service.connectAsync(clientConfig(slim, { ...setup, node }), {
        signal,
      });
      await this.#app.subscribeAsync(new slim.Name(...setup.localName), connection);
      return connection;
    } catch (cause) {
      this.#connection = undefined;
      throw new LinkError("node", signal.aborted ? new Error("it did not answer in time") : cause);
    }
  }
}
