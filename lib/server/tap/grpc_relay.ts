/** Relays gRPC. Each HTTP/2 connection from a caller has its own to the agent. */
import { Buffer } from "node:buffer";
import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  constants,
  createServer,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from "node:http2";
import type { Socket } from "node:net";
import { MAX_CARD_SIZE } from "../../client/discovery/fetch_card.ts";
import { networkFailure } from "../../net/network_errors.ts";
import { messageOf } from "../../protocol/error.ts";
import { TAP_CANNOT_REACH } from "../../protocol/exchange.ts";
import { FrameSplitter, toFrame } from "../../wire/grpc/frames.ts";
import { rpcAt } from "../../wire/grpc/messages.ts";
import type { Codec } from "../../wire/grpc/protobuf.ts";
import { readStatus } from "../../wire/grpc/status.ts";
import { identifyRpc } from "../../wire/requests.ts";
import type { Incoming, RawFrame, SendContext } from "../../wire/transport.ts";
import { MAX_SIZE } from "../../wire/wire.ts";
import { copyOf, flatHeaders } from "./copies.ts";
import { dialAgent, DialError } from "./dial_agent.ts";
import { recognizeRpc } from "./recognize.ts";
import type { Route, TapContext } from "./route.ts";
import { type SeenRequest, unreadNote, WatchedCall } from "./watched_call.ts";

const SETTINGS = { initialWindowSize: 2 ** 22 };
/** In MB. Node's default of 10 would make it refuse calls while a large message is in transit. */
const MAX_SESSION_MEMORY = 256;
/** The status that gRPC clients themselves give to a connection that was refused. */
const UNAVAILABLE = 14;

/** A caller's connection, and the tap's to the agent. */
interface Link {
  route: Route;
  tap: TapContext;
  origin: URL;
  /** Connects to the agent, unless that is done. After a failure, the next call tries again. */
  connected(): Promise<ClientHttp2Session>;
  /** Each call that is under way, by its stream from the caller. */
  calls: Map<ServerHttp2Stream, WatchedCall>;
}

/** The first message in some bytes, as JSON. */
function messageIn(bytes: Buffer, codec: Codec, maxSize: number): string {
  const [first] = [...new FrameSplitter(codec, maxSize).feed(bytes)].flat();
  if (!first) throw new Error("it holds no whole message");
  return first.text;
}

/** Relays the calls on a caller's connection. */
export function relayGrpc(socket: Socket, route: Route, tap: TapContext): void {
  const options = { settings: SETTINGS, maxSessionMemory: MAX_SESSION_MEMORY };
  let dialing: Promise<Socket> | undefined;
  let session: Promise<ClientHttp2Session> | undefined;
  const connected = (): Promise<ClientHttp2Session> => session ??= open();
  const link: Link = { route, tap, origin: route.http, connected, calls: new Map() };

  async function open(): Promise<ClientHttp2Session> {
    // A card that has come since the last attempt may have named the port for gRPC.
    const origin = link.origin = route.grpc ?? route.http;
    dialing = dialAgent(tap, origin, "h2");
    const opened = await dialing.catch((error) => {
      session = undefined;
      throw error;
    });
    opened.once("close", () => drop(opened.errored ?? new Error("the connection was closed")));
    return connect(origin.origin, { ...options, createConnection: () => opened }).on("error", drop);
  }

  /** The agent is gone, so the caller's connection goes too, once it has all that the agent sent. */
  function drop(cause: unknown): void {
    const flushes = [...link.calls].map(([stream, call]) => {
      call.end(messageOf(networkFailure(cause, link.origin.origin, stream.headersSent)));
      const isWriting = stream.headersSent && stream.writable;
      return isWriting && new Promise((done) => stream.once("close", done).write("", done));
    });
    Promise.all(flushes).then(() => setImmediate(() => socket.end(() => socket.destroy())));
  }

  // Closing the session would send GOAWAY, which can abort an agent that runs on Deno 2.9.
  socket.once("close", () => dialing?.then((opened) => opened.destroy(), () => {}));
  createServer(options)
    .on("stream", (stream, headers) => relay(stream as ServerHttp2Stream, headers, link))
    .emit("connection", socket);
}

function describe(
  headers: IncomingHttpHeaders,
  body: Buffer | undefined,
  origin: URL,
): SeenRequest {
  const { ":method": method = "POST", ":path": path = "/", ":authority": host } = headers;
  const url = origin.origin + path.replace(/^\/*/, "/");
  const wire = { method, url, headers: flatHeaders(headers) };
  const calledUrl = `http://${host}${path}`;
  try {
    if (!body) throw new Error("the message is too large, or was not sent whole");
    const request = { ...wire, body: messageIn(body, rpcAt(path).requests, MAX_SIZE) };
    return { request, calledUrl, read: recognizeRpc(request) };
  } catch (cause) {
    return { request: { ...wire, body: unreadNote(cause) }, calledUrl };
  }
}

async function relay(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  link: Link,
): Promise<void> {
  const { route, tap, connected, calls } = link;
  const { ":path": path = "/", ":authority": host = "localhost" } = headers;
  stream.on("error", () => {});
  if (tap.refusalOf(host, headers.origin)) {
    return stream.respond({ ":status": 403 }, { endStream: true });
  }
  const call = new WatchedCall(tap, route.agent, (body) => describe(headers, body, link.origin));
  let upstream: ClientHttp2Stream | undefined;
  let isComplete = false;
  calls.set(stream, call);
  stream.once("close", () => {
    calls.delete(stream);
    if (isComplete) call.end();
    else call.hungUp();
    if (upstream && !upstream.closed) upstream.close(constants.NGHTTP2_CANCEL);
  });
  const readRequest = (): ServerHttp2Stream =>
    stream.on("data", (chunk: Buffer) => call.requestData(chunk)).on("end", () => call.begin(true));
  let session: ClientHttp2Session;
  try {
    session = await connected();
    if (stream.destroyed) return;
    const { origin } = link;
    const target = { ":authority": origin.host, ":scheme": origin.protocol.slice(0, -1) };
    upstream = session.request({ ...headers, ...call.addedHeaders, ...target }, {
      endStream: false,
    });
  } catch (error) {
    // A connection to the agent that is closing takes no new calls.
    if (!(error instanceof DialError)) return stream.close(constants.NGHTTP2_REFUSED_STREAM);
    // The request is read first, so that the log says what was asked of the absent agent.
    return void readRequest().once("end", () => {
      call.end(error.message);
      if (!stream.destroyed && !stream.closed) answerUnavailable(stream, error.forCaller);
    });
  }
  const answer = upstream.on("error", () => {});
  stream.pipe(answer);
  readRequest();

  const ending: Pick<Incoming, "trailers"> = {};
  let trailers: IncomingHttpHeaders | undefined;
  answer.once("trailers", (given) => ending.trailers = flatHeaders(trailers = given));
  answer.once("close", () => {
    // Passes on a reset of this call alone. Only a moment later can that be told from the loss of
    // the whole connection, for which the caller's connection is dropped instead.
    setImmediate(() => {
      const wasReset = answer.rstCode || answer.session?.destroyed === false;
      if (isComplete || stream.closed || !wasReset || session.destroyed) return;
      call.end(`The agent reset the call, with the HTTP/2 code ${answer.rstCode}`);
      stream.close(answer.rstCode);
    });
  });
  answer.once("response", (head, flags) => {
    if (stream.destroyed || stream.closed) return;
    const isGrpc = head["content-type"]?.startsWith("application/grpc");
    const endStream = Boolean(flags & constants.NGHTTP2_FLAG_END_STREAM);
    if (head["grpc-status"]) ending.trailers = flatHeaders(head);
    isComplete = endStream;
    stream.respond(head, { endStream, waitForTrailers: !endStream, sendDate: false } as object);
    stream.once("wantTrailers", () => stream.sendTrailers(trailers ?? {}));
    const finish = (): void => {
      // Node also ends a stream that was reset or cut, which must not pass for a complete answer.
      if (isGrpc && !ending.trailers) return;
      isComplete = true;
      stream.end();
    };
    if (identifyRpc(path)?.operation === "get_extended_agent_card") {
      const edit = (text: string): Promise<string> => tap.readdress(text, route, host, path);
      passCard(answer, stream, rpcAt(path).responses, edit).then(finish, () => {});
    } else answer.once("end", finish).pipe(stream, { end: false });
    call.answer((context) => receive(answer, { head, path, ending }, context));
  });
}

function answerUnavailable(stream: ServerHttp2Stream, message: string): void {
  stream.respond({
    "content-type": "application/grpc",
    "grpc-status": UNAVAILABLE,
    "grpc-message": encodeURI(message),
    "proxy-status": TAP_CANNOT_REACH,
  }, { endStream: true });
}

/** Holds back the extended card, so as to edit it. */
async function passCard(
  answer: ClientHttp2Stream,
  stream: ServerHttp2Stream,
  codec: Codec,
  edit: (text: string) => Promise<string>,
): Promise<void> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of copyOf(answer)) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_CARD_SIZE) stream.write(Buffer.concat(chunks.splice(0)));
  }
  let bytes: Uint8Array = Buffer.concat(chunks);
  try {
    const text = messageIn(bytes as Buffer, codec, MAX_CARD_SIZE);
    const changed = await edit(text);
    if (changed !== text) bytes = toFrame(changed, codec);
  } catch {
    // What cannot be read as a card is passed on as it is.
  }
  if (bytes.length > 0) stream.write(bytes);
}

/** Reads a copy of an answer as the client's own transport would. */
async function receive(
  answer: ClientHttp2Stream,
  { head, path, ending }: {
    head: IncomingHttpHeaders;
    path: string;
    ending: Pick<Incoming, "trailers">;
  },
  { streams, maxSize, onHead }: SendContext,
): Promise<Incoming> {
  const incoming = Object.assign(ending, {
    status: Number(head[":status"]),
    headers: flatHeaders(head),
  });
  onHead(incoming.status, incoming.headers);
  const splitter = new FrameSplitter(rpcAt(path).responses, maxSize);
  const chunks = copyOf(answer);

  async function* messages(): AsyncGenerator<RawFrame[]> {
    for await (const chunk of chunks) yield* splitter.feed(chunk);
    if (!incoming.trailers) throw new Error("the call ended with no status");
    const failure = readStatus(incoming.trailers);
    if (failure) yield [failure];
  }
  // An error in the head is the whole answer, even to a call that streams.
  if (streams && !incoming.trailers) return Object.assign(incoming, { events: messages() });
  let body: RawFrame = { text: "" };
  for await (const group of messages()) body = group.at(-1)!;
  return { ...incoming, body };
}
