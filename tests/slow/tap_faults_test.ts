import assert from "node:assert/strict";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { entriesUnder, ROWS } from "../conformance/faults/rows.ts";

/** What does not pass under a fault, without a tap and with one. */
function outcomesOf({ fault, bridged }: typeof ROWS[0]) {
  return Promise.all([false, true].map(async (isTapped) => {
    const entries = await entriesUnder(fault, bridged, isTapped);
    // The bridge to 0.3 leaves notifications in 1.0, so the rules that they break vary with timing.
    const wrong = entries.filter(({ id, outcome }) =>
      outcome !== "pass" && !(bridged && id.startsWith("rule/"))
    );
    return [...new Set(wrong.map(({ id, outcome }) => `${outcome} ${id}`))].sort().join(", ");
  }));
}

Deno.test(
  "each faulty agent fails the same tests through a tap as without it",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    const first = await pLimit(12).map(ROWS, outcomesOf);
    const differing = [];
    for (const [index, row] of ROWS.entries()) {
      // Under load a test may lose a race with its task, so a difference is tried again alone.
      const [direct, tapped] = first[index][0] === first[index][1] ? [] : await outcomesOf(row);
      if (direct !== tapped) differing.push([row.name, direct, tapped]);
    }
    // A tap must remove a card's signature, and any fault in it goes too.
    assert.deepEqual(differing, [["a signature has no key id", "fail rule/card-signature", ""]]);
  },
);
