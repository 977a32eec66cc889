// The built-in suite on ordinary SDK agents: it finds their real faults, and no others.
import assert from "node:assert/strict";
import { connect, runConformance } from "../../mod.ts";
import { startAgent } from "./agents.ts";

/** How many runs each agent gets. The figures in docs/conformance.md are from 20. */
const RUNS = Number(Deno.env.get("RUNS") ?? 1);

const everywhere = (id: string) => ["jsonrpc", "rest", "grpc"].map((it) => `${it} ${id}`);

const FAULTS = {
  "js-sdk": () => [
    // It refuses A2A-Version: 1.0.1 (§3.6).
    ...everywhere("version-patch"),
    // It accepts a message with no parts (§3.3.2, §5.7).
    ...everywhere("send-no-parts"),
    // It answers -32602 to a request with no method (§9.5).
    "jsonrpc jsonrpc-invalid-request",
  ],
  "py-sdk": (style: string) => [
    // It serves A2A-Version: 1.99, though Major.Minor must match (§3.6.2).
    "jsonrpc version-minor",
    "rest version-minor",
    // The stream of an answer begins with a status update, not the Task (§3.1.2).
    ...style === "question" ? everywhere("rule/stream-first-event") : [],
  ],
};

for (const name of ["js-sdk", "py-sdk"] as const) {
  for (const style of ["message", "task", "question"] as const) {
    for (const delay of [0, 400]) {
      Deno.test(`${name} with a ${style} after ${delay} ms fails only for its faults`, async () => {
        await using server = await startAgent(name, { style, delay });
        for (let run = 0; run < RUNS; run++) {
          await using agent = await connect(server.url);
          const failures = (await runConformance(agent)).bindings.flatMap(({ binding, tests }) =>
            tests.filter(({ blocking }) => blocking)
              .map(({ id, failure }) => [`${binding} ${id}`, failure?.message])
          );
          const found = failures.map(([id]) => id).sort();
          assert.deepEqual(found, FAULTS[name](style).sort(), failures.join("\n"));
        }
      });
    }
  }
}
