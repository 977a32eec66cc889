/** What an exchange asked and got, in a few words. Each text is masked, plain and on one line. */
import { decode } from "../protocol/model/decode.ts";
import { dialectOf } from "../protocol/model/dialect.ts";
import type { Exchange, Frame, WireEvent } from "../protocol/exchange.ts";
import { members } from "../protocol/json.ts";
import { methodName, OPERATIONS } from "../protocol/operations.ts";
import { cut } from "../protocol/secrets.ts";
import type { StreamResponse } from "../protocol/types.ts";
import { unwrap } from "../wire/requests.ts";
import { shortId } from "./result.ts";
import { eventLine } from "./tasks.ts";
import { clip, count, oneLine, unpainted } from "./text.ts";

const WIDTH = 120;
/** The results that are worth describing, and the member that makes each an event. */
const DESCRIBED: Record<string, (result: unknown) => unknown> = {
  SendMessageResponse: (result) => result,
  StreamResponse: (result) => result,
  Task: (task) => ({ task }),
};

/** A few words on an answer or an event. */
export interface Gist {
  text: string;
  /** Whether it reports an error, or broke off. */
  failed: boolean;
}

/** `SendMessage`, as the wire spells it; for a request that is no A2A call, its verb and path. */
export function callName({ operation, binding, version = "1.0", request }: Exchange): string {
  if (operation === "push") return "Push notification";
  if (operation === "get_agent_card") return "Agent card";
  if (operation === "other") {
    return short(`${request.method} ${URL.parse(request.url)?.pathname ?? request.url}`);
  }
  return methodName(operation, version, binding);
}

/** How many events a stream carried, those that the log dropped included. */
export function eventCount({ events, droppedEvents }: Exchange): number {
  return events.length + droppedEvents;
}

/** What a request said: a message's words, a task's id, a notification, or a card's path. */
export function requestGist(exchange: Exchange): string {
  const { operation, request: { body = "", url } } = exchange;
  if (operation === "push") return describe(read({ text: body }, exchange), exchange).text;
  if (operation === "get_agent_card") return short(URL.parse(url)?.pathname ?? url);
  const json = members(read({ text: body }, exchange).json);
  const { message, taskId, id = taskId } = members(json.jsonrpc ? json.params : json);
  if (message) return eventText({ message }, exchange).replace(/^message( · )?/, "");
  return typeof id === "string" ? shortId(id) : "";
}

/** How an exchange ended, or that it has not. */
export function outcomeGist(exchange: Exchange): Gist {
  const { operation, response, failure, duration } = exchange;
  const events = eventCount(exchange) > 0 ? count(eventCount(exchange), "event") : "";
  const gist = (failed: boolean, ...facts: string[]): Gist => ({
    text: facts.filter(Boolean).join(" · "),
    failed,
  });
  if (failure) return gist(true, events, short(failure));
  if (duration === undefined || !response) return gist(false, events, "still open");
  const last = exchange.events.at(-1) ?? { text: response.body ?? "" };
  const { status, headers } = response;
  if (status >= 300 && status < 400) return gist(false, short(headers.location ?? ""));
  const frame = read(last, exchange, status);
  if (frame.error) return gist(true, events, errorText(frame));
  const type = Object.hasOwn(OPERATIONS, operation)
    ? OPERATIONS[operation as keyof typeof OPERATIONS].response
    : "";
  const event = frame.result === undefined ? undefined : DESCRIBED[type]?.(frame.result);
  return gist(false, events, event ? eventText(event, exchange) : "");
}

/** gRPC's trailers, unless an error came in the head alone, where they are shown already. */
export function trailersOf({ response }: Exchange): Record<string, string> | undefined {
  return response?.headers["grpc-status"] ? undefined : response?.trailers;
}

/** What one event of a stream says. */
export function eventGist(event: WireEvent, exchange: Exchange): Gist {
  return describe(read(event, exchange), exchange);
}

function describe(frame: Frame, exchange: Exchange): Gist {
  if (frame.error) return { text: errorText(frame), failed: true };
  if (frame.json === undefined) return { text: short(`not JSON: ${frame.text}`), failed: true };
  return { text: eventText(frame.result, exchange), failed: false };
}

function read({ text, name }: Omit<WireEvent, "at">, { binding }: Exchange, status = 200): Frame {
  try {
    return unwrap({ text, name }, binding, status);
  } catch {
    // JSON that nests past the limit is still to be shown.
    return { text, json: undefined };
  }
}

function errorText({ error }: Frame): string {
  const { name, code, status, message } = error!;
  return short([name ?? (code === status ? "" : code), message].filter(Boolean).join(": "));
}

function eventText(event: unknown, { binding = "jsonrpc", version = "1.0" }: Exchange): string {
  const decoded = decode<StreamResponse>(event, "StreamResponse", dialectOf({ binding, version }));
  // The task's id would take up the room of what happened.
  for (const member of Object.values(decoded)) {
    Object.assign(members(member), { id: "", taskId: "" });
  }
  return unpainted(eventLine(decoded, WIDTH));
}

function short(text: string): string {
  return clip(oneLine(cut(text, 8 * WIDTH)), WIDTH);
}
