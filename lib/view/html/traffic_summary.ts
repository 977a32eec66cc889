/** Turns exchanges into the plain data that the browser's traffic components show. */
import { traitsOf } from "../../protocol/endpoint.ts";
import type { Exchange, WireEvent } from "../../protocol/exchange.ts";
import { Secrets } from "../../protocol/secrets.ts";
import { formatSize } from "../../protocol/units.ts";
import { eventCount, eventRange } from "../../wire/traffic/event_pages.ts";
import type {
  EventDetail,
  EventSummary,
  ExchangeDetail,
  ExchangeRow,
  Side,
  StoredExchange,
} from "../browser/traffic/data.ts";
import {
  callName,
  eventGist,
  outcomeGist,
  requestGist,
  trailersOf,
} from "../traffic/exchange_summary.ts";
import { safeData } from "../markup.ts";
import { Parties } from "./parties.ts";

/** How many characters of one body a page is given. */
const MAX_BODY = 2 ** 18;
/** How many events from each end of a stream the diagram draws. */
const ARROWS_AT_AN_END = 8;

/** Describes exchanges for a page. Every text that it gives is masked, with controls made visible. */
export class TrafficSummary {
  /** Must be told of each exchange, in the order in which they began. */
  readonly parties = new Parties();
  readonly #secrets: Secrets;

  constructor(secrets: Secrets = new Secrets(), exchanges: readonly Exchange[] = []) {
    this.#secrets = secrets;
    for (const exchange of exchanges) {
      this.parties.begin(exchange);
      this.parties.learnName(exchange);
    }
  }

  /** The exchange in a few words. */
  row(exchange: Exchange): ExchangeRow {
    const { id, operation, via, binding, version, findings, tests } = exchange;
    const [asked, outcome] = [requestGist(exchange), outcomeGist(exchange)];
    const errors = findings.filter(({ level }) => level === "error").length;
    const isPush = operation === "push";
    const label = isPush ? "Webhook" : binding ? traitsOf(binding).label : "HTTP";
    return this.#safe({
      id,
      startedAt: rounded(exchange.startedAt),
      duration: exchange.duration && rounded(exchange.duration),
      kind: isPush ? "push" : via ? "observed" : "own",
      agent: this.parties.agentOf(exchange, asked.taskId ?? outcome.taskId),
      parent: this.parties.parentOf(exchange),
      name: callName(exchange),
      binding: [label, version].filter(Boolean).join(" "),
      tests,
      asked: asked.text,
      status: exchange.response?.status,
      outcome: outcome.text || (isPush ? "received" : ""),
      failed: outcome.failed || (isPush && asked.failed),
      errors,
      warnings: findings.length - errors,
      eventCount: eventCount(exchange),
      events: eventsAtEnds(exchange, ARROWS_AT_AN_END)
        .map(([number, event]) => summaryOf(exchange, number, event)),
    });
  }

  /** Everything about the exchange but its events. */
  detail(exchange: Exchange): ExchangeDetail {
    const { request, response, failure, findings, droppedEvents } = exchange;
    return {
      row: this.row(exchange),
      ...this.#safe({
        request: { ...request, body: request.body && this.#body(request.body) },
        response: response && {
          ...response,
          body: response.body && this.#body(response.body),
          trailers: trailersOf(exchange),
        },
        failure,
        findings,
      }),
      cut: (["request", "response"] as const).filter((side) => isTooLong(exchange[side]?.body)),
      gap: droppedEvents > 0 ? { after: 0, count: droppedEvents } : undefined,
    };
  }

  /** The events numbered from `first` up to but not including `end`, of those that are kept. */
  events(exchange: Exchange, first: number, end: number): EventDetail[] {
    return this.#details(exchange, numbered(exchange, first, end));
  }

  /** The body of a side, or of the event with a number, however long. */
  wholeBody(exchange: Exchange, part: Side | number): string | undefined {
    const body = typeof part === "string"
      ? exchange[part]?.body
      : numbered(exchange, part, part + 1).at(0)?.[1].text;
    return this.#safe(body);
  }

  /** The exchange with its events. A longer stream keeps only `atAnEnd` events from each end. */
  stored(exchange: Exchange, atAnEnd = Infinity): StoredExchange {
    const detail = this.detail(exchange);
    // The panel can show one gap, so a stream that has lost its start keeps only its end.
    const kept = exchange.droppedEvents > 0
      ? numbered(exchange, detail.row.eventCount + 1 - atAnEnd, Infinity)
      : eventsAtEnds(exchange, atAnEnd);
    const count = detail.row.eventCount - kept.length;
    const gap = count > 0 ? { after: exchange.droppedEvents > 0 ? 0 : atAnEnd, count } : undefined;
    return { ...detail, gap, events: this.#details(exchange, kept) };
  }

  #details(exchange: Exchange, events: [number, WireEvent][]): EventDetail[] {
    return events.map(([number, event]) =>
      this.#safe({
        ...summaryOf(exchange, number, event),
        name: event.name,
        body: this.#body(event.text),
        isCut: isTooLong(event.text) || undefined,
      })
    );
  }

  /** A long body loses the middle of its files first, which leaves its JSON whole. */
  #body(whole: string): string {
    if (!isTooLong(whole)) return whole;
    const cutFrom = (text: string): string => `… [cut from ${formatSize(text.length)}]`;
    const text = this.#secrets.mask(whole)
      .replace(/[\w+/=-]+/g, (run) => run.length > 4096 ? run.slice(0, 256) + cutFrom(run) : run);
    return text.length <= MAX_BODY ? text : text.slice(0, MAX_BODY) + cutFrom(whole);
  }

  #safe<T>(data: T): T {
    return safeData(this.#secrets.maskData(data));
  }
}

function isTooLong(body = ""): boolean {
  return body.length > MAX_BODY;
}

function numbered(exchange: Exchange, first: number, end: number): [number, WireEvent][] {
  const before = exchange.droppedEvents + 1;
  const start = Math.max(0, first - before);
  return eventRange(exchange, start, Math.max(0, end - before))
    .map((event, offset) => [before + start + offset, event]);
}

function eventsAtEnds(exchange: Exchange, atAnEnd: number): [number, WireEvent][] {
  const headEnd = exchange.droppedEvents + 1 + atAnEnd;
  const tailStart = Math.max(headEnd, eventCount(exchange) + 1 - atAnEnd);
  return [...numbered(exchange, 1, headEnd), ...numbered(exchange, tailStart, Infinity)];
}

function summaryOf(exchange: Exchange, number: number, event: WireEvent): EventSummary {
  const { text, failed } = eventGist(event, exchange);
  return { number, at: rounded(event.at), text, failed: failed || undefined };
}

function rounded(ms: number): number {
  return Math.round(ms * 100) / 100;
}
