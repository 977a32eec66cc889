import assert from "node:assert/strict";
import { allRequirements } from "../../conformance/explain/requirements.ts";
import { loadSuite } from "../../conformance/suites/mod.ts";
import { generatePage, PAGE_FILE, rowsOf } from "./requirements_page.ts";

Deno.test("every test cites a section, and only requirements that exist", () => {
  for (const { id, version, spec_ref: section = "", v03, requirements = [] } of loadSuite()) {
    assert.match(section, version === "0.3" ? /^A2A 0\.3 §\d/ : /^A2A §\d/, id);
    if (v03) assert.match(v03.spec_ref ?? "", /^§\d/, id);
    assert.deepEqual(requirements.filter((it) => !allRequirements().has(it)), [], id);
  }
});

Deno.test("each requirement is checked in each version that has it, or says why not", () => {
  for (const version of ["1.0", "0.3"] as const) {
    const unclear = rowsOf(version).filter(({ checks, unchecked }) =>
      !checks.length === !unchecked
    );
    assert.deepEqual(unclear.map(({ id }) => `${version} ${id}`), []);
  }
});

Deno.test("the page of requirements is up to date", () => {
  const unpadded = (page: string) => page.replace(/ +/g, " ").replace(/-+/g, "-").split("\n");
  assert.deepEqual(
    unpadded(Deno.readTextFileSync(PAGE_FILE)),
    unpadded(generatePage()),
    "run deno run -A tests/conformance/requirements_page.ts, then deno fmt",
  );
});
