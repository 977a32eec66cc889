/** Cards like those of real agents. They were written for this project, and are model-labelled. */
import assert from "node:assert/strict";
import { linesOf, placeFinder } from "../../lib/checks/json_positions.ts";
import { checkCard } from "../../mod.ts";
import expected from "./cards.expected.json" with { type: "json" };

for (const [name, { version, valid, faults }] of Object.entries(expected)) {
  Deno.test(`the card ${name} gets its version, verdict and faults`, async () => {
    const text = await Deno.readTextFile(new URL(`cards/${name}`, import.meta.url));
    const report = checkCard(JSON.parse(text));
    const paths = report.findings.filter(({ level }) => level === "error").map(({ path }) => path);
    assert.deepEqual(
      [report.version, report.valid, [...new Set(paths)].sort()],
      [version, valid, faults.map(({ path }) => path).sort()],
    );
    for (const { path } of report.findings.filter(({ rule }) => rule === "field-casing")) {
      const { line, column, length } = placeFinder(text)(path);
      const marked = linesOf(text)[line - 1].slice(column - 1, column - 1 + length);
      assert.equal(JSON.parse(marked), path.split(".").at(-1));
    }
  });
}
