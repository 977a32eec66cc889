// FAULT=words runs only the faults with those words in their names. SHOW=1 prints what is said.
import assert from "node:assert/strict";
import { RULES } from "../../../lib/checks/rules.ts";
import { pLimit } from "../../../lib/deps/p_limit.ts";
import { BRIDGED, caughtBy, entriesUnder, FAULTS, idsIn, ROWS, SUITE } from "./rows.ts";
import { V03_FAULTS } from "./tables/v03.ts";

Deno.test("every rule has a fault, and every test has one in each version that it is for", () => {
  const native = Object.entries(V03_FAULTS);
  const rules = Object.keys(RULES).map((rule) => `rule/${rule}`);
  const all = new Set([...SUITE.map(({ id }) => id), ...rules]);
  assert.deepEqual([...caughtBy([...FAULTS, ...native]).symmetricDifference(all)], []);
  assert.deepEqual([...new Set(idsIn("1.0")).difference(caughtBy(FAULTS))], []);
  assert.deepEqual([...new Set(idsIn("0.3")).difference(caughtBy([...BRIDGED, ...native]))], []);
});

Deno.test(
  "each fault is caught by what it names, and is told in words",
  { sanitizeOps: false, sanitizeResources: false },
  async (t) => {
    const limit = pLimit(16);
    const rows = [...ROWS];
    // A test that waits in vain for a notification takes longest, so those start first.
    const waits = ({ fault }: typeof rows[0]) => Number(/push-/.test(fault.catches));
    const run = ({ fault, bridged }: typeof rows[0]) =>
      limit(entriesUnder, fault, bridged)
        .catch((error) => [{ id: "", outcome: "", race: false, words: `${error}` }]);
    const runs = rows.sort((a, b) => waits(b) - waits(a)).map(async (row) => {
      const entries = await run(row);
      // On a busy machine a task may end before a test can act on it. That says nothing of the test.
      return entries.some(({ race }) => race) ? await run(row) : entries;
    });
    for (const [index, { name, fault: { catches } }] of rows.entries()) {
      await t.step(name, async () => {
        const entries = await runs[index];
        const told = entries.map(({ id, outcome, words }) => `${outcome} ${id}: ${words}`).join(
          "\n",
        );
        if (Deno.env.has("SHOW")) console.log(told);
        for (const id of catches.split(" ")) {
          const caught = entries.some((it) => it.id === id && it.outcome === "fail");
          assert.ok(caught, `${id} did not fail:\n${told}`);
        }
        assert.doesNotMatch(told, /{{|\$\.|"(exists|absent|one_of|matches)"/);
      });
    }
  },
);
