// The built-in suite on ordinary SDK agents: it finds the faults that it says they have, and no others.
import assert from "node:assert/strict";
import { STOCK_SDKS } from "../../conformance/explain/stock_sdks.ts";
import { connect, runConformance } from "../../mod.ts";
import type { AgentStyle } from "../support/agents/spawn.ts";
import { type AgentName, startAgent } from "./agents.ts";
import { startFramework } from "./frameworks.ts";

/** How many runs each agent gets. */
const RUNS = Number(Deno.env.get("RUNS") ?? 1);

const STYLES: AgentStyle[] = (["message", "task", "question"] as const)
  .flatMap((style) => [{ style }, { style, delay: 400 }]);

const AGENTS: Record<string, [AgentName, AgentStyle[]]> = {
  "JavaScript SDK 1.3.0": ["js-sdk", STYLES],
  "Python SDK 1.4.1": ["py-sdk", STYLES],
  "Go SDK 2.7.0": ["go-sdk", [{}]],
  "JavaScript SDK 0.3.14": ["js-sdk-0.3", STYLES],
  "Python SDK 0.3.26": ["py-sdk-0.3", STYLES],
};

/** Faults that show only when a cancellation meets the end of the work, or with push turned off. */
const SELDOM = ["cancel-sticks", "cancel-lasts", "push-undeclared-code"];

for (const [sdk, { faults }] of Object.entries(STOCK_SDKS)) {
  Deno.test(`the ${sdk} fails for its known faults, and no others`, async (t) => {
    const [name, styles] = AGENTS[sdk];
    const unseen = new Set(Object.keys(faults)).difference(new Set(SELDOM));
    for (const style of styles) {
      await t.step(JSON.stringify(style), async () => {
        await using server = await startAgent(name, style);
        for (let run = 0; run < RUNS; run++) {
          await using agent = await connect(server.url);
          const failed = (await runConformance(agent)).bindings
            .flatMap(({ binding, tests }) => tests.map((test) => ({ ...test, binding })))
            .filter(({ failure }) => failure);
          failed.forEach(({ id }) => unseen.delete(id));
          const unknown = failed.filter(({ failure }) => !failure!.note?.includes(sdk));
          assert.deepEqual(
            unknown.map((it) => `${it.binding} ${it.id}: ${it.failure!.message}`),
            [],
          );
        }
      });
    }
    assert.deepEqual([...unseen], []);
  });
}

Deno.test("Strands gets a verdict on A2A 0.3, and fails only for the faults of its SDK", async () => {
  await using server = await startFramework("strands");
  await using agent = await connect(server.url);
  const { verdict, counts, bindings: [{ version, tests }] } = await runConformance(agent);
  assert.deepEqual([verdict, version], ["failed", "0.3"]);
  assert.ok(counts.passed > 60);
  const unknown = tests.filter(({ failure }) =>
    failure && !failure.note?.includes("Python SDK 0.3")
  );
  assert.deepEqual(unknown.map(({ id }) => id), []);
});
