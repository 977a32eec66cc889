/** What an exchange asked and got, in a few words. Each text is one line that is safe to print. */
import { decode } from "../../protocol/model/decode.ts";
import { dialectOf } from "../../protocol/model/dialect.ts";
import type { Exchange, Frame, WireError, WireEvent } from "../../protocol/exchange.ts";
import { members } from "../../protocol/json.ts";
import { methodName, OPERATIONS } from "../../protocol/operations.ts";
import { cut } from "../../protocol/secrets.ts";
import { stateName } from "../../protocol/states.ts";
import type { StreamResponse } from "../../protocol/types.ts";
import { unwrap } from "../../wire/requests.ts";
import { eventCount, eventRange } from "../../wire/traffic/event_pages.ts";
import { shortId } from "../result.ts";
import { eventLabels } from "../steps.ts";
import { eventLine } from "../tasks.ts";
import { clip, count, oneLine, unpainted } from "../text.ts";

/** The most columns that a description takes. */
const WIDTH = 120;
/** Turns each type of result that can be described into a stream event with the same content. */
const AS_EVENT: Record<string, (result: unknown) => unknown> = {
  SendMessageResponse: (result) => result,
  StreamResponse: (result) => result,
  Task: (task) => ({ task }),
};

/** A few words on a request, an answer or an event. */
export interface Gist {
  text: string;
  /** Whether it is an error, a broken connection, or a task that failed or was rejected. */
  failed: boolean;
  /** The task that it is about. */
  taskId?: string;
}

/** The call's name as the wire spells it, or the verb and path of a request that is not A2A. */
export function callName({ operation, binding, version = "1.0", request }: Exchange): string {
  if (operation === "push") return "Push notification";
  if (operation === "get_agent_card") return "Agent card";
  if (operation === "other") {
    return short(`${request.method} ${URL.parse(request.url)?.pathname ?? request.url}`);
  }
  return methodName(operation, version, binding);
}

/** What a request said: a message's words, a task's id, a notification, or a card's path. */
export function requestGist(exchange: Exchange): Gist {
  const { operation, request: { body = "", url } } = exchange;
  if (operation === "push") return eventGist({ at: 0, text: body }, exchange);
  const path = URL.parse(url)?.pathname ?? url;
  if (operation === "get_agent_card") return { text: short(path), failed: false };
  const json = members(readLogged({ text: body }, exchange).json);
  const params = members(json.jsonrpc ? json.params : json);
  // A2A 0.3's protobuf calls the message `request`, and puts a task's id in a path.
  const { request, message = request, name = path } = params;
  if (message) {
    const gist = gistOf({ message }, exchange);
    return { ...gist, text: gist.text.replace(/^message( · )?/, "") };
  }
  const id = params.taskId ?? params.id ?? /tasks\/([^/:]+)/.exec(String(name))?.[1];
  if (typeof id !== "string") return { text: "", failed: false };
  return { text: shortId(id), failed: false, taskId: id };
}

/** How an exchange ended, or that it is still open. */
export function outcomeGist(exchange: Exchange): Gist {
  const gist = endingOf(exchange);
  const events = eventCount(exchange);
  const facts = [events > 0 && count(events, "event"), gist.text];
  return { ...gist, text: facts.filter(Boolean).join(" · ") };
}

function endingOf(exchange: Exchange): Gist {
  const { operation, response, failure, duration, droppedEvents } = exchange;
  if (failure) return { text: short(failure), failed: true };
  if (duration === undefined || !response) return { text: "still open", failed: false };
  const { status, headers, body = "" } = response;
  if (status >= 300 && status < 400) return { text: short(headers.location ?? ""), failed: false };
  const kept = eventCount(exchange) - droppedEvents;
  const [last = { text: body }] = eventRange(exchange, Math.max(0, kept - 1));
  const { error, result } = readLogged(last, exchange, status);
  if (error) return { text: errorText(error), failed: true };
  const type = Object.hasOwn(OPERATIONS, operation)
    ? OPERATIONS[operation as keyof typeof OPERATIONS].response
    : operation;
  const event = result === undefined ? undefined : AS_EVENT[type]?.(result);
  if (event) return gistOf(event, exchange);
  const { name, tasks } = members(result);
  const cardName = /card/i.test(type) && typeof name === "string" ? short(name) : "";
  return { text: Array.isArray(tasks) ? count(tasks.length, "task") : cardName, failed: false };
}

/** gRPC's trailers, unless they came as the headers (as an early error does) and so show there. */
export function trailersOf({ response }: Exchange): Record<string, string> | undefined {
  return response?.headers["grpc-status"] ? undefined : response?.trailers;
}

/** What one event of a stream says. */
export function eventGist(event: WireEvent, exchange: Exchange): Gist {
  const { error, json, text, result } = readLogged(event, exchange);
  if (error) return { text: errorText(error), failed: true };
  if (json === undefined) return { text: short(`not JSON: ${text}`), failed: true };
  return gistOf(result, exchange);
}

/** A line for each thought and tool call in an event, or in the body of an answer. */
export function stepLabels(event: Omit<WireEvent, "at">, exchange: Exchange): string[] {
  const { binding = "jsonrpc", version = "1.0" } = exchange;
  const { result } = readLogged(event, exchange);
  return eventLabels(decode(result, "StreamResponse", dialectOf({ binding, version })));
}

/** Takes a logged body or event out of its envelope. It never throws. */
export function readLogged(
  { text, name }: Omit<WireEvent, "at">,
  { binding }: Exchange,
  status = 200,
): Frame {
  try {
    return unwrap({ text, name }, binding, status);
  } catch {
    // JSON that nests past the limit is shown as plain text.
    return { text, json: undefined };
  }
}

function errorText({ name, code, status, message }: WireError): string {
  return short([name ?? (code === status ? "" : code), message].filter(Boolean).join(": "));
}

function gistOf(event: unknown, { binding = "jsonrpc", version = "1.0" }: Exchange): Gist {
  const decoded = decode<StreamResponse>(event, "StreamResponse", dialectOf({ binding, version }));
  const { task, message, statusUpdate, artifactUpdate } = decoded;
  const taskId = task?.id ?? (statusUpdate ?? artifactUpdate ?? message)?.taskId;
  const state = (task ?? statusUpdate)?.status.state;
  const failed = state !== undefined && ["failed", "rejected"].includes(stateName(state));
  // The task's id is left out of the text, to leave room for what happened.
  for (const member of Object.values(decoded)) {
    Object.assign(members(member), { id: "", taskId: "" });
  }
  return { text: unpainted(eventLine(decoded, WIDTH)), failed, taskId };
}

function short(text: string): string {
  return clip(oneLine(cut(text, 8 * WIDTH)), WIDTH);
}
