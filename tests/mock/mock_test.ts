import assert from "node:assert/strict";
import { connect, LargeInteger, type MockReply, runConformance, startMock } from "../../mod.ts";
import { PAIRS } from "../server/pairs.ts";
import { until } from "../tap/raw.ts";

const ALL = ["jsonrpc", "rest", "grpc"] as const;
const on = (text: string, reply: object) => ({ when: { text }, ...reply }) as MockReply;
const message = (text: string) => ({ messageId: text, role: "ROLE_USER", parts: [{ text }] });
const REPLIES = [
  on("say", { say: ["90 EUR", { data: { amount: 90 } }] }),
  on("direct", { direct: "Hello" }),
  on("refund", {
    ask: "Approve?",
    replies: [on("yes", { say: "Refunded." }), { ask: "Yes or no?" }],
  }),
  on("chunks", { steps: [{ progress: "Looking" }, { wait: "5ms" }, { say: "a " }, { say: "b" }] }),
  on("fail", { fail: "No rates" }),
  on("error", { error: { name: "UnsupportedOperation", message: "Not today" } }),
  on("crash", { error: "InternalError" }),
  on("busy", { times: 2, http: 503 }),
  on("busy", { say: "Free now" }),
  on("hang", { hang: true }),
  on("work", { progress: "Working", hang: true }),
  on("cut", { steps: [{ say: "Part one" }, { cut: true }, { wait: "50ms" }, { say: ", two" }] }),
];

for (const { transport, version } of PAIRS) {
  Deno.test(`a mock does all that its script says, on ${transport} ${version}`, async () => {
    await using mock = await startMock({ replies: REPLIES, transports: [...ALL] });
    await using agent = await connect(mock.url, { transport, version });
    const said = await agent.send("say");
    assert.deepEqual([said.state, said.text, said.data], ["completed", "90 EUR", { amount: 90 }]);
    assert.equal((await agent.send("direct")).state, "message");
    const again = await (await agent.send("refund")).reply("perhaps");
    assert.deepEqual([again.state, again.text], ["input-required", "Yes or no?"]);
    assert.equal((await again.reply("yes")).text, "Refunded.");
    assert.equal((await agent.stream("chunks")).text, "a b");
    assert.equal((await agent.send("fail")).state, "failed");
    await assert.rejects(agent.send("error"), /Not today/);
    const internal = {
      jsonrpc: /\(-32603\)/,
      rest: /failed: (500|InternalError)/,
      grpc: /failed: INTERNAL/,
    };
    await assert.rejects(agent.send("crash"), internal[transport]);
    const working = await agent.send("work", { configuration: { returnImmediately: true } });
    assert.equal((await agent.cancel(working)).state, "canceled");
    assert.deepEqual(agent.traffic.flatMap(({ findings }) => findings), []);

    const once = (text: string, options = {}) =>
      agent.call("send_streaming_message", { message: message(text) }, options);
    for (const _ of [1, 2]) await assert.rejects(once("busy"), ({ wire }) => wire.status === 503);
    assert.equal((await agent.send("busy")).text, "Free now");
    await assert.rejects(once("hang", { timeout: 50 }), { code: "timeout" });
    assert.equal((await agent.stream("cut")).text, "Part one, two");
    const cut = agent.traffic.findLast(({ operation }) => operation === "send_streaming_message")!;
    assert.ok(cut.failure && cut.events.at(-1)!.text.includes("Part one"));
    assert.deepEqual(mock.unanswered, []);
    assert.deepEqual(mock.traffic.flatMap(({ findings }) => findings), []);
  });
}

Deno.test("a plain mock passes the conformance suite, in each version", async () => {
  for (const versions of [undefined, ["0.3"], ["1.0"]] as const) {
    const script = { replies: [{ say: "Hello" }], versions: versions && [...versions] };
    await using mock = await startMock(script, { transports: [...ALL] });
    await using agent = await connect(mock.url);
    const { verdict, bindings } = await runConformance(agent);
    const wrong = bindings.flatMap(({ tests }) => tests).filter(({ failure }) => failure);
    assert.deepEqual(wrong.map(({ id, failure }) => [versions, id, failure!.message]), []);
    assert.deepEqual([verdict, bindings.length], ["passed", 3]);
  }
});

Deno.test("the card has no gRPC unless asked, and suits old callers at any path", async () => {
  await using mock = await startMock({ name: "FX", replies: [{ say: "Hello" }] });
  const card = await (await fetch(`${mock.url}/a2a/fx/.well-known/agent.json`)).json();
  assert.deepEqual([card.name, card.url, card.protocolVersion], ["FX", `${mock.url}/`, "0.3.0"]);
  assert.doesNotMatch(JSON.stringify(card), /GRPC/);
  for (const transport of ["jsonrpc", "rest"] as const) {
    await using agent = await connect(undefined, { endpoint: `${mock.url}/a2a/fx`, transport });
    assert.equal((await agent.send("hi")).text, "Hello");
  }
});

Deno.test("a message that no reply fits fails its task, and names the nearest reply", async () => {
  await using mock = await startMock({
    replies: [
      { when: { text: { icontains: "refund" } }, times: 1, say: "Refunded" },
      { when: { text: { contains: "100 USD" } }, say: "90 EUR" },
      { when: { text: "odd", data: { not: { gt: 1 } } }, say: "Small" },
      ({ text }) => text === "boom" ? assert.fail("No luck") : undefined,
    ],
  });
  await using agent = await connect(mock.url);
  const missed = await agent.send("convert 100 usd");
  assert.equal(missed.state, "failed");
  assert.match(missed.text, /no reply that fits.*replies\[1].when.text.contains.*100 USD/);
  for (const input of ["refund", "refund", ["odd", { data: { a: 1 } }], "boom"]) {
    await agent.send(input);
  }
  assert.deepEqual(mock.unanswered.slice(1).map(({ nearest }) => Object.values(nearest!)), [
    ["replies[0].times", "it fits, but has been used 1 time already", false],
    [
      "replies[2].when.data.not.gt",
      '"gt" needs a number to compare with a number, or a timestamp with a timestamp',
      true,
    ],
    ["replies[3]", "No luck", true],
  ]);
});

Deno.test("a mock sees headers, metadata and 64-bit integers, and gives them back whole", async () => {
  const id = new LargeInteger(1234567890123456789n);
  await using mock = await startMock({
    replies: [
      { when: { data: { id: new LargeInteger(1234567890123456788n) } }, say: "The wrong one" },
      {
        when: { headers: { "X-Team": "blue" }, metadata: { user: "ann" }, data: { id } },
        say: { data: { id } },
      },
    ],
  });
  for (const transport of ["jsonrpc", "rest"] as const) {
    await using agent = await connect(mock.url, { transport, headers: { "x-team": "blue" } });
    const options = { metadata: { user: "ann" } };
    for (
      const result of [agent.send, agent.stream].map((it) =>
        it.call(agent, { data: { id } }, options)
      )
    ) {
      assert.equal(JSON.stringify((await result).data), '{"id":1234567890123456789}');
    }
  }
});

Deno.test("mistakes in a script from code are named before it starts", async () => {
  const replies = [{ sya: "Hello" }] as MockReply[];
  await assert.rejects(
    startMock({ replies }),
    /replies\[0].sya: Unknown key "sya" \(did you mean "say"/,
  );
});

Deno.test("closing a mock ends its waits and its calls", async () => {
  const mock = await startMock({ replies: [{ wait: "1h", http: 500 }] });
  await using agent = await connect(mock.url);
  const call = assert.rejects(agent.send("hi"));
  await until(() => mock.received.length > 0);
  await mock.close();
  await call;
});

Deno.test("messages that arrive together with one id each get their own reply", async () => {
  await using mock = await startMock({ replies: [({ text, data }) => `${text} ${data.n}`] });
  await using agent = await connect(mock.url);
  const cases = Array.from({ length: 12 }, (_, n) => [`text ${n % 3}`, n] as const);
  const answers = await Promise.all(cases.map(async ([text, n]) => {
    const sent = { ...message("same"), parts: [{ text }, { data: { n } }] };
    const { task } = await agent.call("send_message", { message: sent });
    return task!.artifacts![0].parts[0].text;
  }));
  assert.deepEqual(answers, cases.map((it) => it.join(" ")));
});

Deno.test("a part keeps its metadata and file name wherever the protocol has a field for them", async () => {
  const part = { raw: "aGk=", filename: "a.txt", metadata: { thought: false } };
  await using mock = await startMock({ replies: [{ say: part }], transports: [...ALL] });
  for (const { transport, version } of PAIRS) {
    await using agent = await connect(mock.url, { transport, version });
    const isOldProto = version === "0.3" && transport !== "jsonrpc";
    const { task } = await agent.send("hi");
    assert.deepEqual(task!.artifacts![0].parts, [isOldProto ? { raw: part.raw } : part]);
  }
});

Deno.test("a when in code may be async, and times in a function's reply is refused", async () => {
  await using mock = await startMock({
    replies: [
      { when: ({ text }) => Promise.resolve(text === "yes"), say: "Fits" },
      () => ({ times: 1, say: "Once" }),
    ],
  });
  await using agent = await connect(mock.url);
  assert.equal((await agent.send("yes")).text, "Fits");
  assert.match((await agent.send("no")).text, /replies\[1]: a function cannot return "times"/);
});

Deno.test("an HTTP fault keeps its status on gRPC, whatever its headers", async () => {
  const headers = { "Connection": "close", "Keep-Alive": "timeout=5" };
  const replies = [{ http: { status: 503, headers } }];
  await using mock = await startMock({ replies, transports: ["grpc"] });
  await using agent = await connect(mock.url);
  for (const how of ["send", "stream"]) {
    await assert.rejects(async () => await agent[how]("hi"), { a2aCode: "UNAVAILABLE" });
  }
});
