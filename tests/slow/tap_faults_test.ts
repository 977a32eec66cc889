import assert from "node:assert/strict";
import { entriesUnder, type Row, ROWS } from "../conformance/faults/rows.ts";
import { staggered } from "../support/staggered.ts";

/** The tests and rules that do not pass under a fault. */
async function wrongUnder({ fault }: Row, isTapped: boolean) {
  const entries = await entriesUnder(fault, false, isTapped);
  const wrong = entries.filter(({ outcome }) => outcome !== "pass");
  return [...new Set(wrong.map(({ id, outcome }) => `${outcome} ${id}`))].sort().join(", ");
}

/** What a fault's table says must fail. faults_test.ts checks that without a tap. */
function expectedUnder({ fault }: Row) {
  return fault.catches.split(" ").map((id) => `fail ${id}`).sort().join(", ");
}

/** How the outcomes without a tap and with one differ, if they do. */
async function differenceUnder(row: Row) {
  const tapped = await wrongUnder(row, true);
  if (tapped === expectedUnder(row)) return undefined;
  const direct = await wrongUnder(row, false);
  return direct === tapped ? undefined : [row.name, direct, tapped];
}

Deno.test(
  "each faulty agent fails the same tests through a tap as without it",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    // A bridged row repeats a fault of 1.0, and the faults of 0.3 itself have rows of their own.
    // Notifications do not pass through a tap, and waiting for a lost one takes long.
    const rows = ROWS.filter(({ bridged, name }) => !bridged && !name.includes("webhook"));
    const limit = staggered(32);
    const differences = (rows: Row[]) => Promise.all(rows.map((it) => limit(differenceUnder, it)));
    const first = await differences(rows);
    // Under load a test may lose a race with its task, so a difference is tried again.
    const again = await differences(rows.filter((_, index) => first[index]));
    // A tap must remove a card's signature, and any fault in it goes too.
    assert.deepEqual(again.filter(Boolean), [
      ["a signature has no key id", "fail rule/card-signature", ""],
    ]);
  },
);
