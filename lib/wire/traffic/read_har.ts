/** Reads a HAR file, from a2ash or from a browser, back into exchanges. */
import { Buffer } from "node:buffer";
import { createParser } from "../../deps/eventsource_parser.ts";
import * as v from "../../deps/valibot.ts";
import { bindingOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import {
  type Exchange,
  NOT_ENDED,
  type WireEvent,
  type WireRequest,
} from "../../protocol/exchange.ts";
import { members, parseJson } from "../../protocol/json.ts";
import { OPERATION_NAMES } from "../../protocol/operations.ts";
import type { Secrets } from "../../protocol/secrets.ts";
import { identify } from "../requests.ts";

const text = v.nullish(v.string());
const headers = v.optional(v.array(v.object({ name: v.string(), value: v.string() })), []);
const finding = v.object({
  rule: v.string(),
  level: v.picklist(["error", "warning"]),
  path: v.string(),
  message: v.string(),
  spec: v.string(),
  fix: v.string(),
  count: v.number(),
  event: v.optional(v.number()),
  by: v.optional(v.picklist(["caller", "agent"])),
});
const entrySchema = v.object({
  startedDateTime: v.pipe(v.string(), v.transform(Date.parse), v.number()),
  time: v.nullish(v.number(), 0),
  timings: v.optional(v.object({ receive: v.nullish(v.number(), 0) }), {}),
  request: v.object({
    method: v.string(),
    url: v.string(),
    headers,
    postData: v.nullish(v.object({ text })),
  }),
  response: v.object({
    status: v.number(),
    headers,
    content: v.optional(v.object({ text, encoding: text, mimeType: text }), {}),
    _error: text,
  }),
  _eventSourceMessages: v.optional(
    v.array(v.object({ time: v.number(), eventName: v.string(), data: v.string() })),
  ),
  _a2a: v.optional(v.object({
    operation: v.picklist([...OPERATION_NAMES, "get_agent_card", "push", "other"]),
    binding: v.optional(v.string()),
    version: v.optional(v.picklist(["1.0", "0.3"])),
    via: v.optional(v.picklist(["tap", "mock"])),
    agent: v.optional(v.string()),
    tests: v.optional(v.array(v.string())),
    droppedEvents: v.optional(v.number(), 0),
    findings: v.optional(v.array(finding), []),
  })),
});
const harSchema = v.object({ log: v.object({ entries: v.array(entrySchema) }) });

type Entry = v.InferOutput<typeof entrySchema>;

/**
 * The exchanges of a HAR file, numbered from 1 in the order in which they began. Credentials in
 * URLs and headers are masked. Only a file that a2ash wrote has findings.
 *
 * @throws {A2ashError} If the text is not a HAR file.
 */
export function readHar(text: string, name: string, secrets: Secrets): Exchange[] {
  const json = parseJson(text.replace(/^\ufeff/, ""));
  const { issues, output } = v.safeParse(harSchema, json, { abortEarly: true });
  if (issues) {
    const path = v.getDotPath(issues[0]);
    const reason = json === undefined ? "it is not JSON" : `"${path ?? "log"}" is missing or wrong`;
    throw new A2ashError("usage", `Cannot read "${name}" as a HAR file: ${reason}`);
  }
  return output.log.entries.sort((a, b) => a.startedDateTime - b.startedDateTime)
    .map((entry, index) => exchangeOf(entry, index + 1, secrets));
}

function exchangeOf(entry: Entry, id: number, secrets: Secrets): Exchange {
  const { startedDateTime: startedAt, time, timings, response, _a2a: own } = entry;
  const { method, url, postData } = entry.request;
  const request = {
    method,
    url: secrets.maskUrl(url),
    headers: secrets.maskHeaders(headersOf(entry.request.headers)),
    body: postData?.text ?? undefined,
  };
  const { text, encoding, mimeType } = response.content;
  const body = text && encoding === "base64" ? Buffer.from(text, "base64").toString() : text ?? "";
  const events = entry._eventSourceMessages?.map(({ time, eventName, data }) => ({
    at: Math.max(0, time * 1000 - startedAt),
    text: data,
    ...eventName !== "message" && { name: eventName },
  })) ?? (mimeType?.startsWith("text/event-stream") ? eventsIn(body, time) : []);
  const isOpen = response._error === NOT_ENDED;
  return {
    id,
    droppedEvents: 0,
    findings: [],
    ...own ? { ...own, binding: bindingOf(own.binding ?? "") } : callOf(request),
    startedAt,
    duration: isOpen ? undefined : Math.max(0, time),
    request,
    response: response.status <= 0 ? undefined : {
      status: response.status,
      headers: secrets.maskHeaders(headersOf(response.headers)),
      at: Math.max(0, time - Math.max(0, timings.receive)),
      body: events.length > 0 ? undefined : body,
    },
    events,
    failure: isOpen ? undefined : response._error ?? undefined,
  };
}

/** What a request asked for, in a file from a program that knows nothing of A2A. */
function callOf(request: WireRequest): Pick<Exchange, "operation" | "binding" | "version"> {
  const path = URL.parse(request.url)?.pathname;
  if (path === undefined) return { operation: "other" };
  if (/\/\.well-known\/agent(-card)?\.json$/.test(path)) return { operation: "get_agent_card" };
  const binding = "jsonrpc" in members(parseJson(request.body ?? "")) ? "jsonrpc" : "rest";
  const { operation, version } = identify(request, binding);
  return operation ? { operation, binding, version } : { operation: "other" };
}

function headersOf(pairs: { name: string; value: string }[]): Record<string, string> {
  const byName = Map.groupBy(pairs, ({ name }) => name.toLowerCase());
  return Object.fromEntries(
    byName.entries().map(([name, all]) => [name, all.map(({ value }) => value).join(", ")]),
  );
}

/** The events in an SSE body. The file does not say when each came, so all get the time `at`. */
function eventsIn(body: string, at: number): WireEvent[] {
  const events: WireEvent[] = [];
  const parser = createParser({
    onEvent: ({ event: name, data: text }) => events.push({ at, text, ...name && { name } }),
  });
  parser.feed(`${body}\n\n`);
  return events;
}
