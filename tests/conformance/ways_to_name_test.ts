// The suite's verdict on an agent must not depend on how the user names it.
import assert from "node:assert/strict";
import { connect, runConformance, startDemoAgent } from "../../mod.ts";

Deno.test("a saved agent's card is asked for where it is served", async () => {
  await using demo = await startDemoAgent({ transports: ["jsonrpc"] });
  await using live = await connect(demo.url);
  await using saved = await connect(live.card, { cardSource: demo.url });
  const { tests } = (await runConformance(saved, { filter: ["card-available"] })).bindings[0];
  assert.equal(tests.find(({ id }) => id === "card-available").outcome, "pass");
});
