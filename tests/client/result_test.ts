import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TaskBuilder } from "../../lib/client/tasks/task_builder.ts";
import { connect } from "../../mod.ts";
import {
  answer,
  cardFor,
  chunk,
  events,
  eventsAtOnce,
  rpcError,
  said,
  serveAgent,
  status,
  task,
} from "../support/agents/mock.ts";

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
      const assembly = new TaskBuilder();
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

const streaming = (sent: unknown[]) => serveAgent((seen) => eventsAtOnce(seen, sent));

Deno.test("an answer that comes as very many status messages is kept whole, and once", async () => {
  async function resultOf(messages: object[]) {
    const updates = messages.map((it, index) =>
      status("WORKING", { ...it, messageId: `m-${index}` })
    );
    await using server = streaming([{ task: task("WORKING") }, ...updates, status("COMPLETED")]);
    await using agent = await connect(server.url);
    return await agent.stream("When?");
  }
  const tokens = (length: number) => Array.from({ length }, (_, index) => ` w${index}`);
  const spoken = (length: number) => tokens(length).map((token) => said(token));

  for (const length of [9999, 10_000, 10_001, 10_098, 10_099, 10_100]) {
    const whole = tokens(length).join("");
    assert.ok((await resultOf([...spoken(length), said(whole)])).text === whole, `${length}`);
  }
  const seat = { ...said(""), parts: [{ data: { seat: 7 } }] };
  const long = await resultOf(spoken(10_350).toSpliced(10_050, 0, seat as never));
  assert.deepEqual([long.text, long.data], [tokens(10_350).join(""), { seat: 7 }]);
  assert.ok(long.task!.history!.length < 200);
  const asked = { ...said("And back?"), role: "ROLE_USER" };
  const second = await resultOf([...spoken(10_050), asked, ...spoken(300)]);
  assert.equal(second.text, tokens(300).join(""));
});

Deno.test("a stream's iterator gives each event once, even to calls that overlap", async () => {
  const sent = [{ task: task("WORKING") }, chunk("a"), chunk("b", true), status("COMPLETED")];
  for (const serve of [streaming, (all: unknown[]) => serveAgent((seen) => events(seen, all))]) {
    await using server = serve(sent);
    await using agent = await connect(server.url);
    const iterator = agent.stream("When?")[Symbol.asyncIterator]();
    const steps = await Promise.all(Array.from({ length: 5 }, () => iterator.next()));
    assert.equal(JSON.stringify(steps.map(({ value }) => value)), JSON.stringify([...sent, null]));
  }
});
