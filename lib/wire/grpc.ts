import { Buffer } from "node:buffer";
import { type ClientHttp2Session, type ClientHttp2Stream, connect, constants } from "node:http2";
import type { Socket } from "node:net";
import { dialectOf, MODELS } from "../protocol/dialect.ts";
import { A2ashError, messageOf } from "../protocol/error.ts";
import type { WireRequest } from "../protocol/exchange.ts";
import { parseJson } from "../protocol/json.ts";
import { OPERATIONS } from "../protocol/operations.ts";
import { abortable } from "./abortable.ts";
import { identifyRpc } from "./bindings.ts";
import {
  type Carriage,
  type Carrier,
  type Incoming,
  type Piece,
  type TlsOptions,
  tooLarge,
} from "./carrier.ts";
import { dial } from "./dial.ts";
import { readStatus } from "./grpc_status.ts";
import { type Codec, codecFor } from "./protobuf.ts";

/** Each message is preceded by a compression flag and its length. */
const PREFIX = 5;

/** Carries gRPC over HTTP/2. Messages go in and come out as ProtoJSON. */
export class GrpcCarrier implements Carrier {
  readonly #tls: TlsOptions;
  readonly #closed = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #sessions = new Map<string, Promise<ClientHttp2Session>>();

  constructor(tls: TlsOptions) {
    this.#tls = tls;
  }

  async send(request: WireRequest, carriage: Carriage): Promise<Incoming> {
    const url = new URL(request.url);
    const [requests, responses] = codecsFor(url);
    const message = encode(request, requests);
    const { signal } = carriage;
    const session = await abortable(this.#session(url), signal);
    const stream = session.request({
      ...request.headers,
      ":method": "POST",
      ":path": url.pathname,
    });
    const close = (): void => {
      signal.removeEventListener("abort", close);
      if (!stream.closed) stream.close(constants.NGHTTP2_CANCEL);
      stream.destroy();
    };
    signal.addEventListener("abort", close);
    try {
      return await receive(stream.on("error", () => {}).end(message), responses, carriage, close);
    } catch (error) {
      close();
      throw error;
    }
  }

  close(): void {
    this.#closed.abort();
    // Dropped without GOAWAY, which can abort an agent that runs on Deno 2.9, inside nghttp2.
    for (const socket of this.#sockets) socket.destroy();
  }

  #session(url: URL): Promise<ClientHttp2Session> {
    const known = this.#sessions.get(url.origin);
    if (known) return known;
    const forget = (): void => {
      if (this.#sessions.get(url.origin) === opening) this.#sessions.delete(url.origin);
    };
    const opening = dial(url, { ...this.#tls, alpn: "h2", signal: this.#closed.signal })
      .then((socket) => {
        // A call's deadline keeps the process alive; an idle connection must not.
        this.#sockets.add(socket.unref().once("close", () => this.#sockets.delete(socket)));
        const settings = { initialWindowSize: 2 ** 22 };
        const session = connect(url.origin, { createConnection: () => socket, settings });
        session.once("connect", () => session.setLocalWindowSize(settings.initialWindowSize));
        return session.on("error", forget).on("goaway", forget).on("close", forget);
      });
    opening.catch(forget);
    this.#sessions.set(url.origin, opening);
    return opening;
  }
}

function codecsFor(url: URL): [Codec, Codec] {
  const rpc = identifyRpc(url.pathname);
  if (!rpc) throw new A2ashError("usage", `Cannot call "${url.pathname}": it is no RPC of A2A`);
  const model = MODELS[dialectOf({ binding: "grpc", version: rpc.version })];
  const { request, response } = OPERATIONS[rpc.operation];
  return [codecFor(model, request), codecFor(model, response)];
}

function encode(request: WireRequest, codec: Codec): Uint8Array {
  try {
    const message = codec.encode(parseJson(request.body ?? "{}"));
    const framed = Buffer.concat([Buffer.alloc(PREFIX), message]);
    framed.writeUInt32BE(message.length, 1);
    return framed;
  } catch (cause) {
    throw new A2ashError("usage", `Cannot write the request as protobuf: ${messageOf(cause)}`);
  }
}

async function receive(
  stream: ClientHttp2Stream,
  codec: Codec,
  carriage: Carriage,
  close: () => void,
): Promise<Incoming> {
  const incoming: Incoming = { status: 0, headers: {}, close };
  stream.once("trailers", (trailers) => incoming.trailers = flatten(trailers));
  const head = await new Promise<object>((resolve, reject) => {
    stream.once("response", resolve).once("error", reject)
      .once("close", () => reject(new Error("the connection closed before any response")));
  });
  const { ":status": status, ...headers } = flatten(head);
  Object.assign(incoming, { status: Number(status), headers });
  carriage.onHead(incoming.status, headers);
  if (!headers["content-type"]?.startsWith("application/grpc") && !headers["grpc-status"]) {
    close();
    return { ...incoming, body: { text: "The endpoint does not speak gRPC" } };
  }
  // An error may come in the head, with no trailers after it.
  if (headers["grpc-status"]) incoming.trailers = headers;

  async function* pieces(): AsyncGenerator<Piece[]> {
    yield* readMessages(stream, codec, carriage.maxSize);
    if (!incoming.trailers) throw new Error("the connection closed before the call's status");
    const json = readStatus(incoming.trailers);
    if (json) yield [{ text: JSON.stringify(json), json, name: "error" }];
  }

  const events = pieces();
  const first: Piece[] = (await events.next()).value ?? [];
  if (carriage.streams && first[0]?.name !== "error") {
    incoming.events = (async function* () {
      if (first.length > 0) yield first;
      yield* events;
    })();
    return incoming;
  }
  let last = first.at(-1);
  for await (const more of events) last = more.at(-1);
  close();
  return { ...incoming, body: last ?? { text: "" } };
}

async function* readMessages(
  stream: AsyncIterable<Buffer>,
  codec: Codec,
  maxSize: number,
): AsyncGenerator<Piece[]> {
  let chunks: Buffer[] = [];
  let [size, wanted] = [0, PREFIX];
  for await (const chunk of stream) {
    chunks.push(chunk);
    if ((size += chunk.length) < wanted) continue;
    let rest = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    const pieces: Piece[] = [];
    for (wanted = PREFIX; rest.length >= PREFIX; wanted = PREFIX) {
      wanted += rest.readUInt32BE(1);
      if (rest[0] !== 0) throw new A2ashError("protocol", "Cannot read a compressed gRPC message");
      if (wanted - PREFIX > maxSize) throw tooLarge(maxSize);
      if (rest.length < wanted) break;
      pieces.push(decode(rest.subarray(PREFIX, wanted), codec));
      rest = rest.subarray(wanted);
    }
    [chunks, size] = [rest.length > 0 ? [rest] : [], rest.length];
    if (pieces.length > 0) yield pieces;
  }
}

function decode(bytes: Uint8Array, codec: Codec): Piece {
  try {
    const json = codec.decode(bytes);
    return { text: JSON.stringify(json), json };
  } catch (cause) {
    throw new A2ashError("protocol", `Cannot read the answer as protobuf: ${messageOf(cause)}`);
  }
}

function flatten(headers: object): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)]));
}
