/** The data that the traffic components show, and how a search reads it. All text is masked. */
import type { Finding, WireRequest, WireResponse } from "../../../protocol/exchange.ts";

const QUICK_TEST_LENGTH = 16;

/** The two halves of an exchange. A narrow panel shows one at a time. */
export type Side = "request" | "response";

/** An exchange in a few words, for a row of the list and the arrows of the diagram. */
export interface ExchangeRow {
  id: number;
  /** Milliseconds since the epoch. */
  startedAt: number;
  /** Milliseconds; absent while it lasts. */
  duration?: number;
  /** `own`: a2ash called. `observed`: a tap or a mock saw the call. `push`: an agent called us. */
  kind: "own" | "observed" | "push";
  /** The name of the agent that was called, or that pushed. */
  agent: string;
  /** The exchange during which this one was made, if one agent called another. */
  parent?: number;
  /** The call, such as `SendMessage`. */
  name: string;
  /** The binding and version, such as `JSON-RPC 1.0`. */
  binding: string;
  /** The ids of the tests that made the call or judged its answer. */
  tests?: string[];
  /** What the request said. */
  asked: string;
  /** The HTTP status, once the response has begun. */
  status?: number;
  /** How it ended. */
  outcome: string;
  /** Whether it ended in an error, a broken connection or a failed task. */
  failed: boolean;
  /** How many findings it has of each level. */
  errors: number;
  warnings: number;
  /** How many events it has carried. */
  eventCount: number;
  /** Its first and latest few events. */
  events: EventSummary[];
}

/** One event of a stream in a few words. */
export interface EventSummary {
  /** Its place in the stream, from 1. */
  number: number;
  /** Milliseconds from the start of the exchange. */
  at: number;
  text: string;
  failed?: true;
}

/** One event with its data. */
export interface EventDetail extends EventSummary {
  /** Its SSE event name, if it had one. */
  name?: string;
  body: string;
  /** Whether the body was too long to be given whole. */
  isCut?: boolean;
}

/** What the panel shows of an exchange, apart from its events. */
export interface ExchangeDetail {
  row: ExchangeRow;
  request: WireRequest;
  response?: WireResponse;
  /** The sides whose bodies were too long to be given whole. */
  cut: Side[];
  /** Why it broke off, if it did. */
  failure?: string;
  findings: Finding[];
  /** The events that cannot be shown: `count` of them, which follow the event numbered `after`. */
  gap?: { after: number; count: number };
}

/** An exchange that matches a search, with its first matching event if that is where the match is. */
export type SearchHit = [id: number, event?: number];

/** Where the panel gets an exchange from: the page itself, or the inspector's server. */
export interface ExchangeSource {
  detail(id: number): Promise<ExchangeDetail>;
  /** The events numbered from `first` up to but not including `end` that are kept. */
  events(id: number, first: number, end: number): Promise<EventDetail[]>;
  /** All of a body that was cut: that of a side, or of the event with a number. */
  wholeBody?(id: number, part: Side | number): Promise<string>;
}

/** A source that can also search its exchanges. */
export interface TrafficSource extends ExchangeSource {
  search(query: string): Promise<SearchHit[]>;
}

/** An exchange with its events, as an offline page holds it. */
export interface StoredExchange extends ExchangeDetail {
  events: EventDetail[];
}

/** The source for an offline page. */
export function storedSource(exchanges: readonly StoredExchange[]): TrafficSource {
  const byId = new Map(exchanges.map((exchange) => [exchange.row.id, exchange]));
  return {
    detail: (id) => Promise.resolve(byId.get(id)!),
    events: (id, first, end) =>
      Promise.resolve(byId.get(id)!.events.filter(({ number }) => number >= first && number < end)),
    search(query): Promise<SearchHit[]> {
      const pattern = searchPattern(query);
      return Promise.resolve(exchanges.flatMap((exchange): SearchHit[] => {
        const { row, events } = exchange;
        const event = events.find(({ text, body }) => pattern.test(text) || pattern.test(body));
        return event || mentions(exchange, pattern) ? [[row.id, event?.number]] : [];
      }));
    },
  };
}

/** What a search looks for. */
export interface Pattern {
  /** The query without its spaces, in lower case. */
  source: string;
  test(text: string): boolean;
}

/**
 * The pattern for a search. It ignores letter case and spacing, since JSON is shown indented but
 * usually crosses the wire with no spaces.
 */
export function searchPattern(query: string): Pattern {
  const squeeze = (text: string): string => text.replace(/\s+/g, "").toLowerCase();
  const source = squeeze(query);
  // Squeezing every text is slow, and so is a long expression on text that nearly matches it. A
  // short expression rules most texts out first.
  const start = Array.from(source.slice(0, QUICK_TEST_LENGTH), (each) => RegExp.escape(each));
  const quick = new RegExp(start.join("\\s*"), "i");
  const isWhole = source.length <= QUICK_TEST_LENGTH;
  return {
    source,
    test: (text) => quick.test(text) && (isWhole || squeeze(text).includes(source)),
  };
}

/** Whether a pattern matches anything that is shown of an exchange, apart from its events' data. */
export function mentions(exchange: Omit<ExchangeDetail, "gap" | "cut">, pattern: Pattern): boolean {
  const { row, request, response, failure, findings } = exchange;
  const headers = [request.headers, response?.headers, response?.trailers]
    .flatMap((each) => Object.entries(each ?? {}))
    .map(([name, value]) => `${name}: ${value}\n${name} ${value}`);
  return [
    `#${row.id} ${row.name} ${row.asked}\n${row.status} ${row.outcome}`,
    `${row.agent}\n${row.binding}\n${
      row.tests?.join("\n") ?? ""
    }\n${request.method} ${request.url}`,
    ...row.events.map(({ text }) => text),
    ...headers,
    ...findings.map(({ message, fix, rule, path }) => `${message}\n${fix}\n${rule} at ${path}`),
    request.body,
    response?.body,
    failure,
  ].some((text) => text !== undefined && pattern.test(text));
}
