import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Assembly } from "../../lib/client/assembly.ts";
import { connect } from "../../mod.ts";
import {
  answer,
  cardFor,
  chunk,
  enveloped,
  events,
  rpcError,
  said,
  type Seen,
  serveAgent,
  status,
  task,
} from "../agents/mock.ts";

const asking = (question: string, id: string, text?: string) => ({
  ...task("INPUT_REQUIRED", text),
  status: { state: "TASK_STATE_INPUT_REQUIRED", message: said(question, id) },
});

Deno.test("after a reply, the answer holds only what that turn added", async () => {
  const first = {
    ...asking("Which pier?", "m-1", "Two boats go."),
    history: [said("Which pier?")],
  };
  const more = [{ artifactId: "a-1", parts: [{ text: "Two boats go." }, { text: "Booked." }] }];
  const turns = [first, { ...first, artifacts: more }, {
    ...task("COMPLETED"),
    artifacts: more,
    history: first.history,
  }];
  await using server = serveAgent((seen) => answer(seen, { task: turns.shift() }));
  await using agent = await connect(server.url);
  const one = await agent.send("When?");
  const two = await one.reply("North");
  const three = await two.reply("Thanks");
  assert.deepEqual([one.text, two.text, three.text], ["Two boats go.\nWhich pier?", "Booked.", ""]);
  assert.equal(three.task!.artifacts![0].parts.length, 2);
});

Deno.test("a task continued by its id alone leaves out its earlier turns too", async () => {
  const artifacts = [...task("WORKING", "Old").artifacts!, {
    artifactId: "a-2",
    parts: [{ text: "New" }],
  }];
  await using server = serveAgent((seen) =>
    answer(
      seen,
      seen.body.method === "GetTask"
        ? asking("Pier?", "m-1", "Old")
        : { task: { ...task("COMPLETED"), artifacts } },
    )
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.send("North", { taskId: "t-1" })).text, "New");
});

Deno.test("a streamed reply does not stop at the question that it answers", async () => {
  await using server = serveAgent((seen) =>
    seen.body.method === "SendMessage"
      ? answer(seen, { task: asking("Pier?", "m-1") })
      : events(seen, [
        { task: asking("Pier?", "m-1") },
        ...Array(250).fill(":\n"),
        chunk("Booked"),
        status("COMPLETED"),
      ])
  );
  await using agent = await connect(server.url);
  const result = await agent.stream("North", { after: await agent.send("Book") });
  assert.deepEqual([result.state, result.text], ["completed", "Booked"]);
});

Deno.test("an answer that comes only as tokens, or only in the history, is not lost", async () => {
  const tokens = ["At ", "nine."].map((text, n) => status("WORKING", said(text, `m-${n}`)));
  const history = [{ ...said("When?", "m-0"), role: "ROLE_USER" }, said("At nine.")];
  await using server = serveAgent((seen) =>
    seen.body.method === "SendMessage"
      ? answer(seen, { task: { ...task("COMPLETED"), history } })
      : events(seen, [{ task: task("WORKING") }, ...tokens, status("COMPLETED")])
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.send("When?")).text, "At nine.");
  assert.equal((await agent.stream("When?")).text, "At nine.");
});

Deno.test("a dropped stream is resumed by subscribing, with the chunks that were missed", async () => {
  await using server = serveAgent((seen) =>
    seen.body.method === "SubscribeToTask"
      ? events(seen, [
        { task: task("WORKING", "The ferry leaves ") },
        chunk("at nine.", true),
        status("COMPLETED"),
      ])
      : events(seen, [{ task: task("WORKING") }, chunk("The ferry "), 'data: {"half'], "reset")
  );
  await using agent = await connect(server.url);
  const { text, findings } = await agent.stream("When?");
  assert.deepEqual([text, findings.map(({ rule }) => rule)], ["The ferry leaves at nine.", [
    "stream-cut",
  ]]);
});

Deno.test("an agent that does not stream is polled instead", async () => {
  await using server = serveAgent(
    (seen) =>
      seen.body.method === "SendMessage"
        ? answer(seen, { task: task("COMPLETED", "Nine") })
        : rpcError(seen, -32004, "No"),
    (origin) => ({ ...cardFor(origin), capabilities: {} }),
  );
  await using agent = await connect(server.url);
  assert.equal((await agent.stream("When?")).text, "Nine");
});

Deno.test("assembly joins each artifact's chunks since its last replacement", async () => {
  const update = fc.record({
    id: fc.constantFrom("a", "b", "c"),
    text: fc.string({ minLength: 1 }),
    append: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(update, { minLength: 1 }), (updates) => {
      const sent = updates.map(({ id, text, append }) => chunk(text, append, id));
      const untouched = structuredClone(sent);
      const assembly = new Assembly();
      const wanted = new Map<string, string>();
      for (const event of sent) assembly.add(event);
      for (const { id, text, append } of updates) {
        wanted.set(id, (append ? wanted.get(id) ?? "" : "") + text);
      }
      const joined = assembly.task!.artifacts!.map((
        { artifactId, parts },
      ) => [
        artifactId,
        parts.map(({ text }) => text).join(""),
      ]);
      assert.deepEqual(joined, [...wanted]);
      assert.deepEqual(sent, untouched);
    }),
    { seed: 1 },
  );
});

Deno.test("a streamed reply that drops after the old question is followed up", async () => {
  await using server = serveAgent((seen) => {
    if (seen.body.method === "SendMessage") return answer(seen, { task: asking("Pier?", "m-1") });
    if (seen.body.method === "GetTask") return answer(seen, task("COMPLETED", "Booked"));
    if (seen.body.method === "SubscribeToTask") return rpcError(seen, -32004, "It has ended");
    return events(seen, [{ task: asking("Pier?", "m-1") }], "reset");
  });
  await using agent = await connect(server.url);
  assert.equal((await agent.stream("North", { after: await agent.send("Book") })).text, "Booked");
});

Deno.test("an answer that comes as very many status messages is kept whole", async () => {
  const tokens = Array.from({ length: 10_350 }, (_, index) => ` w${index}`);
  const updates = tokens.map((token, index) => status("WORKING", said(token, `m-${index}`)));
  const body = (seen: Seen) =>
    [{ task: task("WORKING") }, ...updates, status("COMPLETED")]
      .map((event) => `data: ${JSON.stringify(enveloped(seen, event))}\n\n`).join("");
  await using server = serveAgent((seen) => events(seen, [body(seen)]));
  await using agent = await connect(server.url);
  const result = await agent.stream("When?");
  assert.equal(result.text, tokens.join(""));
  assert.ok(result.task!.history!.length < 200);
});

Deno.test("a stream's iterator gives each event once, even to calls that overlap", async () => {
  const sent = [{ task: task("WORKING") }, chunk("a"), chunk("b", true), status("COMPLETED")];
  await using server = serveAgent((seen) => events(seen, sent));
  await using agent = await connect(server.url);
  const iterator = agent.stream("When?")[Symbol.asyncIterator]();
  const steps = await Promise.all(Array.from({ length: 5 }, () => iterator.next()));
  assert.deepEqual(
    steps.map(({ value }) => JSON.stringify(value)),
    [...sent, undefined].map((it) => JSON.stringify(it)),
  );
});
