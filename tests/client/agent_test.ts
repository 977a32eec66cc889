import assert from "node:assert/strict";
import { connect, data, file, listen, startDemoAgent } from "../../mod.ts";
import { answer, cardFor, serveAgent, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";
import { stopClock } from "../support/clock.ts";

const AT_ONCE = { configuration: { returnImmediately: true } };

for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
  for (const version of ["1.0", "0.3"] as const) {
    Deno.test(`every operation works on ${transport} ${version}`, async (t) => {
      await using demo = await startDemoAgent();
      await using agent = await connect(demo.url, {
        transport,
        version,
        bearer: "itk-valid-token",
      });

      await t.step("a reply continues a waiting task, and then its context", async () => {
        const asked = await agent.send("book a ferry");
        const booked = await asked.reply("North");
        const next = await booked.reply("Thanks");
        assert.deepEqual([asked.state, asked.text], ["input-required", "Which pier?"]);
        assert.deepEqual([booked.state, booked.taskId], ["completed", asked.taskId]);
        assert.deepEqual(booked.data, { pier: "North", seat: "14A" });
        assert.notEqual(next.taskId, booked.taskId);
        assert.equal(next.contextId, asked.contextId);
        const texts = (await agent.history(booked)).map(({ parts }) => parts[0].text);
        assert.deepEqual(texts.slice(0, 4), ["book a ferry", "Which pier?", "North", booked.text]);
      });

      await t.step("text, data and bytes survive the trip", async () => {
        const bytes = new Uint8Array([0, 255, 254, 62]);
        const value = { deck: [1, null, { a_b: "渡船" }] };
        const echo = await agent.send([
          "Größe 🚢",
          data(value),
          file(bytes, { filename: "a.png" }),
        ]);
        assert.deepEqual([echo.text, echo.data], ["Echo: Größe 🚢", value]);
        assert.deepEqual([echo.files[0].bytes, echo.files[0].mediaType], [bytes, "image/png"]);
      });

      await t.step("a stream gives its events, and then the same answer as a send", async () => {
        const stream = agent.stream("story");
        const [events, sent] = await Promise.all([Array.fromAsync(stream), agent.send("story")]);
        assert.ok(events.filter(({ artifactUpdate }) => artifactUpdate).length > 1);
        assert.equal((await stream).text, sent.text);
      });

      await t.step("a subscriber and a webhook both see a cancellation", async () => {
        const running = await agent.send("slow", AT_ONCE);
        await using receiver = await listen({ agent, task: running });
        const [{ id }] = await agent.listPushConfigs(running);
        assert.equal((await agent.getPushConfig(running, id!)).url, receiver.url);
        const subscription = agent.subscribe(running);
        for await (const event of subscription) if (event.task) await running.cancel();
        assert.equal((await subscription).state, "canceled");
        const { event } = (await Array.fromAsync(receiver)).at(-1)!;
        assert.equal((event.task ?? event.statusUpdate)!.status.state, "TASK_STATE_CANCELED");
        await receiver.close();
        assert.deepEqual(await agent.listPushConfigs(running), []);
      });

      await t.step("waiting polls a task to its end", async () => {
        const running = await agent.send("slow 0.1", AT_ONCE);
        assert.equal((await running.wait()).state, "completed");
      });

      await t.step("tasks are listed by state, where the version can", async () => {
        const listing = Promise.resolve(agent.listTasks({ state: "canceled" }));
        if (version === "0.3") return await assert.rejects(listing, /0\.3 does not have it/);
        assert.deepEqual((await listing).map(({ status }) => status.state), [
          "TASK_STATE_CANCELED",
        ]);
      });

      await t.step("the extended card has its 1.0 form", async () => {
        const card = await agent.extendedCard();
        assert.deepEqual([card.name, card.supportedInterfaces[0].protocolBinding], [
          "Demo Agent",
          "JSONRPC",
        ]);
      });

      await t.step("an error has its A2A name", async () => {
        const error = await agent.getTask("no such/task?").catch((error) => error);
        assert.deepEqual([error.code, error.wire.name], ["agent", "TaskNotFoundError"]);
      });

      await t.step("the traffic is all logged, lawful and masked", () => {
        assert.ok(agent.traffic.length > 20);
        assert.deepEqual(agent.traffic.flatMap(({ findings }) => findings), []);
        assert.ok(!JSON.stringify(agent.traffic).includes("itk-valid-token"));
      });
    });
  }

  Deno.test(`a timeout or an abort on ${transport} keeps the task and the agent`, async () => {
    await using demo = await startDemoAgent();
    await using agent = await connect(demo.url, { transport });
    const running = await agent.send("slow", AT_ONCE);
    using clock = stopClock();
    const error = await (async () => {
      for await (const _ of agent.subscribe(running, { timeout: 50 })) clock.advance(50);
    })().catch((error) => error);
    assert.deepEqual([error.code, error.task.id], ["timeout", running.taskId]);

    const controller = new AbortController();
    await assert.rejects(async () => {
      for await (const _ of agent.subscribe(running, controller)) {
        controller.abort(new Error("Enough"));
      }
    }, /Enough/);
    assert.equal((await running.cancel()).state, "canceled");
  });
}

Deno.test("the interface's tenant and the required extensions go with every call", async () => {
  for (const binding of ["JSONRPC", "HTTP+JSON"]) {
    await using server = serveAgent((seen) => answer(seen, task("COMPLETED")), (origin) => ({
      ...cardFor(origin),
      supportedInterfaces: [{
        url: `${origin}/a2a/`,
        protocolBinding: binding,
        protocolVersion: "1.0",
        tenant: "north pier",
      }],
      capabilities: { extensions: [{ uri: "urn:a:1", required: true }, { uri: "urn:b:1" }] },
    }));
    await using agent = await connect(server.url, { extensions: ["urn:c:1"] });
    await agent.call("GetTask", { id: "t-1", historyLength: 0 });
    const { url, body, headers } = server.requests.at(-1)!;
    assert.equal(headers.get("a2a-extensions"), "urn:a:1,urn:c:1");
    if (binding === "JSONRPC") {
      assert.deepEqual(body.params, { tenant: "north pier", id: "t-1", historyLength: 0 });
    } else assert.equal(url.pathname + url.search, "/a2a/north%20pier/tasks/t-1?historyLength=0");
  }
});

Deno.test("a listing pages by itself, and stops at its limit", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  await Promise.all(Array.from({ length: 130 }, () => agent.send("Count me")));
  assert.equal(new Set((await agent.listTasks()).map(({ id }) => id)).size, 130);
  assert.equal((await agent.listTasks({ limit: 101 })).length, 101);
});

Deno.test("downloads stay in their folder and overwrite nothing", async () => {
  const names = [
    "../../escape.txt",
    "C:\\notes\\.profile",
    "a\u001b[2J.txt",
    "escape.txt",
    undefined,
  ];
  await using server = serveAgent((seen) => {
    if (seen.method === "GET") return new Response("linked");
    const parts = names.map((filename, n) => ({
      raw: btoa(`file ${n}`),
      filename,
      mediaType: "text/csv",
    }));
    const artifacts = [{
      artifactId: "a-1",
      parts: [...parts, { url: `${seen.url.origin}/x/map.svg` }],
    }];
    return answer(seen, { task: { ...task("COMPLETED"), artifacts } });
  });
  await using agent = await connect(server.url);
  await using dir = await tempDir();
  const paths = await (await agent.send("Files")).download(dir.path);
  assert.deepEqual(
    paths.map((path) => path.slice(dir.path.length + 1)),
    ["escape.txt", "profile", "a_[2J.txt", "escape-2.txt", "file.csv", "map.svg"],
  );
  assert.deepEqual([paths[0], paths[5]].map((path) => Deno.readTextFileSync(path)), [
    "file 0",
    "linked",
  ]);
  assert.equal([...Deno.readDirSync(dir.path)].length, 6);
});

Deno.test("a webhook takes only deliveries with its path and no wrong token", async () => {
  await using receiver = await listen();
  const post = async (url: string, headers = {}) => {
    const response = await fetch(url, {
      method: "POST",
      headers,
      body: JSON.stringify({ task: task("WORKING") }),
    });
    await response.body?.cancel();
    return response.status;
  };
  assert.equal(await post(new URL(receiver.url).origin), 404);
  assert.equal(await post(receiver.url, { authorization: "Bearer guessed" }), 401);
  assert.equal(await post(receiver.url, { authorization: `Bearer ${receiver.config.token}` }), 200);
  assert.equal(await post(receiver.url), 200);
  await receiver.close();
  const rules = (await Array.fromAsync(receiver)).map(({ findings }) =>
    findings.map(({ rule }) => rule)
  );
  assert.deepEqual(rules, [[], ["push-credentials"]]);
});
