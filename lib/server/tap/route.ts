/** What the parts of a tap share. */
import type { Socket } from "node:net";
import type { ReadRequest } from "../../checks/request.ts";
import type { Endpoint } from "../../protocol/endpoint.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import type { AgentCard } from "../../protocol/types.ts";
import type { TrafficLog } from "../../wire/traffic/log.ts";

/** The header in which a mock's tap tells the mock's server which call a request is. */
export const CALL_ID_HEADER = "a2ash-call-id";

/** The failure of an exchange that the caller gave up, as opposed to one that the agent broke. */
export const HUNG_UP = "The caller hung up";

/** An agent behind a tap. */
export interface TappedAgent {
  /** Its name in the traffic log. */
  name: string;
  /** The address that the user gave. */
  target: URL;
  /** Its own card, as last seen, with the path that served it and its interfaces. */
  known?: { card: AgentCard; path: string; endpoints: Endpoint[] };
  /** Tasks that a malformed message began. The agent may echo that message without blame. */
  excused: Set<unknown>;
}

/** Where one port of a tap forwards to. A caller has no say in it. */
export interface Route {
  agent: TappedAgent;
  /** The origin for HTTP. */
  http: URL;
  /** The origin for gRPC, once a card has named one. */
  grpc?: URL;
}

/** What the relays need of their tap. */
export interface TapContext {
  log: TrafficLog;
  via: NonNullable<Exchange["via"]>;
  /** The session's own calls that are under way. The client logs these, so the tap does not. */
  ownCalls: Set<Exchange>;
  /** Connects to an agent. */
  dial(origin: URL, alpn: "h2" | "http/1.1"): Promise<Socket>;
  /** Why a request with this `Host` and `Origin` is refused, if it is. */
  refusalOf(host: string | undefined, origin: string | undefined): string | undefined;
  /**
   * The text of a card with the tap's addresses. `host` is the one that the caller used. The card
   * is the whole text, or the member `result` if the text is a JSON-RPC response.
   */
  readdress(text: string, route: Route, host: string, path: string): Promise<string>;
  /** Told of each A2A call as it came, with nothing masked. The agent gets `id` as a header. */
  onCall?(read: ReadRequest, id: string): void;
  /** Makes closing the tap wait for some work. */
  track(work: Promise<void>): void;
}
