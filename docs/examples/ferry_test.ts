// Run with `deno test -A`. Set AGENT_URL to test an agent of your own in place of the demo agent.
import assert from "node:assert/strict";
import { connect, runConformance, startDemoAgent } from "../../mod.ts";

Deno.test("the ferry agent", async (t) => {
  await using demo = await startDemoAgent();
  await using agent = await connect(Deno.env.get("AGENT_URL") ?? demo.url);

  await t.step("asks for the pier before it books", async () => {
    const asked = await agent.send("book a ferry");
    assert.equal(asked.state, "input-required");
    const booked = await asked.reply("North");
    assert.equal(booked.state, "completed");
    assert.partialDeepStrictEqual(booked.data, { pier: "North" });
    assert.deepEqual(booked.findings, []);
  });

  await t.step("meets the specification", async () => {
    assert.equal((await runConformance(agent)).verdict, "passed");
  });
});
