import assert from "node:assert/strict";
import { pLimit } from "../../lib/deps/p_limit.ts";
import { entriesUnder, ROWS } from "../conformance/faults/rows.ts";

Deno.test(
  "each faulty agent fails the same tests through a tap as without it",
  { sanitizeOps: false, sanitizeResources: false },
  async () => {
    const limit = pLimit(16);
    const differences = await Promise.all(ROWS.map(({ name, fault, bridged }) =>
      limit(async () => {
        const [direct, tapped] = await Promise.all([false, true].map((isTapped) =>
          entriesUnder(fault, bridged, isTapped).then(
            (all) =>
              [
                ...new Set(
                  all.filter((it) => it.outcome !== "pass").map((it) => `${it.outcome} ${it.id}`),
                ),
              ].sort().join(", "),
            String,
          )
        ));
        return direct === tapped ? [] : [{ name, direct, tapped }];
      })
    ));
    assert.deepEqual(differences.flat(), []);
  },
);
