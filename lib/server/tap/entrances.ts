/** The ports of a tap, and which of them leads to each address on a card. */
import type { Buffer } from "node:buffer";
import { createServer, type Socket } from "node:net";
import { endpointUrl } from "../../client/discovery/choose_endpoint.ts";
import { hostKey, isAnyAddress, isLoopback } from "../../net/hosts.ts";
import { A2ashError } from "../../protocol/error.ts";
import { listen, type OpenPort } from "../../net/server/listen.ts";
import { httpRelay } from "./http_relay.ts";
import type { TapOptions } from "./options.ts";
import type { Route, TapContext } from "./route.ts";

/** The most ports that a tap opens for interfaces that its agents serve on further ports. */
const MAX_EXTRA_PORTS = 16;

/** One port of a tap. */
export interface Entrance {
  route: Route;
  port: OpenPort;
}

function isSameOrigin(a: URL, b: URL): boolean {
  return hostKey(a.hostname) === hostKey(b.hostname) && a.port === b.port &&
    a.protocol === b.protocol;
}

/** The ports of a tap. */
export class Entrances {
  /** The port of each agent that was named, in their order. */
  readonly named: Entrance[] = [];
  /** The further ports, by the origin that each leads to. */
  readonly #extras = new Map<string, Promise<Entrance>>();
  readonly #tap: TapContext;
  readonly #options: TapOptions;
  #isClosed = false;

  constructor(tap: TapContext, options: TapOptions) {
    this.#tap = tap;
    this.#options = options;
  }

  /** Opens the port of an agent that was named. */
  async add(route: Route, port?: number): Promise<void> {
    this.named.push(await this.#listen(route, port));
  }

  /** Whether a URL leads to this tap itself. */
  includes({ hostname, port }: URL): boolean {
    return this.named.some(({ port: open }) =>
      String(open.port) === (port || "80") &&
      (isLoopback(hostname) || isAnyAddress(hostname) || hostname === open.host)
    );
  }

  /** Whether the tap may forward to a URL: on a host that was named, and with TLS if that has it. */
  mayForwardTo({ hostname, protocol }: URL): boolean {
    const mapped = Object.values(this.#options.mapOrigin ?? {}).map((to) => endpointUrl(to));
    return [...this.named.map(({ route }) => route.http), ...mapped].some((named) =>
      hostKey(named.hostname) === hostKey(hostname) &&
      (named.protocol === "http:" || protocol === "https:")
    );
  }

  /**
   * The port that leads to an interface of the agent behind `route`, or `undefined` if that is the
   * route's own port. A further port is opened if none does.
   *
   * @throws {A2ashError} If that would be one too many.
   */
  async portTo(url: URL, isGrpc: boolean, route: Route): Promise<number | undefined> {
    if (isGrpc) route.grpc ??= url;
    const leadsThere = ({ http, grpc }: Route): boolean =>
      isSameOrigin(isGrpc ? grpc ?? http : http, url);
    if (leadsThere(route)) return undefined;
    const known = this.named.find((it) => leadsThere(it.route)) ?? this.#extras.get(url.origin);
    if (known) return (await known).port.port;
    if (this.#isClosed || this.#extras.size >= MAX_EXTRA_PORTS) {
      throw new A2ashError("limit", `a tap opens at most ${MAX_EXTRA_PORTS} further ports`);
    }
    const opening = this.#listen({ agent: route.agent, http: new URL(url.origin) });
    this.#extras.set(url.origin, opening);
    return (await opening).port.port;
  }

  /** Stops listening, and drops every connection. */
  async close(): Promise<void> {
    this.#isClosed = true;
    const all = [...this.named, ...this.#extras.values()];
    await Promise.allSettled(all.map(async (entrance) => (await entrance).port.close()));
  }

  /** Opens a port for both HTTP/1.1 and gRPC. Only HTTP/2 begins with the letters `PRI`. */
  async #listen(route: Route, port?: number): Promise<Entrance> {
    const relayHttp = httpRelay(route, this.#tap);
    const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket: Socket) => {
      const giveUp = (): unknown => socket.destroy();
      socket.once("end", giveUp).once("data", async (first: Buffer) => {
        if (first.toString("latin1", 0, 3) !== "PRI") {
          return relayHttp(socket.off("end", giveUp), first);
        }
        socket.pause().unshift(first);
        const { relayGrpc }: typeof import("./grpc_relay.ts") = await import(
          import.meta.resolve("./grpc_relay.ts")
        );
        if (!socket.destroyed) relayGrpc(socket, route, this.#tap);
      });
    });
    return { route, port: await listen(server, { hostname: this.#options.hostname, port }) };
  }
}
