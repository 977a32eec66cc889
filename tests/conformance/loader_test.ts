import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { loadScenarios, loadTexts } from "../../conformance/loader/load.ts";
import { type Mistake, ScenarioError } from "../../conformance/loader/mistake.ts";
import { codeFrame } from "../../lib/view/code_frame.ts";
import { unpainted } from "../../lib/view/text.ts";
import { generateSchema, SCHEMA_FILE } from "./json_schema.ts";
import { folderWith, marked } from "./scenario_files.ts";

function mistakesIn(yaml: string): readonly Mistake[] {
  try {
    loadTexts({ "a.yaml": yaml });
    return [];
  } catch (error) {
    if (error instanceof ScenarioError) return error.mistakes;
    throw error;
  }
}

const send = (expect: string) => `steps: [{ send: hi, expect: ${expect} }]`;
const get = (rest: string) => `steps: [{ id: g, operation: get_task, ${rest} }]`;
const test = (rest: string) => `${rest}\nsteps: [{ send: hi }]`;

/** A file, the text that must be marked, and what must be said. */
const MISTAKES: [string, string, RegExp][] = [
  ["stpes: [{ send: hi }]", "stpes", /did you mean "steps"/],
  ["test: []", "test", /did you mean "tests"/],
  ["steps: [{ sned: hi }]", "sned", /did you mean "send"/],
  ["steps: [{ send: hi, expcet: {} }]", "expcet", /did you mean "expect"/],
  ["steps: [hello]", "hello", /a step with one of the keys/],
  ["steps: []", "[]", /at least one entry/],
  ["name: x", "name: x", /Missing key "steps"/],
  ["steps:\n  - send:", "send", /Expected text, not nothing/],
  ["steps:\n  - send: {{name}}", "{{name}}", /needs quotes/],
  ["steps:\n  - send: {{name}} there", "there", /needs quotes/],
  ["steps: [{ send: [{ file: gone.pdf }] }]", "gone.pdf", /no such file/],
  ["steps: [{ send: [{ text: a, data: 1 }] }]", "{ text: a, data: 1 }", /exactly one of/],
  [send("{ txet: hi }"), "txet", /did you mean "text"/],
  [send("{ text: { contians: hi } }"), "contians", /did you mean "contains"/],
  [send("{ text: { includes: hi } }"), "includes", /Unknown operator/],
  [send("{ text: { not: { contians: hi } } }"), "contians", /did you mean "contains"/],
  [send("{ data: { a: { not: { contians: hi } } } }"), "contians", /did you mean "contains"/],
  [send("{ state: complted }"), "complted", /did you mean "completed"/],
  [send("{ state: { not: faild } }"), "faild", /did you mean "failed"/],
  [send("{ states: [workng] }"), "workng", /did you mean "working"/],
  [send("{ task: { artifcats: { absent: true } } }"), "artifcats", /did you mean "artifacts"/],
  [send("{ files: { mediaType: a } }"), "mediaType", /this is a list/],
  [send("{ text: [a, b] }"), "[a, b]", /never a list/],
  [send("{ text: { matches: '(' } }"), "'('", /regular expression/],
  [send("{ within: 5 }"), "5", /with its unit/],
  [send("{}"), "expect", /checks nothing/],
  [send("[]"), "[]", /Expected a map/],
  [send("{ text: {} }"), "{}", /checks nothing/],
  [send("{ text: { contains: '' } }"), "''", /checks nothing/],
  [send("{ text: }"), "text", /no value/],
  ["steps: [{ send: hi, capture: { a: dtaa.seat } }]", "dtaa.seat", /did you mean "data"/],
  ["steps: [{ operation: get_tsak }]", "get_tsak", /did you mean "get_task"/],
  [get("params: { historyLenght: 1 }"), "historyLenght", /did you mean "historyLength"/],
  [get("expect: { body: { histroy: { absent: true } } }"), "histroy", /did you mean "history"/],
  [get("expect: { body: { id: { type: strng } } }"), "strng", /takes one of/],
  [get("expect: { body: { history: { count_gt: 1 } } }"), "count_gt", /"count_gte"/],
  [get("expect_error: { error_type: TaskNotFund }"), "TaskNotFund", /Unknown value/],
  [get("expect_error: {}, expect: { body: { id: a } }"), "body", /no body/],
  [get("expect_stream: { min_count: 1 }"), "expect_stream", /does not stream/],
  [get("repeat: { until: done }"), "done", /path == value/],
  [get("skip_if: { reason: x }"), "skip_if", /always skip/],
  [get("assertions: [{ source: x }]"), "{ source: x }", /checks nothing/],
  [
    get(`assertions: [{ source: "{{g.response}}", none: { path: "histroy[*]", match: 1 } }]`),
    `"histroy[*]"`,
    /did you mean "history"/,
  ],
  ["steps: [{ id: a, send: x }, { id: a, send: y }]", "id", /Duplicate step/],
  [`- { id: a, ${send("{ text: x }")} }\n- { id: a, ${send("{ text: x }")} }`, "a", /Duplicate id/],
  [test("fixtures: [finshed]"), "finshed", /did you mean "finished"/],
  [test("preconditions: { capabilities: { streamng: true } }"), "streamng", /"streaming"/],
  [test("trials: 2\nmin_passes: 3"), "3", /cannot pass 3 times/],
  [test("level: mst"), "mst", /did you mean "must"/],
  ["acts_version: 2.0\nsuites: []", "2.0", /version 1\.x/],
  ["name: a\nname: b", "name", /Cannot parse the file/],
  [
    "define_fixtures: { a: [{ fixtures: [a], steps: [{ send: x }] }] }\n" +
    "tests: [{ fixtures: [ a ], steps: [{ send: x }] }]",
    "a",
    /needs itself/,
  ],
];

Deno.test("each mistake is shown once, at its place, with what to do", () => {
  for (const [yaml, text, words] of MISTAKES) {
    const mistakes = mistakesIn(yaml);
    assert.equal(mistakes.length, 1, `${yaml}: ${JSON.stringify(mistakes)}`);
    const [{ position, message, hint }] = mistakes;
    assert.ok(text.startsWith(marked(position)!), `${yaml}: marks ${marked(position)}`);
    assert.match(`${message} ${hint}`, words, yaml);
  }
});

Deno.test("an ACTS step may ask that fields of other versions and spellings are absent", () => {
  for (const field of ["kind", "type", "context_id", "sessionId"]) {
    assert.deepEqual(mistakesIn(get(`expect: { body: { ${field}: { absent: true } } }`)), []);
  }
});

Deno.test("every mistake in a file is reported, in the order of the lines", () => {
  const yaml = `- nmae: a\n  levle: may\n  ${send("{ state: don }")}\n- ${send("{ state: don }")}`;
  const places = mistakesIn(yaml).map(({ position }) => [position.line, position.column]);
  assert.deepEqual(places, [[1, 3], [2, 3], [3, 40], [4, 40]]);
});

Deno.test("values mean what was typed: 1.0, 042, Completed", () => {
  const [{ steps }] = loadTexts({
    "a.yaml": `acts_version: 1.0\nspec_version: 1.0\ntests:\n- max_spec_version: 1.0\n  steps:
    - { send: 1.50, expect: { state: Completed, text: { contains: 042 }, data: { text: 5 } } }
    - { operation: GetTask, headers: { A2A-Version: 1.0 }, expect: { body: { status: { state: Completed } } } }`,
  });
  assert.deepEqual(steps, [{
    id: "step-1",
    send: ["1.50"],
    expect: { state: "completed", text: { contains: "042" }, data: { text: 5 } },
  }, {
    id: "step-2",
    operation: "get_task",
    headers: { "A2A-Version": "1.0" },
    expect: { body: { status: { state: "TASK_STATE_COMPLETED" } } },
  }]);
});

Deno.test("in a tool call, metadata or data, a number stays one whatever its key", () => {
  const json = { id: 42, name: true, tags: [1], protocolVersion: 2 };
  const expect = {
    called: [{ args: json, result: { id: 42 } }],
    steps: [{ done: true }],
    data: json,
  };
  const written = [
    { id: "a", send: [{ data: json }], message_metadata: json, expect },
    { id: "b", approve: true, value: json },
  ];
  const [{ steps: [a, b] }] = loadTexts({ "a.json": JSON.stringify({ steps: written }) });
  assert.deepEqual([a.send[0].data, a.message_metadata, b.value], [json, json, json]);
  assert.deepEqual(a.expect, expect);
});

Deno.test("JSON may be pasted with its closing bracket under the key", () => {
  const [{ steps }] = loadTexts({ "a.yaml": 'steps: [\n  { "send": "hi" }\n]\n' });
  assert.deepEqual(steps[0].send, ["hi"]);
});

Deno.test("fixtures that share what they need are each checked once", () => {
  const recipe = (needs: string) => `[{ fixtures: [${needs}], steps: [{ send: x }] }]`;
  const levels = Array.from({ length: 60 }, (_, n) => `f${n}: ${recipe(`f${n + 1}, f${n + 1}`)}`);
  const yaml = `define_fixtures: { ${levels}, f60: ${recipe("gone")} }\ntests: ${recipe("f0")}`;
  assert.deepEqual(mistakesIn(yaml).map(({ message }) => message), ['Unknown fixture "gone"']);
});

Deno.test("a place in minified JSON keeps its column, and not the whole line", () => {
  const steps = (state: string) => [{ send: "hi", expect: { state } }];
  const json = JSON.stringify(
    [...Array(200).fill("completed"), "don"].map((it) => ({ steps: steps(it) })),
  );
  const [{ position }] = mistakesIn(json);
  assert.deepEqual([position.column, position.text], [json.indexOf('"don"') + 1, '"don"']);
  assert.match(
    unpainted(codeFrame({ ...position, source: position.text })),
    /\| …"don"\n +\| {2}\^{5}$/,
  );
});

Deno.test("tests for a later A2A are left out, whatever keys they have", () => {
  const later = `{ min_spec_version: 1.10, steps: [{ live: {} }] }`;
  const tests = loadTexts({ "a.yaml": `tests: [${later}, { id: now, steps: [{ send: x }] }]` });
  assert.deepEqual(tests.map(({ id }) => id), ["now"]);
});

Deno.test("a folder gives its scenarios in order, however they were saved", async () => {
  await using dir = await folderWith({
    "a.YML": "\uFEFFname: bom\r\nsteps:\r\n  - send: hi\r\n",
    "a2.yaml": "name: cr\rsteps:\r  - send: hi\r",
    "b.json": JSON.stringify({ name: "json", steps: [{ send: "hi" }] }, null, "\t"),
    "c/d.yaml": "---\nname: one\nsteps: [{ send: a }]\n---\nname: one\nsteps: [{ send: b }]\n---\n",
    "data.json": '{ "pages": 3 }',
    ".hidden/e.yaml": "steps: 1",
    "notes.txt": "steps: 1",
  });
  const { tests, ignored } = await loadScenarios([dir.path]);
  assert.deepEqual(tests.map(({ name }) => name), ["bom", "cr", "json", "one", "one"]);
  assert.equal(new Set(tests.map(({ id }) => id)).size, 5);
  assert.deepEqual(ignored, [join(dir.path, "data.json")]);
  await assert.rejects(loadScenarios([join(dir.path, "data.json")]), /Unknown key "pages"/);
});

Deno.test("an included file runs once, with the variables of the file that includes it", async () => {
  await using dir = await folderWith({
    "a.yaml": "variables: { x: inner, y: kept }\ntests: [{ id: t, steps: [{ send: hi }] }]",
    "z.yaml": "variables: { x: outer }\ninclude: [a.yaml, ./a.yaml]",
  });
  const { tests } = await loadScenarios([dir.path]);
  assert.equal(tests.length, 1);
  assert.deepEqual(Object.fromEntries(tests[0].library.variables), { x: "outer", y: "kept" });
});

Deno.test("includes that are missing or form a cycle are named at their line", async () => {
  await using dir = await folderWith({
    "a.yaml": "include:\n  - b.yaml\n  - gone.yaml",
    "b.yaml": "include: [a.yaml]",
  });
  await assert.rejects(loadScenarios([join(dir.path, "a.yaml")]), ({ message }: Error) => {
    assert.match(message, /b\.yaml:1:11: The includes form a cycle: .*a\.yaml → .*b\.yaml → /);
    assert.match(message, /a\.yaml:3:5: Cannot read ".*gone\.yaml": no such file/);
    return true;
  });
});

Deno.test("each limit lets through what is just within it and refuses what is past it", async () => {
  const nested = (depth: number) =>
    `variables: { a: ${"[".repeat(depth)}${"]".repeat(depth)} }\nsteps: [{ send: x }]`;
  assert.deepEqual(mistakesIn(nested(254)), []);
  for (const depth of [255, 20_000]) {
    assert.match(mistakesIn(nested(depth))[0].message, /256 levels/);
  }
  assert.match(mistakesIn("a: &a [*a]")[0].message, /256 levels/);

  const laughs = Array.from(
    { length: 12 },
    (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i},`.repeat(9)}]`,
  );
  assert.match(mistakesIn(["a0: &a0 x", ...laughs].join("\n"))[0].message, /aliases expand/);
  assert.deepEqual(mistakesIn("- <<: &m { steps: [{ send: x }] }\n- *m"), []);
  assert.match(mistakesIn("steps: *nowhere")[0].message, /Unresolved alias/);
  const shared = "- steps: &s [{ send: x }]\n" + "- steps: *s\n".repeat(500);
  assert.equal(loadTexts({ "a.yaml": shared }).length, 501);

  const sized = (bytes: number) => "steps: [{ send: x }]\n#".padEnd(bytes, "x");
  await using dir = await folderWith({ "a.yaml": sized(2 ** 24), "b.yaml": sized(2 ** 24 + 1) });
  assert.equal((await loadScenarios([join(dir.path, "a.yaml")])).tests.length, 1);
  await assert.rejects(loadScenarios([join(dir.path, "b.yaml")]), /larger than 16 MiB/);
});

Deno.test("no document makes the loader throw anything but its list of mistakes", async () => {
  const key = fc.constantFrom(
    ..."tests suites steps send operation raw expect expect_stream expect_error assertion assertions"
      .split(" "),
    ..."body text state events streams skip_if capture params source match not items id __proto__"
      .split(" "),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom<unknown>(
        "get_task",
        "subscribe_to_task",
        "{{a.response}}",
        "",
        1,
        null,
        true,
      ),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value"), { maxKeys: 3 }),
    ),
  }));
  const kind = fc.constantFrom({}, { send: "x" }, { operation: "subscribe_to_task" });
  const step = fc.tuple(kind, fc.dictionary(key, value, { maxKeys: 2 }))
    .map(([a, b]) => ({ steps: [{ ...a, ...b }] }));
  const text = fc.oneof(value, step, step).map((it) => JSON.stringify(it));
  await fc.assert(fc.property(fc.oneof(text, text, fc.string()), (it) => void mistakesIn(it)), {
    seed: 7,
    numRuns: 3000,
  });
});

Deno.test("the JSON Schema is the loader's own", async () => {
  const advice = "run deno run -A tests/conformance/json_schema.ts, then deno fmt";
  assert.deepEqual(JSON.parse(await Deno.readTextFile(SCHEMA_FILE)), generateSchema(), advice);
});
