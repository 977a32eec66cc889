/**
 * Agents and gateways that answer outside the protocol: each is explained, with one warning at
 * most.
 */
import assert from "node:assert/strict";
import { checkCard, connect } from "../../mod.ts";
import { answer, cardFor, events, said, serve, serveAgent, task } from "../support/agents/mock.ts";
import draft from "./cards/v02-interfaces-draft.json" with { type: "json" };
import placeholder from "./cards/v03-placeholder-url.json" with { type: "json" };

const rulesOf = (agent) =>
  agent.traffic.flatMap(({ findings }) => findings.map(({ rule }) => rule));

Deno.test("an error of the web framework gives one warning", async () => {
  const bodies = [{ detail: "No such agent" }, {
    error: { code: -32602, message: "No such agent" },
  }];
  for (const [index, body] of bodies.entries()) {
    await using server = serveAgent(() => Response.json(body, { status: 400 }));
    await using agent = await connect(server.url);
    await assert.rejects(agent.send("Hi"), /No such agent/);
    assert.deepEqual(rulesOf(agent), [["error-shape", "jsonrpc-version"][index]]);
  }
});

Deno.test("a demand for payment shows its terms, and gives no warning", async () => {
  const terms = { accepts: [{ amount: "1500" }] };
  const responses = [
    () => Response.json(terms, { status: 402 }),
    () =>
      new Response("", {
        status: 402,
        headers: { "payment-required": btoa(JSON.stringify(terms)) },
      }),
  ];
  for (const respond of responses) {
    await using server = serveAgent(respond);
    await using agent = await connect(server.url);
    await assert.rejects(agent.send("Hi"), /wants payment\n.*"amount":"1500"/);
    await assert.rejects(async () => await agent.stream("Hi"), /wants payment\n.*"amount":"1500"/);
    assert.deepEqual(rulesOf(agent), []);
  }
});

Deno.test("the reason for which a card is refused is shown", async () => {
  for (const status of [400, 401, 402, 403, 500]) {
    await using server = serve(() => Response.json({ detail: "Berth is closed" }, { status }));
    await assert.rejects(connect(server.url), new RegExp(`${status}[^]*Berth is closed`));
  }
});

Deno.test("HTTP+JSON falls back to application/json after a 415, and keeps to it", async () => {
  await using server = serveAgent(
    (seen) =>
      seen.headers.get("content-type") === "application/json"
        ? answer(seen, { task: task("COMPLETED", "Nine") })
        : Response.json({ detail: "Unsupported Media Type" }, { status: 415 }),
    (url) => cardFor(url, "HTTP+JSON"),
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.send("When?")).text, "Nine");
  assert.equal((await agent.send("When?")).text, "Nine");
  assert.equal(server.requests.filter(({ method }) => method === "POST").length, 3);
  assert.deepEqual(rulesOf(agent), []);
});

Deno.test("a home-made result never passes for an answer", async () => {
  const results = [
    { status: "error", message: "No boats" },
    { success: false, message: "No boats" },
    { status: "failed", message: said("No boats") },
    { id: "t-1", status: "failed", content: "No boats" },
  ];
  for (const result of results) {
    await using server = serveAgent((seen) => answer(seen, result));
    await using agent = await connect(server.url);
    await assert.rejects(agent.send("When?"), /No boats/, JSON.stringify(result));
  }
});

Deno.test("a wrapper in another letter case is read, with one warning", async () => {
  const update = { taskId: "t-1", contextId: "c-1", status: { state: "TASK_STATE_COMPLETED" } };
  await using server = serveAgent((seen) =>
    seen.body.method === "SendMessage"
      ? answer(seen, { Message: said("Nine") })
      : events(seen, [{ Task: task("WORKING", "Nine") }, { StatusUpdate: update }])
  );
  await using agent = await connect(server.url);
  const { text, findings } = await agent.send("When?");
  assert.deepEqual([text, findings.map(({ rule }) => rule)], ["Nine", ["response-wrapper"]]);
  const streamed = await agent.stream("When?");
  assert.deepEqual([streamed.state, streamed.text], ["completed", "Nine"]);
});

Deno.test("a stream that ends in a status with no state is not polled", async () => {
  const stateless = { task: { ...task("WORKING"), status: { message: said("No lorries") } } };
  await using server = serveAgent((seen) => events(seen, [stateless]));
  await using agent = await connect(server.url);
  await assert.rejects(async () => await agent.stream("When?"), /no state.*No lorries/);
  assert.equal(server.requests.length, 2);
});

Deno.test("a card is told where its endpoint belongs", () => {
  const { version, valid, findings } = checkCard(draft);
  assert.deepEqual([version, valid], ["0.2", false]);
  assert.match(findings.find(({ path }) => path === "$.interfaces").fix, /supportedInterfaces/);
  assert.ok(!findings.some(({ path }) => path === "$.url"));

  const hybrid = checkCard({
    ...cardFor("http://ferry.invalid/old"),
    url: "http://ferry.invalid/new",
  });
  assert.match(hybrid.findings.find(({ path }) => path === "$.url").message, /\/new.*\/old/);
});

Deno.test("a 0.3 card with no preferredTransport is valid, with a warning", () => {
  const { version, valid, findings } = checkCard(placeholder);
  assert.deepEqual([version, valid], ["0.3", true]);
  assert.equal(findings.find(({ path }) => path === "$.preferredTransport").level, "warning");
});

Deno.test("an answer is checked even if our message has members that are undefined", async () => {
  await using server = serveAgent((seen) => answer(seen, { Message: said("Nine") }));
  await using agent = await connect(server.url);
  const { findings } = await agent.send({ text: "When?", mediaType: undefined });
  assert.equal(findings.length, 1);
});
