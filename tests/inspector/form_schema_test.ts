import assert from "node:assert/strict";
import { answerTo, formIn } from "../../repl/inspector/ui/parts/form_schema.ts";

function formOf(properties: object, more = {}) {
  return formIn(JSON.stringify({ type: "object", properties, ...more }))!;
}

Deno.test("a form's optional and referenced fields are answered in their own types", () => {
  const optional = (schema: object) => ({ anyOf: [schema, { type: "null" }], default: null });
  const form = formOf({
    seats: optional({ type: "integer" }),
    pier: optional({ $ref: "#/$defs/Pier" }),
    deck: { oneOf: [{ const: 1, title: "Lower" }, { const: 2, title: "Upper" }] },
    car: { allOf: [{ $ref: "#/$defs/Car" }] },
    either: { anyOf: [{ type: "integer" }, { type: "array" }] },
    loop: { $ref: "#/$defs/Loop" },
    note: {},
  }, {
    $defs: {
      Pier: { enum: ["North", "South"] },
      Car: { type: "object" },
      Loop: { $ref: "#/$defs/Loop" },
    },
  });
  assert.equal(form.fields[2].choices[1].label, "Upper");
  assert.deepEqual(
    JSON.parse(answerTo(form, ["2", "1", "1", '{"long":true}', "[3]", "4", "5"])),
    { seats: 2, pier: "South", deck: 2, car: { long: true }, either: [3], loop: 4, note: "5" },
  );
  assert.throws(() => answerTo(form, { 3: "{" }), /Cannot send "car"/);
});

Deno.test("a form keeps the digits of what it offers and of what is typed", () => {
  const form = formIn(`{ "type": "object", "properties": {
    "a": { "enum": [9007199254740993] }, "b": { "type": "integer", "default": 9007199254740995 },
    "c": { "type": "number" }, "d": { "type": "number" } } }`)!;
  assert.equal(String(form.fields[1].initial), "9007199254740995");
  assert.equal(
    answerTo(form, ["0", "09007199254740997", "-.5", "0"]),
    '{"a":9007199254740993,"b":9007199254740997,"c":-0.5,"d":0}',
  );
});
