/**
 * Runs the official ACTS corpus, which is not part of this repository. It is looked for in the
 * folder that ACTS_CORPUS names, or else in ../shared/acts/corpus beside the checkout.
 */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runScenarios } from "../../conformance/mod.ts";
import { connect, type DemoOptions, startDemoAgent } from "../../mod.ts";

const beside = join(import.meta.dirname!, "../../../shared/acts/corpus");
const corpus = Deno.env.get("ACTS_CORPUS") || (existsSync(beside) ? beside : undefined);

Deno.test("the demo agent passes all of the corpus that applies", { ignore: !corpus }, async () => {
  const configurations: DemoOptions[] = [
    {},
    { requireAuth: true },
    { without: ["streaming", "pushNotifications", "extendedAgentCard"] },
  ];
  const runs = await Promise.all(configurations.map(async (options) => {
    await using demo = await startDemoAgent(options);
    await using agent = await connect(demo.url, { bearer: "itk-valid-token" });
    // Its raw steps carry no credentials, so most of it cannot pass on an agent that wants them.
    const filter = options.requireAuth ? ["SEC-AUTH"] : [];
    return await runScenarios(agent, corpus!, { transports: "all", filter, jobs: 32 });
  }));
  const results = runs.flatMap(({ bindings }) => bindings).flatMap(({ tests }) => tests);
  assert.deepEqual(results.filter(({ failure }) => failure).map(({ id }) => id), []);
  const passed = new Set(results.filter(({ outcome }) => outcome === "pass").map(({ id }) => id));
  const never = results.filter(({ id }) => !passed.has(id) && !id.startsWith("CLIENT-"));
  assert.deepEqual(never.map(({ id }) => id), []);
});
