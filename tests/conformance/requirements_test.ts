import assert from "node:assert/strict";
import { loadSuite } from "../../conformance/engine.ts";
import { RULES } from "../../lib/checks/rules.ts";

const SUITE = loadSuite();
const PAGE = await Deno.readTextFile(new URL("../../docs/requirements.md", import.meta.url));

/** The rows of a table, each with the tests and rules that its last cell names. */
function rowsOf(table: string) {
  return [...table.matchAll(/^\| `([\w-]+)` +\|.*\| (.*?) *\|$/gm)].map(([, id, cell]) => ({
    id,
    cell,
    checks: cell.startsWith("`") ? cell.replaceAll("`", "").split(", ") : [],
  }));
}

const [MUSTS, SHOULDS] = PAGE.split("## SHOULD").map(rowsOf);
const ROWS = [...MUSTS, ...SHOULDS];

Deno.test("each requirement names just the tests that cite it, real rules, or a reason", () => {
  const rules = Object.keys(RULES).map((rule) => `rule/${rule}`);
  for (const { id, cell, checks } of ROWS) {
    const citing = SUITE.filter((test) => test.requirements?.includes(id)).map((test) => test.id);
    assert.deepEqual([id, ...checks.filter((it) => !rules.includes(it))], [id, ...citing]);
    assert.notEqual(cell, "", id);
  }
});

Deno.test("every test cites a section, and only requirements that are on the page", () => {
  for (const { id, spec_ref: section = "", requirements = [] } of SUITE) {
    assert.match(section, /^A2A §\d/, id);
    assert.deepEqual(requirements.filter((it) => !ROWS.some((row) => row.id === it)), [], id);
  }
});

Deno.test("the page counts what is checked, which is at least 80 MUSTs", () => {
  const checked = (rows: typeof ROWS) => rows.filter(({ checks }) => checks.length > 0).length;
  const words = PAGE.replaceAll("\n", " ");
  assert.ok(words.includes(`${checked(MUSTS)} of its ${MUSTS.length} MUSTs`));
  assert.ok(words.includes(`${checked(SHOULDS)} of its ${SHOULDS.length} SHOULDs`));
  assert.ok(checked(MUSTS) >= 80);
});
