/**
 * Relays HTTP/1.1. `fetch` would add headers and undo compression, so this uses `node:http`. Each
 * connection from a caller has its own to the agent, so that either side sees the other hang up.
 */
import { Buffer } from "node:buffer";
import {
  type Agent,
  createServer,
  type IncomingMessage,
  request as sendRequest,
  type ServerResponse,
} from "node:http";
import type { Socket } from "node:net";
import { MAX_CARD_SIZE } from "../../client/discovery/fetch_card.ts";
import { networkFailure } from "../../net/network_errors.ts";
import { createPool, type Opening } from "../../net/node_https.ts";
import { messageOf } from "../../protocol/error.ts";
import { TAP_CANNOT_REACH } from "../../protocol/exchange.ts";
import { receive } from "../../wire/http/transport.ts";
import { MAX_SIZE } from "../../wire/wire.ts";
import { decompressedBody } from "../content_encoding.ts";
import { copyAsResponse, flatHeaders } from "./copies.ts";
import { dialAgent, DialError } from "./dial_agent.ts";
import { mayAskForCard, recognizeHttp } from "./recognize.ts";
import type { Route, TapContext, TappedAgent } from "./route.ts";
import { type SeenRequest, unreadNote, WatchedCall } from "./watched_call.ts";

/** Far more than servers accept, so that it is the agent that refuses large headers. */
const MAX_HEADER_SIZE = 2 ** 20;
const decoder = new TextDecoder();

/** Raw headers with some replaced, or removed by `undefined`. Order and letter case are kept. */
function withChanges(raw: string[], changes: Record<string, string | undefined>): string[] {
  return raw.flatMap((name, index) => {
    if (index % 2 === 1) return [];
    const key = name.toLowerCase();
    const value = Object.hasOwn(changes, key) ? changes[key] : raw[index + 1];
    return value === undefined ? [] : [name, value];
  });
}

/** Gives an answer that is the tap's own. */
function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { "Content-Type": "text/plain" }).end(`${reason}\n`);
}

/** Relays the requests on each socket that is passed to the returned function, with its first bytes. */
export function httpRelay(route: Route, tap: TapContext): (socket: Socket, first: Buffer) => void {
  const pools = new WeakMap<Socket, Agent>();
  const server = createServer({
    maxHeaderSize: MAX_HEADER_SIZE,
    requestTimeout: 0,
    keepAliveTimeout: 0,
  }, (request, response) => {
    const { url = "", headers } = request;
    // A target that is a whole URL asks a proxy to go elsewhere.
    const refusal = url.startsWith("/") || url === "*"
      ? tap.refusalOf(headers.host, headers.origin)
      : "A tap is not a forward proxy";
    if (refusal) return refuse(response, 403, refusal);
    try {
      relay(request, response, { route, tap, pool: pools.get(request.socket)! });
    } catch (error) {
      // Node reads some heads that it will not write, such as `Trailer` on a body with no chunks.
      refuse(response, 400, `The tap cannot pass on this request: ${messageOf(error)}`);
    }
  });
  // Deno closes a connection after each response if the server has no port of its own.
  Object.defineProperty(server, "listening", { value: true });

  return (socket, first) => {
    const pool = createPool(async () => {
      const opened = await dialAgent(tap, route.http, "http/1.1");
      return socket.destroyed ? opened.destroy() : opened;
    });
    pools.set(socket.once("close", () => pool.destroy()), pool);
    server.emit("connection", socket);
    // The parser now reads from the socket directly, and could overtake bytes put back in its buffer.
    socket.emit("data", first);
  };
}

/** The URL of a request's target at an origin. A target such as `//a` or `/\\a` names no host. */
function urlAt(origin: string, target: string): URL {
  return new URL(target === "*" ? origin : origin + target);
}

function describe(
  request: IncomingMessage,
  body: Buffer | undefined,
  { href: url, pathname, search }: URL,
  agent: TappedAgent,
): SeenRequest {
  const { method = "GET", headers } = request;
  const wire = { method, url, headers: flatHeaders(headers) };
  const seen = { request: wire, calledUrl: `http://${headers.host}${pathname}${search}` };
  try {
    if (!body) throw new Error("the body is too large, or was not sent whole");
    const text = decoder.decode(decompressedBody(body, headers["content-encoding"], MAX_SIZE));
    const whole = text ? { ...wire, body: text } : wire;
    const read = recognizeHttp(whole, pathname, agent);
    const isForCard = mayAskForCard(method, pathname, agent);
    return { ...seen, request: whole, read, otherwise: isForCard ? "get_agent_card" : "other" };
  } catch (cause) {
    return { ...seen, request: { ...wire, body: unreadNote(cause) } };
  }
}

function relay(
  request: IncomingMessage,
  response: ServerResponse,
  { route, tap, pool }: { route: Route; tap: TapContext; pool: Agent },
): void {
  const { method = "GET", url: path = "/", headers: { host = "localhost" }, socket } = request;
  const url = urlAt(route.http.origin, path);
  const { pathname } = url;
  const call = new WatchedCall(
    tap,
    route.agent,
    (body) => describe(request, body, url, route.agent),
  );
  // HTTP/1.0 needs no Host, but the agent is spoken to in 1.1.
  const sent = request.headers.host ? request.rawHeaders : ["Host", "", ...request.rawHeaders];
  const opening: Opening = { fail };
  const upstream = sendRequest({
    ...opening,
    agent: pool,
    method,
    path,
    // Without `Upgrade`, both connections are sure to stay HTTP/1.1.
    headers: [
      ...withChanges(sent, { host: route.http.host, upgrade: undefined }),
      ...Object.entries(call.addedHeaders).flat(),
    ],
    maxHeaderSize: MAX_HEADER_SIZE,
  });
  request.pipe(upstream);
  request.on("data", (chunk) => call.requestData(chunk)).on("error", () => {})
    .on("end", () => call.begin(true));
  response.on("close", () => {
    if (response.writableFinished) return call.end();
    call.hungUp();
    upstream.destroy();
  });

  let isAnswered = false;
  const explain = (cause: unknown): string =>
    messageOf(networkFailure(cause, route.http.origin, isAnswered));
  upstream.on("error", fail);

  /** A connection that breaks is passed on as a reset. One that could not be made is explained. */
  function fail(cause: unknown): void {
    if (isAnswered || socket.destroyed) return;
    const tellCaller = (): void => {
      call.end(cause instanceof DialError ? cause.message : explain(cause));
      if (cause instanceof DialError) {
        refuse(response.setHeader("Proxy-Status", TAP_CANNOT_REACH), 502, cause.forCaller);
      } else if (!socket.destroyed) socket.resetAndDestroy();
    };
    // The request is read first, so that the log says what was asked of the absent agent.
    if (!request.readableEnded && (request.complete || cause instanceof DialError)) {
      request.unpipe().once("end", tellCaller).resume();
    } else tellCaller();
  }

  upstream.on("response", (incoming) => {
    isAnswered = true;
    const mayBeCard = incoming.statusCode === 200 &&
      !incoming.headers["content-type"]?.startsWith("text/event-stream") &&
      (mayAskForCard(method, pathname, route.agent) ||
        call.read?.call.operation === "get_extended_agent_card");
    const edit = (text: string): Promise<string> => tap.readdress(text, route, host, pathname);
    // A redirect within the agent must not lead the caller around the tap.
    const { location } = incoming.headers;
    const inside = location && URL.parse(location)?.host === route.http.host &&
      location.startsWith(route.http.protocol);
    const headers = inside
      ? withChanges(incoming.rawHeaders, {
        location: location.replace(/^\w+:\/\/[^/?#]*/, () => `http://${host}`),
      })
      : incoming.rawHeaders;

    // Node drops what it has buffered when a connection breaks, but the caller is owed all of it.
    const drain = (): void => {
      while (incoming.read() !== null);
    };
    const agentSocket = incoming.socket.prependOnceListener("close", drain);
    incoming.once("end", () => agentSocket.off("close", drain)).on("error", (cause) => {
      call.end(explain(cause));
      // Closing before the end of the body is what tells the caller that the answer is cut short.
      response.flushHeaders();
      socket.end(() => socket.destroy());
    });
    try {
      // Node would add these two headers if the agent has not sent them.
      response.sendDate = false;
      response.removeHeader("connection");
      if (mayBeCard) passCard(incoming, response, headers, edit).catch(() => socket.destroy());
      else passOn(incoming, response, headers);
    } catch (cause) {
      call.end(explain(cause));
      return void socket.destroy();
    }
    call.answer(async (context) => await receive(await copyAsResponse(incoming), context));
  });
}

function passOn(incoming: IncomingMessage, response: ServerResponse, headers: string[]): void {
  response.writeHead(incoming.statusCode!, incoming.statusMessage, headers);
  // The head goes out with the first bytes of the body if they are here, and otherwise alone.
  const flush = setImmediate(() => response.flushHeaders());
  incoming.once("data", () => clearImmediate(flush)).once("end", () => {
    clearImmediate(flush);
    response.addTrailers(incoming.trailers);
  }).pipe(response);
}

/** Holds back a body that may be a card, so as to edit it. Anything else is passed on unchanged. */
async function passCard(
  incoming: IncomingMessage,
  response: ServerResponse,
  headers: string[],
  edit: (text: string) => Promise<string>,
): Promise<void> {
  const chunks: Buffer[] = [];
  let size = 0;
  const isWhole = await new Promise<boolean>((resolve, reject) => {
    incoming.once("end", () => resolve(true)).once("error", reject).on(
      "data",
      function hold(chunk) {
        chunks.push(chunk);
        if ((size += chunk.length) <= MAX_CARD_SIZE) return;
        incoming.off("data", hold).pause();
        resolve(false);
      },
    );
  });
  const { statusCode, statusMessage, headers: { "content-encoding": encoding } } = incoming;
  const edited = isWhole && await (async () => {
    const text = decoder.decode(decompressedBody(Buffer.concat(chunks), encoding, MAX_CARD_SIZE));
    const changed = await edit(text);
    return changed !== text && Buffer.from(changed);
  })().catch(() => false as const);
  if (edited) {
    const changes = { "content-length": String(edited.length), "content-encoding": undefined };
    response.writeHead(statusCode!, statusMessage, withChanges(headers, changes)).end(edited);
    return;
  }
  response.writeHead(statusCode!, statusMessage, headers).write(Buffer.concat(chunks));
  if (incoming.readableEnded) response.end();
  else incoming.pipe(response);
}
