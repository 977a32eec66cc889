import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { Exchange } from "../../../../lib/protocol/exchange.ts";
import type { Secrets } from "../../../../lib/protocol/secrets.ts";
import {
  type ExchangeRow,
  mentions,
  type SearchHit,
  searchPattern,
} from "../../../../lib/view/browser/traffic/data.ts";
import { TrafficSummary } from "../../../../lib/view/html/traffic_summary.ts";

/** Exchanges that a page can open and search: the live log, a HAR file, or those of a test run. */
export class ExchangeSet {
  /** The exchanges by id, oldest first. */
  readonly exchanges: Map<number, Exchange> = new Map();
  readonly summary: TrafficSummary;
  /** The rows that have been made. Making one decodes JSON, which a search should not repeat. */
  readonly #rows = new WeakMap<Exchange, ExchangeRow>();

  constructor(secrets: Secrets, exchanges: readonly Exchange[] = []) {
    this.summary = new TrafficSummary(secrets, exchanges);
    for (const exchange of exchanges) this.exchanges.set(exchange.id, exchange);
  }

  /**
   * The exchange with an id.
   *
   * @throws {A2ashError} If it is not kept.
   */
  get(id: number): Exchange {
    const exchange = this.exchanges.get(id);
    if (exchange) return exchange;
    throw new A2ashError("usage", `Cannot find exchange ${id}: it is no longer kept`);
  }

  /** An exchange's row. */
  row(exchange: Exchange): ExchangeRow {
    if (!this.#rows.has(exchange)) this.#rows.set(exchange, this.summary.row(exchange));
    return this.#rows.get(exchange)!;
  }

  /** Forgets an exchange's row, because the exchange has changed. */
  invalidate(exchange: Exchange): void {
    this.#rows.delete(exchange);
  }

  /** The exchanges in which some text is shown. */
  search(query: string): SearchHit[] {
    const pattern = searchPattern(query);
    return [...this.exchanges.values()].flatMap((exchange): SearchHit[] => {
      const { id, request, response, failure, findings, droppedEvents } = exchange;
      const index = exchange.events.findIndex(({ text }) => pattern.test(text));
      if (index >= 0) return [[id, droppedEvents + index + 1]];
      const row = this.row(exchange);
      return mentions({ row, request, response, failure, findings }, pattern) ? [[id]] : [];
    });
  }
}
