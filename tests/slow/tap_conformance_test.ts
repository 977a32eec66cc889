import assert from "node:assert/strict";
import { connect, runConformance, startDemoAgent, startTap } from "../../mod.ts";

async function outcomesAt(url: string, version: "1.0" | "0.3") {
  await using agent = await connect(url, { version, bearer: "itk-valid-token" });
  const { verdict, bindings } = await runConformance(agent, {
    other: { bearer: "itk-other-token" },
    limited: { bearer: "itk-insufficient-token" },
  });
  const failed = bindings.flatMap(({ binding, tests }) =>
    tests.filter(({ failure }) => failure).map(({ id, failure }) => [binding, id, failure!.message])
  );
  return { verdict, bindings: bindings.length, failed };
}

// tests/slow/tap_faults_test.ts does the same for each faulty agent of the fault tables.
for (const version of ["1.0", "0.3"] as const) {
  Deno.test(`a good agent passes the conformance suite through a tap, in ${version}`, async () => {
    await using demo = await startDemoAgent({ requireAuth: true });
    await using tap = await startTap(demo.url);
    const outcomes = await outcomesAt(tap.url, version);
    assert.deepEqual(outcomes, { verdict: "passed", bindings: 3, failed: [] });
    // The suite is a caller that makes mistakes on purpose, and none of them is the agent's.
    const blamed = tap.traffic.flatMap(({ findings }) => findings).filter(({ by }) =>
      by !== "caller"
    );
    assert.deepEqual(blamed, []);
  });
}
