// What the built-in suite does to an agent, as a proxy in front of it sees it.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { connect, type RunOptions, startDemoAgent } from "../../mod.ts";
import { a2ash, spawnCli, tempDir } from "../support/cli.ts";
import { refusing, type Setup, SETUPS, TASK } from "../conformance/faults/fault.ts";
import { type Call, startProxy, type Tampering } from "../conformance/faults/proxy.ts";
import { runSuite } from "../conformance/faults/suite.ts";

const isSend = ({ operation }: Call) => operation?.startsWith("send_");

/** Runs the whole suite on one binding, and gives the result with the calls that it made. */
async function watch(setup: Setup, options: RunOptions = {}, fault?: Tampering) {
  await using demo = await startDemoAgent(setup.demo);
  await using proxy = startProxy(demo.url, fault);
  await using agent = await connect(proxy.url, setup.connect);
  const run = await runSuite(agent, { transports: ["jsonrpc"], ...setup.run, ...options });
  const failed = run.bindings[0].tests.filter(({ blocking }) => blocking).map(({ id }) => id);
  return { run, failed, calls: proxy.calls };
}

/** The states of all the tasks that an agent has. */
async function statesAt(url: string) {
  await using agent = await connect(url);
  const { tasks } = await agent.call("list_tasks", { pageSize: 100 });
  return tasks.map(({ status }) => status.state);
}

Deno.test("at most 20 messages reach the agent, and the run counts them", async () => {
  const asking = { ...SETUPS.guarded, run: { ...SETUPS.guarded.run, ...SETUPS.question.run } };
  for (const setup of [SETUPS.message, SETUPS.extended, SETUPS.guarded, asking]) {
    for (const binding of ["jsonrpc", "rest"] as const) {
      const { run, calls } = await watch(setup, { transports: [binding] });
      const sent = calls.filter(isSend).length;
      assert.ok(sent >= 10 && sent <= 20, `${sent} messages`);
      assert.equal(run.bindings[0].messages, sent);
    }
  }
});

Deno.test("a read-only run sends no message, and still tests the rest", async () => {
  const { run, calls } = await watch(SETUPS.task, { readOnly: true });
  assert.deepEqual(calls.filter(isSend), []);
  assert.equal(run.verdict, "passed");
  assert.ok(run.counts.passed > 30);
});

Deno.test("the prompt is the only text that is sent", async () => {
  const { calls } = await watch({}, { prompt: "Good {{morning}}" });
  const parts = calls.filter(isSend).flatMap(({ params }) => params.message.parts);
  assert.deepEqual(new Set(parts.flatMap(({ text }) => text ?? [])), new Set(["Good {{morning}}"]));
});

Deno.test("it names no task but its own, and leaves none open", async () => {
  await using demo = await startDemoAgent();
  await using owner = await connect(demo.url);
  const theirs = await owner.send("book a ferry");
  await using proxy = startProxy(demo.url);
  await using agent = await connect(proxy.url);
  await runSuite(agent, { ...SETUPS.question.run, transports: ["jsonrpc", "rest"] });
  const said = JSON.stringify(proxy.calls);
  assert.ok(!said.includes(theirs.taskId!) && !said.includes(theirs.contextId!));
  assert.equal((await owner.getTask(theirs)).state, "input-required");
  const open = (await statesAt(demo.url)).filter((state) => !/COMPLETED|CANCELED/.test(state));
  assert.deepEqual(open, ["TASK_STATE_INPUT_REQUIRED"]);
});

Deno.test("its webhooks are its own receiver or a reserved name", async () => {
  for (const setup of [SETUPS.question, SETUPS.bare]) {
    const { calls } = await watch(setup);
    const hosts = calls
      .map(({ params }) =>
        URL.parse((params.configuration?.taskPushNotificationConfig ?? params).url)
      )
      .flatMap((url) => url?.host ?? []);
    assert.equal(new Set(hosts).size, 1);
    assert.match(hosts[0], /^127\.0\.0\.1:\d+$|\.invalid$/);
  }
});

Deno.test("Ctrl-C cancels the tasks that are running", async () => {
  await using demo = await startDemoAgent();
  await using home = await tempDir();
  const args = ["conformance", demo.url, "--transport", "jsonrpc", "--prompt", "slow"];
  const child = spawnCli(args, { home: home.path });
  await child.stdin.close();
  while (!(await statesAt(demo.url)).includes("TASK_STATE_WORKING")) await setTimeout(100);
  child.kill("SIGINT");
  assert.notEqual((await child.output()).code, 0);
  assert.deepEqual(new Set(await statesAt(demo.url)), new Set(["TASK_STATE_CANCELED"]));
});

Deno.test("an agent is blamed for accepting a malformed message, not for echoing it", async () => {
  const { failed } = await watch(SETUPS.task, {}, {
    on: "send_message",
    request({ params: { message } }) {
      if (message.messageId && message.role && message.parts.length > 0) return;
      const status = { state: "TASK_STATE_COMPLETED" };
      return { result: { task: { id: "echo", contextId: "echo", status, history: [message] } } };
    },
  });
  assert.deepEqual(failed, ["send-no-parts"]);
});

Deno.test("an agent may demand its extension of every call", async () => {
  const { failed } = await watch(SETUPS.extended, {}, {
    request: ({ headers }) =>
      headers.has("a2a-extensions") || headers.has("x-a2a-extensions") ||
      refusing(-32008).request(),
  });
  assert.deepEqual(failed, []);
});

Deno.test("an agent may purge the tasks that it cancels", async () => {
  const purged = new Set<string>();
  const { failed } = await watch(SETUPS.question, { filter: ["-ended-task"] }, {
    request: ({ params }) =>
      purged.has(params.message?.taskId ?? params.id) && refusing(-32001).request(),
    result: ({ id }, { operation }) => operation === "cancel_task" && purged.add(id),
  });
  assert.deepEqual([purged.size > 0, failed], [true, []]);
});

Deno.test("an agent that takes no text is inconclusive, not at fault", async () => {
  const { run, failed } = await watch(SETUPS.task, {}, {
    request: ({ params }) =>
      params.message?.parts[0]?.text && params.message.role &&
      params.message.messageId && refusing(-32005).request(),
  });
  assert.deepEqual([failed, run.verdict], [[], "inconclusive"]);
});

Deno.test("an agent is not blamed for listing the malformed message of an earlier run", async () => {
  const history = [{ messageId: "roleless", parts: [{ text: "Hello" }] }];
  const { failed } = await watch(SETUPS.task, { filter: ["list-unfiltered"] }, {
    on: "list_tasks",
    result: ({ tasks }, { params }) => params.contextId || tasks.push({ ...TASK, history }),
  });
  assert.deepEqual(failed.filter((id) => id !== "rule/history-length"), []);
});

Deno.test("an agent may allow one stream a task", async () => {
  let subscriptions = 0;
  const { run } = await watch(SETUPS.question, { filter: ["subscribe-broadcast"] }, {
    on: "subscribe_to_task",
    // The first has hung up by the time that the second comes.
    request: () => ++subscriptions > 2 && refusing(-32004).request(),
  });
  assert.match(run.bindings[0].tests[0].skipReason!, /several subscribers/);
});

Deno.test("a task in a state that A2A does not define is not polled", async () => {
  const withoutPush: Setup = { ...SETUPS.task, demo: { without: ["pushNotifications"] } };
  const { failed, calls } = await watch(withoutPush, {}, {
    text: (it) => it.replaceAll("TASK_STATE_COMPLETED", "completed"),
  });
  assert.ok(failed.includes("rule/enum-value"));
  assert.ok(calls.filter(({ operation }) => operation === "get_task").length < 100);
});

Deno.test("a failure says what happened, in which call, and how to see it again", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  await using proxy = startProxy(demo.url, {
    on: "cancel_task",
    request: async ({ ask, params }) => {
      const { result } = await ask("GetTask", params);
      const status = { state: "TASK_STATE_REJECTED" };
      return result ? { result: { ...result, status } } : refusing(-32002).request();
    },
  });
  const flags = ["--bearer", "itk-valid-token", "--other-bearer", "itk-other-token"];
  const { stdout } = await a2ash(["conformance", proxy.url, ...flags]);
  const about = (id: string) => stdout.split("\n\n").find((it) => it.includes(`--filter ${id} `))!;
  assert.match(about("cancel-sticks"), /got +TASK_STATE_REJECTED from CancelTask, and then/);
  assert.match(about("cancel-sticks"), /--transport jsonrpc --bearer TOKEN --other-bearer TOKEN/);
  assert.doesNotMatch(about("bindings-errors"), /--transport/);
  assert.doesNotMatch(stdout, /{{|\.acts\.yaml/);
});

Deno.test("the command exits 1 on a fault, 0 on a good 0.3 agent, and 4 on refused credentials", async () => {
  await using demo = await startDemoAgent();
  await using guarded = await startDemoAgent({ requireAuth: true });
  await using faulty = startProxy(demo.url, { envelope: (json) => delete json.jsonrpc });
  await using old = startProxy(demo.url, { v03: true });
  const cases = [
    [faulty.url, 1, /FAIL Every response has "jsonrpc": "2.0"/],
    [old.url, 0, /PASSED/],
    [guarded.url, 4, /401/],
  ] as const;
  const flags = ["--bearer", "wrong-token", "--filter", "get-unknown"];
  await Promise.all(cases.map(async ([url, status, words]) => {
    const { code, stdout, stderr } = await a2ash(["conformance", url, ...flags]);
    assert.equal(code, status, stdout + stderr);
    assert.match(stdout + stderr, words);
  }));
});
