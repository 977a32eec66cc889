/** Points on which A2A, HTTP/2 and the official CLI's specification say what a client must do. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { constants, createServer } from "node:http2";
import { connect } from "../../mod.ts";
import { answer, cardFor, events, said, serveAgent, status, task } from "../support/agents/mock.ts";
import { a2ash } from "../support/cli.ts";

const replying = (card?) => serveAgent((seen) => answer(seen, { message: said("ok") }), card);

Deno.test("an interface of another minor version is not taken for 1.0 (A2A §3.6.2)", async () => {
  async function chosen(versions, options = {}) {
    const supportedInterfaces = versions.flatMap((it) =>
      cardFor(`http://localhost/${it}`, "JSONRPC", it).supportedInterfaces
    );
    await using agent = await connect({ ...cardFor(""), supportedInterfaces }, options);
    return new URL(agent.endpoint.url).pathname;
  }
  assert.equal(await chosen(["1.1", "1.10", "0.4", "1.0.1"]), "/1.0.1");
  assert.equal(await chosen(["1.1", "0.3.0"]), "/0.3.0");
  assert.equal(await chosen(["1.1", "1.0"], { version: "1.0" }), "/1.0");
  await assert.rejects(chosen(["1.1"]), { message: /only JSONRPC 1.1/, hint: /--a2a-version/ });
  assert.equal(await chosen(["1.1"], { version: "1.0" }), "/1.1");
});

Deno.test("the API key goes in the scheme whose requirement it meets", async () => {
  const key = (name) => ({ apiKeySecurityScheme: { location: "header", name } });
  const bearer = { httpAuthSecurityScheme: { scheme: "Bearer" } };
  const securitySchemes = { a: key("X-A"), b: key("X-B"), c: key("X-C"), bearer };
  const cases = [
    [[["b"]], {}, "x-b"],
    [[["a", "bearer"], ["c"]], {}, "x-c"],
    [[["b", "bearer"], ["c"]], { bearer: "the-token" }, "x-b"],
    [[["a", "c"]], { headers: { "X-A": "other" } }, "x-c"],
    [[], {}, "x-a"],
  ];
  for (const [ways, options, header] of cases) {
    const securityRequirements = ways.map((names) => ({
      schemes: Object.fromEntries(names.map((name) => [name, {}])),
    }));
    await using server = replying((url) => ({
      ...cardFor(url),
      securitySchemes,
      securityRequirements,
    }));
    await using agent = await connect(server.url, { ...options, apiKey: "the-key" });
    await agent.send("When?");
    const sent = [...server.requests.at(-1).headers].filter(([, value]) => value === "the-key");
    assert.deepEqual(sent, [[header, "the-key"]]);
  }
});

Deno.test("a gRPC call is sent again only if its stream was refused (RFC 9113 §8.7)", async () => {
  const { NGHTTP2_REFUSED_STREAM: REFUSED, NGHTTP2_INTERNAL_ERROR: BROKEN } = constants;
  const resets = [];
  let calls = 0;
  const server = createServer().on("stream", (stream) => {
    calls++;
    stream.on("error", () => {});
    if (resets.length > 0) return stream.close(resets.shift());
    const status = { "grpc-status": "3", "grpc-message": "It ran" };
    stream.respond({ "content-type": "application/grpc", ...status }, { endStream: true });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await using agent = await connect(undefined, {
      endpoint: `grpc://127.0.0.1:${server.address().port}`,
    });
    const cases = [[[REFUSED, REFUSED], /It ran/, 3], [[BROKEN], /./, 1], [
      Array(9).fill(REFUSED),
      /REFUSED/,
      4,
    ]];
    for (const [codes, message, expected] of cases) {
      calls = 0;
      resets.push(...codes);
      await assert.rejects(agent.send("When?"), { message });
      assert.equal(calls, expected);
    }
  } finally {
    server.close();
  }
});

Deno.test("the official CLI's variables, card get --validate and -o jsonl work", async () => {
  await using server = replying();
  const env = { A2ACLI_CONTEXT_ID: "c-9", A2ACLI_TASK_ID: "t-9" };
  const args = ["send", "-a", server.url, "hi", "--task-id", "t-1", "-o", "jsonl"];
  assert.match((await a2ash(args, { env })).stdout, /^\{"message":.*}\n$/);
  const { contextId, taskId } = server.requests.at(-1).body.params.message;
  assert.deepEqual([contextId, taskId], ["c-9", "t-1"]);

  await using faulty = replying((url) => ({ ...cardFor(url), name: 7 }));
  const validate = ({ url }) => a2ash(["card", "get", "--validate", "-a", url]);
  assert.deepEqual([(await validate(server)).code, (await validate(faulty)).code], [0, 1]);
});

Deno.test("a reply sent with --async does not ask the answered question again", async () => {
  const asking = (text) => ({
    ...task(""),
    status: { state: "TASK_STATE_INPUT_REQUIRED", message: said(text) },
  });
  await using server = serveAgent((seen) => {
    const text = seen.body.params.message?.parts[0].text;
    const now = asking(text === "North" ? "Which day?" : "Which pier?");
    return answer(seen, text ? { task: now } : now);
  });
  const reply = (text) => a2ash(["send", "-a", server.url, text, "--task-id", "t-1", "--async"]);
  assert.doesNotMatch((await reply("South")).stderr, /To answer|pier/);
  assert.match((await reply("North")).stderr, /To answer/);
});

Deno.test("a wait straight after an async reply goes past the answered question", async () => {
  const question = said("Which pier?");
  const asking = { ...task(""), status: { state: "TASK_STATE_INPUT_REQUIRED", message: question } };
  let [reply, readings] = [undefined, 0];
  await using server = serveAgent((seen) => {
    const { message } = seen.body.params;
    if (message) [reply, readings] = [message.taskId && message, 0];
    const slow = { ...asking, history: reply ? [question, reply] : [question] };
    if (message) return answer(seen, { task: slow });
    return answer(seen, reply && ++readings > 2 ? task("COMPLETED", "Booked") : slow);
  });
  await using agent = await connect(server.url);
  const asked = await agent.send("Book");
  assert.equal((await agent.wait("t-1")).exchanges.length, 1);

  const configuration = { returnImmediately: true };
  const replied = await asked.reply("North", { configuration });
  assert.equal((await replied.wait({ historyLength: 0 })).text, "Booked");
  await asked.reply("North", { configuration });
  const { stdout } = await a2ash(["task", "get", "t-1", "--wait", "-a", server.url]);
  assert.equal(stdout, "Booked\n");
});

Deno.test("a list of ever new tasks ends with an error", async () => {
  let count = 0;
  await using server = serveAgent((seen) =>
    answer(seen, { tasks: [{ ...task("WORKING"), id: `t${++count}` }], nextPageToken: `p${count}` })
  );
  await using agent = await connect(server.url);
  await assert.rejects(async () => await agent.listTasks(), { code: "limit", message: /no end/ });
  assert.equal(count, 2000);
});

Deno.test("a subscription straight after an async reply goes past the answered question", async () => {
  const question = said("Which pier?");
  const reply = { ...said("North", "m-2"), role: "ROLE_USER" };
  const asking = { state: "TASK_STATE_INPUT_REQUIRED", message: question };
  const slow = { ...task(""), status: asking, history: [question, reply] };
  const booked = status("COMPLETED", said("Booked", "m-3"));
  // Each comment is a write of its own, so together they outlast the wait for late events.
  const pause = Array(200).fill(":\n\n");
  const agents = [
    { streaming: true, sent: [{ task: slow }, ...pause, booked] },
    { streaming: true, sent: [{ task: slow }] },
    { streaming: false },
  ];
  for (const { streaming, sent } of agents) {
    let readings = 0;
    await using server = serveAgent(
      (seen) =>
        seen.body.method === "SubscribeToTask"
          ? events(seen, sent)
          : answer(seen, ++readings > 2 ? task("COMPLETED", "Booked") : slow),
      (origin) => ({ ...cardFor(origin), capabilities: { streaming } }),
    );
    await using agent = await connect(server.url);
    const { state, text } = await agent.subscribe("t-1");
    assert.deepEqual([state, text], ["completed", "Booked"]);
  }
});
