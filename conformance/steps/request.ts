/** The request of an operation or raw step. */

import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { MAX_CARD_SIZE } from "../../lib/client/discovery/fetch_card.ts";
import { A2ashError, messageOf } from "../../lib/protocol/error.ts";
import type { WireRequest } from "../../lib/protocol/exchange.ts";
import { isObject, members, parseJson } from "../../lib/protocol/json.ts";
import type { OperationName } from "../../lib/protocol/operations.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { identify } from "../../lib/wire/requests.ts";
import type { Deadline } from "../../lib/net/deadline.ts";
import type { Reply } from "../../lib/wire/wire.ts";
import type { Caller } from "../runner/step_caller.ts";
import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { skip } from "../assertions/check.ts";
import type { StepContext } from "./context.ts";

/** A request that can be sent any number of times. */
export interface Request {
  /** The operation that it is, as far as that can be told. */
  operation?: OperationName;
  /** The message that it carries, if it carries one. */
  message: JsonObject;
  send(deadline: Deadline): Promise<Reply>;
}

/** Header values as text. Those that look like credentials are masked from now on. */
function readHeaders(
  agent: Agent,
  headers: Record<string, unknown> = {},
): Record<string, string | null> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, given]) => {
      if (given === null) return [name, null];
      const value = String(given);
      agent.session.secrets.addHeader(name, value);
      try {
        new Headers({ [name]: value });
      } catch (error) {
        throw new A2ashError("usage", `Cannot send the header "${name}": ${messageOf(error)}`);
      }
      return [name, value];
    }),
  );
}

/** Writes a step's request. */
export function requestOf(
  step: StepOf<"operation" | "raw">,
  caller: Caller,
  context: StepContext,
  place: Location,
): Request {
  if ("raw" in step) {
    const signed = step.credentials !== undefined;
    return rawRequest(context.expand(step.raw, place.at("raw")), caller, signed);
  }
  const { operation } = step;
  const headers = readHeaders(caller.agent, context.expand(step.headers, place.at("headers")));
  if (operation === "get_agent_card") return cardRequest(caller, headers);
  const params = context.expand(step.params ?? {}, place.at("params"));
  if (isObject(params.message)) {
    const { messageId = crypto.randomUUID(), ...rest } = params.message;
    params.message = messageId === null ? rest : { messageId, ...rest };
  }
  const { agent: { connection }, target } = caller;

  async function send(deadline: Deadline): Promise<Reply> {
    const open = (variant: boolean): Promise<Reply> =>
      connection.open(operation as OperationName, params, { deadline, headers, variant });
    const reply = await open(false);
    // On HTTP+JSON, A2A §5.3 subscribes with POST and a2a.proto with GET, so either is lawful.
    const wrongVerb = operation === "subscribe_to_task" &&
      BINDINGS[connection.endpoint.binding].routes &&
      [404, 405].includes(reply.status) && !reply.body?.error?.name;
    if (!wrongVerb) return reply;
    target.run.findings.excuse(reply.exchange);
    return await open(true);
  }
  return { operation, message: members(params.message), send };
}

function rawRequest(raw: StepOf<"raw">["raw"], { agent }: Caller, credentials: boolean): Request {
  const { connection, endpoint } = agent;
  const url = new URL(endpoint.url);
  const [path, ...query] = String(raw.path).split("?");
  if (path !== "/" && path !== "") {
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${path.replace(/^\//, "")}`;
  }
  url.search = [url.search.slice(1), query.join("?")].filter(Boolean).join("&");
  const body = raw.body_raw === undefined ? JSON.stringify(raw.body) : String(raw.body_raw);
  if (body !== undefined && (raw.method === "GET" || raw.method === "HEAD")) {
    throw new A2ashError("usage", `Cannot send a body with ${raw.method}`);
  }
  const headers = Object.fromEntries(new Headers(readHeaders(agent, raw.headers) as HeadersInit));
  // An agent may demand its extensions of every call, as it does credentials.
  const extensions = credentials && connection.extensions;
  // A request with no version is one of 0.3, which has another name for the header.
  const legacy = /^(0\.|$)/.test(headers["a2a-version"] ?? "");
  if (extensions) headers[legacy ? "x-a2a-extensions" : "a2a-extensions"] ??= extensions;
  const request: WireRequest = { method: raw.method, url: url.href, headers, body };
  const json = members(parseJson(body ?? ""));
  return {
    operation: identify(request, endpoint.binding).operation,
    message: members(members(json.params ?? json).message),
    send: (deadline) => connection.request(request, { deadline, credentials }),
  };
}

/** The card is asked for where it was found, and with credentials only if it demands them. */
function cardRequest({ agent }: Caller, changes: Record<string, string | null>): Request {
  const { site: { found, wire }, credentials, endpoint } = agent.connection;
  const url = found?.url?.href ?? skip("the card was not fetched from a URL");
  const headers = new Headers({ accept: "application/json", "a2a-version": endpoint.version });
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) headers.delete(name);
    else headers.set(name, value);
  }
  const request = { method: "GET", url, headers: Object.fromEntries(headers) };

  async function send(deadline: Deadline): Promise<Reply> {
    const how = { call: "get_agent_card", deadline, maxSize: MAX_CARD_SIZE } as const;
    const reply = await wire.send(request, { ...how, authorize: (r) => credentials.introduce(r) });
    if (!credentials.any || ![401, 403].includes(reply.status)) return reply;
    return await wire.send(request, { ...how, authorize: (r) => credentials.sign(r) });
  }
  return { message: {}, send };
}
