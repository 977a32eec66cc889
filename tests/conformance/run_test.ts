import assert from "node:assert/strict";
import { loadTexts } from "../../conformance/loader/load.ts";
import { runConformance, type RunResult } from "../../conformance/mod.ts";
import { runTests } from "../../conformance/runner/run.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import {
  answer,
  cardFor,
  rpcError,
  said,
  type Seen,
  serveAgent,
  task,
} from "../support/agents/mock.ts";
import { run, runOne } from "./scenario_files.ts";
import { closedPort } from "../support/servers.ts";

const outcomes = ({ bindings }: RunResult) => bindings[0].tests.map(({ outcome }) => outcome);
const calls = ({ requests }: { requests: Seen[] }, method: string) =>
  requests.filter(({ body }) => body.method === method).map(({ body }) => body.params);
const echo = (seen: Seen) =>
  answer(seen, { message: said(seen.body.params.message.parts[0].text) });
const says = (id: string, text: string, more = "") =>
  `- { id: ${id}, ${more} steps: [{ send: ok, expect: { text: ${text} } }] }\n`;
const suite = (yaml: string) => loadTexts({ "suite.yaml": yaml });
const SEND =
  "{ operation: send_message, params: { message: { role: ROLE_USER, parts: [{ text: x }] } } }";

/** An agent whose every message makes a new task in one state. */
function taskAgent(state: string) {
  let made = 0;
  return serveAgent((seen) => {
    const { method, params } = seen.body;
    if (method !== "SendMessage") return answer(seen, { ...task(state), id: params.id });
    return answer(seen, { task: { ...task(state), id: `t-${++made}` } });
  });
}

Deno.test("readers share a fixture, and a test that changes it gets its own", async () => {
  await using mock = taskAgent("INPUT_REQUIRED");
  await using agent = await connect(mock.url);
  const uses = (key: string, id: string) =>
    `- { ${key}: [waiting], steps: [{ assertion: { source: "{{waiting.id}}", match: ${id} } }] }\n`;
  const yaml = uses("fixtures", "t-1").repeat(3) + uses("fresh_fixtures", "t-2");
  assert.equal((await run(agent, yaml, { prompt: "Ahoy" })).counts.passed, 4);
  assert.deepEqual(calls(mock, "SendMessage").map((it) => it.message.parts[0].text), [
    "Ahoy",
    "Ahoy",
  ]);
});

Deno.test("a file can define a fixture, even one with no steps", async () => {
  await using mock = serveAgent(echo);
  await using agent = await connect(mock.url);
  const test = `{ fixtures: [tag], steps: [{ send: "{{tag.id}}" }] }`;
  const fixture = `define_fixtures: { tag: [{ provides: { id: "{{$uuid}}" } }] }`;
  await run(agent, `${fixture}\ntests: [${test}, ${test}]`);
  const [one, two] = calls(mock, "SendMessage").map(({ message }) => message.parts[0].text);
  assert.deepEqual([one.length, one], [36, two]);
});

Deno.test("a fixture that the agent will not give is tried once, and skips with the reason", async () => {
  await using mock = serveAgent(echo);
  await using agent = await connect(mock.url);
  const result = await run(
    agent,
    "- { fresh_fixtures: [finished], steps: [{ send: x }] }\n".repeat(4),
  );
  assert.deepEqual([result.counts.skipped, result.verdict], [4, "inconclusive"]);
  assert.match(result.bindings[0].tests[3].skipReason!, /direct messages/);
  assert.equal(calls(mock, "SendMessage").length, 1);
});

Deno.test("conformance sends at most 20 messages, raw ones included, and none if read-only", async () => {
  await using mock = serveAgent((seen) => answer(seen, { message: said("ok") }));
  await using agent = await connect(mock.url);
  const raw = "{ raw: { method: POST, path: /, body: { method: SendMessage } } }";
  const tests = suite(`- steps: [${SEND}]\n- steps: [${raw}]\n`.repeat(15));
  const { counts } = await runTests(agent, "conformance", tests, {});
  assert.deepEqual([calls(mock, "SendMessage").length, counts.skipped], [20, 10]);
  await runTests(agent, "conformance", tests, { readOnly: true });
  assert.equal(calls(mock, "SendMessage").length, 20);
});

Deno.test("a run cancels the tasks that it left, and no others", async () => {
  const steps = `steps: [${SEND}, { operation: get_task, params: { id: theirs } }]`;
  const cases = [
    ["conformance", "INPUT_REQUIRED", steps, [{ id: "t-1" }]],
    ["conformance", "COMPLETED", steps, []],
    ["scenarios", "WORKING", steps, [{ id: "t-1" }]],
    ["scenarios", "INPUT_REQUIRED", steps, []],
    ["scenarios", "WORKING", steps.replace("role:", "taskId: theirs, role:"), []],
  ] as const;
  for (const [kind, state, yaml, cancelled] of cases) {
    await using mock = taskAgent(state);
    await using agent = await connect(mock.url);
    await runTests(agent, kind, suite(yaml), {});
    assert.deepEqual(calls(mock, "CancelTask"), cancelled, `${kind} ${state}`);
  }
});

Deno.test("an interrupted run finds and cancels the task of a send that never answered", async () => {
  const stop = new AbortController();
  let sent: unknown;
  await using mock = serveAgent((seen) => {
    const { method, params } = seen.body;
    if (method === "SendMessage") {
      sent = params.message;
      stop.abort();
      return new Promise(() => {});
    }
    const theirs = {
      ...task("WORKING"),
      id: "theirs",
      history: [{ ...said("x"), role: "ROLE_USER" }],
    };
    return answer(seen, { tasks: [theirs, { ...task("WORKING"), history: [sent] }] });
  });
  await using agent = await connect(mock.url);
  const result = await run(agent, says("a", "ok") + says("b", "ok"), {
    signal: stop.signal,
    jobs: 1,
  });
  assert.deepEqual([result.verdict, result.counts.notRun], ["inconclusive", 2]);
  assert.deepEqual(calls(mock, "CancelTask"), [{ id: "t-1" }]);
});

Deno.test("tests run at once up to --jobs, and results keep the order of the files", async () => {
  const held: (() => void)[] = [];
  let most = 0;
  await using mock = serveAgent(async (seen) => {
    const { promise, resolve } = Promise.withResolvers<void>();
    most = Math.max(most, held.push(resolve));
    if (held.length === 30) setTimeout(() => held.splice(0).reverse().forEach((go) => go()), 20);
    await promise;
    return echo(seen);
  });
  await using agent = await connect(mock.url);
  const ids = Array.from({ length: 60 }, (_, index) => `t${index}`);
  const told: string[] = [];
  const result = await run(agent, ids.map((id) => says(id, "ok")).join(""), {
    jobs: 30,
    onTest: ([{ result }]) => told.push(result.id),
  });
  assert.deepEqual([most, result.counts.passed, told], [30, 60, ids]);
});

Deno.test("selection, shards and --fail-fast", async () => {
  await using mock = serveAgent(echo);
  await using agent = await connect(mock.url);
  const yaml = says("one", "ok", "tags: [a],") + says("two", "no", "level: may,") +
    says("three", "ok");
  const ids = async (options: object) =>
    (await run(agent, yaml, options)).bindings[0].tests.map(({ id }) => id).join();
  assert.equal(await ids({ filter: ["T"] }), "two,three");
  assert.equal(await ids({ filter: ["/e$/"] }), "one,three");
  assert.equal(await ids({ tags: ["a"] }), "one");
  assert.equal(await ids({ levels: ["may"] }), "two");
  assert.equal(await ids({ shard: { index: 1, count: 2 } }), "one,three");
  assert.equal(await ids({ shard: { index: 2, count: 2 } }), "two");
  assert.equal((await run(agent, yaml, { filter: ["none"] })).verdict, "inconclusive");
  const stopped = await run(agent, yaml, { failFast: true, jobs: 1 });
  assert.deepEqual([outcomes(stopped), stopped.verdict], [["pass", "fail", "not-run"], "failed"]);
});

Deno.test("trials report the pass rate, and min_passes decides", async () => {
  let turn = 0;
  await using mock = serveAgent((seen) =>
    answer(seen, { message: said(turn++ % 2 ? "no" : "ok") })
  );
  await using agent = await connect(mock.url);
  const enough = await runOne(agent, says("a", "ok", "trials: 4, min_passes: 2,"));
  assert.deepEqual([enough.outcome, enough.trials], ["pass", { run: 4, passed: 2, needed: 2 }]);
  assert.equal((await runOne(agent, says("a", "ok", "trials: 4, min_passes: 3,"))).outcome, "fail");
  assert.equal((await runOne(agent, says("a", "ok", "trials: 2,"))).outcome, "fail");
});

Deno.test("a baseline excuses known failures, and fails a new skip unless it is a race", async () => {
  await using mock = serveAgent(echo);
  await using agent = await connect(mock.url);
  const skips = (id: string, race: boolean) =>
    `- { id: ${id}, steps: [{ assertion: { source: 1, match: 2, or_skip: no, race: ${race} } }] }\n`;
  const yaml = says("known", "no") + says("fixed", "ok") + skips("raced", true) +
    skips("gone", false);
  const jsonrpc = { known: "fail", fixed: "fail", raced: "pass", gone: "pass" } as const;
  const result = await run(agent, yaml, { baseline: { jsonrpc } });
  assert.deepEqual(
    result.bindings[0].tests.map(({ baseline, blocking }) => [baseline, blocking]),
    [["known", false], ["fixed", false], [undefined, false], ["newly-skipped", true]],
  );
  const accepted = await run(agent, yaml, { baseline: { jsonrpc: { ...jsonrpc, gone: "skip" } } });
  assert.equal(accepted.verdict, "passed");
});

Deno.test("a broken rule is one entry with a count: a warning in test, a MUST in conformance", async () => {
  await using mock = serveAgent((seen) =>
    seen.body.method === "GetTask"
      ? rpcError(seen, -32001, "No such task")
      : answer(seen, { message: { ...said("ok"), messageId: undefined } })
  );
  await using agent = await connect(mock.url);
  const yaml = says("a", "ok") + says("b", "ok") + says("c", "ok");
  const lenient = await run(agent, yaml);
  assert.equal(lenient.verdict, "passed");
  assert.deepEqual(lenient.bindings[0].warnings.map(({ rule }) => rule), [
    { id: "field-required", count: 3 },
  ]);
  assert.equal((await run(agent, yaml, { strict: true })).verdict, "failed");
  assert.equal(
    (await runTests(agent, "conformance", suite(yaml), {})).reason,
    "1 MUST test failed",
  );
});

Deno.test("only a MUST fails conformance, unless it is strict", async () => {
  await using mock = serveAgent(echo);
  await using agent = await connect(mock.url);
  const tests = suite(
    says("a", "no", "level: should, requirements: [r1],") +
      says("b", "ok", "requires_behaviors: [tck-x], requirements: [r2],"),
  );
  const result = await runTests(agent, "conformance", tests, {});
  assert.equal(result.verdict, "passed");
  assert.partialDeepStrictEqual(result.requirements, { exercised: ["r1"], unexercised: ["r2"] });
  assert.equal((await runTests(agent, "conformance", tests, { strict: true })).verdict, "failed");
});

Deno.test("an agent that accepts no message is inconclusive, though nothing failed", async () => {
  await using mock = serveAgent((seen) => rpcError(seen, -32603, "Out of credit"));
  await using agent = await connect(mock.url);
  const tests = suite(
    `- { fixtures: [reply], steps: [${SEND}] }\n- steps: [{ operation: get_agent_card }]`,
  );
  const { verdict, reason } = await runTests(agent, "conformance", tests, {});
  assert.equal(verdict, "inconclusive");
  assert.match(reason, /no message was accepted.*Out of credit/);
  assert.equal((await runTests(agent, "conformance", tests, { readOnly: true })).verdict, "passed");
});

Deno.test("the 0.3 side of an agent gets the tests of 0.3, with its sections and names", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url, { version: "0.3" });
  const { verdict, bindings, requirements } = await runConformance(agent, { tags: ["tasks"] });
  assert.equal(verdict, "passed");
  assert.ok(bindings.every(({ version, messages }) => version === "0.3" && messages > 0));
  const [rpc, rest] = bindings.map(({ tests }) => tests.find(({ id }) => id === "get-unknown")!);
  assert.deepEqual([rpc.name, rpc.wants, rpc.specRef], [
    "tasks/get of an unknown id gets TaskNotFoundError",
    "TaskNotFoundError (-32001)",
    "A2A 0.3 §8.2, §11.1.5",
  ]);
  assert.equal(rest.specRef, "A2A 0.3 §3.2.3, §8.2, §11.1.5");
  assert.ok(!bindings[0].tests.some(({ id }) => id.startsWith("list-")));
  assert.equal(requirements.about!["not-found"].specRef, "A2A 0.3 §8.2, §11.1.5");
});

Deno.test("refused credentials stop the run, even if only messages are guarded", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  await using guarded = await connect(demo.url, { bearer: "wrong-token" });
  await assert.rejects(runConformance(guarded), { code: "unauthorized" });
  await assert.rejects(run(guarded, says("a", "ok")), { code: "unauthorized" });
  await using mock = serveAgent((seen) =>
    seen.body.method === "GetTask"
      ? rpcError(seen, -32001, "No")
      : new Response("", { status: 401 })
  );
  await using agent = await connect(mock.url);
  await assert.rejects(runConformance(agent), { code: "unauthorized" });
});

Deno.test("a dead interface is one failure, and an agent with no other is unreachable", async () => {
  const gone = `http://127.0.0.1:${closedPort()}`;
  await using mock = serveAgent(echo, (origin) => ({
    ...cardFor(origin),
    supportedInterfaces: [origin, gone]
      .flatMap((url, index) => cardFor(url, index ? "HTTP+JSON" : "JSONRPC").supportedInterfaces),
  }));
  await using agent = await connect(mock.url);
  const { counts, verdict } = await runTests(agent, "conformance", suite(says("a", "ok")), {});
  assert.deepEqual([counts.passed, counts.notRun, counts.errors, verdict], [1, 1, 1, "failed"]);
  await assert.rejects(run(agent, says("a", "ok"), { transports: ["rest"] }), {
    code: "unreachable",
  });
});

Deno.test("a step can go over another binding, and skips if the run has none", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const yaml = "steps: [{ send: hi, transport: other, expect: { text: wrong } }]";
  const { bindings } = await run(agent, yaml, { transports: "all" });
  assert.deepEqual(bindings.map(({ tests }) => tests[0].exchanges[0].binding), [
    "rest",
    "grpc",
    "jsonrpc",
  ]);
  assert.equal((await runOne(agent, yaml)).outcome, "skip");
});

Deno.test("delivery tests skip for an agent off loopback, before anything is sent", async () => {
  await using agent = await connect(cardFor("https://agent.invalid/"));
  const yaml = `steps: [{ send: "{{webhookUrl}}" }, { expect_webhook: { task_id: t } }]`;
  assert.match((await runOne(agent, yaml)).skipReason!, /--webhook-url/);
  await assert.rejects(run(agent, yaml, { webhookUrl: "https://hook.invalid" }), /where to listen/);
  assert.deepEqual(agent.traffic, []);
});

Deno.test("a credential that the agent echoes is in no result, even in part", async () => {
  const token = "s3cret-".repeat(8);
  await using mock = serveAgent((seen) =>
    answer(seen, { message: said(`${"x".repeat(170)} ${seen.headers.get("authorization")}`) })
  );
  await using agent = await connect(mock.url, { bearer: token });
  const yaml = says("a", "ok") + "- steps: [{ send: x, expect: { state: failed } }]";
  const result = await run(agent, yaml);
  assert.equal(result.counts.failed, 2);
  assert.doesNotMatch(JSON.stringify(result), /s3cret/);
});
