/** Requests from the traffic log, as values to edit and send again. */
import { MASKED } from "../../protocol/secrets.ts";
import type { Agent } from "../agent.ts";
import type { CallOptions } from "../options.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Exchange, WireRequest } from "../../protocol/exchange.ts";
import { excerpt, isObject, members, parseJson, stringifyJson } from "../../protocol/json.ts";
import type { Binding } from "../../protocol/types.ts";
import type { TrafficLog } from "../../wire/traffic/log.ts";
import { isSlimUrl } from "../../net/slim_address.ts";

/** An exchange, or its number. */
export type ExchangeRef = Exchange | number;

/** A request whose body is JSON as a value; a string is sent as it is. */
export type Draft = Omit<WireRequest, "body"> & { body?: unknown };

/**
 * An exchange in the log: by default the latest request of ours.
 *
 * @throws {A2ashError} If there is no such exchange.
 */
export function findExchange({ exchanges }: TrafficLog, given?: ExchangeRef): Exchange {
  const found = typeof given === "object"
    ? given
    : exchanges.findLast(({ id, operation, via }) =>
      given === undefined ? operation !== "push" && !via : id === given
    );
  if (found) return found;
  const kept = exchanges.length ? `${exchanges[0].id} to ${exchanges.at(-1)!.id}` : "none";
  throw new A2ashError("usage", `Cannot find exchange ${given ?? 1}: the log holds ${kept}`);
}

/** A copy of an exchange's request, to edit. */
export function draftOf(log: TrafficLog, exchange?: ExchangeRef): Draft {
  const { body, ...head } = structuredClone(findExchange(log, exchange).request);
  return body === undefined ? head : { ...head, body: parseJson(body) ?? body };
}

/**
 * Sends a request as it is written, and gives the exchange whatever the answer. It goes through the
 * agent that serves its URL, or else the first. Credentials are added only if the request still has
 * `[masked]` in their place.
 *
 * @throws {A2ashError} If no answer comes.
 */
export async function resend(
  agents: readonly Agent[],
  given?: Draft | ExchangeRef,
  options?: CallOptions,
): Promise<Exchange> {
  const draft = isObject(given) && "url" in given
    ? given as Draft
    : draftOf(agents[0].log, given as ExchangeRef);
  const url = URL.parse(draft.url);
  if (!url) throw new A2ashError("usage", `Cannot read ${excerpt(draft.url)} as a URL`);
  const headers = Object.entries(draft.headers ?? {});
  const credentials = JSON.stringify([headers, draft.url]).includes(MASKED);
  for (const [name, value] of [...url.searchParams]) {
    if (value === MASKED) url.searchParams.delete(name);
  }
  const request: WireRequest = {
    method: draft.method,
    url: url.href,
    headers: Object.fromEntries(headers.filter(([, value]) => !String(value).includes(MASKED))),
    body: typeof draft.body === "string" ? draft.body : stringifyJson(draft.body),
  };
  if (request.body?.includes(JSON.stringify(MASKED))) {
    throw new A2ashError("usage", `Cannot send a body in which ${MASKED} stands for a secret`, {
      hint: "put the real value there, or take the field out",
    });
  }

  const { connection } = onBinding(agentAt(agents, url) ?? agents[0], bindingFor(draft));
  using deadline = connection.deadline("send_message", options);
  const reply = await connection.request(request, { deadline, credentials });
  for await (const _ of reply.frames);
  return reply.exchange;
}

/** The first of some agents that serves a URL's origin. */
export function agentAt(agents: readonly Agent[], url: string | URL): Agent | undefined {
  const server = serverOf(url);
  return agents.find(({ endpoints }) => endpoints.some((it) => serverOf(it.url) === server));
}

/** A URL's origin, or on SLIM its node and the agent's name. */
function serverOf(url: string | URL): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${protocol === "slim:" ? pathname.split("/", 4).join("/") : ""}`;
}

function bindingFor({ url, headers, body }: Draft): Binding {
  if (isSlimUrl(url)) return "slim";
  if (headers?.["content-type"] === "application/grpc") return "grpc";
  const isRpc = typeof body === "string"
    ? body.includes('"jsonrpc"')
    : "jsonrpc" in members(body) || "method" in members(body);
  return isRpc ? "jsonrpc" : "rest";
}

function onBinding(agent: Agent, binding: Binding): Agent {
  const switches = agent.endpoint.binding !== binding &&
    agent.endpoints.some((each) => each.binding === binding);
  return switches ? agent.using({ transport: binding }) : agent;
}
