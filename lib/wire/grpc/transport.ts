import type { Buffer } from "node:buffer";
import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  type IncomingHttpHeaders,
} from "node:http2";
import type { Socket } from "node:net";
import type { Network } from "../../net/network.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import { abortable } from "../../net/deadline.ts";
import type { Incoming, RawFrame, SendContext, Transport } from "../transport.ts";
import { FrameSplitter, toFrame } from "./frames.ts";
import { readStatus } from "./status.ts";
import { type Rpc, rpcAt } from "./messages.ts";

/** A method's parsed URL and codecs, cached for later calls. */
interface Route extends Rpc {
  url: URL;
}

/** The pauses, in milliseconds, before each new attempt at a call whose stream was refused. */
const RETRY_PAUSES = [0, 50, 200];

/** Carries gRPC over HTTP/2. Messages go in and come out as ProtoJSON. */
export class GrpcTransport implements Transport {
  readonly #network: Network;
  readonly #closed = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #sessions = new Map<string, ClientHttp2Session | Promise<ClientHttp2Session>>();
  readonly #routes = new Map<string, Route>();

  constructor(network: Network) {
    this.#network = network;
  }

  /** A call that the agent refuses with REFUSED_STREAM did not run (RFC 9113 §8.7), so it is retried. */
  async send(request: WireRequest, context: SendContext): Promise<Incoming> {
    for (const pause of RETRY_PAUSES) {
      const incoming = await this.#call(request, context);
      if (incoming) return incoming;
      await abortable(new Promise((wake) => setTimeout(wake, pause)), context.signal);
    }
    return await this.#call(request, context) ??
      Promise.reject(new Error("the agent refuses every stream (REFUSED_STREAM)"));
  }

  /** Makes one attempt at a call, and gives `undefined` if its stream was refused. */
  async #call(request: WireRequest, context: SendContext): Promise<Incoming | undefined> {
    const { signal, maxSize } = context;
    const route = this.#routes.get(request.url) ?? routeOf(new URL(request.url));
    this.#routes.set(request.url, route);
    const frame = toFrame(request.body ?? "{}", route.requests);
    const { admit } = this.#network.rules;
    if (admit) await admit(signal);
    const kept = this.#sessions.get(route.url.origin);
    // A session whose connection has just ended says so before it emits `close`.
    const isGone = !kept || (!(kept instanceof Promise) && (kept.closed || kept.destroyed));
    const known = isGone ? this.#open(route.url) : kept;
    const session = known instanceof Promise ? await abortable(known, signal) : known;
    const stream = session.request({
      ...request.headers,
      ":method": "POST",
      ":path": route.url.pathname,
    });
    const close = (): void => {
      signal.removeEventListener("abort", close);
      if (!stream.closed) stream.close(constants.NGHTTP2_CANCEL);
      stream.destroy();
    };
    signal.addEventListener("abort", close);
    let isAnswered = false;
    try {
      stream.on("error", () => {}).once("response", () => isAnswered = true).end(frame);
      return await receive(stream, new FrameSplitter(route.responses, maxSize), context, close);
    } catch (error) {
      const isRefused = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM && !isAnswered;
      close();
      if (isRefused) return undefined;
      throw error;
    }
  }

  close(): void {
    this.#closed.abort();
    // The sockets are dropped, not closed politely: a GOAWAY can crash an agent on Deno 2.9.
    for (const socket of this.#sockets) socket.destroy();
  }

  #open(url: URL): Promise<ClientHttp2Session> {
    let current: ClientHttp2Session | Promise<ClientHttp2Session>;
    const keep = <T extends typeof current>(session: T): T => {
      this.#sessions.set(url.origin, current = session);
      return session;
    };
    const forget = (): void => {
      if (this.#sessions.get(url.origin) === current) this.#sessions.delete(url.origin);
    };
    const opening = this.#network.dial(url, { alpn: "h2", signal: this.#closed.signal })
      .then((socket) => {
        // A call's deadline keeps the process alive; an idle connection must not.
        this.#sockets.add(socket.unref().once("close", () => this.#sockets.delete(socket)));
        const settings = { initialWindowSize: 2 ** 22 };
        const session = connect(url.origin, { createConnection: () => socket, settings });
        session.once("connect", () => session.setLocalWindowSize(settings.initialWindowSize));
        session.on("error", forget).on("goaway", forget).on("close", forget);
        return keep(session);
      });
    opening.catch(forget);
    return keep(opening);
  }
}

function routeOf(url: URL): Route {
  return { url, ...rpcAt(url.pathname) };
}

async function receive(
  stream: ClientHttp2Stream,
  splitter: FrameSplitter,
  context: SendContext,
  close: () => void,
): Promise<Incoming> {
  const incoming: Incoming = { status: 0, headers: {}, close };
  stream.on("trailers", (trailers) => incoming.trailers = flatten(trailers));
  const head = await new Promise<IncomingHttpHeaders>((resolve, reject) => {
    stream.on("response", resolve).on("error", reject).on("close", () => {
      if (!incoming.status) reject(new Error("the connection closed before any response"));
    });
  });
  const headers = incoming.headers = flatten(head);
  incoming.status = Number(head[":status"]);
  context.onHead(incoming.status, headers);
  if (!headers["content-type"]?.startsWith("application/grpc") && !headers["grpc-status"]) {
    close();
    return { ...incoming, body: { text: "The endpoint does not speak gRPC" } };
  }
  // An error may come in the head, with no trailers after it.
  if (headers["grpc-status"]) incoming.trailers = headers;

  if (!context.streams) {
    const last = await lastMessage(stream, splitter);
    const body = failureOf(incoming) ?? last ?? { text: "" };
    close();
    return { ...incoming, body };
  }

  async function* pieces(): AsyncGenerator<RawFrame[]> {
    for await (const chunk of stream) yield* splitter.feed(chunk);
    const failure = failureOf(incoming);
    if (failure) yield [failure];
  }

  const events = pieces();
  const first: RawFrame[] = (await events.next()).value ?? [];
  if (first[0]?.name === "error") {
    close();
    return { ...incoming, body: first[0] };
  }
  incoming.events = (async function* () {
    if (first.length > 0) yield first;
    yield* events;
  })();
  return incoming;
}

/** Reads the reply of a call that does not stream. Listeners are much faster than `for await`. */
function lastMessage(
  stream: ClientHttp2Stream,
  splitter: FrameSplitter,
): Promise<RawFrame | undefined> {
  return new Promise((resolve, reject) => {
    let last: RawFrame | undefined;
    const end = (): void => resolve(last);
    if (stream.destroyed) return end();
    stream.on("end", end).on("close", end).on("error", reject).on("data", (chunk: Buffer) => {
      try {
        for (const pieces of splitter.feed(chunk)) last = pieces.at(-1);
      } catch (error) {
        reject(error);
      }
    });
  });
}

/** The error with which a call has ended, if it has one. */
function failureOf({ trailers }: Incoming): RawFrame | undefined {
  if (!trailers) throw new Error("the connection closed before the call's status");
  return readStatus(trailers);
}

function flatten(headers: IncomingHttpHeaders): Record<string, string> {
  const flat: Record<string, string> = {};
  for (const name in headers) if (name !== ":status") flat[name] = String(headers[name]);
  return flat;
}
