// What a run of the built-in suite says about an agent as a whole, and about faults that go together.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { RULES } from "../../lib/checks/rules.ts";
import { connect, type RunOptions, startDemoAgent } from "../../mod.ts";
import { ignoring, onTask, recoding, refusing, SETUPS } from "../conformance/faults/fault.ts";
import { LAWFUL_IN_10 } from "../conformance/faults/lawful/v1.ts";
import { type Call, startProxy, type Tampering } from "../conformance/faults/proxy.ts";
import { runSuite, SUITE } from "../conformance/faults/suite.ts";

async function runUnder(fault: Tampering, options: RunOptions = SETUPS.task.run) {
  await using demo = await startDemoAgent();
  await using proxy = startProxy(demo.url, fault);
  await using agent = await connect(proxy.url);
  const run = await runSuite(agent, { transports: ["jsonrpc"], ...options });
  const failed = run.bindings[0].tests.filter(({ failure }) => failure);
  return { ...run, failed, causes: failed.filter(({ sameCauseAs }) => !sameCauseAs) };
}

const ignoringVersion = { request: ({ headers }: Call) => headers.set("a2a-version", "1.0") };

Deno.test("every test has its words, and covers only what exists", () => {
  const ids = [...SUITE.map(({ id }) => id), ...Object.keys(RULES).map((rule) => `rule/${rule}`)];
  for (const { id, sends, wants, fix, covers = [] } of SUITE) {
    assert.ok(sends && wants && fix?.endsWith("."), id);
    assert.deepEqual(covers.filter((other) => !ids.includes(other) || other === id), [], id);
  }
});

Deno.test("one cause is one entry", async () => {
  const cases = [
    ["version-unsupported", ignoringVersion],
    ["get-unknown", recoding(-32001, -32603)],
    ["get-history-length", { on: "get_task", ...ignoring("historyLength") }],
    ["get-ended", { on: "get_task", ...onTask((it) => delete it.artifacts) }],
  ] as const;
  for (const [id, fault] of cases) {
    const { causes, failed, reason } = await runUnder(fault);
    assert.deepEqual(causes.map(({ id }) => id), [id]);
    const musts = failed.filter(({ blocking }) => blocking).length;
    const counted = musts > 1 ? `${musts} MUST tests failed, with 1 cause` : "1 MUST test failed";
    assert.equal(reason, counted);
    assert.equal(causes[0].alsoFails!.length, failed.length - 1);
    assert.ok(failed.length > 1);
  }
});

Deno.test("requests that a validator refuses with one bare status are one entry", async () => {
  const route = () => Response.json({ error: "Invalid request body" }, { status: 400 });
  const filter = ["jsonrpc-parse-error", "jsonrpc-not-a-request", "jsonrpc-unknown-method"];
  const validating = { route: (it: Request) => it.method === "POST" ? route() : undefined };
  const { causes, failed } = await runUnder(validating, { filter });
  const ofTests = (entries: typeof failed) => entries.filter(({ id }) => filter.includes(id));
  assert.deepEqual([ofTests(failed).length, ofTests(causes).length], [3, 1]);
});

Deno.test("a new failure does not hide behind a known one", async () => {
  const baseline = { jsonrpc: { "version-unsupported": "fail" } } as const;
  const { verdict, causes } = await runUnder(ignoringVersion, { tags: ["versions"], baseline });
  assert.equal(verdict, "failed");
  assert.ok(causes.some(({ id, blocking }) => id === "version-minor" && blocking));
});

Deno.test("a failure cites the call that was at fault", async () => {
  const atFault = async (fault: Tampering, options: RunOptions) => {
    const [{ id, failure, exchanges }] = (await runUnder(fault, options)).causes;
    return [id, exchanges.find((it) => it.id === failure!.exchangeId)!.operation];
  };
  const losing = onTask((it) => delete it.artifacts);
  const filter = ["send-latest", "get-ended"];
  assert.deepEqual(await atFault({ on: "get_task", ...losing }, { filter }), [
    "get-ended",
    "get_task",
  ]);
  assert.deepEqual(
    await atFault({ on: "send_message", ...losing }, { filter }),
    ["send-latest", "send_message"],
  );
  assert.deepEqual(
    await atFault(ignoring("configuration", "returnImmediately"), {
      ...SETUPS.slow.run,
      filter: ["/^send-immediately$/"],
    }),
    ["send-immediately", "send_message"],
  );
});

Deno.test("a rule cites the section of the binding that it was broken on", async () => {
  const sections = [];
  for (const binding of ["jsonrpc", "rest"] as const) {
    const fault = { error: (it: { message?: string }) => delete it.message };
    const { failed } = await runUnder(fault, { transports: [binding], filter: ["cancel-unknown"] });
    sections.push(failed.find(({ id }) => id === "rule/error-shape")?.specRef);
  }
  assert.deepEqual(sections, ["A2A §9.5", "A2A §11.6"]);
});

Deno.test("a run in which every task failed is inconclusive, and quotes the agent", async () => {
  const { verdict, reason } = await runUnder({}, { prompt: "fail" });
  assert.equal(verdict, "inconclusive");
  assert.match(reason, /every task failed.*"The timetable is offline"/);
});

Deno.test("tasks that fail only when they overlap are reported, and nothing else is", async () => {
  for (const how of ["a failed task", "an internal error"]) {
    let busyUntil = 0;
    const { failed, verdict } = await runUnder({
      request({ params: { message } }) {
        if (!message?.messageId || !message.role || message.taskId || !message.parts[0]?.text) {
          return;
        }
        if (performance.now() > busyUntil) return void (busyUntil = performance.now() + 400);
        if (how === "an internal error") return refusing(-32603).request();
        message.parts = [{ text: "fail" }];
        message.messageId += "-failed";
      },
    }, { prompt: "slow 0.4" });
    assert.deepEqual([how, failed.map(({ id }) => id), verdict], [
      how,
      ["rule/overlapping-tasks"],
      how === "a failed task" ? "passed" : "inconclusive",
    ]);
    assert.match(
      failed[0].failure!.got!,
      /failed when they overlapped.*"(The timetable is offline|No)"/,
    );
  }
});

Deno.test("a binding that takes no message is named, and is not blamed on overlap", async () => {
  const { verdict, reason, bindings } = await runUnder({
    head: ({ headers }) => headers.delete("content-type"),
    route: ({ url }) =>
      /message:(send|stream)/.test(url) ? new Response("Broken", { status: 500 }) : undefined,
  }, { ...SETUPS.task.run, transports: ["jsonrpc", "rest"] });
  assert.equal(verdict, "failed");
  assert.match(reason, /failed.*; no message was accepted on HTTP\+JSON: .*Broken/);
  assert.ok(
    bindings.every(({ tests }) => tests.every(({ id }) => id !== "rule/overlapping-tasks")),
  );
});

Deno.test("the verdict on an agent of A2A 0.2 says that it was tested as 0.3", async () => {
  const { reason } = await runUnder({
    v03: true,
    card: (card) => card.protocolVersion = "0.2.6",
  }, { tags: ["card"] });
  assert.match(reason, /; the card is of A2A 0\.2, and the tests are those of 0\.3$/);
});

Deno.test("a fault is caught behind a lawful oddity", async () => {
  const reversed = await runUnder({
    ...LAWFUL_IN_10["a list has one task on a page"],
    result: (it) => it.totalSize = it.tasks.length,
  }, { tags: ["list"], behaviors: [] });
  assert.ok(reversed.failed.some(({ id }) => id === "list-counts"));
  const unheard = await runUnder({
    on: "subscribe_to_task",
    result: ({ statusUpdate: it }) => it && (it.status.state = "TASK_STATE_WORKING"),
  }, { ...SETUPS.authorising.run, filter: ["subscribe-broadcast"] });
  assert.equal(unheard.causes[0].id, "subscribe-broadcast");
});

Deno.test("a stream that breaks off is told as that, in the test that wanted another answer", async () => {
  const { causes } = await runUnder({
    route({ url }) {
      if (!url.endsWith(":subscribe")) return;
      const body = new ReadableStream({
        start: (controller) => controller.enqueue(new TextEncoder().encode(": open\n\n")),
        pull: (controller) => setTimeout(50).then(() => controller.error("")),
      });
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    },
  }, { transports: ["rest"], filter: ["subscribe-unknown"] });
  assert.deepEqual([causes[0].outcome, causes[0].failure!.got], [
    "fail",
    "HTTP 200, and then a stream that broke off after 0 events",
  ]);
});

Deno.test("cancelled work that completes after all is not blamed on a refused message", async () => {
  let refused = false;
  const { failed, bindings: [{ tests }] } = await runUnder({
    request({ operation, params }) {
      refused ||= operation === "send_message" && Boolean(params.message?.taskId);
    },
    result(it) {
      if (refused && it.status?.state === "TASK_STATE_CANCELED") {
        it.status.state = "TASK_STATE_COMPLETED";
      }
    },
  }, { ...SETUPS.question.run, filter: ["refusal-ended-task"] });
  assert.deepEqual(failed.filter(({ rule }) => !rule).map(({ id }) => id), []);
  assert.match(
    tests.find(({ id }) => id === "refusal-ended-task").skipReason,
    /went on to complete/,
  );
});
