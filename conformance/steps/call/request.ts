/** The request of an operation or raw step. */

import type { Agent } from "../../../lib/client/agent.ts";
import { likelierReply, mayWantOtherForm } from "../../../lib/client/calls/other_form.ts";
import { cardHeaders, fetchCard, requestCard } from "../../../lib/client/discovery/fetch_card.ts";
import { A2ashError, messageOf } from "../../../lib/protocol/error.ts";
import type { WireRequest } from "../../../lib/protocol/exchange.ts";
import { isObject, members, parseJson } from "../../../lib/protocol/json.ts";
import { type OperationName, OPERATIONS } from "../../../lib/protocol/operations.ts";
import type { JsonObject } from "../../../lib/protocol/types.ts";
import { identify } from "../../../lib/wire/requests.ts";
import type { Deadline } from "../../../lib/net/deadline.ts";
import type { Reply } from "../../../lib/wire/wire.ts";
import type { Caller } from "../../runner/step_caller.ts";
import type { Location } from "../../loader/source.ts";
import type { StepOf } from "../../loader/step_schema.ts";
import { skip } from "../../assertions/check.ts";
import type { StepContext } from "../context.ts";

/** A request that can be sent any number of times. */
export interface Request {
  /** Its operation. For a raw request, the one that it looks like, if any. */
  operation?: OperationName;
  /** The params of an operation step, in their 1.0 form. */
  params?: JsonObject;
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

/**
 * Makes a request go a second time if it gets no answer. A server may close an idle connection just
 * as it is used again, which is no fault. Only the built-in suite's requests are safe to repeat.
 */
export function withSecondTry(request: Request, { sends, target }: Caller): Request {
  const send = (deadline: Deadline): Promise<Reply> =>
    request.send(deadline).catch((error) => {
      if (!(error instanceof A2ashError) || error.code !== "unreachable") throw error;
      if (sends) target.spend();
      return request.send(deadline);
    });
  return { ...request, send };
}

/** Builds a step's request. */
export function requestOf(
  step: StepOf<"operation" | "raw">,
  caller: Caller,
  context: StepContext,
  place: Location,
  pageToken?: string,
): Request {
  if ("raw" in step) {
    const signed = step.credentials !== undefined;
    return rawRequest(context.expand(step.raw, place.at("raw")), caller, signed);
  }
  const { operation } = step;
  const headers = readHeaders(caller.agent, context.expand(step.headers, place.at("headers")));
  if (operation === "get_agent_card") return cardRequest(caller, headers);
  const params = context.expand(step.params ?? {}, place.at("params"));
  if (pageToken) params.pageToken = pageToken;
  if (isObject(params.message)) {
    const { messageId = crypto.randomUUID(), ...rest } = params.message;
    params.message = messageId === null ? rest : { messageId, ...rest };
  }
  const { agent: { connection }, target } = caller;
  const posts = OPERATIONS[operation]["1.0"].rest.startsWith("POST");
  const typed = Object.keys(headers).some((name) => /^content-type$/i.test(name));
  if (target.requestType && posts && !typed) headers["content-type"] = target.requestType;

  async function send(deadline: Deadline): Promise<Reply> {
    const open = (variant: boolean): Promise<Reply> =>
      connection.open(operation as OperationName, params, { deadline, headers, variant });
    const reply = await open(false);
    if (!mayWantOtherForm(connection.endpoint, operation as OperationName, reply)) return reply;
    const other = await open(true);
    const likelier = likelierReply(reply, other);
    target.run.findings.excuse((likelier === reply ? other : reply).exchange);
    return likelier;
  }
  return { operation, params, message: members(params.message), send };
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
  // An agent may require its extensions on every call, so they go along with the credentials.
  const extensions = credentials && connection.extensions;
  // A request with no version header is an A2A 0.3 request, where the extensions header has another
  // name.
  const legacy = /^(0\.|$)/.test(headers["a2a-version"] ?? "");
  if (extensions) headers[legacy ? "x-a2a-extensions" : "a2a-extensions"] ??= extensions;
  const request: WireRequest = { method: raw.method, url: url.href, headers, body };
  // The run's own headers go with its credentials, and must not change the request's version.
  const version = { "a2a-version": headers["a2a-version"] ?? null };
  const json = members(parseJson(body ?? ""));
  return {
    operation: identify(request, endpoint.binding).operation,
    message: members(members(json.params ?? json).message),
    send: (deadline) => connection.request(request, { deadline, credentials, headers: version }),
  };
}

/** Asks for the card again at the URL where it was found, with a step's changes to the headers. */
function cardRequest({ agent }: Caller, changes: Record<string, string | null>): Request {
  const { site: { found, wire }, credentials, endpoint } = agent.connection;
  const url = found?.url ??
    skip("the card was not fetched from a URL", false, "Name the agent by its URL.");
  const headers = new Headers(cardHeaders(endpoint.version));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) headers.delete(name);
    else headers.set(name, value);
  }
  return {
    message: {},
    async send(deadline): Promise<Reply> {
      const search = { wire, credentials, deadline, version: endpoint.version };
      // A saved card has the address that the user typed, which need not be the card's own.
      const cardUrl = found?.exchange ? url : (await fetchCard(url, search)).url!;
      return await requestCard(cardUrl, search, Object.fromEntries(headers));
    },
  };
}
