/** A tap: a port for each agent, which relays calls to it and logs them. */
import { endpointsOf, endpointUrl } from "../../client/discovery/choose_endpoint.ts";
import { cardFromText, type FoundCard } from "../../client/discovery/fetch_card.ts";
import { locate } from "../../client/discovery/locate.ts";
import { SessionContext } from "../../client/session/context.ts";
import { isLoopback } from "../../net/hosts.ts";
import { bindingOf } from "../../protocol/endpoint.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import type { AgentCard } from "../../protocol/types.ts";
import type { TrafficLog } from "../../wire/traffic/log.ts";
import { ANY_ADDRESS } from "../../net/server/listen.ts";
import { hostRefusal, originRefusal } from "../web_pages.ts";
import { Entrances } from "./entrances.ts";
import type { TapAddress, TapOptions } from "./options.ts";
import { cardIn, type DeclaredAddress, readdress } from "./readdress.ts";
import type { Route, TapContext, TappedAgent } from "./route.ts";

/** How long the tap waits for a card at its start. It needs that only for the agent's name. */
const CARD_TIMEOUT = 3000;
const MAX_NOTES = 100;

/** What a mock changes about the tap that stands in front of its server. */
export interface TapInternals extends Partial<Pick<TapContext, "via" | "onCall" | "dial">> {
  /** The agent's card, so that it need not be fetched. */
  card?: FoundCard;
}

/** Relays and logs the calls to some agents. */
export class TapServer implements TapContext {
  readonly log: TrafficLog;
  readonly via: TapContext["via"];
  readonly ownCalls: Set<Exchange> = new Set();
  readonly dial: TapContext["dial"];
  readonly onCall: TapContext["onCall"];
  /** What the tap had to change, or could not do. */
  readonly notes: string[] = [];
  readonly #session: SessionContext;
  readonly #options: TapOptions;
  readonly #entrances: Entrances;
  readonly #pending = new Set<Promise<void>>();
  readonly #closing = new AbortController();

  private constructor(session: SessionContext, options: TapOptions, internals: TapInternals) {
    const network = session.network.withTls({ caCert: options.caCert, insecure: options.insecure });
    const { signal } = this.#closing;
    this.#session = session;
    this.#options = options;
    this.#entrances = new Entrances(this, options);
    this.log = session.log;
    this.via = internals.via ?? "tap";
    this.onCall = internals.onCall;
    this.dial = internals.dial ?? ((origin, alpn) => network.dial(origin, { alpn, signal }));
    const stop = this.log.on(({ type, exchange }) => {
      if (type === "request" && !exchange.via) this.ownCalls.add(exchange);
      if (type === "end") this.ownCalls.delete(exchange);
    });
    signal.addEventListener("abort", stop);
  }

  /**
   * Starts a tap. An agent that is not running yet is tapped all the same.
   *
   * @throws {A2ashError} If an address cannot be read, or a port cannot be listened on.
   */
  static async open(
    addresses: readonly string[],
    session: SessionContext,
    options: TapOptions,
    internals: TapInternals = {},
  ): Promise<TapServer> {
    session.require("ports", `start a ${internals.via ?? "tap"}`);
    const targets = addresses.map(readTarget);
    const ports = [options.port ?? []].flat();
    if (targets.length === 0) throw new A2ashError("usage", "Cannot tap: no agent is named");
    if (ports.length > targets.length) {
      throw new A2ashError("usage", "Cannot tap: there are more ports than agents");
    }
    const tap = new TapServer(session, options, internals);
    try {
      const agents = await Promise.all(targets.map((url) => tap.#meet(url, internals.card)));
      for (const [index, agent] of agents.entries()) {
        const isTaken = agents.slice(0, index).some(({ name }) => name === agent.name);
        if (isTaken) {
          agent.name += ` (${agent.target.host}${agent.target.pathname})`.replace("/)", ")");
        }
        const http = new URL(agent.target.origin);
        await tap.#entrances.add({ agent, http }, ports[index]);
      }
      for (const { route } of tap.#entrances.named) tap.#checkRoute(route);
      return tap;
    } catch (error) {
      await tap.close();
      throw error;
    }
  }

  /** Where each agent can be called through the tap. */
  get addresses(): TapAddress[] {
    return this.#entrances.named.map(({ route: { agent: { name, target } }, port }) => {
      const path = target.pathname.replace(/\/$/, "");
      return { name, url: port.url + path, target: target.origin + path };
    });
  }

  /** The card of the agent with this name, if it has been seen. */
  cardOf(name: string): AgentCard | undefined {
    return this.#entrances.named.find(({ route }) => route.agent.name === name)?.route.agent.known
      ?.card;
  }

  /** Stops listening, drops every connection, and waits until the log has all that passed. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#entrances.close();
    await Promise.all(this.#pending);
  }

  track(work: Promise<void>): void {
    this.#pending.add(work);
    work.finally(() => this.#pending.delete(work));
  }

  refusalOf(host: string | undefined, origin: string | undefined): string | undefined {
    const isExposed = !isLoopback(this.#options.hostname ?? "localhost");
    const refusal = originRefusal(origin) ?? (isExposed ? undefined : hostRefusal(host));
    if (refusal) this.#note(refusal);
    return refusal;
  }

  async readdress(text: string, route: Route, host: string, path: string): Promise<string> {
    const { agent } = route;
    const json = cardIn(text);
    if (!json) return text;
    const found = cardFromText(JSON.stringify(json), new URL(path, route.http));
    // The extended card is not what other callers know of the agent.
    if (path.endsWith(".json")) this.#learn(agent, found);
    const edited = await readdress(text, (address) => this.#tapped(address, found, route, host));
    if (edited.isUnsigned) {
      this.#note(
        `The card of ${agent.name} is served without its signature, which covers the ` +
          "addresses that the tap replaces",
      );
    }
    return edited.text;
  }

  /** Fetches an agent's card, with no credentials and outside the log, to learn its name. */
  async #meet(target: URL, given?: FoundCard): Promise<TappedAgent> {
    const agent: TappedAgent = { name: target.host, target, excused: new Set() };
    const { caCert, insecure } = this.#options;
    const session = new SessionContext({ network: this.#session.network });
    try {
      const options = { session, caCert, insecure, timeout: CARD_TIMEOUT };
      const site = given ? undefined : await locate(target, options);
      await site?.wire.close();
      const found = given ?? site!.found!;
      this.#learn(agent, found);
      agent.name = found.card.name || agent.name;
    } catch (error) {
      if (!(error instanceof A2ashError) || error.code === "usage") throw error;
      this.#note(`${messageOf(error).split("\n")[0]}. Calls to it are passed on all the same.`);
    }
    return agent;
  }

  #learn(agent: TappedAgent, found: FoundCard): void {
    const endpoints = endpointsOf(found, { mapOrigin: this.#options.mapOrigin });
    agent.known = { card: found.card, path: found.url?.pathname ?? "/", endpoints };
  }

  /** Refuses a route that leads back into the tap, and sets where its gRPC goes. */
  #checkRoute(route: Route): void {
    const { agent } = route;
    if (this.#entrances.includes(route.http)) {
      throw new A2ashError(
        "usage",
        `Cannot tap ${agent.target.host}: the tap itself listens there`,
        {
          hint: "give the tap a port of its own, and point the caller at that",
        },
      );
    }
    route.grpc = agent.known?.endpoints.filter(({ binding }) => binding === "grpc")
      .map(({ url }) => new URL(url)).find((url) =>
        this.#entrances.mayForwardTo(url) && !this.#entrances.includes(url)
      );
  }

  /** The address at which a caller that knows the tap as `host` reaches an interface through it. */
  async #tapped(
    { url: declared, binding }: DeclaredAddress,
    found: FoundCard,
    route: Route,
    host: string,
  ): Promise<string | undefined> {
    const supportedInterfaces = [{ url: declared, protocolBinding: binding, protocolVersion: "" }];
    const card = { ...found.card, supportedInterfaces };
    const [endpoint] = endpointsOf({ ...found, card }, { mapOrigin: this.#options.mapOrigin });
    const url = endpoint && new URL(endpoint.url);
    // A relative address, or one that the agent has already set to the tap's, needs no change.
    if (!url || !/^https?:$/.test(url.protocol) || declared.startsWith("/")) return undefined;
    const isGrpc = bindingOf(binding) === "grpc";
    if (this.#entrances.includes(url)) return undefined;
    if (!this.#entrances.mayForwardTo(url)) {
      this.#note(
        `The card of ${route.agent.name} names ${url.origin}, so calls to it go around ` +
          `the tap. To see them, tap it too, or pass --map-origin ${url.origin}=${route.http.origin}`,
      );
      return undefined;
    }
    const port = await this.#entrances.portTo(url, isGrpc, route).catch((error) => {
      this.#note(`The card of ${route.agent.name} is served unchanged: ${messageOf(error)}`);
      throw error;
    });
    const [, hostname, ownPort = ""] = /^(.*?)(:\d+)?$/.exec(host)!;
    // A card that names 0.0.0.0 has a fault, which callers must see through the tap as well.
    const authority = (ANY_ADDRESS.test(declared) ? "0.0.0.0" : hostname) +
      (port ? `:${port}` : ownPort);
    if (isGrpc && !/^https?:/.test(declared)) return authority;
    return `http://${authority}${declared.replace(/^(\w+:\/\/)?[^/?#]*/, "")}`;
  }

  #note(text: string): void {
    if (this.notes.includes(text) || this.notes.length >= MAX_NOTES) return;
    this.notes.push(text);
    this.#options.onNote?.(text);
  }
}

function readTarget(address: string): URL {
  const url = endpointUrl(address.trim());
  if (url.username || url.password || url.search) {
    throw new A2ashError("usage", `Cannot tap ${url.host} at an address with a login or a query`, {
      hint: "a tap adds nothing to a call: give the caller its credentials",
    });
  }
  return url;
}
