// Where the demo agent does better than the bare SDK, and what its options do.
import assert from "node:assert/strict";
import { type A2ashError, connect, startDemoAgent } from "../../mod.ts";
import { PAIRS } from "./pairs.ts";

function message(text: string, members = {}) {
  return { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }], ...members };
}

/** Passes for an A2A error of this name, or an error of ours with this code. */
function failsWith(call: PromiseLike<unknown>, expected: string) {
  return assert.rejects(async () => await call, (error: A2ashError) => {
    assert.equal(error.wire?.name ?? error.code, expected);
    return true;
  });
}

/** A webhook that gives the first delivery a 503, and resolves at the one that says "completed". */
function webhook() {
  const deliveries: { headers: Headers; body: Record<string, unknown> }[] = [];
  const completed = Promise.withResolvers<void>();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const text = await request.text();
    deliveries.push({ headers: new Headers(request.headers), body: JSON.parse(text) });
    if (/completed/i.test(text)) completed.resolve();
    return new Response(null, { status: deliveries.length === 1 ? 503 : 204 });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/`,
    deliveries,
    completed: completed.promise,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

for (const pair of PAIRS) {
  const on = `on ${pair.transport} ${pair.version}`;

  Deno.test(`pushes are retried, carry both credentials and fit the version ${on}`, async () => {
    await using hook = webhook();
    await using demo = await startDemoAgent();
    await using agent = await connect(demo.url, pair);
    const asked = await agent.send("book a ferry");
    const authentication = { scheme: "Bearer", credentials: "open-sesame" };
    const config = { taskId: asked.taskId, url: hook.url, token: "my-token", authentication };
    await agent.call("create_push_config", config);
    await asked.reply("North");
    await hook.completed;

    assert.deepEqual(
      hook.deliveries.map(({ body }) => body.kind ?? Object.keys(body)[0]),
      pair.version === "1.0"
        ? ["task", "task", "statusUpdate", "artifactUpdate", "statusUpdate"]
        : Array(5).fill("task"),
    );
    for (const { headers } of hook.deliveries) {
      assert.equal(headers.get("Authorization"), "Bearer open-sesame");
      assert.equal(headers.get("X-A2A-Notification-Token"), "my-token");
    }
  });

  Deno.test(`by default only the extended card needs a token ${on}`, async () => {
    await using demo = await startDemoAgent();
    for (const bearer of [undefined, "wrong-token", "itk-insufficient-token"]) {
      await using agent = await connect(demo.url, { ...pair, bearer });
      await failsWith(agent.extendedCard(), "unauthorized");
      assert.equal((await agent.send("hi")).state, "completed");
    }
    await using agent = await connect(demo.url, { ...pair, bearer: "itk-valid-token" });
    assert.match((await agent.extendedCard()).description, /signed in/);
  });

  Deno.test(`requireAuth refuses strangers and keeps callers apart ${on}`, async () => {
    await using demo = await startDemoAgent({ requireAuth: true });
    await using stranger = await connect(demo.url, pair);
    await using first = await connect(demo.url, { ...pair, bearer: "itk-valid-token" });
    await using second = await connect(demo.url, { ...pair, bearer: "itk-other-token" });
    await failsWith(stranger.send("hi"), "unauthorized");
    await failsWith(stranger.stream("hi"), "unauthorized");
    const { taskId: id } = await first.send("book a ferry");
    await failsWith(second.call("get_task", { id }), "TaskNotFoundError");
    await failsWith(second.call("cancel_task", { id }), "TaskNotFoundError");
    assert.equal((await first.call("get_task", { id })).history?.length, 2);
  });
}

for (const pair of PAIRS.filter(({ version }) => version === "1.0")) {
  const on = `on ${pair.transport}`;

  Deno.test(`invalid requests are refused ${on}`, async () => {
    await using demo = await startDemoAgent();
    await using agent = await connect(demo.url, pair);
    const { taskId } = await agent.send("hi");
    const refused = (call: Promise<unknown>, reason: RegExp) => assert.rejects(call, reason);
    const send = (members: object) =>
      agent.call("send_message", { message: message("a", members) });
    await refused(send({ parts: [] }), /at least one part/);
    await refused(send({ parts: [{}] }), /one of text, raw/);
    await refused(send({ role: "ROLE_AGENT" }), /ROLE_USER/);
    await refused(send({ parts: [{ text: "a", mediaType: "x/y" }] }), /media type "x\/y"/);
    await refused(agent.call("get_task", { id: taskId, historyLength: -1 }), /historyLength/);
    await refused(agent.call("list_tasks", { pageToken: "guess" }), /pageToken/);
    // The task has ended, so nothing could be sent to these even if they were accepted.
    await refused(agent.call("create_push_config", { taskId, url: "nowhere" }), /absolute/);
    await refused(agent.call("create_push_config", { taskId, url: "http://10.0.0.1/" }), /private/);
  });

  Deno.test(`dropped capabilities are refused ${on}`, async () => {
    await using demo = await startDemoAgent({
      without: ["streaming", "pushNotifications", "extendedAgentCard"],
    });
    await using agent = await connect(demo.url, pair);
    const { taskId } = await agent.send("book a ferry");
    await failsWith(agent.call("subscribe_to_task", { id: taskId }), "UnsupportedOperationError");
    await failsWith(agent.call("get_extended_agent_card", {}), "UnsupportedOperationError");
    await failsWith(
      agent.call("create_push_config", { taskId, url: demo.url }),
      "PushNotificationNotSupportedError",
    );
  });

  Deno.test(`a required extension is declared and activated ${on}`, async () => {
    const uri = "https://example.com/ext/v1";
    await using demo = await startDemoAgent({ requiredExtension: uri });
    await using agent = await connect(demo.url, pair);
    assert.equal(agent.card.capabilities.extensions?.[0].required, true);
    await agent.send("hi");
    assert.equal(agent.traffic.at(-1)?.response?.headers["a2a-extensions"], uri);
  });
}

Deno.test("a second message to a working task repeats no chunk", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const story = await agent.send("story", { configuration: { returnImmediately: true } });
  const more = { message: message("go on", { taskId: story.taskId }) };
  // On a busy machine the story may have ended, and then the message is refused.
  await agent.call("send_message", more).catch(() => {});
  assert.equal((await story.wait()).task?.artifacts?.[0].parts.length, 5);
});

Deno.test("a page token outlives a change to the task that it points at", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  await agent.send("book a ferry");
  await agent.send("book a ferry");
  const { tasks: [newest], nextPageToken } = await agent.call("list_tasks", { pageSize: 1 });
  await agent.cancel(newest.id);
  const { tasks } = await agent.call("list_tasks", { pageToken: nextPageToken });
  assert.equal(tasks.length, 1);
  assert.notEqual(tasks[0].id, newest.id);
});

Deno.test("closing stops tasks, streams and deliveries, so the process ends by itself", async () => {
  const script = `
    import { connect, startDemoAgent } from "${import.meta.resolve("../../mod.ts")}";
    const demo = await startDemoAgent();
    for (const transport of ["jsonrpc", "rest", "grpc"]) {
      const agent = await connect(demo.url, { transport });
      const { taskId } = await agent.send("slow 3600", { configuration: { returnImmediately: true } });
      await agent.call("create_push_config", { taskId, url: demo.url + "/hook" });
      agent.call("subscribe_to_task", { id: taskId }).catch(() => {});
      await agent.getTask(taskId);
    }
    await demo.close();`;
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", "--quiet", script],
    signal: AbortSignal.timeout(60_000),
  }).output();
  assert.deepEqual([code, new TextDecoder().decode(stderr), stdout.length], [0, "", 0]);
});
