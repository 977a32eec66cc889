/** Times the same calls to the demo agent over SLIM and over gRPC: `deno run -A tests/bench/slim.ts`. */
import { type Agent, connect } from "../../mod.ts";
import { demoOnSlim, SECRET, spawnNode } from "../support/agents/slim.ts";

await using node = await spawnNode();
await using demo = await demoOnSlim(node.url);

const WORK: Record<string, (agent: Agent) => Promise<unknown>> = {
  "the first call": (agent) => agent.send("hello"),
  "50 calls in sequence": async (agent) => {
    for (let call = 0; call < 50; call++) await agent.send("hello");
  },
  "50 calls at once": (agent) => Promise.all(Array.from({ length: 50 }, () => agent.send("hello"))),
  "a message of 1 MB": (agent) => agent.send("x".repeat(1_000_000)),
};

for (const transport of ["grpc", "slim"] as const) {
  const slim = { endpoint: node.url, secret: SECRET };
  await using agent = await connect(demo.card, { transport, slim });
  for (const [name, work] of Object.entries(WORK)) {
    const started = performance.now();
    await work(agent);
    console.log(`${transport}, ${name}: ${Math.round(performance.now() - started)} ms`);
  }
}
