import assert from "node:assert/strict";
import { connect } from "../../mod.ts";
import { answer, serve, task } from "../support/agents/mock.ts";
import { stopClock } from "../support/clock.ts";
import { until } from "../tap/raw.ts";

Deno.test("each call on one agent has its own timeout, whatever the others have", async () => {
  const release = Promise.withResolvers<void>();
  await using server = serve(async (seen) => {
    if (seen.body.params.id !== "quick") await release.promise;
    return answer(seen, task("COMPLETED"));
  });
  await using agent = await connect(undefined, { endpoint: server.url });
  const patient = agent.getTask("slow", { timeout: "1h" });
  await agent.getTask("quick");
  const order: string[] = [];
  using clock = stopClock();
  const [last, first, second] = [300, 100, 200].map((timeout) =>
    agent.getTask("slow", { timeout }).catch(({ message }) => order.push(/\d+/.exec(message)![0]))
  );
  await until(() => server.requests.length === 5);
  for (const [ended, call] of [first, second, last].entries()) {
    clock.advance(100);
    await call;
    assert.deepEqual(order, ["100", "200", "300"].slice(0, ended + 1));
  }
  release.resolve();
  assert.equal((await patient).state, "completed");
});

Deno.test("a script that never closes its agent still ends", async () => {
  await using server = serve((seen) => answer(seen, { task: task("COMPLETED", "Nine") }));
  const code = `import { connect } from "${import.meta.resolve("../../mod.ts")}";
    const agent = await connect(undefined, { endpoint: "${server.url}" });
    console.log((await agent.send("When?")).text, (await agent.send("When?")).text);`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", code],
    signal: AbortSignal.timeout(60_000),
  }).output().then((output) => (assert.ok(output.success), output));
  assert.equal(new TextDecoder().decode(stdout), "Nine Nine\n");
});
