import assert from "node:assert/strict";
import { REPORT_FORMATS } from "../../conformance/reports/formats.ts";
import { junitReport } from "../../conformance/reports/junit.ts";
import { timingOf } from "../../conformance/runner/trials/statistics.ts";
import { connect } from "../../mod.ts";
import { answer, rpcError, said, serveAgent, status, task } from "../support/agents/mock.ts";
import { a2ash } from "../support/cli.ts";
import { folderWith, marked, run, runOne } from "./scenario_files.ts";
import { stopClock } from "../support/clock.ts";
import { until } from "../tap/raw.ts";

const OK = "steps: [{ send: hi, expect: { text: ok } }]";

/** An agent whose answer to the n-th message, from 0, is what `reply` gives. */
function countingAgent(reply) {
  let count = 0;
  return serveAgent(async (seen) => {
    const result = await reply(count++, seen);
    return result instanceof Response ? result : answer(seen, { message: said(result) });
  });
}

Deno.test("by default 20 trials run at once, and JUnit has their percentiles", async () => {
  const all = Promise.withResolvers();
  await using mock = countingAgent((n) => (n === 19 && all.resolve("ok"), all.promise));
  await using agent = await connect(mock.url, { timeout: "20s" });
  const result = await run(agent, OK, { trials: 20 });
  const { trials, statistics } = result.bindings[0].tests[0];
  assert.equal(trials.passed, 20);
  const property = `<property name="answer_p95_ms" value="${statistics.answer.p95}"/>`;
  assert.ok(junitReport(result).includes(property));
});

Deno.test("trials of all tests run at once, exactly as many as jobs allows", async () => {
  let [open, most, gate] = [0, 0, Promise.withResolvers()];
  // No message is answered until 30 are waiting, which trials that took turns would never reach.
  await using mock = countingAgent(async () => {
    const { promise, resolve } = gate;
    most = Math.max(most, ++open);
    if (open === 30) [open, gate] = [0, (resolve(), Promise.withResolvers())];
    await promise;
    return "ok";
  });
  await using agent = await connect(mock.url, { timeout: "20s" });
  const progress = [];
  const onProgress = (done, total) => progress.push([done, total]);
  const result = await run(agent, `- ${OK}\n- ${OK}`, { trials: 45, jobs: 30, onProgress });
  assert.equal(most, 30);
  assert.deepEqual(result.bindings[0].tests.map(({ trials }) => trials.passed), [45, 45]);
  assert.deepEqual(progress, Array.from({ length: 90 }, (_, i) => [i + 1, 90]));

  let busiest = 0;
  await using slow = countingAgent(async () => {
    busiest = Math.max(busiest, ++open);
    await new Promise((resolve) => setTimeout(resolve, 5));
    return (open--, "ok");
  });
  await using other = await connect(slow.url);
  await run(other, `- ${OK}\n- ${OK}\n- ${OK}`, { trials: 6, jobs: 2 });
  assert.ok(busiest <= 2);
});

Deno.test("failures are grouped by cause, whatever ids and wording they have", async () => {
  await using mock = countingAgent((n, seen) => {
    if (n < 5) return `wrong, in words of its own: ${"x".repeat(n)}`;
    if (n < 8) return rpcError(seen, -32603, `Request ${crypto.randomUUID()} broke after ${n} ms`);
    if (n < 10) return rpcError(seen, -32603, "The model is overloaded");
    return "ok";
  });
  await using agent = await connect(mock.url);
  const result = await run(agent, `trials: 10\nmin_passes: 6\n${OK}`, { trials: 20 });
  const [{ outcome, trials, statistics, failure }] = result.bindings[0].tests;
  assert.deepEqual([outcome, trials], ["fail", { run: 20, passed: 10, needed: 12 }]);
  assert.deepEqual(statistics.causes.map(({ count }) => count), [5, 3, 2]);
  assert.match(failure.message, /wrong, in words/);
  assert.equal(statistics.answer.histogram.reduce((sum, { count }) => sum + count, 0), 15);
  assert.match(REPORT_FORMATS.markdown(result), /- 2 failed: line 3: .*overloaded/);
  assert.match(REPORT_FORMATS.acts(result), /"answer_ms": \{\s*"min"/);
  statistics.answer = timingOf([1, 2]);
  assert.match(REPORT_FORMATS.html(result), /"title":"Time to the answer"/);
});

Deno.test("numbers in an error do not split its cause, but its status does", async () => {
  await using mock = countingAgent((n, seen) => {
    if (n < 9) return new Response(`${n} are waiting`, { status: n < 5 ? 500 : 503 });
    const words = `Limit 30000, Used ${7 ** n}, retry in ${n}.5s. ${"See the docs. ".repeat(20)}`;
    const failed = { state: "TASK_STATE_FAILED", message: said(words) };
    return answer(seen, { task: { ...task("FAILED"), status: failed } });
  });
  await using agent = await connect(mock.url);
  const { statistics } = await runOne(agent, OK, { trials: 15 });
  assert.deepEqual(statistics.causes.map(({ count }) => count), [6, 5, 4]);
});

Deno.test("the wait for a token is not the agent's time", async () => {
  const times = [];
  await using mock = countingAgent(() => "ok");
  const bearer = async () => {
    await new Promise((resolve) => setTimeout(resolve, 200));
    times.push(performance.now());
    return "a-token-1234";
  };
  await using agent = await connect(mock.url, { bearer });
  const { statistics } = await runOne(agent, OK, { trials: 1 });
  assert.ok(statistics.answer.max <= performance.now() - times.at(-1) + 1);
});

Deno.test("a step whose time goes on waiting for a token does not blame the agent", async () => {
  await using mock = countingAgent(() => "ok");
  await using agent = await connect(mock.url, { bearer: () => new Promise(() => {}) });
  const steps = [{ send: "Hi", timeout: "20ms", expect: { within: "10ms" } }];
  const { outcome, failure } = await runOne(agent, JSON.stringify({ name: "Token", steps }));
  assert.deepEqual([outcome, /waited for a token/.test(failure.message)], ["error", true]);
});

Deno.test("an interrupted run keeps the figures of the trials that had ended", async () => {
  const stop = new AbortController();
  await using mock = countingAgent((n) => (n === 3 && stop.abort(), "ok"));
  await using agent = await connect(mock.url);
  const result = await run(agent, OK, { trials: 100, jobs: 1, signal: stop.signal });
  const [{ outcome, trials, statistics }] = result.bindings[0].tests;
  assert.deepEqual([result.verdict, outcome, trials.passed], ["inconclusive", "not-run", 3]);
  assert.ok(statistics.answer.p50 > 0);
});

Deno.test("a gateway's error for one message is a failure of that test", async () => {
  await using mock = countingAgent((_, seen) =>
    seen.body.method === "SendMessage"
      ? new Response("Gateway Timeout", { status: 504 })
      : rpcError(seen, -32001, "No such task")
  );
  await using agent = await connect(mock.url);
  assert.equal((await runOne(agent, OK)).outcome, "fail");
});

Deno.test("endlessly varied errors and findings are counted, not kept", async () => {
  await using mock = countingAgent((n, seen) =>
    n % 20 === 0
      ? rpcError(seen, -32603, `Error ${"x".repeat(n / 20)}`)
      : Response.json({ jsonrpc: "2.0", id: "other", result: { message: said("ok") } })
  );
  await using agent = await connect(mock.url);
  const [{ tests, warnings }] = (await run(agent, OK, { trials: 600, jobs: 20 })).bindings;
  const { causes } = tests[0].statistics;
  assert.deepEqual([causes.length, causes[20].count], [21, 10]);
  assert.match(causes[20].failure.message, /^other causes/);
  assert.deepEqual(warnings.map(({ rule }) => rule.count), [570]);
});

Deno.test("a bound on a percentile fails at its line, and tells the first event from the answer", async () => {
  const sse = (seen, result) =>
    `data: ${JSON.stringify({ jsonrpc: "2.0", id: seen.body.id, result })}\n\n`;
  await using mock = countingAgent((n, seen) => {
    async function* events() {
      yield sse(seen, { task: task("WORKING") });
      if (n % 4 === 0) {
        await until(() => agent.traffic.filter(({ events }) => events[0]).length === n + 4);
        await new Promise((resolve) => setTimeout(resolve, 300));
      }
      yield sse(seen, status("COMPLETED"));
    }
    const body = ReadableStream.from(events()).pipeThrough(new TextEncoderStream());
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  await using agent = await connect(mock.url);
  const bounded = (latency, step = "{ send: hi, stream: true }") =>
    runOne(agent, `trials: 4\nlatency: ${latency}\nsteps: [${step}]`);
  const message = "{ message: { role: ROLE_USER, parts: [{ text: hi }] } }";
  for (const step of [undefined, `{ operation: send_streaming_message, params: ${message} }`]) {
    const { outcome, failure, statistics } = await bounded(
      "{ answer: { p50: 1m, p95: 250ms } }",
      step,
    );
    assert.deepEqual([outcome, marked(failure.position)], ["fail", "250ms"]);
    assert.match(failure.message, /^p95 of the time to the answer was /);
    assert.ok(statistics.firstEvent.max < statistics.answer.max);
  }
  assert.equal((await bounded("{ first_event: { max: 1m } }")).outcome, "pass");
  const idle = "{ assertion: { source: '{{transport}}', match: jsonrpc } }";
  assert.equal((await bounded("{ answer: { max: 1m } }", idle)).outcome, "error");
  await assert.rejects(bounded("{ answer: {} }"), /at least one bound/);
  await assert.rejects(bounded("{ answer: { p90: 1s } }"), /Unknown key "p90"/);
});

Deno.test("a timeout counts as a slow answer, and a quick failure as none", async () => {
  const never = Promise.withResolvers();
  let firsts = 0;
  await using mock = countingAgent(async (_, seen) => {
    const text = seen.body.params.message.parts[0].text;
    if (text === "next" || ++firsts % 4 > 0) return "ok";
    if (text === "hang") return await never.promise;
    return text === "fail" ? answer(seen, { task: task("FAILED") }) : "wrong";
  });
  await using agent = await connect(mock.url);
  using _ = { [Symbol.dispose]: () => never.resolve("late") };
  using clock = stopClock();
  // The last trial's time runs out once the other three have ended.
  const tried = (steps, more = "") =>
    runOne(agent, `trials: 4\nmin_passes: 3\n${more}\nsteps: [${steps}]`, {
      onProgress: (done) => done === 3 && clock.advance(1000),
    });
  const timed = (timing) => timing.histogram.reduce((sum, { count }) => sum + count, 0);

  const hang = "{ send: hang, timeout: 1s }";
  const slow = await tried(hang, "latency: { answer: { p50: 1m, p95: 900ms } }");
  assert.match(slow.failure.message, /^p95 of the time to the answer was over 1(\.0+)? s/);
  assert.deepEqual(slow.statistics.answer.atLeast, ["p95", "p99", "max"]);
  assert.equal((await tried(hang, "latency: { first_event: { max: 1m } }")).outcome, "error");
  assert.equal(timed((await tried("{ send: fail }")).statistics.answer), 3);
  const cut = (await tried("{ send: hi, expect: { text: ok } }, { send: next }")).statistics;
  assert.deepEqual([timed(cut.firstEvent), timed(cut.answer)], [4, 3]);
});

Deno.test("the time to the answer of a step that polls is that of all its attempts", async () => {
  await using mock = countingAgent((n, seen) =>
    answer(seen, task(n < 2 ? "WORKING" : "COMPLETED"))
  );
  await using agent = await connect(mock.url);
  const { statistics } = await runOne(
    agent,
    `trials: 1
steps: [{ operation: get_task, params: { id: t }, repeat: { until: status.state == completed, delay_ms: 60 } }]`,
  );
  assert.ok(statistics.answer.max > 100);
});

Deno.test("a test skips only if all its trials do, and then stops early", async () => {
  await using mock = countingAgent((n) => n === 0 ? "ok" : "busy");
  await using agent = await connect(mock.url);
  const yaml = `trials: 50
steps: [{ id: s, send: hi }, { assertion: { source: '{{s.text}}', match: ok, or_skip: busy } }]`;
  assert.match((await runOne(agent, yaml, { jobs: 1 })).failure.message, /too many.*skipped: busy/);
  const before = mock.requests.length;
  assert.equal((await runOne(agent, yaml, { jobs: 1 })).outcome, "skip");
  assert.equal(mock.requests.length, before + 1);
});

Deno.test("percentiles are by nearest rank, and the histogram has round bars", () => {
  const { histogram, ...figures } = timingOf(Array.from({ length: 200 }, (_, i) => 200 - i));
  assert.deepEqual(figures, { min: 1, p50: 100, p95: 190, p99: 198, max: 200 });
  assert.deepEqual(histogram.slice(0, 2), [{ from: 0, to: 10, count: 9 }, {
    from: 10,
    to: 20,
    count: 10,
  }]);
  assert.deepEqual(timingOf([7.25]).histogram, [{ from: 7, to: 8, count: 1 }]);
  const tail = timingOf([...Array.from({ length: 99 }, (_, i) => 100 + i), 5000]).histogram;
  assert.deepEqual(tail.slice(-2), [{ from: 195, to: 200, count: 4 }, {
    from: 200,
    to: 5005,
    count: 1,
  }]);
});

Deno.test("--trials prints the rates and the percentiles", async () => {
  await using dir = await folderWith({
    "a.yaml": "- steps: [{ send: hi }]\n- steps: [{ send: ho }]",
  });
  const { code, stdout } = await a2ash(["test", dir.path, "-a", "demo", "--trials", "5"]);
  assert.equal(code, 0);
  assert.match(
    stdout,
    /5 of 5 trials passed \(100%\).*\n +rate +[\d.]+ tests a second\n +first event +p50 /,
  );
  assert.match(stdout, /^10 of 10 trials passed \(100%\), [\d.]+ tests a second$/m);
});
