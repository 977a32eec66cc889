import assert from "node:assert/strict";
import * as fc from "fast-check";
import { load } from "npm:js-yaml@5.7.0";
import { yamlText } from "../../lib/terminal/yaml_text.ts";

Deno.test("YAML output reads back as the same value", () => {
  const unit = fc.constantFrom(..." \n\t\r#:-'\"a1.|>\u2028", "word ".repeat(9), "---");
  const text = fc.string({ unit });
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.dictionary(text, fc.array(text)));
  fc.assert(
    fc.property(value, (given) => {
      const json = JSON.stringify(given);
      assert.equal(JSON.stringify(load(yamlText(JSON.parse(json)))), json);
    }),
    { seed: 1, numRuns: 300, examples: [[[" \n"]]] },
  );
});

Deno.test("YAML output quotes what YAML 1.1 would not read as text", () => {
  assert.equal(yamlText(["no", "1:30", "2026-01-31"]), '- "no"\n- "1:30"\n- "2026-01-31"\n');
});

Deno.test("YAML output takes a value as deep and as long as an agent may send", () => {
  assert.equal(yamlText(JSON.parse("[".repeat(256) + "]".repeat(256))), `${"- ".repeat(255)}[]\n`);
  assert.ok(yamlText({ raw: "A".repeat(21e6) }).length > 21e6);
});
