import assert from "node:assert/strict";
import { showcaseAgent } from "../support/agents/showcase.ts";
import { runInspector, signIn } from "../support/inspector.ts";

Deno.test("the page's chat", async (t) => {
  await using inspector = await runInspector(["demo"]);
  await using page = await signIn(inspector.url);
  const { id } = await page.until("agents", ({ status }) => status === "ready");

  await t.step("sends a malformed message, and shows the agent's refusal", async () => {
    for (const part of ['{"text":5}', '{"raw":[1]}', '{"url":{}}']) {
      const raw = `{"parts":[${part}],"contextId":{}}`;
      await page.call(`POST chat/${id}/messages`, { raw });
      const turn = await page.until("turns", (it) => it.problem && it.sent[0].text === part);
      assert.match(turn.problem.message, /InvalidParamsError/);
      assert.equal(turn.contextId, undefined);
    }
  });

  await t.step("keeps a question open when another task is cancelled", async () => {
    await page.call(`POST chat/${id}/messages`, { text: "slow 600", delivery: "async" });
    const { taskId } = await page.until("turns", ({ status }) => status === "done");
    await page.call(`POST chat/${id}/messages`, { text: "book a ferry" });
    await page.until("agents", ({ waitingTaskId }) => waitingTaskId);
    await page.call(`POST chat/${id}/cancel`, { taskId });
    await page.call(`POST chat/${id}/messages`, { text: "North" });
    const { answer } = await page.until("turns", ({ state }) => state === "completed");
    assert.equal(answer[0].text, "Booked seat 14A from North.");
  });

  await t.step("sends no credential to the new endpoint of an agent with no card", async () => {
    await using first = showcaseAgent();
    await using second = showcaseAgent();
    const settings = { endpoint: `${first.url}/rpc`, transport: "jsonrpc", version: "1.0" };
    const { body: { id } } = await page.call("POST agents", { settings });
    await page.call(`POST agents/${id}/credentials`, { kind: "bearer", value: "for-the-first" });
    for (const [agent, sent] of [[first, "Bearer for-the-first"], [second, null]]) {
      const { revision } = await page.until("agents", (it) => it.id === id && it.credentials[0]);
      const endpoint = `${agent.url}/rpc`;
      const json = { address: "", settings: { ...settings, endpoint } };
      await page.call(`PUT agents/${id}/connection`, json);
      await page.until("agents", (it) => it.revision > revision && it.endpoint?.url === endpoint);
      await page.call(`POST chat/${id}/messages`, { text: endpoint, delivery: "wait" });
      await page.until("turns", (it) => it.status === "done" && it.sent[0].text === endpoint);
      assert.equal(agent.requests.at(-1).headers.get("authorization"), sent);
    }
  });
});
