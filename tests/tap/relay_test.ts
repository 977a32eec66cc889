import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { connect, startDemoAgent, startMock, startTap } from "../../mod.ts";
import { PAIRS } from "../server/pairs.ts";
import { cardFor, serve, serveAgent } from "../support/agents/mock.ts";
import { authority, server } from "../support/certificates.ts";
import { behindTls, BINDINGS, closedPort } from "../support/servers.ts";
import { rawAgent, rawCall, until } from "./raw.ts";

const STREAM = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "SendStreamingMessage",
  params: { message: { messageId: "m", role: "ROLE_USER", parts: [{ text: "hi" }] } },
});
const post = (host: string, body = STREAM, more = "") =>
  `POST /rpc?a=%7E&b HTTP/1.1\r\nHost: ${host}\r\nA2A-Version: 1.0\r\n${more}` +
  `content-TYPE: application/json\r\nConnection: keep-alive\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
const SSE_HEAD = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n" +
  "Connection: keep-alive\r\nTransfer-Encoding: chunked\r\n\r\n";
const chunk = (text: string) => `${text.length.toString(16)}\r\n${text}\r\n`;
const event = (state: string) =>
  `data: {"jsonrpc":"2.0","id":1,"result":{"task":{"id":"t","status":{"state":"TASK_STATE_${state}"}}}}\n\n`;
const calls = (tap: { traffic: { operation: string }[] }) =>
  tap.traffic.filter(({ operation }) => operation !== "get_agent_card") as Awaited<
    ReturnType<typeof startTap>
  >["traffic"];

for (const { transport, version } of PAIRS) {
  Deno.test(`calls pass through, and are logged, on ${transport} ${version}`, async () => {
    await using demo = await startDemoAgent();
    await using tap = await startTap(demo.url);
    await using agent = await connect(tap.url, { transport, version, bearer: "itk-valid-token" });
    assert.equal(new URL(agent.endpoint.url).port, new URL(tap.url).port);
    const asked = await agent.stream("book a ferry");
    assert.equal((await asked.reply("North")).text, "Booked seat 14A from North.");
    await assert.rejects(agent.getTask("nope"), /not found/i);
    const { supportedInterfaces } = await agent.call("get_extended_agent_card", {});
    assert.ok(supportedInterfaces.length > 0);
    for (const { url } of supportedInterfaces) assert.match(url, RegExp(new URL(tap.url).port));

    await until(() => tap.traffic.every(({ duration }) => duration !== undefined));
    const summary = (
      it: typeof agent.traffic[0],
    ) => [it.operation, it.binding, it.version, it.events.length, it.findings, it.failure];
    assert.deepEqual(calls(tap).map(summary), calls(agent).map(summary));
    assert.ok(tap.traffic.every((it) => it.via === "tap" && it.agent === "Demo Agent"));
    assert.doesNotMatch(JSON.stringify(tap.traffic), /itk-valid-token/);
  });
}

Deno.test("only the Host changes on the way in, and nothing on the way out", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  const twice = "X-Twice: 1\r\nx-twice: \xe9\r\nAccept-Encoding: gzip\r\n";
  using caller = rawCall(tap.url, post("localhost:1", `${STREAM} `, twice));
  const peer = await agent.accept(`${STREAM} `);
  assert.equal(peer.text, post(agent.host, `${STREAM} `, twice));

  const body = gzipSync(event("COMPLETED")).toString("latin1");
  const answer =
    "HTTP/1.1 200 Fine\r\nSet-Cookie: a\r\nset-cookie: b\r\nContent-Encoding: gzip\r\n" +
    `Content-Type: text/event-stream\r\nConnection: close\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  peer.socket.write(answer, "latin1");
  await until(() => caller.isClosed && calls(tap)[0].duration);
  assert.equal(caller.text, answer);
  assert.match(calls(tap)[0].events[0].text, /COMPLETED/);
});

Deno.test("a connection that the caller keeps alive is kept alive to the agent too", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  using caller = rawCall(tap.url, post("localhost"));
  const peer = await agent.accept(STREAM);
  const answer = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}";
  for (const turn of [1, 2, 3]) {
    await until(() => peer.text === post(agent.host).repeat(turn));
    peer.socket.write(answer);
    await until(() => caller.text === answer.repeat(turn));
    caller.socket.write(post("localhost"));
  }
});

Deno.test("a message is not sent again when a kept connection breaks under it", async () => {
  await using mock = await startMock({
    replies: [{ when: { text: "drop" }, times: 1, cut: true }, { say: "Hello" }],
  });
  await using agent = await connect(mock.url);
  // The runtime resends only on a connection that it has used before, so there must be one idle.
  await Promise.all([agent.send("hi"), agent.send("hi")]);
  await assert.rejects(agent.send("drop"), /connection was/);
  assert.equal(mock.received.length, 3);

  await using raw = await rawAgent();
  await using tap = await startTap(raw.host);
  using caller = rawCall(tap.url, post("localhost"));
  const peer = await raw.accept(STREAM);
  peer.socket.write("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}");
  await until(() => caller.text.endsWith("{}"));
  caller.socket.write(post("localhost"));
  await until(() => peer.text === post(raw.host).repeat(2));
  peer.socket.destroy();
  await until(() => caller.isClosed || raw.peers.length > 0);
  assert.equal(raw.peers.length, 0);
});

Deno.test("a request whose head and body come in separate packets arrives whole", async () => {
  await using demo = await startDemoAgent();
  await using tap = await startTap(demo.url);
  const [head, body] = post("localhost").replace("/rpc", "/").split(/(?<=\r\n\r\n)/);
  // Only another process can write while the tap is in the middle of reading.
  const script = `for (let n = 0; n < 100; n++) {
    using socket = await Deno.connect({ hostname: "127.0.0.1", port: ${new URL(tap.url).port} });
    socket.setNoDelay(true);
    for (const text of ${
    JSON.stringify([head, body])
  }) await socket.write(new TextEncoder().encode(text));
    const start = new Uint8Array(12);
    await socket.read(start);
    console.log(new TextDecoder().decode(start));
  }`;
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script] }).output();
  assert.equal(new TextDecoder().decode(stdout), "HTTP/1.1 200\n".repeat(100));
});

Deno.test("the head and every piece of a stream are passed on as they come", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  using caller = rawCall(tap.url, post("localhost"));
  const peer = await agent.accept(STREAM);
  let sent = "";
  for (const piece of [SSE_HEAD, chunk(": ping\n\nda"), chunk(event("WORKING").slice(2))]) {
    peer.socket.write(piece);
    sent += piece;
    await until(() => caller.text === sent);
  }

  caller.socket.destroy();
  await until(() => peer.isClosed && calls(tap)[0].duration);
  assert.deepEqual([calls(tap)[0].failure, calls(tap)[0].findings], ["The caller hung up", []]);
});

Deno.test("a caller that hangs up before any answer is seen to by the agent", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  using caller = rawCall(tap.url, post("localhost"));
  const peer = await agent.accept(STREAM);
  caller.socket.destroy();
  await until(() => peer.isClosed);
  assert.equal(calls(tap)[0].failure, "The caller hung up");
});

Deno.test("when the agent dies, a slow caller gets all that it sent, and no end", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  using caller = rawCall(tap.url, post("localhost"));
  caller.socket.pause();
  const peer = await agent.accept(STREAM);
  const events = event("WORKING").repeat(30_000);
  peer.socket.end(SSE_HEAD + chunk(events) + chunk("data: {"));
  await until(() => calls(tap)[0].response);
  caller.socket.resume();
  await until(() => caller.isClosed && calls(tap)[0].duration);
  const body = caller.text.slice(SSE_HEAD.length).replace(/^[\da-f]+\r\n|\r\n([\da-f]+\r\n)?/g, "");
  assert.ok(body === `${events}data: {` && !caller.text.endsWith("0\r\n\r\n"));
  const [{ failure, findings, events: logged }] = calls(tap);
  assert.deepEqual([Boolean(failure), findings, logged.length], [true, [], 30_000]);
});

Deno.test("a caller is told that the agent is not running, and reaches it once it runs", async () => {
  const port = closedPort();
  await using tap = await startTap(`127.0.0.1:${port}`);
  assert.match(tap.notes[0], /refused.*passed on all the same/);
  const message = new RegExp(`a2ash tap: Cannot reach .*:${port}: the connection was refused`);
  const error = { code: "unreachable", message };
  await assert.rejects(connect(tap.url), error);
  await using callers = new AsyncDisposableStack();
  const agents = [];
  for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
    const agent = callers.use(await connect(undefined, { endpoint: tap.url, transport }));
    await assert.rejects(agent.send("hi"), error);
    await assert.rejects(agent.stream("hi").then(), error);
    assert.deepEqual(agent.traffic.flatMap(({ findings }) => findings), []);
    agents.push(agent);
  }
  // The answers are the tap's own, so the log does not put them down to the agent.
  const sends = calls(tap).filter(({ operation }) => operation === "send_message");
  assert.deepEqual([...new Set(sends.map(({ binding }) => binding))], ["jsonrpc", "rest", "grpc"]);
  for (const { response, failure, findings } of sends) {
    assert.deepEqual([response, findings], [undefined, []]);
    assert.match(failure!, /refused/);
  }

  await using _ = await startDemoAgent({ port });
  assert.equal((await agents[0].send("hi")).text, "Echo: hi");
  await using agent = await connect(tap.url, { transport: "grpc" });
  for (const caller of [agent, agents[2]]) assert.equal((await caller.send("hi")).text, "Echo: hi");
});

Deno.test("on gRPC too, a hang-up and a death look the same through the tap", async () => {
  const outcomes = [];
  for (const isTapped of [false, true]) {
    const script = { replies: [{ progress: "Looking", hang: true as const }] };
    await using mock = await startMock(script, { transports: ["grpc"] });
    await using tap = await startTap(mock.url);
    await using agent = await connect(isTapped ? tap.url : mock.url);
    const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "hi" }] };
    const stop = new AbortController();
    const left = agent.call("send_streaming_message", { message }, { signal: stop.signal });
    await until(() => calls(agent)[0]?.events.length === 3);
    stop.abort();
    await left.catch(() => {});
    await until(() => calls(mock)[0].duration);

    const cut = agent.call("send_streaming_message", { message }).catch((error) => error);
    await until(() => calls(agent)[1]?.events.length === 3);
    await mock.close();
    const { code } = await cut;
    outcomes.push([calls(mock)[0].failure, code, calls(agent)[1].failure!.replace(/:\d+/, "")]);
  }
  assert.equal(outcomes[0][0], "The caller hung up");
  assert.deepEqual(outcomes[1], outcomes[0]);
});

Deno.test("the card keeps every character but its addresses, and loses its signature", async () => {
  const card = (origin: string, signed = true) =>
    `{ "name": "Old",\n  "id": 12345678901234567890, "url": "${origin}/a2a?x=1",` +
    `${signed ? ' "signatures": [{}],' : ""} "documentationUrl": "http://127.0.0.1:1/docs",\n` +
    '  "additionalInterfaces": [{"url": "https://elsewhere.invalid/a2a", "transport": "JSONRPC"}] }';
  await using agent = serve(({ url }) =>
    new Response(gzipSync(card(url.origin)), {
      headers: { "content-type": "application/json", "content-encoding": "gzip" },
    })
  );
  await using tap = await startTap(agent.url);
  const served = await (await fetch(`${tap.url}/.well-known/agent.json`)).text();
  assert.equal(served, card(tap.url, false));
  assert.match(tap.notes.join("\n"), /elsewhere.invalid, so calls to it go around[^]*signature/);
  await until(() => tap.traffic[0].duration);
  assert.ok(
    tap.traffic[0].findings.some((it) => it.rule === "field-required" && it.by === "agent"),
  );
});

Deno.test("an interface on another port, and a redirect, stay behind the tap", async () => {
  await using demo = await startDemoAgent();
  await using front = serveAgent(
    ({ url }) => Response.redirect(`${url.origin}/moved?a=1`, 307),
    () => cardFor(demo.url),
  );
  await using tap = await startTap(front.url);
  await using agent = await connect(tap.url);
  assert.equal((await agent.send("hi")).text, "Echo: hi");
  await until(() => calls(tap)[0]?.request.url === `${demo.url}/`);
  const { headers, body } = await fetch(`${tap.url}/old`, { redirect: "manual" });
  await body?.cancel();
  assert.equal(headers.get("location"), `${tap.url}/moved?a=1`);
});

Deno.test("an agent behind TLS is tapped on every binding, if its certificate is trusted", async () => {
  await using demo = await startDemoAgent();
  await using gateway = await behindTls(demo.url, server);
  await using tap = await startTap(gateway.url, { caCert: authority.cert });
  for (const transport of BINDINGS) {
    await using agent = await connect(tap.url, { transport });
    assert.equal((await agent.stream("Ahoy")).text, "Echo: Ahoy");
  }
  await until(() => calls(tap).length === 3);
  await using wary = await startTap(gateway.url);
  await assert.rejects(connect(wary.url));
  assert.match(wary.traffic[0].failure!, /not trusted/);
});

Deno.test("a caller cannot choose where the tap forwards to, nor can a web page call it", async () => {
  await using agent = await rawAgent();
  await using other = await rawAgent();
  await using tap = await startTap(agent.host);
  const refused = [
    `GET http://${other.host}/x HTTP/1.1\r\nHost: ${other.host}\r\n\r\n`,
    post("rebound.invalid"),
    post("localhost", STREAM, "Origin: https://page.invalid\r\n"),
  ];
  for (const text of refused) {
    using caller = rawCall(tap.url, text);
    await until(() => caller.text);
    assert.match(caller.text, /^HTTP\/1.1 403/);
  }
  assert.equal(agent.peers.length, 0);
  using _ = rawCall(tap.url, `GET //${other.host}/x HTTP/1.1\r\nHost: ${other.host}\r\n\r\n`);
  await agent.accept("/x HTTP");
  assert.equal(other.peers.length, 0);
});

Deno.test("an odd request gets an answer, and does not end the tap", async () => {
  await using mock = await startMock({ replies: [{ say: "Hello" }] });
  const statuses = { "GET /\\[ HTTP/1.1": 404, "GET / HTTP/1.1\r\nTrailer: x": 400 };
  for (const [head, status] of Object.entries(statuses)) {
    using caller = rawCall(mock.url, `${head}\r\nHost: localhost\r\n\r\n`);
    await until(() => caller.text);
    assert.equal(caller.text.slice(0, 12), `HTTP/1.1 ${status}`);
  }
});

Deno.test("a compressed request is passed on as it is, and is read all the same", async () => {
  await using agent = await rawAgent();
  await using tap = await startTap(agent.host);
  const body = gzipSync(STREAM).toString("latin1");
  using _ = rawCall(tap.url, post("localhost", body, "Content-Encoding: gzip\r\n"));
  await agent.accept(body);
  await until(() => tap.traffic.length > 0);
  assert.equal(tap.traffic[0].request.body, STREAM);
});

Deno.test("a tap refuses to stand in front of itself, or to add a login", async () => {
  const port = closedPort();
  await assert.rejects(startTap(`localhost:${port}`, { port }), /the tap itself listens there/);
  await assert.rejects(startTap(`http://me:secret@localhost:${port}`), /with a login/);
  Deno.listen({ hostname: "127.0.0.1", port }).close();
});

Deno.test("in one session, our own call is logged once, and the call behind it too", async () => {
  await using worker = await startMock({ name: "Worker", replies: [{ say: "90 EUR" }] });
  let workerUrl = "";
  await using planner = await startMock({
    name: "Planner",
    replies: [async ({ text }) => {
      await using agent = await connect(workerUrl);
      return (await agent.send(text)).text;
    }],
  });
  await using direct = await connect(planner.url);
  const { session } = direct;
  await using tap = await startTap([planner.url, worker.url], { session });
  workerUrl = tap.agents[1].url;
  await using agent = await connect(tap.url, { session });
  assert.equal((await agent.send("100 USD")).text, "90 EUR");
  assert.deepEqual(calls(direct).map(({ via, agent }) => [via, agent]), [
    [undefined, "Planner"],
    ["tap", "Worker"],
  ]);
});
