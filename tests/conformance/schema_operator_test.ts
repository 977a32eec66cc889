import assert from "node:assert/strict";
import { join } from "node:path";
import { evaluate } from "../../conformance/assertions/matcher.ts";
import { runScenarios } from "../../conformance/mod.ts";
import { LargeInteger } from "../../lib/protocol/large_integer.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import { folderWith } from "./scenario_files.ts";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const BOOKING = {
  type: "object",
  required: ["seats"],
  properties: {
    seats: { type: "array", items: { $ref: "#/$defs/seat" } },
    mail: { format: "email" },
    id: { type: "integer" },
  },
  additionalProperties: false,
  $defs: { seat: { type: "string", pattern: "^\\d+[A-F]$" } },
};

Deno.test("a value that breaks a schema is shown at the place where it does", () => {
  const id = new LargeInteger(2n ** 62n + 1n);
  assert.equal(evaluate({ seats: ["14A"], id, mail: undefined }, { schema: BOOKING }), undefined);
  const cases = [
    [{ seats: ["14A", "x"] }, ["data", "seats", 1], /pattern/],
    [{ seats: [], mail: "x" }, ["data", "mail"], /format "email"/],
    [{ seats: [], extra: 1 }, ["data"], /"extra"/],
    [{}, ["data"], /required property "seats"/],
    ["text", ["data"], /Expected "object"/],
  ];
  for (const [value, path, words] of cases) {
    const mismatch = evaluate(value, { schema: BOOKING }, ["data"]);
    assert.deepEqual([mismatch.path, mismatch.problem], [path, undefined]);
    assert.match(mismatch.note, words);
    assert.equal(evaluate(value, { not: { schema: BOOKING } }), undefined);
  }
});

Deno.test("a schema with a mistake passes nothing, negated or not", () => {
  const cases = [
    [{ type: "object", requird: ["a"] }, /did you mean "required"/],
    [{ properties: { a: { typ: "string" } } }, /"typ" is no keyword/],
    [{ properties: { a: { required: true } } }, /"required" cannot be true/],
    [{ type: ["string", null] }, /needs its quotes/],
    [{ type: "int" }, /"type" cannot be/],
    [{ format: "emial" }, /"format" cannot be/],
    [{ properties: { unused: { pattern: "(" } } }, /regular expression/],
    [{ properties: { unused: { $ref: "#/$defs/gone" } } }, /names nothing/],
    [{ $ref: "https://example.invalid/schema" }, /names nothing/],
    [{ required: [], properties: {} }, /checks nothing/],
    [{ then: { required: ["a"] } }, /checks nothing/],
    [{ title: "Booking" }, /checks nothing/],
    [{ $ref: "#" }, /circle/],
    [{ $ref: "#/$defs/a", $defs: { a: { title: "A" } } }, /checks nothing/],
    [{ $schema: "http://json-schema.org/draft-03/schema#", type: "object" }, /no known draft/],
    [{ dependencies: { a: ["b"] } }, /"dependencies" is of draft 7, not 2020-12/],
    [{ items: [{ type: "string" }] }, /"items" is of draft 2019-09/],
    [{ minimum: 1, exclusiveMinimum: true }, /is of draft 4/],
    [{ $schema: DRAFT_7, unevaluatedProperties: false }, /is of draft 2020-12, not 7/],
    [{ $schema: DRAFT_7.replace("07", "04"), properties: { a: { const: 2 } } }, /not 4/],
  ];
  for (const [schema, words] of cases) {
    for (const value of [{ a: 1 }, "text", undefined]) {
      for (const assertion of [{ schema }, { not: { schema } }]) {
        const mismatch = evaluate(value, assertion, ["data"]);
        assert.ok(mismatch, JSON.stringify([value, assertion]));
        if (value) assert.match(mismatch.note ?? mismatch.problem.reason, words);
      }
    }
  }
});

Deno.test("a mistake in a schema is not the agent's, and a choice is reported as one", () => {
  const schema = { type: "object", requird: ["a"] };
  assert.equal(evaluate({ a: 1 }, { schema }, ["data"]).problem.kind, "assertion");
  const anyOf = [{ type: "string" }, { type: "null" }];
  assert.match(
    evaluate({ a: 1 }, { schema: { properties: { a: { anyOf } } } }).note,
    /any subschemas/,
  );
});

Deno.test("a value that fits no choice is described by the choice that it was meant for", () => {
  const pet = (kind, field) => ({
    properties: { kind: { const: kind }, [field]: { type: "integer" } },
    required: [field],
  });
  const schema = { oneOf: [pet("cat", "lives"), pet("dog", "tricks")] };
  const wrong = evaluate({ kind: "cat", lives: "nine", tricks: 1 }, { schema });
  assert.deepEqual(wrong.path, ["lives"]);
  assert.match(evaluate({ kind: "cat", tricks: 1 }, { schema }).note, /required property "lives"/);
  const optional = { anyOf: [{ type: "integer", minimum: 0 }, { type: "null" }] };
  assert.match(evaluate(-1, { schema: optional }).note, /less than 0/);
});

Deno.test("schemas in the forms that Pydantic, Zod, TypeBox and OpenAPI write can be used", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const name = { $id: "Name", type: "string" };
  const node = { $id: "T0", type: "array", items: { $ref: "T0" } };
  const openApi = {
    openapi: "3.0.3",
    paths: { "/": { get: { responses: { 200: { $ref: "elsewhere.yaml" } } } } },
    components: {
      schemas: {
        Seats: { type: "array", items: { $ref: "#/components/schemas/Seat" } },
        Seat: { type: "string", nullable: true, example: "14A" },
        Unused: { type: "file" },
      },
    },
  };
  /** A file, data that fits it, data that does not, and the place in the file. */
  const cases = [
    [{ type: "string", format: "directory-path" }, "/a", 1],
    // What Pydantic and Zod write under a standard format.
    ...[
      ["date-time", "2025-01-02T03:04:05.000678", "2025-01-02"],
      ["date-time", "2025-01-02T03:04:05+01:00", "2025-13-02T03:04:05"],
      ["date-time", "2024-02-29T03:04:05", "2025-02-29T03:04:05Z"],
      ["date-time", "2025-03-31T03:04Z", "2025-04-31T03:04:05"],
      ["uri", "https://x.test/a b", "https://x.test is the link"],
      ["time", "09:00:00", "25:00:00"],
      ["duration", "-P1Y35DT1H1.5S", "PT"],
      ["uri", "https://x.test/a?f[x]=1|2", "x.test/a"],
      ["email", "jörg@müller.de", "a..b@x.test"],
      ["hostname", "a.test.", "a b"],
      ["regex", "(?P<a>x)", 1],
    ].map(([format, good, bad]) => [{ type: "string", format }, good, bad]),
    [{ type: "string", format: "ulid", pattern: "^[0-9A-Z]+$" }, "01A", "01a"],
    [{ type: "string", pattern: String.raw`^[\w-.]+\@\-\\-\p{L}$` }, "a-.@-\\-é", "a,@-\\-é"],
    [{ type: "array", items: [{ type: "string" }], additionalItems: false }, ["a"], ["a", "b"]],
    [{ type: "object", properties: { tree: node } }, { tree: [[[]]] }, { tree: [[1]] }],
    [{ properties: { a: name, b: name, c: { $ref: "Name" } } }, { b: "", c: "" }, { c: 1 }],
    [openApi, ["14A", null], [14], "#/components/schemas/Seats"],
  ];
  const files = cases.map(([file], i) => [`${i}.json`, JSON.stringify(file)]);
  const tests = cases.flatMap(([, good, bad, fragment = ""], i) =>
    [good, bad].map((value) => ({
      steps: [{
        send: [{ data: { value } }],
        expect: { data: { value: { schema: { $ref: `${i}.json${fragment}` } } } },
      }],
    }))
  );
  await using dir = await folderWith({
    ...Object.fromEntries(files),
    "a.yaml": JSON.stringify(tests),
    "b.yaml": JSON.stringify(tests).replace("schemas/Seats", "schemas/Sets"),
  });
  const [{ tests: results }] = (await runScenarios(agent, join(dir.path, "a.yaml"))).bindings;
  assert.deepEqual(results.map(({ outcome }) => outcome), cases.flatMap(() => ["pass", "fail"]));
  await assert.rejects(runScenarios(agent, join(dir.path, "b.yaml")), /names nothing: .*Sets/);
});

Deno.test("a schema has no answer where rounding or a missing type would decide it", () => {
  const [id, next] = [1n, 2n].map((step) => new LargeInteger(2n ** 62n + step));
  const undecided = [
    [next, { maximum: id }],
    [id, { const: next }],
    [id, { multipleOf: 2 }],
    [[id, next], { uniqueItems: true }],
    ["no seat", { required: ["seat"] }],
    ["no seat", { $ref: "#/$defs/a", $defs: { a: { required: ["seat"] } } }],
    [{ seats: [] }, { minItems: 1 }],
    ["-1", { minimum: 0 }],
  ];
  for (const [value, schema] of undecided) {
    for (const assertion of [{ schema }, { not: { schema } }]) {
      assert.ok(evaluate(value, assertion).problem, JSON.stringify(assertion));
    }
  }
  const int64 = { type: "integer", maximum: new LargeInteger(2n ** 63n - 1n) };
  assert.equal(evaluate([id, next], { schema: { items: int64 } }), undefined);
  assert.equal(evaluate(id, { schema: { const: id } }), undefined);
});

Deno.test("a field that is called schema is still a field", () => {
  const form = { schema: { required: ["name"] } };
  assert.equal(evaluate(form, form), undefined);
  assert.equal(evaluate({}, { schema: { absent: true } }), undefined);
  const schema = { type: "object", required: ["seat"] };
  for (const assertion of [{ schema }, { not: { schema } }]) {
    assert.match(evaluate({ schema: "v1", seat: "1A" }, assertion).problem.hint, /\$schema/);
  }
});

Deno.test("each draft is read as it defines its keywords", () => {
  const cases = [
    ["http://json-schema.org/draft-04/schema#", { minimum: 1, exclusiveMinimum: true }, 2, 1],
    ["http://json-schema.org/draft-06/schema#", { exclusiveMinimum: 1 }, 2, 1],
    ["https://json-schema.org/draft-07/schema", { items: [{ const: 1 }] }, [1, 2], [2]],
    ["https://json-schema.org/draft/2019-09/schema", { contains: {}, minContains: 2 }, [1, 2], [1]],
    ["http://json-schema.org/schema#", { prefixItems: [{ const: 1 }] }, [1, 2], [2]],
  ];
  for (const [$schema, keywords, good, bad] of cases) {
    const schema = { $schema, ...keywords };
    assert.equal(evaluate(good, { schema }), undefined, $schema);
    assert.equal(evaluate(bad, { not: { schema } }), undefined, $schema);
  }
});

Deno.test("a schema can be in files, which refer to each other from where they are", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const test = (data, schema) =>
    `- steps: [{ send: [{ data: ${data} }], expect: { data: { schema: ${schema} } } }]\n`;
  const file = "{ $ref: schemas/booking.json }";
  await using dir = await folderWith({
    "a.yaml": test("{ seat: 14A, next: { seat: 2B } }", file) +
      test("{ next: { seat: 2 } }", file) +
      test("{ n: 1 }", "{ properties: { n: { minimum: '{{least}}' }, any: {} } }") +
      test("{ seat: 14A }", "{ $ref: schemas/booking.json, required: [price] }") +
      test("{ id: 1, other: { name: x } }", file),
    "gone.yaml": test("1", "{ $ref: gone.json }"),
    "wrong.yaml": test("1", "{ $ref: schemas/wrong.json }"),
    "schemas/booking.json": "\uFEFF" + JSON.stringify(
      {
        $schema: DRAFT_7,
        $id: "https://example.invalid/booking",
        description: "Made from {{template}}",
        properties: {
          seat: { $ref: "parts.yaml#/definitions/seat" },
          next: { $ref: "#" },
          other: { $ref: "https://example.invalid/booking" },
          id: { enum: [1, 2] },
          name: { minLength: 1 },
        },
      },
      null,
      "\t",
    ).replaceAll("\n", "\r\n"),
    "schemas/parts.yaml":
      "definitions: { seat: { $ref: '#/definitions/text' }, text: { type: string } }",
    "schemas/wrong.json": '{ "requird": ["a"] }',
  });
  const run = (name) => runScenarios(agent, join(dir.path, name), { variables: { least: 2 } });
  const [good, bad, small, narrowed, named] = (await run("a.yaml")).bindings[0].tests;
  assert.equal(good.outcome, "pass", good.failure?.message);
  assert.match(bad.failure.message, /^got 2 at \$\.data\.next\.seat: .*Expected "string"/);
  assert.equal(named.outcome, "pass", named.failure?.message);
  assert.match(narrowed.failure.message, /required property "price"/);
  assert.match(small.failure.message, /1 is less than 2/);
  await assert.rejects(run("gone.yaml"), /gone\.json": no such file/);
  await assert.rejects(run("wrong.yaml"), /did you mean "required"/);
});

Deno.test("a property that is outside `properties` is not taken for an annotation", () => {
  for (const key of ["id", "title", "description"]) {
    const schema = { type: "object", [key]: { type: "string" } };
    assert.match(evaluate({ [key]: 1 }, { schema }).problem.reason, /under "properties"/);
  }
});

Deno.test("a key that is half of an emoji is a failure like any other", () => {
  const schema = { type: "object", additionalProperties: { type: "string" } };
  assert.match(evaluate({ "\ud83d": 1 }, { schema }).note, /Expected "string"/);
});

Deno.test("OpenAPI 3.0's exclusive bounds hold, in a file whose name is escaped", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const expect = { data: { n: { schema: { $ref: "my%20api.yaml#/components/schemas/Share" } } } };
  const tests = [0, 0.5, 1].map((n) => ({ steps: [{ send: [{ data: { n } }], expect }] }));
  const Share = { minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false };
  await using dir = await folderWith({
    "a.json": JSON.stringify(tests),
    "my api.yaml": JSON.stringify({ openapi: "3.0.3", components: { schemas: { Share } } }),
  });
  const { bindings } = await runScenarios(agent, join(dir.path, "a.json"));
  assert.deepEqual(bindings[0].tests.map(({ outcome }) => outcome), ["fail", "pass", "pass"]);
});

Deno.test("a bare file name in place of a schema gets the way to name a file", () => {
  assert.match(evaluate({ seat: "1A" }, { schema: "booking.json" }).note, /\$ref: PATH/);
});
