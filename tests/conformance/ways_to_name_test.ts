// The suite's verdict on an agent must not depend on how the user names it, or its callers.
import assert from "node:assert/strict";
import { connect, runConformance, startDemoAgent } from "../../mod.ts";
import { closedPort } from "../support/servers.ts";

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

Deno.test("an address that is mapped or typed still serves the versions on the card", async () => {
  await using demo = await startDemoAgent({ transports: ["jsonrpc"] });
  await using live = await connect(demo.url);
  const inside = `http://127.0.0.1:${closedPort()}`;
  const card = JSON.parse(JSON.stringify(live.card).replaceAll(new URL(demo.url).origin, inside));
  for (const options of [{ mapOrigin: { [inside]: demo.url } }, { endpoint: demo.url }]) {
    await using agent = await connect(card, options);
    const filter = ["version-missing", "version-legacy"];
    const { tests } = (await runConformance(agent, { filter })).bindings[0];
    const outcomes = filter.map((id) => tests.find((test) => test.id === id).outcome);
    assert.deepEqual(outcomes, ["skip", "pass"]);
  }
});

Deno.test("isolation is tested only with a second caller whom the agent lets in", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  await using agent = await connect(demo.url, { bearer: "itk-valid-token" });
  const cases = [
    ["itk-other-token", /^pass$/],
    ["expired-token-1", /does not accept the other caller/],
    ["itk-valid-token", /are your own/],
  ] as const;
  for (const [bearer, wanted] of cases) {
    const run = await runConformance(agent, { filter: ["isolation-get"], other: { bearer } });
    for (const { tests } of run.bindings) {
      const { skipReason, outcome } = tests.find(({ id }) => id === "isolation-get");
      assert.match(skipReason ?? outcome, wanted);
    }
  }
});

Deno.test("permissions are tested only with a limited token that the agent knows", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  await using agent = await connect(demo.url, { bearer: "itk-valid-token" });
  const filter = ["auth-permission", "extended-card-permission"];
  const cases = [["itk-insufficient-token", /^pass$/], ["expired-token-1", /not accept/]] as const;
  for (const [bearer, wanted] of cases) {
    const { bindings } = await runConformance(agent, { filter, limited: { bearer } });
    const results = bindings.flatMap(({ tests }) => tests.filter(({ id }) => filter.includes(id)));
    assert.equal(results.length, 6);
    for (const { skipReason, outcome } of results) assert.match(skipReason ?? outcome, wanted);
  }
});

Deno.test("a version among the user's headers does not reach a test's raw request", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url, { headers: { "A2A-Version": "1.0" } });
  const { bindings: [{ tests }] } = await runConformance(agent, { filter: ["version-legacy"] });
  assert.equal(tests.find(({ id }) => id === "version-legacy").outcome, "pass");
});
