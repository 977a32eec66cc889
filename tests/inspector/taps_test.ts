import assert from "node:assert/strict";
import { connect, startMock } from "../../mod.ts";
import { runInspector, signIn } from "../support/inspector.ts";

Deno.test("a tap's mock has none of the answers of another agent with the same name", async () => {
  await using inspector = await runInspector();
  await using page = await signIn(inspector.url);
  const mocks = [];
  for (const say of ["the old rate", "the new rate"]) {
    await using worker = await startMock({ name: "FX worker", replies: [{ say }] });
    const { body: { id } } = await page.call("POST taps", { address: worker.url });
    const { url } = await page.until("taps", (tap) => tap.id === id);
    await using caller = await connect(url);
    await caller.send(`ask ${mocks.length}`);
    await page.until("traffic", ({ outcome }) => outcome?.includes(say));
    mocks.push(await (await page.request(`api/taps/${id}/mock`)).text());
  }
  assert.match(mocks[1], /the new rate/);
  assert.doesNotMatch(mocks[1], /the old rate/);
});
