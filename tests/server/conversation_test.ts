import assert from "node:assert/strict";
import { type Agent, connect, data, type Result, startDemoAgent } from "../../mod.ts";
import { PAIRS } from "./pairs.ts";

function summary({ state, text, data, files }: Result) {
  return { state, text, data, files: files.map(({ mediaType }) => mediaType) };
}

function result(state: string, text: string, data?: unknown, files: string[] = []) {
  return { state, text, data, files };
}

async function converse(agent: Agent) {
  const asked = await agent.send("Book me on the nine o'clock");
  const booked = await asked.reply("North");
  assert.equal(booked.taskId, asked.taskId);
  const working = await agent.send("slow", { configuration: { returnImmediately: true } });
  return [
    asked,
    booked,
    await agent.send(["Ahoj, světe", data({ pages: 3 })]),
    await agent.stream("Tell a story"),
    await agent.send("hello"),
    await agent.send("file"),
    await agent.send("fail"),
    await agent.send("slow 0.01"),
    await working.cancel(),
  ].map(summary);
}

for (const pair of PAIRS) {
  Deno.test(`a conversation gives the same results on ${pair.transport} ${pair.version}`, async () => {
    await using demo = await startDemoAgent();
    await using agent = await connect(demo.url, pair);
    assert.deepEqual(await converse(agent), [
      result("input-required", "Which pier?"),
      result("completed", "Booked seat 14A from North.", { pier: "North", seat: "14A" }),
      result("completed", "Echo: Ahoj, světe", { pages: 3 }),
      result(
        "completed",
        "Once upon a time, a small ferry set out in thick fog. " +
          "It followed the bell of the north pier, and everyone was home for tea.",
      ),
      result("message", "Hello! I am the demo agent."),
      result("completed", "", undefined, ["text/csv"]),
      result("failed", "The timetable is offline"),
      result("completed", "Done after 0.01 s."),
      result("canceled", ""),
    ]);
    assert.deepEqual(agent.traffic.flatMap(({ findings }) => findings), []);
  });
}
