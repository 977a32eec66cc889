import assert from "node:assert/strict";
import { start } from "../commands/running.ts";
import { showcaseAgent } from "../support/agents/showcase.ts";
import { a2ash } from "../support/cli.ts";
import { runInspector, signIn } from "../support/inspector.ts";
import { Home, Terminal } from "../support/terminal.ts";

Deno.test("inspect takes the shared flags, and serves a page that it has bundled", async () => {
  await using agent = showcaseAgent();
  const flags = ["-e", `${agent.url}/rpc`, "--svc-param", "X-Pier=North", "--tenant", "harbour"];
  await using inspector = await runInspector(flags);
  await using page = await signIn(inspector.url);
  const { id, hasCard } = await page.until("agents", ({ status }) => status === "ready");
  assert.equal(hasCard, false);
  await page.call(`POST chat/${id}/messages`, { data: "12345678901234567890" });
  const turn = await page.until("turns", ({ status }) => status === "done");
  assert.equal(turn.sent[0].text, "12345678901234567890");
  const [{ url, headers, body }] = agent.requests;
  assert.deepEqual([url.pathname, headers.get("x-pier"), body.params.tenant], [
    "/rpc",
    "North",
    "harbour",
  ]);
  assert.match(await (await page.request("app.js")).text(), /Connect to an agent/);
  assert.equal((await inspector.stop()).code, 0);
});

Deno.test("with no port given, it takes a free one if 8080 is taken", async () => {
  await using first = await start(["inspect", "--no-open"]);
  await first.until("stdout", /token=/);
  await using second = await start(["inspect", "--no-open"]);
  const [, port] = await second.until("stdout", /:(\d+)\/\?token=/);
  assert.notEqual(port, "8080");
});

Deno.test("inspect says when the port that it was given is taken", async () => {
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const { code, stdout, stderr } = await a2ash([
    "inspect",
    "--no-open",
    "--port",
    `${taken.addr.port}`,
  ]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /Cannot listen on "127\.0\.0\.1:\d+"[^]*--port 0/);
});

Deno.test(".inspect shows the REPL's session, and the REPL follows on from the page", async () => {
  using home = new Home();
  await using repl = new Terminal(home, ["demo"]);
  await repl.shows(/a2a>/);
  await repl.enter(".inspect --no-open");
  const [url] = await repl.shows(/http:\S+token=[\da-f-]{36}/);
  await using page = await signIn(url);
  const { id } = await page.until("agents", ({ name }) => name === "Demo Agent");

  const streamed = repl.enter('stream("slow 600")');
  const running = await page.until("turns", ({ state }) => state === "working");
  assert.equal(running.sent[0].text, "slow 600");
  await page.call(`POST chat/${id}/cancel`, { taskId: running.taskId });
  assert.match(await streamed, /canceled/);

  await page.call(`POST chat/${id}/messages`, { text: "book a ferry" });
  await page.until("agents", ({ waitingTaskId }) => waitingTaskId);
  await repl.enter(".transport rest");
  await page.until("agents", ({ endpoint }) => endpoint.binding === "rest");
  await repl.enter('reply("North")');
  const answered = await page.until("turns", ({ state }) => state === "completed");
  assert.equal(answered.answer[0].text, "Booked seat 14A from North.");

  await repl.enter("send(data({ id: 9007199254740993n }))");
  await page.until("turns", ({ sent }) => sent[0].text === '{"id":9007199254740993}');

  await repl.enter(".connect");
  await repl.enter('send("hello")');
  await page.until("turns", ({ state }) => state === "message");
  assert.equal(page.values("agents").length, 1);
});

Deno.test("with .inspect, the REPL prints the findings of its own calls only", async () => {
  await using agent = showcaseAgent();
  using home = new Home();
  await using repl = new Terminal(home, [agent.url]);
  await repl.shows(/a2a>/);
  await repl.enter(".inspect --no-open");
  const [url] = await repl.shows(/http:\S+token=[\da-f-]{36}/);
  await using page = await signIn(url);
  const { id } = await page.until("agents", ({ status }) => status === "ready");
  await page.call(`POST chat/${id}/messages`, { text: "faulty" });
  const { findings: [{ rule }] } = await page.until("turns", ({ status }) => status === "done");
  await repl.enter("1 + 1");
  assert.ok(!repl.screen.includes(rule), repl.screen);
  assert.match(await repl.enter('send("faulty")'), new RegExp(rule));
});

Deno.test("work in the page leaves the REPL's line and its conversation alone", async () => {
  await using other = showcaseAgent();
  using home = new Home();
  await using repl = new Terminal(home, ["demo"]);
  const [url] = (await repl.enter(".inspect --no-open")).match(/http:\S+/)!;
  await using page = await signIn(url);
  const { id } = await page.until("agents", ({ status }) => status === "ready");
  repl.type("send(");
  await repl.shows(/a2a> send\($/);
  // Each of these loads modules for the first time.
  await page.call(`PUT agents/${id}/interface`, { transport: "grpc", version: "1.0" });
  const text = "name: Greets\nsteps: [{ send: hi, expect: { state: completed } }]";
  await page.call(`POST tests/${id}/scenarios`, { text });
  await page.until("testRuns", ({ overview }) => overview?.verdict === "passed");
  repl.type('"hi")');
  await repl.shows(/^a2a> send\("hi"\)$/m);
  repl.type("\r");
  await repl.enter(`(await connect("${other.url}")).send("hi")`);
  assert.match(await repl.enter(".save s.yaml"), /^Saved 1 step[^\n]*$/);
});
