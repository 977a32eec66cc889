// What the demo agent does with requests that our own client would never send.
import assert from "node:assert/strict";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { startDemoAgent } from "../../lib/server/demo/agent.ts";

const CARD = "/.well-known/agent-card.json";

function message(parts: unknown) {
  return { message: { messageId: "m", role: "ROLE_USER", parts } };
}

function rpc(method: string, params?: unknown) {
  return { jsonrpc: "2.0", id: 0, method, params };
}

async function post(url: string, body: unknown, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "A2A-Version": "1.0", ...headers },
    body: typeof body === "string" || body instanceof Uint8Array
      ? body as BodyInit
      : JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

Deno.test("the card lists six interfaces and can be cached", async () => {
  await using demo = await startDemoAgent();
  const response = await fetch(demo.url + CARD);
  const { name, supportedInterfaces } = await response.json();
  assert.equal(name, "Demo Agent");
  assert.deepEqual(
    supportedInterfaces.map((i: Record<string, string>) =>
      `${i.protocolBinding} ${i.protocolVersion}`
    ),
    ["JSONRPC 1.0", "HTTP+JSON 1.0", "GRPC 1.0", "JSONRPC 0.3", "HTTP+JSON 0.3", "GRPC 0.3"],
  );
  assert.match(response.headers.get("Cache-Control")!, /max-age/);
  const headers = { "If-None-Match": response.headers.get("ETag")! };
  assert.equal((await fetch(demo.url + CARD, { headers })).status, 304);
});

Deno.test("on every address, the card names the host that was asked", async () => {
  await using demo = await startDemoAgent({ hostname: "0.0.0.0" });
  const card = await (await fetch(demo.url.replace("localhost", "127.0.0.1") + CARD)).json();
  for (const { url } of card.supportedInterfaces) assert.match(url, /^(http:\/\/)?127\.0\.0\.1:/);
});

Deno.test("a port in use is named in the error", async () => {
  await using demo = await startDemoAgent();
  const port = Number(new URL(demo.url).port);
  await assert.rejects(startDemoAgent({ port }), {
    message: `Cannot listen on "127.0.0.1:${port}": the port is in use`,
  });
});

Deno.test("each kind of bad JSON-RPC request gets its own code", async () => {
  await using demo = await startDemoAgent();
  const cases: [unknown, number, Record<string, string>?][] = [
    ["{", -32700],
    [[], -32600],
    [{ jsonrpc: "1.0", id: 0, method: "ListTasks" }, -32600],
    [{ jsonrpc: "2.0", id: {}, method: "ListTasks" }, -32600],
    [rpc("Nothing"), -32601],
    [rpc("SendMessage", message([{ text: "a" }])), -32601, { "A2A-Version": "" }],
    [rpc("SendMessage", message([{ text: 5 }])), -32602],
    [rpc("SendMessage", message([{ text: "a", data: {} }])), -32602],
    [rpc("SendMessage", message([null])), -32602],
    [rpc("SendMessage", message([{ raw: "not base64!" }])), -32602],
    [`${"[".repeat(300)}${"]".repeat(300)}`, -32602],
    [rpc("ListTasks"), -32005, { "Content-Type": "text/plain" }],
    [rpc("ListTasks"), -32009, { "A2A-Version": "1.1" }],
  ];
  for (const [request, code, headers] of cases) {
    const { status, body } = await post(demo.url, request, headers);
    assert.deepEqual([status, body.error?.code], [200, code], JSON.stringify(request));
  }
});

Deno.test("an id of 0 is echoed in errors too", async () => {
  await using demo = await startDemoAgent();
  const { body } = await post(demo.url, rpc("SubscribeToTask", { id: "none" }));
  assert.deepEqual([body.id, body.error.code], [0, -32001]);
});

Deno.test("bad HTTP+JSON requests get JSON errors", async () => {
  await using demo = await startDemoAgent();
  for (
    const [path, request, code] of [
      ["/message:send", "{", 400],
      ["/message:send", message([{ text: 5 }]), 400],
      ["/tasks/%ff:cancel", {}, 400],
      ["/nothing", {}, 404],
    ] as const
  ) {
    const { status, body } = await post(demo.url + path, request);
    assert.deepEqual([status, body.error.code], [code, code], path);
  }
});

Deno.test("the version may be a request parameter", async () => {
  await using demo = await startDemoAgent();
  const response = await fetch(`${demo.url}/tasks?A2A-Version=1.0`);
  assert.deepEqual((await response.json()).tasks, []);
});

Deno.test("no spelling of the extended card's path gets round its guard", async () => {
  await using demo = await startDemoAgent();
  for (
    const [path, version] of [
      ["/extendedAgentCard", "1.0"],
      ["/acme/EXTENDEDagentcard/", "1.0"],
      ["/v1/card", "0.3"],
    ]
  ) {
    const response = await fetch(demo.url + path, { headers: { "A2A-Version": version } });
    assert.equal((await response.json()).error.status, "UNAUTHENTICATED");
    assert.match(response.headers.get("WWW-Authenticate")!, /^Bearer /);
  }
});

Deno.test("requests that make the SDK log print nothing", async () => {
  await using demo = await startDemoAgent();
  const printed: unknown[] = [];
  const original = { ...console };
  const record = (...args: unknown[]) => printed.push(args);
  Object.assign(console, { log: record, info: record, warn: record, error: record });
  try {
    const { message: hi } = message([{ text: "hi" }]);
    await post(demo.url, rpc("ListTasks"), { "A2A-Version": "9.9" });
    await post(demo.url, rpc("SubscribeToTask", { id: "none" }));
    await post(demo.url, rpc("SendMessage", { message: { ...hi, referenceTaskIds: ["none"] } }));
    await post(`${demo.url}/a/message:send?tenant=b`, { tenant: "c", message: hi });
    await post(`${demo.url}/tasks/%ff:cancel`, {});
    const config = { url: demo.url, authentication: { schemes: ["Bearer", "Basic"] } };
    const params = { taskId: "none", pushNotificationConfig: config };
    await post(demo.url, rpc("tasks/pushNotificationConfig/set", params), { "A2A-Version": "0.3" });
  } finally {
    Object.assign(console, original);
  }
  assert.deepEqual(printed, []);
});

Deno.test("a compressed request is read, and one that cannot be is refused with the cause", async () => {
  await using demo = await startDemoAgent();
  const params = message([{ text: "hi" }]);
  const packers = { gzip: gzipSync, deflate: deflateSync, br: brotliCompressSync };
  for (const [path, request] of [["/", rpc("SendMessage", params)], ["/message:send", params]]) {
    const send = async (bytes: Uint8Array, encoding: string) =>
      JSON.stringify((await post(demo.url + path, bytes, { "Content-Encoding": encoding })).body);
    const json = new TextEncoder().encode(JSON.stringify(request));
    for (const [name, pack] of Object.entries(packers)) {
      assert.match(await send(pack(json), name), /Echo: hi/);
    }
    assert.match(await send(json, "gzip"), /Cannot read the request: .* not valid gzip/);
    assert.match(await send(json, "lzma"), /Cannot read the request: .* encoding lzma/);
    assert.match(await send(gzipSync(new Uint8Array(2 ** 25 + 1)), "gzip"), /larger than 32 MiB/);
  }
});

Deno.test("a public web page cannot call the agent, and a local one can", async () => {
  await using demo = await startDemoAgent();
  const statusFrom = async (origin: string) =>
    (await post(demo.url, rpc("ListTasks"), { origin })).status;
  assert.equal(await statusFrom("https://example.com"), 403);
  assert.equal(await statusFrom("null"), 403);
  assert.equal(await statusFrom("http://localhost:3000"), 200);
});

Deno.test("a 64-bit id is echoed with its digits", async () => {
  await using demo = await startDemoAgent();
  for (const method of ["SendMessage", "SendStreamingMessage", "Nothing"]) {
    const body = JSON.stringify(rpc(method, message([{ text: "hi" }])))
      .replace('"id":0', '"id":1234567890123456789');
    const headers = { "Content-Type": "application/json", "A2A-Version": "1.0" };
    const text = await (await fetch(demo.url, { method: "POST", headers, body })).text();
    assert.match(text, /"jsonrpc":"2.0","id":1234567890123456789 *,/);
  }
});
