/** Works out from the traffic alone which agent each exchange was with, and who called whom. */
import type { Exchange } from "../../protocol/exchange.ts";
import { members, parseJson } from "../../protocol/json.ts";
import { clip, oneLine } from "../text.ts";

/** How many cards, tasks and open calls are remembered. The oldest are forgotten first. */
const [MAX_ADDRESSES, MAX_TASKS, MAX_OPEN] = [500, 2000, 64];
const MAX_NAME = 40;

/** The parties to some traffic. */
export class Parties {
  /** Each agent's name, by the addresses on its card: a host and a path with no final slash. */
  readonly #names = new Map<string, string>();
  /** The address of the card that each name came from. */
  readonly #cards = new Map<string, string>();
  /** The agent of each task, by which a push notification's sender is known. */
  readonly #tasks = new Map<string, string>();
  /** The messages that were still being answered when the latest exchange began. */
  #open: Exchange[] = [];
  readonly #parents = new WeakMap<Exchange, number>();
  #latestCall?: Exchange;

  /** Takes an exchange that has just begun. */
  begin(exchange: Exchange): void {
    if (exchange.operation === "push") return;
    this.#latestCall = exchange;
    this.#open = this.#open.slice(-MAX_OPEN)
      .filter(({ startedAt, duration = Infinity }) => startedAt + duration > exchange.startedAt);
    // Nothing on the wire says who made an observed call, so it is put down to the agent that was
    // most recently asked and had not yet answered.
    const agent = exchange.via && this.agentOf(exchange);
    const parent = agent && this.#open.findLast((other) => this.agentOf(other) !== agent);
    if (parent) this.#parents.set(exchange, parent.id);
    if (exchange.operation.startsWith("send_")) this.#open.push(exchange);
  }

  /** Learns an agent's name if the exchange fetched its card, and tells whether that is news. */
  learnName({ operation, request, response, via }: Exchange): boolean {
    if (operation !== "get_agent_card" || via || response?.status !== 200) return false;
    const card = cardIn(response.body);
    if (typeof card.name !== "string" || !card.name.trim()) return false;
    const home = addressOf(request.url).replace(/\/\.well-known\/[^/]*$/, "");
    const own = clip(oneLine(card.name), MAX_NAME);
    const name = (this.#cards.get(own) ?? home) === home ? own : `${own} (${home})`;
    remember(this.#cards, name, home, MAX_ADDRESSES);
    const interfaces = [card, card.supportedInterfaces, card.additionalInterfaces].flat();
    const urls = interfaces.map((each) => members(each).url).filter((it) => typeof it === "string");
    const news = [home, ...urls.map(addressOf)].filter((it) => this.#names.get(it) !== name);
    for (const address of news) remember(this.#names, address, name, MAX_ADDRESSES);
    return news.length > 0;
  }

  /** The name of the agent that an exchange called, or that pushed it; failing that, its host. */
  agentOf(exchange: Exchange, taskId?: string): string {
    if (exchange.operation === "push") {
      const latest = this.#latestCall ? this.agentOf(this.#latestCall) : "Agent";
      return this.#tasks.get(taskId ?? "") ?? latest;
    }
    const name = exchange.agent ?? this.#nameAt(addressOf(exchange.request.url));
    if (taskId) remember(this.#tasks, taskId, name, MAX_TASKS);
    return name;
  }

  /** The id of the exchange during which this one was made by another agent. */
  parentOf(exchange: Exchange): number | undefined {
    return this.#parents.get(exchange);
  }

  #nameAt(address: string): string {
    const segments = address.split("/", 16);
    for (let length = segments.length; length > 0; length--) {
      const name = this.#names.get(segments.slice(0, length).join("/"));
      if (name) return name;
    }
    return segments[0];
  }
}

function cardIn(body = ""): Record<string, unknown> {
  try {
    return members(parseJson(body));
  } catch {
    // JSON that nests past the limit names no agent.
    return {};
  }
}

/** A URL without its scheme and query. A card gives a gRPC interface as a bare `host:port`. */
function addressOf(url: string): string {
  const parsed = URL.parse(url.includes("://") ? url : `http://${url}`);
  return parsed ? parsed.host + parsed.pathname.replace(/\/$/, "") : url;
}

function remember(map: Map<string, string>, key: string, value: string, most: number): void {
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value!);
}
