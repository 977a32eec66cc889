/**
 * An agent that does no work, so that the client is what is measured. The text of a message picks
 * the answer: `chunks N`, `statuses N` or `bytes N` on a stream. ListTasks takes N as its context.
 * `wait` takes a second. Below the path /http, the card lists no gRPC, which a2a-proof refuses.
 * Chunks are like Google ADK's, whose metadata has a new event id each time. Statuses are like
 * LangGraph's, which puts each token in a message with its own id and time.
 */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { MODELS } from "../../lib/protocol/model/dialect.ts";
import { codecFor } from "../../lib/wire/grpc/protobuf.ts";
import { cardFor } from "../support/agents/mock.ts";

const ids = { taskId: crypto.randomUUID(), contextId: crypto.randomUUID() };
const artifactId = crypto.randomUUID();
const invocationId = `e-${crypto.randomUUID()}`;
let clock = Date.now();
const said = (text: string, role = "ROLE_AGENT") => (
  { messageId: crypto.randomUUID(), ...ids, role, parts: [{ text }] }
);
const statusOf = (state: string, message?: object) => (
  { state: `TASK_STATE_${state}`, message, timestamp: new Date(clock += 7).toISOString() }
);
const task = (state: string, answer?: string) => ({
  id: ids.taskId,
  contextId: ids.contextId,
  status: statusOf(state),
  artifacts: answer ? [{ artifactId, parts: [{ text: answer }] }] : undefined,
  history: [said("When?", "ROLE_USER")],
});
const status = (state: string, message?: object) => (
  { statusUpdate: { ...ids, status: statusOf(state, message) } }
);
const chunk = (text: string, append?: boolean) => (
  {
    artifactUpdate: {
      ...ids,
      artifact: { artifactId, parts: [{ text }] },
      append,
      metadata: {
        adk_invocation_id: invocationId,
        adk_author: "ferry_desk",
        adk_event_id: crypto.randomUUID(),
      },
    },
  }
);
/** A word of five characters. */
const word = (n: number) => `${(n * 7919).toString(36).padStart(4, "a")} `;

const ANSWER = "The ferry leaves at nine.";
const DONE = { task: task("COMPLETED", ANSWER) };

/** The events of a stream, in blocks of many, each framed by `frame`. */
function* blocks(text: string, frame: (event: unknown) => Uint8Array) {
  const [kind, amount] = [text.split(" ")[0], Number(text.split(" ")[1])];
  yield frame({ task: task("WORKING") });
  yield frame(chunk(kind === "bytes" ? "x".repeat(amount) : amount ? "" : ANSWER));
  const event = (n: number) =>
    kind === "chunks" ? chunk(word(n), true) : status("WORKING", said(word(n)));
  if (amount && kind !== "bytes") {
    const block = Buffer.concat(Array.from({ length: 200 }, (_, n) => frame(event(n))));
    for (let sent = 0; sent < amount; sent += 200) yield block;
  }
  yield frame(status("COMPLETED"));
}

function page({ contextId, pageToken, pageSize }: Record<string, string>) {
  const [from, total] = [Number(pageToken ?? 0), Number(contextId)];
  const to = Math.min(total, from + Number(pageSize));
  const tasks = Array.from(
    { length: to - from },
    (_, n) => ({ ...task("COMPLETED"), id: `t-${from + n}` }),
  );
  return { tasks, nextPageToken: to < total ? String(to) : "", pageSize, totalSize: total };
}

function grpcFrame(event: unknown) {
  const message = codecFor(MODELS["1.0"], "StreamResponse").encode(
    JSON.parse(JSON.stringify(event)),
  );
  const framed = Buffer.concat([Buffer.alloc(5), message]);
  framed.writeUInt32BE(message.length, 1);
  return framed;
}

const written = new Map<string, Uint8Array[]>();
const grpcDone = grpcFrame(DONE);
const grpc = createServer().on("stream", async (stream: ServerHttp2Stream, headers) => {
  const body = Buffer.concat(
    await Array.fromAsync<Buffer>(
      stream.on("error", () => {}).iterator({ destroyOnReturn: false }),
    ),
  );
  stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
  stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
  if (!headers[":path"]!.includes("Streaming")) return stream.end(grpcDone);
  for (const block of blocks(/(chunks|statuses|bytes) \d+/.exec(body.toString())![0], grpcFrame)) {
    if (!stream.write(block)) await once(stream, "drain");
  }
  stream.end();
}).listen(0, "127.0.0.1");
await once(grpc, "listening");

Deno.serve({
  hostname: "127.0.0.1",
  port: 0,
  onListen: ({ port }) => console.log(`http://127.0.0.1:${port}`),
}, async (request) => {
  const { origin, pathname } = new URL(request.url);
  if (request.method === "GET") {
    const urls = {
      "JSONRPC": origin,
      "HTTP+JSON": origin,
      "GRPC": `127.0.0.1:${(grpc.address() as AddressInfo).port}`,
    };
    const supportedInterfaces = Object.entries(urls).flatMap(([binding, url]) =>
      binding === "GRPC" && pathname.startsWith("/http/")
        ? []
        : cardFor(url, binding).supportedInterfaces
    );
    return Response.json({ ...cardFor(origin), supportedInterfaces });
  }
  const body = await request.json();
  const { id, method = pathname, params = body } = body;
  const wrap = (result: unknown) => body.jsonrpc ? { jsonrpc: "2.0", id, result } : result;
  if (params.message?.parts[0].text === "wait") await sleep(1000);
  if (!/stream/i.test(method)) {
    return Response.json(wrap(method === "ListTasks" ? page(params) : DONE));
  }
  const frame = (event: unknown) => Buffer.from(`data: ${JSON.stringify(wrap(event))}\n\n`);
  const { text } = params.message.parts[0];
  // Writing a large event takes longer than reading it, so a stream is written once and kept.
  const key = `${text} ${id}`;
  if (!written.has(key)) written.set(key, [...blocks(text, frame)]);
  const events = ReadableStream.from(written.get(key)!);
  return new Response(events, { headers: { "content-type": "text/event-stream" } });
});
