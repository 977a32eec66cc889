import {
  type Exchange,
  faultOf,
  type Finding,
  MAX_FINDINGS,
  type WireEvent,
  type WireResponse,
} from "../../protocol/exchange.ts";
import { cut, Secrets } from "../../protocol/secrets.ts";
import { formatSize } from "../../protocol/units.ts";
import { EventPages, STREAMS } from "./event_pages.ts";

/** How much of the latest traffic a log keeps by default. */
export const TRAFFIC_CAP = 32 * 2 ** 20;
/** The memory that an exchange takes besides its text, roughly, in bytes. */
const EXCHANGE_WEIGHT = 1024;
/** How many characters are kept of a body that would fill over half of the log. */
const CLIPPED_LENGTH = 2 ** 16;
const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** Something that has just happened on the wire. */
export type TrafficNotice =
  | { type: "request" | "response" | "end"; exchange: Exchange }
  | { type: "events"; exchange: Exchange; events: WireEvent[] }
  | { type: "finding"; exchange: Exchange; finding: Finding };

/**
 * The latest exchanges, with credentials masked.
 *
 * @internal
 */
export class TrafficLog {
  /** The exchanges that are kept, oldest first. */
  readonly exchanges: Exchange[] = [];
  /** How many earlier exchanges have been dropped. */
  dropped = 0;
  /** What is masked. A credential that becomes known later is still in the earlier exchanges. */
  readonly secrets: Secrets;
  /** How many bytes of the latest traffic are kept. */
  capacity: number;
  readonly #listeners = new Set<(notice: TrafficNotice) => void>();
  readonly #weights = new Map<Exchange, number>();
  readonly #faults = new WeakMap<Exchange, Map<string, Finding>>();
  #weight = 0;
  #count = 0;

  /** Makes an empty log. */
  constructor(secrets: Secrets = new Secrets(), capacity: number = TRAFFIC_CAP) {
    this.capacity = capacity;
    this.secrets = secrets;
  }

  /** Tells a listener of everything from now on. The function returned stops that. */
  on(listener: (notice: TrafficNotice) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Begins an exchange. */
  begin(
    start: Pick<Exchange, "operation" | "binding" | "version" | "request" | "via" | "agent">,
  ): Exchange {
    const { method, url, headers, body } = start.request;
    const exchange: Exchange = {
      id: ++this.#count,
      operation: start.operation,
      binding: start.binding,
      version: start.version,
      ...start.via && { via: start.via, agent: start.agent },
      startedAt: now(),
      request: {
        method,
        url: this.secrets.maskUrl(url),
        headers: this.secrets.maskHeaders(headers),
        body: body && this.#keep(body),
      },
      events: [],
      droppedEvents: 0,
      findings: [],
    };
    this.exchanges.push(exchange);
    this.#weights.set(exchange, 0);
    this.#grow(exchange, EXCHANGE_WEIGHT + (exchange.request.body?.length ?? 0));
    this.#tell({ type: "request", exchange });
    return exchange;
  }

  /** Records the head of the response. */
  respond(exchange: Exchange, status: number, headers: Record<string, string>): void {
    exchange.response = {
      status,
      headers: this.secrets.maskHeaders(headers),
      at: elapsed(exchange),
    };
    this.#tell({ type: "response", exchange });
  }

  /** Records the next events of a stream. */
  stream(exchange: Exchange, pieces: readonly { text: string; name?: string }[]): void {
    const at = elapsed(exchange);
    const events = pieces.map(({ text, name }) => {
      const event: WireEvent = name ? { at, text, name } : { at, text };
      event.text = this.#keep(text, event);
      return event;
    });
    const pages = STREAMS.get(exchange) ?? new EventPages();
    STREAMS.set(exchange, pages);
    const weight = pages.add(events);
    setEvents(exchange, pages);
    this.#grow(exchange, weight);
    this.#tell({ type: "events", exchange, events });
  }

  /** Records a finding, or counts it if the exchange has shown the same fault before. */
  find(exchange: Exchange, finding: Finding): void {
    const fault = faultOf(finding);
    const faults = this.#faults.get(exchange) ?? new Map<string, Finding>();
    const known = faults.get(fault);
    if (known) return void known.count++;
    if (faults.size >= MAX_FINDINGS) return;
    this.#faults.set(exchange, faults.set(fault, finding));
    finding.message = this.secrets.maskMessage(finding.message, { isOurCut: true });
    exchange.findings.push(finding);
    this.#tell({ type: "finding", exchange, finding });
  }

  /** Ends an exchange, unless it has ended. */
  end(
    exchange: Exchange,
    outcome: Pick<WireResponse, "body" | "trailers"> & { failure?: string } = {},
  ): void {
    if (exchange.duration !== undefined) return;
    const { response } = exchange;
    exchange.duration = elapsed(exchange);
    if (outcome.failure) exchange.failure = this.secrets.maskMessage(outcome.failure);
    if (response && outcome.trailers) {
      response.trailers = this.secrets.maskHeaders(outcome.trailers);
    }
    if (response && outcome.body !== undefined) response.body = this.#keep(outcome.body);
    this.#grow(exchange, response?.body?.length ?? 0);
    this.#tell({ type: "end", exchange });
  }

  #tell(notice: TrafficNotice): void {
    for (const listener of this.#listeners) listener(notice);
  }

  #keep(text: string, event?: WireEvent): string {
    if (text.length <= this.capacity / 2) return this.secrets.maskSeries(text, event);
    // A slice would keep the whole long string in memory. A clone does not.
    const head = structuredClone(this.secrets.maskMessage(cut(text, CLIPPED_LENGTH)));
    return `${head} [the traffic log dropped the rest of ${formatSize(text.length)}]`;
  }

  #grow(exchange: Exchange, weight: number): void {
    this.#reweigh(exchange, weight);
    if (this.#weight <= this.capacity) return;
    // Freeing an eighth at a time means that this loop does not run again for every event.
    const target = this.capacity * 7 / 8;
    const kept = this.exchanges.filter((old) => {
      if (this.#weight <= target) return true;
      if (old.duration === undefined || old === exchange) {
        this.#dropEvents(old, this.#weight - target);
        return true;
      }
      this.#weight -= this.#weights.get(old)!;
      this.#weights.delete(old);
      return false;
    });
    this.dropped += this.exchanges.length - kept.length;
    this.exchanges.length = kept.length;
    kept.forEach((old, index) => this.exchanges[index] = old);
  }

  #dropEvents(exchange: Exchange, excess: number): void {
    const pages = STREAMS.get(exchange);
    if (!pages) return;
    const { count, weight } = pages.drop(excess);
    setEvents(exchange, pages);
    exchange.droppedEvents += count;
    this.#reweigh(exchange, -weight);
  }

  #reweigh(exchange: Exchange, change: number): void {
    const weight = this.#weights.get(exchange);
    if (weight === undefined) return;
    this.#weights.set(exchange, weight + change);
    this.#weight += change;
  }
}

function now(): number {
  return performance.timeOrigin + performance.now();
}

function elapsed(exchange: Exchange): number {
  return now() - exchange.startedAt;
}

/** Sets `exchange.events`: a plain array for a short stream, or a getter that unpacks a long one. */
function setEvents(exchange: Exchange, pages: EventPages): void {
  const events = pages.isPacked ? { get: () => pages.read() } : { value: pages.read() };
  Object.defineProperty(exchange, "events", events);
  // Printing the exchange would otherwise show `[Getter]`.
  if (pages.isPacked) Object.defineProperty(exchange, INSPECT, { value: copyOfThis });
}

function copyOfThis(this: Exchange): Exchange {
  return { ...this };
}
