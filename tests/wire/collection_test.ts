import assert from "node:assert/strict";
import { events, serveAgent, task } from "../support/agents/mock.ts";

Deno.test("a silent stream can be aborted after a garbage collection", async () => {
  await using mock = serveAgent((seen) => events(seen, [{ task: task("WORKING") }], "hang"));
  const code = `
    import { connect } from "${import.meta.resolve("../../mod.ts")}";
    const agent = await connect("${mock.url}");
    const stop = new AbortController();
    setTimeout(() => Deno.exit(2), 20_000);
    try {
      for await (const _ of agent.stream("Hello", { signal: stop.signal })) {
        setTimeout(() => (gc(), setTimeout(() => (gc(), stop.abort(new Error("Stop"))))));
      }
    } catch (error) {
      console.log(error.message);
    }
    Deno.exit();`;
  const args = ["eval", "--v8-flags=--expose-gc", code];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout), "Stop\n");
});
