// The suite's verdict on an agent must not depend on how the user names it.
import assert from "node:assert/strict";
import { connect, runConformance, startDemoAgent } from "../../mod.ts";

Deno.test("an agent that is named by its endpoint is not judged on a card", async () => {
  await using demo = await startDemoAgent({ transports: ["rest"] });
  await using agent = await connect(undefined, { endpoint: demo.url, transport: "rest" });
  const filter = ["stream-undeclared", "push-undeclared", "version-missing"];
  const { tests } = (await runConformance(agent, { filter })).bindings[0];
  for (const id of filter) {
    assert.match(tests.find((test) => test.id === id).skipReason, /^no card was given/, id);
  }
});

Deno.test("a saved agent's card is asked for where it is served", async () => {
  await using demo = await startDemoAgent({ transports: ["jsonrpc"] });
  await using live = await connect(demo.url);
  await using saved = await connect(live.card, { cardSource: demo.url });
  const { tests } = (await runConformance(saved, { filter: ["card-available"] })).bindings[0];
  assert.equal(tests.find(({ id }) => id === "card-available").outcome, "pass");
});
