// FAULT=words runs only the faults with those words in their names. SHOW=1 prints what is said.
import assert from "node:assert/strict";
import { RULES } from "../../../lib/checks/rules.ts";
import { BRIDGED, caughtBy, checkRows, FAULTS, idsIn, QUICK_ROWS } from "./rows.ts";
import { SUITE } from "./suite.ts";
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
  "each quick fault is caught by what it names, and is told in words",
  { sanitizeOps: false, sanitizeResources: false },
  (t) => checkRows(t, QUICK_ROWS),
);
