/**
 * How long the conformance suite takes on three bindings of an agent that answers at once. Run it as
 * `deno run -A tests/bench/conformance.ts`.
 */
import { fileURLToPath } from "node:url";
import { table } from "../../lib/view/table.ts";
import { unpainted } from "../../lib/view/text.ts";
import { connect, runConformance } from "../../mod.ts";
import { spawnAgent } from "../support/agents/spawn.ts";

const RUNS = 7;
const AGENTS = { "JavaScript SDK, 1.0": "js_sdk_agent", "JavaScript SDK, 0.3": "js_sdk_03_agent" };
const median = (values: number[]) =>
  `${values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(0)} ms`;

const rows: string[][] = [];
for (const [name, file] of Object.entries(AGENTS)) {
  const script = fileURLToPath(import.meta.resolve(`../support/agents/${file}.ts`));
  await using server = await spawnAgent(Deno.execPath(), ["run", "-A", script]);
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    await using agent = await connect(server.url);
    const started = performance.now();
    await runConformance(agent);
    times.push(performance.now() - started);
  }
  rows.push([name, `${times[0].toFixed(0)} ms`, median(times)]);
}
console.log(unpainted(table(rows, { head: ["Agent", "First run", `Median of ${RUNS}`] })));
