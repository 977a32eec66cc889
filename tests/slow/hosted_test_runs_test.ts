/** Test runs on a hosted inspector: its limits are never the agent's fault, nor escaped by a run. */
import assert from "node:assert/strict";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { addAgent, host, runScenario } from "../hosted/hosted.ts";

const ONE_STEP = "name: When\nsteps: [{ send: When? }]\n";

const replying = (text = "Nine") =>
  serveAgent((seen) => answer(seen, { task: task("COMPLETED", text) }));

async function runOn(url: string, text: string, limits: Parameters<typeof host>[0] = {}) {
  await using hosted = host(limits);
  const user = await hosted.user();
  return await runScenario(user, (await addAgent(user, url)).id, text);
}

Deno.test("a response that is too large for the server gives no verdict", async () => {
  await using agent = replying("x".repeat(4.1 * 2 ** 20));
  const { overview, problem } = await runOn(agent.url, ONE_STEP);
  assert.equal(overview, undefined);
  assert.match(problem.message, /4 MiB on this server/);
  assert.equal(problem.hint, undefined);
});

Deno.test("an interface that the egress policy refuses gives no verdict", async () => {
  await using hosted = host();
  const user = await hosted.user();
  await using agent = replying();
  const settings = { endpoint: agent.url.replace("127.0.0.1", "127.0.0.2"), transport: "jsonrpc" };
  const { body: { id } } = await user.call("POST agents", { address: agent.url, settings });
  await user.until("agents", (it) => it.status === "ready");
  const { overview, problem } = await runScenario(user, id, ONE_STEP);
  assert.equal(overview, undefined);
  assert.match(problem.message, /egress policy/);
});

Deno.test("the wait for the server's rate is not counted as the agent's latency", async () => {
  await using agent = replying();
  // Past the burst of four, each call comes a second after the last.
  const text = `${ONE_STEP}trials: 6\nlatency: { answer: { max: 800ms } }`;
  const { overview } = await runOn(agent.url, text, { sessionEgressRate: 1 });
  assert.equal(overview.verdict, "passed");
});

Deno.test("endless trials that call nothing leave the server free, and are stopped in time", async () => {
  await using agent = replying();
  const text = 'name: Spin\ntrials: 1000000000\nsteps: [{ send: "{{env.HOME}}" }]';
  // In over a second, a run on a busy machine could use up its share of the server's time first.
  const { overview, problem } = await runOn(agent.url, text, { maxStreamDuration: 300 });
  assert.equal(overview, undefined);
  assert.match(problem.message, /A test run may last .* \(--max-stream-duration\)/);
});

Deno.test("a step cannot expand to more than a response may have", async () => {
  await using agent = replying();
  const text = `name: Big\nvariables: { a: ${"x".repeat(30_000)} }\n` +
    `steps: [{ send: "${"{{a}}".repeat(200)}" }]`;
  const { overview } = await runOn(agent.url, text);
  assert.notEqual(overview.verdict, "passed");
  assert.deepEqual(agent.requests.filter(({ method }) => method === "POST"), []);
});

Deno.test("a session keeps only its latest three test runs", async () => {
  await using agent = replying();
  await using hosted = host();
  const user = await hosted.user();
  const runs = [];
  for (let count = 0; count < 4; count++) {
    runs.push(await runScenario(user, (await addAgent(user, agent.url)).id, ONE_STEP));
  }
  assert.deepEqual(user.values("testRuns"), runs.slice(1));
});
