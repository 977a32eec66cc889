/** Scenarios that look as if they checked something, run on an agent that they should not pass. */
import assert from "node:assert/strict";
import { connect } from "../../mod.ts";
import { answer, events, said, serveAgent, status, task } from "../support/agents/mock.ts";
import { marked, run, runOne } from "./scenario_files.ts";

const DATA =
  `{"exists":false,"error":"bad","tags":["Admin"],"price":"12.50","id":1234567890123456789,
  "rows":[],"people":[{"age":3},{}],"trip":{"error":"late"}}`;

/** Its answer depends on the text. For any that is not named here, it is `ERROR` with data. */
function brokenAgent() {
  return serveAgent((seen) => {
    const { method, params } = seen.body;
    const text = params?.message?.parts[0].text;
    if (!method) return new Response("<h1>Oops</h1>", { status: 500 });
    if (method === "GetTask") return answer(seen, params.id === "hollow" ? {} : task("WORKING"));
    if (method === "ListTasks") return answer(seen, { tasks: [], nextPageToken: "again" });
    if (method === "SendStreamingMessage") {
      const failing = [{ task: task("WORKING") }, status("FAILED", said("boom"))];
      return events(seen, { empty: [], junk: ["data: hello\n\n"] }[text] ?? failing);
    }
    if (text === "fail") return answer(seen, { task: task("FAILED", "boom") });
    if (text === "guard") return answer(seen, { task: task("AUTH_REQUIRED", "sign in") });
    if (text === "refuse") return answer(seen, { task: task("REJECTED") });
    if (text === "mute") return answer(seen, { task: task("COMPLETED") });
    if (text === "accent") return answer(seen, { task: task("COMPLETED", "cafe\u0301") });
    if (text === "odd") return answer(seen, { task: task("EXPLODED", "ok") });
    const artifacts = [{ artifactId: "a", parts: [{ text: "ERROR" }, { data: "DATA" }] }];
    const result = { task: { ...task("COMPLETED"), artifacts } };
    const json = JSON.stringify({ jsonrpc: "2.0", id: seen.body.id, result });
    return new Response(json.replace('"DATA"', DATA), {
      headers: { "content-type": "application/json" },
    });
  });
}

const expect = (what, text = "hi") => `steps: [{ send: ${text}, expect: ${what} }]`;
const named = (check) => `steps: [{ id: s, send: hi }, { assertion: { ${check} } }]`;
const until = (condition, id = "t-1") =>
  `steps: [{ operation: get_task, params: { id: ${id} },
    repeat: { until: "${condition}", max_attempts: 2, delay_ms: 1 } }]`;
const stream = (text, checks = "") =>
  `steps: [{ operation: send_streaming_message, ${checks}
    params: { message: { role: ROLE_USER, parts: [{ text: ${text} }] } } }]`;
const getTask = (id, body) =>
  `steps: [{ operation: get_task, params: { id: ${id} }, expect: { body: ${body} } }]`;
const sendCall = (body) =>
  `steps: [{ operation: send_message, expect: { body: ${body} },
    params: { message: { role: ROLE_USER, parts: [{ text: hi }] } } }]`;
const fixture = (...recipes) =>
  `define_fixtures: { booking: [${recipes}] }\ntests: [{ fixtures: [booking], steps: [{ send: hi }] }]`;
const FAILING_RECIPE = "{ steps: [{ send: fail, expect: { state: completed } }] }";
const NOT_W = expect("{ text: { not: { contains: '{{w}}' } } }");

/** A scenario, how it must end (`mistake` is at load time), and what it must say. */
const REFUSED = [
  [expect("{ data: { exists: true } }"), "error", /both an operator and a field.*\$exists/],
  [expect("{ data: { error: { not: { contains: [bad, worse] } } } }"), "error", /takes one text/],
  [expect("{ data: { error: { not: { matches: '(?i)BAD' } } } }"), "mistake", /\(\?i:text\)/],
  [expect("{ data: { error: { not: { match: bad } } } }"), "error", /did you mean.*"matches"/],
  [expect("{ data: { tags: { not: { icontains: admin } } } }"), "error", /needs text/],
  [expect("{ data: { tags: { not: Admin } } }"), "error", /type string, not array/],
  [expect("{ data: { price: { not: { gt: 10 } } } }"), "error", /needs a number/],
  [expect("{ data: { price: { gt: 10 } } }"), "fail", /got "12.50" "gt" needs a number/],
  [expect("{ data: { eror: { not: bad } } }"), "error", /nothing at \$.data.eror/],
  [expect("{ data: { not: { status: error } } }"), "error", /nothing at \$.data.status/],
  [expect("{ task: { metadata: { flag: { not: bad } } } }"), "error", /no such value/],
  [expect("{ data: { '{{key}}': { absent: true } } }"), "mistake", /not replaced in a key/],
  [expect("{ text: { not: { count: 0 } } }"), "mistake", /needs a list/],
  [expect("{ files: { not: { icontains: secret } } }"), "mistake", /needs text/],
  [expect("{ data: { id: 1234567890123456700 } }"), "fail", /got 1234567890123456789/],

  [expect("{ task: { id: { exists: true } } }", "fail"), "fail", /got "failed"/],
  [expect("{ task: { status: { state: { exists: true } } } }", "fail"), "fail", /got "failed"/],
  [expect("{ states: [working] }", "fail"), "fail", /got "failed": boom/],
  [expect("{ states: { count_gte: 1 } }", "fail"), "fail", /got "failed"/],
  ["steps: [{ send: odd }]", "fail", /got "unknown"/],
  [expect("{ state: { not: input-required } }", "fail"), "fail", /expect state: failed/],
  [expect("{ state: { not: failed } }", "refuse"), "fail", /got "rejected"/],
  [expect("{ state: { exists: true } }", "fail"), "fail", /got "failed"/],
  ["steps: [{ send: guard }]", "fail", /expect state: auth-required/],
  [expect("{ state: { not: failed }, text: { not: x } }", "guard"), "fail", /got "auth-required"/],
  ["steps: [{ send: guard }, { send: guard }]", "fail", /got "auth-required"/],
  ["steps: [{ send: guard }, { send: hi, new: true }]", "fail", /got "auth-required"/],

  [sendCall("{ task: { artifacts: [] } }"), "fail", /got a list of 1/],
  [sendCall("{ message: {} }"), "fail", /got nothing at \$.body.message/],
  [stream("hi", "expect_stream: { final_event: { task: {} } },"), "fail", /got nothing/],
  [`variables: { none: [] }\n${expect("{ data: { tags: '{{none}}' } }")}`, "fail", /Admin/],
  [
    `variables: { none: [] }\n${expect("{ states: '{{none}}' }, stream: false")}`,
    "fail",
    /got a list of/,
  ],
  ["steps: [{ operation: list_tasks, all_pages: true }]", "fail", /still had a next page/],

  [`variables: { w: '{{env.NOT_SET_ANYWHERE}}' }\n${NOT_W}`, "error", /NOT_SET_ANYWHERE/],
  [`variables: { a: ERROR, w: '{{a}}' }\n${NOT_W}`, "fail", /got "ERROR"/],
  [
    `variables: { größe: RR, a: { b: ['{{größe}}'] }, w: 'E{{a.b[0]}}' }\n${NOT_W}`,
    "fail",
    /ERROR/,
  ],
  [`variables: { a: '{{w}}', w: '{{a}}' }\n${NOT_W}`, "error", /refers to itself: w → a → w/],
  [`variables: { w: '' }\n${expect("{ text: { contains: '{{w}}' } }")}`, "error", /not empty/],
  [`variables: { s: Failed }\n${expect("{ state: { not: '{{s}}' } }", "fail")}`, "fail", /failed/],
  [`variables: { s: faild }\n${expect("{ state: { not: '{{s}}' } }", "fail")}`, "error", /faild/],

  [until("status.state != working"), "fail", /still got "TASK_STATE_WORKING"/],
  [until("status.state not in [Submitted, Working]"), "fail", /still got/],
  [`variables: { s: working }\n${until("status.state != {{s}}")}`, "fail", /still got/],
  [until("status.state != workng"), "mistake", /Unknown value/],
  [until("state != working"), "mistake", /Unknown field "state"/],
  [until("status != working"), "fail", /cannot be evaluated/],
  [until("status.state != working", "hollow"), "fail", /no status/],
  [until("id != 'x' && id != 't-1'"), "mistake", /one condition/],
  [until("status.state != working && id != x"), "mistake", /one condition/],

  [named("source: s.response.data.nope, match: { exists: true }"), "mistake", /write "\{\{s\./],
  [
    named("source: '{{s.task}}', none: { path: 'artefacts[*]', match: {} }"),
    "mistake",
    /artifacts/,
  ],
  [
    named("source: '{{s.task}}', none: { path: 'parts[*]', match: {} }"),
    "mistake",
    /Unknown field/,
  ],
  [named("source: '{{s.data}}', none: { path: 'tgas[*]', match: Admin }"), "error", /nothing at/],
  [named("source: '{{s.data}}', none: { path: 'error[*]', match: bad }"), "error", /not a list/],
  [named("source: '{{s.data}}', none: { path: 'tags[*]', match: { gt: 1 } }"), "error", /number/],
  [named("source: '{{s.data}}', path: status, match: { not: error }"), "error", /no such value/],
  [named("source: '{{s.data}}', path: 'tgas[*]', match: { items: { gt: 1 } }"), "fail", /nothing/],
  [named("source: '{{s.data.tags[*].name}}', match: { count: 0 }"), "error", /Cannot resolve/],
  [named("source: '{{s.task.status.state}}', match: { not: completed }"), "fail", /COMPLETED/],
  [named("source: '{{s.data}}', stream: { ordering: monotonic_state }"), "fail", /no events/],
  [named("source: '{{s.data}}', match: { exists: true }, or_skip: no"), "error", /both/],

  [stream("empty", "expect_stream: { ordering: monotonic_state },"), "fail", /got no events/],
  [stream("empty"), "fail", /got no events/],
  [
    stream("hi", "expect_stream: { until: { status: { state: completed } } },"),
    "fail",
    /no event matches/,
  ],
  [expect("{ data: { error: { not: , contains: bad } } }"), "mistake", /nothing under it/],
  [
    `variables: { p: 'a..b' }\n${
      named("source: '{{s.task}}', none: { path: '{{p}}', match: {} }")
    }`,
    "error",
    /is not a path/,
  ],
  [
    `variables: { r: agent }\n${
      stream(
        "hi",
        "expect_stream: { final_event: { status: { message: { role: { not: '{{r}}' } } } } },",
      )
    }`,
    "error",
    /as on the wire/,
  ],
  [stream("junk", "expect_stream: { min_count: 1 },"), "fail", /no result/],
  [
    "steps: [{ operation: get_task, params: { id: t }, expect: { body: { state: { not: failed } } } }]",
    "mistake",
    /Unknown field "state"/,
  ],
  [
    "steps: [{ raw: { method: GET, path: /x }, expect: { body: { error: { absent: true } } } }]",
    "fail",
    /not JSON/,
  ],
  [
    `preconditions: { card: { name: { not: { gt: 1 } } } }\n${expect("{ text: x }")}`,
    "error",
    /number/,
  ],

  [expect("{ task: { history: { not: { count: 0 } } } }"), "error", /empty value is left out/],
  [expect("{ task: { history: { not: { equals: [] } } } }"), "error", /empty value is left out/],
  [expect("{ usage: { total: { not: { gt: 100 } } } }"), "error", /nothing at \$.usage/],
  [expect("{ data: { price: { not: 12.50 } } }"), "error", /type number, not string/],
  [expect("{ data: { tags: { not: { equals: Admin } } } }"), "error", /same type/],
  [expect("{ data: { exists: { not: no } } }"), "error", /type string, not boolean/],
  [expect("{ data: { trip.error: { absent: true } } }"), "error", /not as a path/],
  [expect("{ data: { error: { not: { one_of: [] } } } }"), "mistake", /checks nothing/],
  [expect("{ text: { not: { matches: /error/i } } }"), "mistake", /\(\?i:text\)/],
  [expect('{ text: { not: { matches: "\\bERROR\\b" } } }'), "mistake", /single quotes/],
  [
    "steps:\n- send: hi\n  expect:\n    text:\n      not:\n        contains: |\n          ERROR\n",
    "mistake",
    /ends in a line break/,
  ],
  [named("source: '{{s.data}}', all: { path: 'people[*].age', match: 3 }"), "fail", /people\[1\]/],
  [named("source: '{{s.data}}', none: { path: 'tags[*]', match: }"), "mistake", /no value/],
  [getTask("t", "{ result: { status: { absent: true } } }"), "mistake", /Unknown field "result"/],
  [getTask("t", "{ status.state: { absent: true } }"), "mistake", /Unknown field/],
  [getTask("hollow", "{ status: { state: { not: failed } } }"), "fail", /no status/],
  ["steps: [{ send: fail, version: '0.3' }]", "skip", /none of its steps/],
  ["transport: []\nsteps: [{ send: fail }]", "mistake", /at least one binding/],

  [expect("{ data: { rows: { items: { gt: 1 } } } }"), "fail", /count_gte: 0/],
  [expect("{ files: { items: { mediaType: image/png } } }"), "fail", /count_gte: 0/],
  [expect("{ data: { tirp: { error: { absent: true } } } }"), "fail", /check the name/],
  [expect("{ text: { exists: true } }", "mute"), "fail", /got no text/],
  [expect("{ text: { not: { contains: caf\u00e9 } } }", "accent"), "fail", /got "caf/],
  [expect("{ text: { not: caf\u00e9 } }", "accent"), "error", /as on the wire/],
  [expect("{ files: { exists: true } }"), "fail", /got no files/],
  [expect("{ tools: { count: 0 } }"), "error", /may not report its tools/],

  [fixture(FAILING_RECIPE), "fail", /cannot make the fixture "booking": got "failed"/],
  [fixture(FAILING_RECIPE, "{ requires_behaviors: [other] }"), "fail", /got "failed"/],
];

/** Scenarios that are close to those, and true of the agent. */
const PASSED = [
  expect("{ data: { $exists: true, exists: { equals: false } } }"),
  expect("{ data: { id: 1234567890123456789, error: { not: { contains: good } } } }"),
  expect("{ data: { code: { any_of: [{ absent: true }, { not: 500 }] } } }"),
  expect("{ data: { not: { code: { exists: true } } }, task: { history: { not: { count: 9 } } } }"),
  expect("{ task: { status: { state: failed } } }", "fail"),
  expect("{ task: { status: { state: { one_of: [completed, failed] } } } }", "fail"),
  expect("{ states: [working, failed] }", "fail"),
  expect("{ state: { not: completed } }", "refuse"),
  expect("{ state: { one_of: [completed, failed] } }", "fail"),
  expect("{ state: auth-required }", "guard"),
  expect("{ task: { status: { state: auth-required } } }", "guard"),
  "steps: [{ send: guard }, { send: my-token }]",
  sendCall("{ task: { status: {}, artifacts: [{ parts: [{}, { data: { rows: [] } }] }] } }"),
  expect("{ states: { not: { contains: completed } } }", "fail"),
  `variables: { unused: '{{env.NOT_SET_ANYWHERE}}', w: '\\{{a}}' }\n${NOT_W}`,
  `variables: { id: '{{$uuid}}' }\n${named("source: '{{id}}', match: '{{id}}'")}`,
  until("status.state == working"),
  until("id != 'this and that'"),
  expect("{ data: { rows: { count_gte: 0, items: { gt: 1 } } } }"),
  expect(
    "{ files: { items: { mediaType: { not: image/png } } }, findings: { items: { level: x } } }",
  ),
  expect("{ data: { error: { absent: true } } }", "mute"),
  expect("{ data: { other: { any_of: [{ absent: true }, { error: { absent: true } }] } } }"),
  getTask("t", "{ timeline: { absent: true }, status: { message: { role: { absent: true } } } }"),
  named("source: '{{s.task}}', all: { path: 'artifacts[*].parts[*].text', match: ERROR }"),
  expect("{ data: { error: { not: null } } }"),
  stream("hi", "expect_stream: { until: { status: { state: input-required } }, min_count: 2 },"),
  named("source: '{{s.task}}', none: { path: 'history[*].parts[*]', match: { text: ERROR } }"),
  named(
    "source: '{{s.task}}', none: { path: 'artifacts[*].parts[*]', match: { data: { error: x } } }",
  ),
  named("source: '{{s.task}}', path: 'artifacts[*].artifactId', match: { count: 1 }"),
  stream("empty", "expect_stream: { min_count: 0 },"),
  fixture(FAILING_RECIPE, "{ steps: [{ send: hi }] }"),
];

Deno.test("a check that cannot be evaluated, or that misses a fault, does not pass", async () => {
  await using mock = brokenAgent();
  await using agent = await connect(mock.url, { timeout: "20s" });
  for (const [yaml, expected, words] of REFUSED) {
    const { outcome, failure, skipReason } = await runOne(agent, yaml)
      .catch((failure) => ({ outcome: "mistake", failure }));
    const said = skipReason ?? `${failure?.message} ${failure?.hint}`;
    assert.equal(outcome, expected, `${yaml}: ${said}`);
    assert.match(said, words, yaml);
  }
  for (const yaml of PASSED) {
    const { outcome, failure } = await runOne(agent, yaml);
    assert.equal(outcome, "pass", `${yaml}: ${failure?.message}`);
  }
});

Deno.test("the failure of the user's fixture points at its line and has its calls", async () => {
  await using mock = brokenAgent();
  await using agent = await connect(mock.url, { timeout: "20s" });
  const { failure, exchanges } = await runOne(agent, fixture(FAILING_RECIPE));
  assert.equal(marked(failure.position), "completed");
  assert.equal(exchanges.at(-1).operation, "send_message");
  const standard = await run(agent, "fixtures: [message]\nsteps: [{ send: hi }]");
  assert.equal(standard.counts.skipped, 1);
});

Deno.test("variables that double at each level are refused, not expanded", async () => {
  await using mock = brokenAgent();
  await using agent = await connect(mock.url, { timeout: "20s" });
  const levels = Array.from({ length: 30 }, (_, i) => `v${i + 1}: '{{v${i}}}{{v${i}}}'`);
  const yaml = `variables: { v0: '', ${levels.join(", ")} }\nsteps: [{ send: '{{v30}}' }]`;
  assert.match((await runOne(agent, yaml)).failure.message, /expands to over 16 MiB/);
});
