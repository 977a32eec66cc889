/** What an agent did, in words for someone who has never seen the test. */

import { traitsOf } from "../../lib/protocol/endpoint.ts";
import type { Exchange, WireError } from "../../lib/protocol/exchange.ts";
import { excerpt, parseJson } from "../../lib/protocol/json.ts";
import { callName, outcomeGist } from "../../lib/view/traffic/exchange_summary.ts";
import { count } from "../../lib/view/text.ts";
import { unwrap } from "../../lib/wire/requests.ts";
import { shorten } from "../assertions/check.ts";
import type { Failure } from "../results.ts";

/** The error in which an exchange ended, if it did. */
function errorIn({ binding, events, response }: Exchange): WireError | undefined {
  if (!response) return undefined;
  return unwrap(events.at(-1) ?? { text: response.body ?? "" }, binding, response.status).error;
}

/** `TaskNotFoundError (-32001): No such task`, or `HTTP 500: Internal Server Error`. */
function describeError({ name, code, status, message }: WireError, { binding }: Exchange): string {
  const shown = traitsOf(binding).routes || code === status ? `HTTP ${status}` : String(code);
  const what = name
    ? `${name} (${shown})`
    : shown.startsWith("HTTP")
    ? shown
    : `the error ${shown}`;
  return message ? `${what}: ${shorten(message)}` : `${what}, with no message`;
}

/** The result of an exchange that was meant to be refused. */
function describeResult(exchange: Exchange): string {
  const { operation, binding, response } = exchange;
  const gist = outcomeGist(exchange).text;
  const result = unwrap({ text: response?.body ?? "" }, binding, 200).result;
  const served = operation.startsWith("send_") ? "the message was accepted" : "the call was served";
  return `no error, so ${served}: ${gist || excerpt(result ?? null, 160)}`;
}

function elementsIn(json = ""): unknown[] | undefined {
  const value = parseJson(json);
  return Array.isArray(value) ? value : undefined;
}

/** A value that did not match, named by its place in the answer. */
function describeValue({ message, path = "$", actual }: Failure): string {
  const header = /^\$\.headers\W+([\w-]+)/.exec(path)?.[1];
  const field = path.replace(/^\$(\.(body|response)\b)?\.?/, "");
  const value = message.replace(/^got /, "");
  if (actual === "nothing") {
    return header ? `no ${header} header` : `no ${field || "result"} in the answer`;
  }
  if (header) return `${header}: ${value}`;
  if (field.startsWith("events")) return value;
  if (!field) return value.startsWith("{") ? `the answer ${value}` : value;
  const length = /^a list of (\d+)/.exec(value)?.[1] ?? elementsIn(actual)?.length;
  return length === undefined
    ? `${field} was ${value}`
    : `${count(Number(length), "item")} in ${field}`;
}

/**
 * What went wrong in a failure. A message that the test wrote is kept. One of the matcher's, which
 * begins with "got", is about the test's YAML, so it is told anew from the exchange at fault.
 */
export function describeAnswer(failure: Failure, exchange: Exchange | undefined): string {
  const { message, path = "" } = failure;
  if (!message.startsWith("got ")) return message.replace("no event matches; got", "only");
  if (!exchange || path.startsWith("$.headers")) return describeValue(failure);
  if (exchange.failure && exchange.response) {
    const { status } = exchange.response;
    return `HTTP ${status}, and then a stream that broke off after ${
      count(exchange.events.length, "event")
    }`;
  }
  const error = errorIn(exchange);
  if (error) {
    const aboutId = /^\$\.body\.(id|jsonrpc)$/.test(path);
    return aboutId ? describeValue(failure) : describeError(error, exchange);
  }
  const wantedError = message.startsWith("got a result, not") || /^\$(\.body)?\.error\b/.test(path);
  return wantedError ? describeResult(exchange) : describeValue(failure);
}

/** Why a fixture could not be made. */
export function describeSetUp(failure: Failure, exchange: Exchange | undefined): string {
  const call = exchange ? `${callName(exchange)} gave` : "the agent gave";
  return `${call} ${describeAnswer(failure, exchange)}`;
}
