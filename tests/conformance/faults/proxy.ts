/** A proxy that makes a good agent break the specification in one way. */
import { once } from "node:events";
import type { OperationName } from "../../../lib/protocol/operations.ts";
import { identify } from "../../../lib/wire/requests.ts";
import { cardIn03 } from "./as_v03.ts";
import { type GrpcTampering, startGrpcProxy } from "./grpc_proxy.ts";

export type Json = ReturnType<typeof JSON.parse>;

/** A request on its way to the agent. Changes to `headers`, `body` and `params` go with it. */
export interface Call {
  operation?: OperationName;
  url: URL;
  headers: Headers;
  body: Json;
  params: Json;
  /** Calls the agent by JSON-RPC behind the client's back, and gives the envelope. */
  ask(method: string, params: Json): Promise<Json>;
}

/** A notification on its way to a webhook. */
export interface Notification {
  url: string;
  headers: Headers;
  body: Json;
}

/** What to tamper with. Each hook may change its argument in place. */
export interface Tampering extends GrpcTampering {
  /** Serves the card in the form of 0.3, before `card` sees it, so that the agent is one of 0.3. */
  v03?: true;
  card?(card: Json, headers: Headers): unknown;
  /** May answer in the agent's place, with `{ result }` or `{ error }` on JSON-RPC. */
  request?(call: Call): unknown;
  /** A result, or each event. */
  result?(result: Json, call: Call): unknown;
  error?(error: Json, call: Call): unknown;
  /** A whole body or event, envelope and all. */
  envelope?(envelope: Json, call: Call): unknown;
  /** A whole stream, which is held back until the agent closes it. Gives the events to send. */
  events?(events: Json[]): Json[];
  /** Says whether to pass on an event, given the number of the stream among those opened. */
  keep?(event: Json, stream: number): unknown;
  /** Told, with its first event, of a stream that the client has left. */
  hungUp?(first: Json, call: Call): Promise<unknown>;
  /** Leaves streams open once the agent has closed them. */
  hang?: true;
  /** The text of a body or of an event. Gives what to send. */
  text?(text: string): string | Uint8Array;
  /** The head of a response. */
  head?(head: { status: number; headers: Headers }): unknown;
  /** May answer any HTTP request in the agent's place. */
  route?(request: Request): Response | undefined | Promise<Response>;
  /** Gives `false` to drop a notification. May take its time. */
  webhook?(notification: Notification): unknown;
}

const LOOPBACK = /http:\/\/127\.0\.0\.1:(\d+)/g;

async function* eventsOf(body: ReadableStream<BufferSource>) {
  let rest = "";
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + chunk).split("\n\n");
    rest = blocks.pop()!;
    for (const block of blocks) yield JSON.parse(block.match(/^data: (.*)/m)![1]);
  }
}

function parsed(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Serves the agent at `origin` under another URL. `calls` gains every call as the client made it. */
export function startProxy(origin: string, fault: Tampering = {}) {
  const calls: Call[] = [];
  const closing = new AbortController();
  const signal = closing.signal;
  let grpc: ReturnType<typeof startGrpcProxy> | undefined;
  let streams = 0;

  async function serveCard() {
    const response = await fetch(`${origin}/.well-known/agent-card.json`);
    let card = JSON.parse((await response.text()).replaceAll(origin, url));
    const tampersWithGrpc = fault.metadata ?? fault.grpcRequest ?? fault.grpcResponse;
    for (const entry of card.supportedInterfaces) {
      if (entry.protocolBinding !== "GRPC" || !tampersWithGrpc) continue;
      entry.url = (await (grpc ??= startGrpcProxy(entry.url, fault))).address;
    }
    const headers = new Headers(response.headers);
    headers.delete("content-length");
    if (fault.v03) card = cardIn03(card);
    fault.card?.(card, headers);
    return new Response(JSON.stringify(card), { headers });
  }

  async function relayNotification(request: Request) {
    const to = request.url.replace(/.*\/hook\/(\d+)/, "http://127.0.0.1:$1");
    const headers = new Headers(request.headers);
    const notification = { url: to, headers, body: await request.json() };
    headers.delete("content-length");
    if (await fault.webhook!(notification) === false) return new Response();
    const body = JSON.stringify(notification.body);
    return fetch(notification.url, { method: "POST", headers, body, signal });
  }

  async function relayCall(request: Request) {
    const { method } = request;
    const target = new URL(request.url.replace(url, origin));
    const headers = new Headers(request.headers);
    const text = await request.text();
    const binding = /\/(jsonrpc)?$/.test(target.pathname) ? "jsonrpc" : "rest";
    const wire = {
      method,
      url: request.url,
      headers: { "a2a-version": fault.v03 ? "0.3" : "1.0" },
      body: text,
    };
    const { operation } = identify(wire, binding);
    const read = (): Call => {
      const body = parsed(text);
      const params = (binding === "jsonrpc" ? body?.params : body) ?? {};
      return { operation, url: target, headers, body, params, ask };
    };
    async function ask(method: string, params: Json) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
      return (await fetch(target, { method: "POST", headers, body, signal })).json();
    }
    calls.push(read());
    const call = read();
    const hooks = !fault.on || [fault.on].flat().includes(operation!) ? fault : {};
    headers.delete("content-length");

    const given: Json = await hooks.request?.(call);
    if (given?.result || given?.error) {
      return Response.json({ jsonrpc: "2.0", id: call.body?.id ?? null, ...given });
    }
    let body = call.body === undefined ? text : JSON.stringify(call.body);
    if (fault.webhook) body = body.replace(LOOPBACK, `${url}/hook/$1`);
    const hangUp = new AbortController();
    const response = await fetch(target, {
      method,
      headers,
      body: body || undefined,
      signal: AbortSignal.any([signal, hangUp.signal]),
    });
    const head = { status: response.status, headers: new Headers(response.headers) };
    const streamed = head.headers.get("content-type")?.startsWith("text/event-stream");
    head.headers.delete("content-length");
    hooks.head?.(head);

    const resultOf = (json: Json) => binding === "jsonrpc" ? json.result : json;
    function write(json: Json, frame = (text: string) => text) {
      if (json.error) hooks.error?.(json.error, call);
      else if (resultOf(json)) hooks.result?.(resultOf(json), call);
      hooks.envelope?.(json, call);
      const text = frame(JSON.stringify(json).replaceAll(`${url}/hook/`, "http://127.0.0.1:"));
      const sent = hooks.text?.(text) ?? text;
      return typeof sent === "string" ? new TextEncoder().encode(sent) : new Uint8Array(sent);
    }
    if (!streamed) {
      const text = await response.text();
      return new Response(parsed(text) ? write(parsed(text)) : text || null, head);
    }

    const number = hooks.keep ? streams++ : 0;
    const event = (json: Json) => write(json, (text) => `data: ${text}\n\n`);
    let first: Json;
    async function* relayStream() {
      const incoming = eventsOf(response.body!);
      if (hooks.events) {
        const all = await Array.fromAsync(incoming);
        const wrap = (result: Json) => binding === "jsonrpc" ? { ...all[0], result } : result;
        const events = hooks.events(all.map(resultOf)).map((result) => event(wrap(result)));
        yield await new Blob(events).bytes();
      }
      for await (const json of incoming) {
        first ??= resultOf(json);
        if (!hooks.keep || await hooks.keep(resultOf(json), number)) yield event(json);
      }
      if (hooks.hang) await once(signal, "abort");
    }
    const chunks = relayStream();
    const stream = new ReadableStream({
      async pull(controller) {
        const { value } = await chunks.next().catch(() => ({ value: undefined }));
        if (value) controller.enqueue(value);
        else controller.close();
      },
      async cancel() {
        hangUp.abort();
        await hooks.hungUp?.(first, call).catch(() => {});
      },
    });
    return new Response(stream, head);
  }

  const server = Deno.serve({
    hostname: "127.0.0.1",
    port: 0,
    onListen() {},
    onError: (error) => new Response(String(error), { status: 502 }),
  }, (request) => {
    const { pathname } = new URL(request.url);
    if (pathname.startsWith("/hook/")) return relayNotification(request);
    return fault.route?.(request) ??
      (pathname.startsWith("/.well-known/") ? serveCard() : relayCall(request));
  });
  const url: string = `http://127.0.0.1:${server.addr.port}`;

  return {
    url,
    calls,
    async [Symbol.asyncDispose]() {
      closing.abort();
      (await grpc)?.close();
      await server.shutdown();
    },
  };
}
