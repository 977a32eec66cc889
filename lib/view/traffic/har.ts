/** The traffic log as HAR 1.2, which the network panels of browsers import. */
import project from "../../../deno.json" with { type: "json" };
import { traitsOf } from "../../protocol/endpoint.ts";
import { type Exchange, NOT_ENDED, type WireEvent } from "../../protocol/exchange.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { droppedNote, maskedExchanges, type Traffic } from "./log_lines.ts";

/** The value that HAR uses for a size or a time that was not measured. */
const UNKNOWN = -1;
const encoder = new TextEncoder();

/** The text of a HAR file. Members that start with `_` are our own, as the format allows. */
export function harFile(traffic: Traffic): string {
  const log = {
    version: "1.2",
    creator: { name: "a2ash", version: project.version },
    entries: maskedExchanges(traffic).map(entry),
    comment: droppedNote(traffic),
  };
  return `${JSON.stringify({ log }, null, 2)}\n`;
}

function entry(exchange: Exchange): JsonObject {
  const { startedAt, request, response, events, binding, failure } = exchange;
  const time = exchange.duration ?? Math.max(0, Date.now() - startedAt, response?.at ?? 0);
  const wait = response?.at ?? time;
  const { http } = traitsOf(binding);
  const common = {
    httpVersion: binding === "grpc" ? "HTTP/2" : "",
    cookies: [],
    headersSize: UNKNOWN,
  };
  const typeOf = (headers: Record<string, string> = {}): string =>
    http ? headers["content-type"] ?? "x-unknown" : "application/json";
  const text = events.length > 0 ? events.map(eventText).join("") : response?.body ?? "";
  return {
    startedDateTime: new Date(startedAt).toISOString(),
    time,
    request: {
      ...common,
      method: request.method,
      url: request.url,
      headers: pairs(Object.entries(request.headers)),
      queryString: pairs(URL.parse(request.url)?.searchParams ?? []),
      postData: request.body
        ? { mimeType: typeOf(request.headers), text: request.body }
        : undefined,
      bodySize: http ? encoder.encode(request.body).length : UNKNOWN,
    },
    response: {
      ...common,
      // Browsers write a request that got no answer with status 0 and `_error`.
      status: response?.status ?? 0,
      statusText: "",
      headers: pairs(Object.entries({ ...response?.headers, ...response?.trailers })),
      content: {
        size: encoder.encode(text).length,
        mimeType: events.length > 0 ? "text/event-stream" : typeOf(response?.headers),
        text,
      },
      redirectURL: response?.headers.location ?? "",
      bodySize: UNKNOWN,
      _error: failure ??
        (exchange.duration === undefined ? NOT_ENDED : undefined),
    },
    cache: {},
    timings: { send: 0, wait, receive: time - wait },
    comment: http ? undefined : "Protobuf messages are given as JSON",
    _resourceType: "fetch",
    _eventSourceMessages: events.length === 0 ? undefined : events.map(({ at, name, text }) => ({
      time: (startedAt + at) / 1000,
      eventName: name ?? "message",
      eventId: "",
      data: text,
    })),
    _a2a: {
      id: exchange.id,
      operation: exchange.operation,
      binding,
      version: exchange.version,
      via: exchange.via,
      agent: exchange.agent,
      tests: exchange.tests,
      droppedEvents: exchange.droppedEvents,
      findings: exchange.findings,
    },
  };
}

function pairs(entries: Iterable<[string, string]>): JsonObject[] {
  return Array.from(entries, ([name, value]) => ({ name, value }));
}

function eventText({ name, text }: WireEvent): string {
  const data = text.replace(/\r\n?|\n/g, "\ndata: ");
  return `${name ? `event: ${name}\n` : ""}data: ${data}\n\n`;
}
