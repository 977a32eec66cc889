/** Agents that hang, flood or loop. Each call must end, name the cause and keep what it had. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { MODELS } from "../../lib/protocol/model/dialect.ts";
import { toFrame } from "../../lib/wire/grpc/frames.ts";
import { codecFor } from "../../lib/wire/grpc/protobuf.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import {
  answer,
  cardFor,
  chunk,
  enveloped,
  events,
  type Handler,
  inWrites,
  type Seen,
  serve,
  serveAgent,
  task,
} from "../support/agents/mock.ts";
import { stopClock } from "../support/clock.ts";

const JSON_TYPE = { "content-type": "application/json" };
const never = () => new Promise<undefined>(() => {});
const trickle = (type: string) => () =>
  new Response(inWrites(Array(5000).fill(" "), "hang"), { headers: { "content-type": type } });

const STALLS: [name: string, handler: Handler][] = [
  ["hangs before the headers", never],
  ["hangs after the headers", () => new Response(inWrites(["{"], "hang"), { headers: JSON_TYPE })],
  ["trickles a body", trickle("application/json")],
];

for (const transport of ["jsonrpc", "rest"] as const) {
  for (const [name, handler] of STALLS) {
    Deno.test(`an agent that ${name} on ${transport} times out`, async () => {
      await using server = serve(handler);
      await using agent = await connect(undefined, {
        endpoint: server.url,
        transport,
        timeout: 150,
      });
      await assert.rejects(agent.send("When?"), {
        code: "timeout",
        message: /150 ms.*SendMessage/,
      });
      await assert.rejects(async () => await agent.stream("When?"), { code: "timeout" });
      assert.ok(agent.traffic.every(({ failure }) => failure?.includes("Timed out")));
    });
  }

  Deno.test(`a stream that stalls on ${transport} keeps its partial answer and task`, async () => {
    await using server = serve((seen) =>
      events(seen, [{ task: task("WORKING") }, chunk("The ferry")], "hang")
    );
    await using agent = await connect(undefined, { endpoint: server.url, transport });
    using clock = stopClock();
    const error = await (async () => {
      for await (const { artifactUpdate } of agent.stream("When?", { timeout: 50 })) {
        if (artifactUpdate) clock.advance(50);
      }
    })().catch((error) => error);
    assert.deepEqual([error.code, error.task.id, error.task.artifacts[0].parts], [
      "timeout",
      "t-1",
      [{ text: "The ferry" }],
    ]);
  });

  for (const status of [429, 503]) {
    Deno.test(`${status} on ${transport} is retried for a read and not for a send`, async () => {
      let busy = 3;
      await using server = serve((seen) =>
        busy-- > 0
          ? new Response("Busy", { status, headers: { "retry-after": "0" } })
          : answer(seen, task("COMPLETED"))
      );
      await using agent = await connect(undefined, { endpoint: server.url, transport });
      await assert.rejects(agent.send("When?"), { a2aCode: status, hint: /Retry-After: 0/ });
      assert.equal(server.requests.length, 1);
      assert.equal((await agent.getTask("t-1")).state, "completed");
    });
  }
}

Deno.test("a Retry-After beyond the timeout fails at once", async () => {
  await using server = serve(() =>
    new Response("Busy", { status: 429, headers: { "retry-after": "3600" } })
  );
  await using agent = await connect(undefined, { endpoint: server.url });
  await assert.rejects(agent.getTask("t-1"), { code: "agent", hint: /3600/ });
});

Deno.test("a Retry-After may have a fraction", async () => {
  await using server = serve(() =>
    new Response("Busy", { status: 429, headers: { "retry-after": "10.5" } })
  );
  await using agent = await connect(undefined, { endpoint: server.url, timeout: "10s" });
  await assert.rejects(agent.getTask("t-1"), { code: "agent" });
  assert.equal(server.requests.length, 1);
});

Deno.test("redirects in a loop end, for a card and for a call", async () => {
  await using server = serve(({ url }) =>
    new Response(null, { status: 307, headers: { location: url.pathname } })
  );
  await assert.rejects(connect(server.url), /redirects in a loop/);
  await using agent = await connect(undefined, { endpoint: server.url });
  await assert.rejects(agent.getTask("t-1"), /redirects in a loop/);
});

Deno.test("a page token that comes round again ends the listing", async () => {
  await using server = serveAgent((seen) => {
    const nextPageToken = seen.body.params.pageToken === "a" ? "b" : "a";
    return answer(seen, { tasks: [task("WORKING")], nextPageToken, pageSize: 1, totalSize: 9 });
  });
  await using agent = await connect(server.url);
  await assert.rejects(async () => await agent.listTasks(), /repeats the page token "a"/);
});

Deno.test("the default limit on a stream is on silence, which each event starts anew", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  using stream = agent.connection.deadline("send_streaming_message");
  using send = agent.connection.deadline("send_message");
  await agent.send("story");
  stream.heard();
  send.heard();
  assert.ok(stream.remaining > send.remaining && send.remaining > 4 * 60_000);
});

const MIB = 2 ** 20;
/** A completed task whose body or event is exactly `size` bytes. */
function padded(seen: Seen, size: number) {
  const [head, tail] = JSON.stringify(enveloped(seen, { task: task("COMPLETED", "@") })).split("@");
  return head + "x".repeat(size - head.length - tail.length) + tail;
}

const CARRIERS: [name: string, stream: boolean, respond: (text: string) => Response][] = [
  ["a response", false, (text) => new Response(text, { headers: JSON_TYPE })],
  [
    "a compressed response",
    false,
    (text) =>
      new Response(gzipSync(text, { level: 1 }), {
        headers: { ...JSON_TYPE, "content-encoding": "gzip" },
      }),
  ],
  [
    "an event",
    true,
    (text) =>
      new Response(`data: ${text}\n\n`, { headers: { "content-type": "text/event-stream" } }),
  ],
];

for (const [name, stream, respond] of CARRIERS) {
  Deno.test(`${name} may be 64 MiB and no more`, async () => {
    const sizes = [64 * MIB, 64 * MIB + 1];
    await using server = serve((seen) => respond(padded(seen, sizes.shift()!)));
    await using agent = await connect(undefined, { endpoint: server.url });
    const ask = async () => await (stream ? agent.stream("When?") : agent.send("When?"));
    assert.ok((await ask()).text.length > 64 * MIB - 200);
    assert.match(JSON.stringify(agent.traffic), /dropped the rest of 64 MiB/);
    await assert.rejects(ask, { code: "limit", message: /64 MiB/, hint: /--max-size/ });
  });
}

Deno.test("the size limit holds on every binding, and counts bytes", async () => {
  await using demo = await startDemoAgent();
  for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
    await using agent = await connect(demo.url, { transport, maxSize: 20_000 });
    assert.equal((await agent.stream("x".repeat(8000))).state, "completed");
    await assert.rejects(agent.send("船".repeat(8000)), { code: "limit" });
    await assert.rejects(async () => await agent.stream("船".repeat(8000)), { code: "limit" });
  }
});

Deno.test("a card may be 4 MiB and no more", async () => {
  const sizes = [4 * MIB, 4 * MIB + 1];
  await using server = serve(({ url }) =>
    new Response(JSON.stringify(cardFor(url.origin)).padEnd(sizes.shift()!))
  );
  await (await connect(server.url)).close();
  await assert.rejects(connect(server.url), { code: "limit", message: /card.*4 MiB/ });
});

Deno.test("JSON may nest 256 deep and no more", async () => {
  const depths = [256, 257, 200_000];
  await using server = serve(() => {
    const inner = depths.shift()! - 2;
    const text = JSON.stringify({ ...task("COMPLETED"), metadata: { deep: "@" } });
    return new Response(text.replace('"@"', "[".repeat(inner) + "]".repeat(inner)), {
      headers: JSON_TYPE,
    });
  });
  await using agent = await connect(undefined, { endpoint: server.url, transport: "rest" });
  assert.equal((await agent.getTask("t-1")).state, "completed");
  while (depths.length > 0) {
    await assert.rejects(agent.getTask("t-1"), { code: "limit", message: /256/ });
  }
});

Deno.test("the traffic log keeps the latest 32 MiB, and counts what it drops", async () => {
  await using server = serve((seen) =>
    seen.body.method === "SendMessage"
      ? new Response(padded(seen, MIB), { headers: JSON_TYPE })
      : events(
        seen,
        Array(40).fill(`data: ${padded(seen, MIB).replace("COMPLETED", "WORKING")}\n\n`).concat({
          task: task("COMPLETED"),
        }),
      )
  );
  await using agent = await connect(undefined, { endpoint: server.url });
  for (let call = 0; call < 31; call++) await agent.send("When?");
  assert.equal(agent.log.dropped, 0);
  for (let call = 0; call < 9; call++) await agent.send("When?");
  assert.deepEqual([agent.traffic.at(-1)!.id, agent.traffic.length + agent.log.dropped], [40, 40]);
  assert.ok(agent.traffic.length < 32);
  await agent.stream("When?");
  const [{ events: kept, droppedEvents }] = agent.traffic;
  assert.ok(kept.length <= 32 && kept.length + droppedEvents === 41);
});

const GRPC = { "content-type": "application/grpc" };
const GRPC_FAULTS: [name: string, act: (stream: ServerHttp2Stream) => void, error: object][] = [
  ["hangs before the headers", () => {}, { code: "timeout" }],
  ["hangs after the headers", (stream) => stream.respond(GRPC), { code: "timeout" }],
  ["trickles a message", (stream) => {
    stream.respond(GRPC);
    stream.write(new Uint8Array([0, 0, 1, 0, 0]));
    const drip = setInterval(() => stream.write(" "), 5);
    stream.on("close", () => clearInterval(drip));
  }, { code: "timeout" }],
  ["resets the call", (stream) => stream.close(2), {
    code: "unreachable",
    message: /connection was lost/,
  }],
  ["ends with no status", (stream) => (stream.respond(GRPC), stream.end()), {
    code: "unreachable",
  }],
  [
    "answers garbage",
    (stream) => (stream.respond(GRPC), stream.end(new Uint8Array([0, 0, 0, 0, 2, 10, 99]))),
    { code: "protocol" },
  ],
  [
    "announces a vast message",
    (stream) => (stream.respond(GRPC), stream.write(new Uint8Array([0, 127, 0, 0, 0]))),
    { code: "limit" },
  ],
  ["is a web server", (stream) => (stream.respond({ ":status": 404 }), stream.end("No")), {
    message: /404.*does not speak gRPC/,
  }],
  [
    "gives an error in its headers",
    (stream) =>
      stream.respond({ ...GRPC, "grpc-status": "13", "grpc-message": "F%C3%A4hre" }, {
        endStream: true,
      }),
    { a2aCode: "INTERNAL", message: /Fähre/ },
  ],
];

/** A client of a gRPC server that does nothing but `act`. */
async function grpcAgent(act: (stream: ServerHttp2Stream) => void, timeout?: number) {
  const server = createServer().on(
    "stream",
    (stream: ServerHttp2Stream) => act(stream.on("error", () => {})),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const agent = await connect(undefined, { endpoint, transport: "grpc", timeout });
  return {
    agent,
    async [Symbol.asyncDispose]() {
      await agent.close();
      // This ends only once the client has closed its connection.
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

const frameOf = (value: unknown, type = "StreamResponse") =>
  toFrame(JSON.stringify(value), codecFor(MODELS["1.0"], type));

for (const [name, act, error] of GRPC_FAULTS) {
  Deno.test(`a gRPC agent that ${name} is explained`, async () => {
    await using peer = await grpcAgent(act, /^(hangs|trickles)/.test(name) ? 400 : undefined);
    await assert.rejects(peer.agent.send("When?"), error);
    await assert.rejects(async () => await peer.agent.stream("When?"), error);
  });
}

for (const [ending, code] of [["stalls", "timeout"], ["is reset", "protocol"]]) {
  Deno.test(`a gRPC stream that ${ending} keeps its partial answer and task`, async () => {
    const streams: ServerHttp2Stream[] = [];
    await using peer = await grpcAgent((stream) => {
      if (streams.push(stream) > 1) return stream.close(2);
      stream.respond(GRPC);
      for (const event of [{ task: task("WORKING") }, chunk("The ferry")]) {
        stream.write(frameOf(event));
      }
    }, ending === "stalls" ? 50 : undefined);
    using clock = stopClock();
    const error = await (async () => {
      for await (const { artifactUpdate } of peer.agent.stream("When?")) {
        if (!artifactUpdate) continue;
        if (ending === "stalls") clock.advance(50);
        else streams[0].close(2);
      }
    })().catch((error) => error);
    assert.deepEqual([error.code, error.task.id, error.task.artifacts[0].parts], [code, "t-1", [
      { text: "The ferry" },
    ]]);
  });
}

for (const [name, status] of [["RESOURCE_EXHAUSTED", "8"], ["UNAVAILABLE", "14"]]) {
  Deno.test(`${name} on gRPC is retried for a read and not for a send`, async () => {
    let calls = 0;
    await using peer = await grpcAgent((stream) => {
      const busy = { ...GRPC, "grpc-status": status, "retry-after": "0" };
      if (++calls <= 3) return stream.respond(busy, { endStream: true });
      stream.respond(GRPC, { waitForTrailers: true });
      stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
      stream.end(frameOf(task("COMPLETED"), "Task"));
    });
    await assert.rejects(peer.agent.send("When?"), { a2aCode: name });
    assert.equal(calls, 1);
    assert.equal((await peer.agent.getTask("t-1")).state, "completed");
  });
}
