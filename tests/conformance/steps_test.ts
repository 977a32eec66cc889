import assert from "node:assert/strict";
import { runScenarios } from "../../conformance/mod.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import { answer, cardFor, events, serveAgent, status, task } from "../support/agents/mock.ts";
import { folderWith, marked, run, runOne } from "./scenario_files.ts";

const message = (text: string, more = "") =>
  `params: { message: { role: ROLE_USER, parts: [{ text: ${text} }] }${more} }`;
const FERRY = "{ send: book a ferry }";
const SENT = `id: s, operation: send_message, ${message("hi")}`;
const STREAM = `id: s, operation: send_streaming_message, ${message("tck-stream-basic")}`;
const MISSING = "operation: get_task, params: { id: nope }";
const RUNNING = `{ id: r, operation: send_message, capture: { id: task.id },
  ${message("tck-cancel", ", configuration: { returnImmediately: true }")} }`;
const CANCEL = `{ operation: cancel_task, params: { id: "{{r.id}}" } }`;
const SUBSCRIBE = `operation: subscribe_to_task, params: { id: "{{r.id}}" }`;
const HOOK = `{ operation: create_push_config, params: { taskId: "{{r.id}}", url: "{{webhookUrl}}",
  token: hook-token, authentication: { scheme: Bearer, credentials: hook-proof } } }`;
const named = (check: string) =>
  `{ ${SENT}, assertions: [{ source: "{{s.response}}", ${check} }] }`;

/** Steps with a gap, what makes them pass, and what makes them fail there. */
const CHECKS: [steps: string, right: string, wrong: string][] = [
  ["{ send: book a ferry, expect: { state: % } }", "input-required", "completed"],
  [`${FERRY}, { send: North, expect: { text: { contains: % } } }`, "North", "Which"],
  [`${FERRY}, { send: North, new: true, expect: { text: % } }`, "'Echo: North'", "North"],
  ["{ send: story, expect: { states: [working, %] } }", "completed", "submitted"],
  ["{ send: [a, { data: { n: 1 } }], expect: { data: { n: % } } }", "1", "'1'"],
  ["{ send: file, expect: { files: [{ size: { gt: % } }] } }", "0", "99999"],
  ["{ send: slow 0.05, expect: { within: % } }", "5m", "1ms"],
  ["{ send: slow 0.2, timeout: % }", "5m", "20ms"],
  ["{ send: hi, capture: { a: % } }", "text", "data.seat"],
  ["{ send: fail, expect: { state: % } }", "failed", "completed"],
  [
    `{ send: hi, capture: { a: text } }, { send: "{{a}}", expect: { text: % } }`,
    "'Echo: Echo: hi'",
    "hi",
  ],
  [
    `${FERRY}, { operation: get_task, params: { id: "{{taskId}}" }, expect: { body: { id: % } } }`,
    "'{{taskId}}'",
    "'{{contextId}}'",
  ],
  [`{ ${SENT}, expect: { status: % } }`, "200", "201"],
  [`{ ${SENT}, capture: { a: % } }`, "task.id", "task.nothing"],
  [`{ ${MISSING}, expect_error: { error_type: % } }`, "TaskNotFoundError", "InternalError"],
  [`{ ${MISSING}, expect_error: { details: [{ reason: % }] } }`, "TASK_NOT_FOUND", "OTHER"],
  [`{ ${MISSING}, expect: { any_of: % } }`, "[{ body: {} }, { error: {} }]", "[{ body: {} }]"],
  [
    "{ operation: get_agent_card, expect: { headers: { any_of: % } } }",
    "[{ Content-TYPE: { contains: json } }]",
    "[{ Content-TYPE: { absent: true } }]",
  ],
  [`{ ${STREAM}, expect_stream: { min_count: % } }`, "2", "99"],
  [`{ ${STREAM}, expect_stream: { max_count: % } }`, "99", "1"],
  [`{ ${STREAM}, expect_stream: { events: [{ task: { exists: % } }] } }`, "true", "false"],
  [
    `{ ${STREAM}, expect_stream: { events: [%] } }`,
    "{ match: any_position, artifact_update: { exists: true } }",
    "{ match: any_position, message: { exists: true } }",
  ],
  [
    `{ ${STREAM}, expect_stream: { final_event: { status: { state: % } } } }`,
    "completed",
    "failed",
  ],
  [`{ ${STREAM}, expect_stream: { each_event: { contextId: { type: % } } } }`, "string", "number"],
  [
    `{ ${STREAM} }, { assertion: { source: "{{s.events}}", stream: { min_count: % } } }`,
    "2",
    "99",
  ],
  [named("any: { path: 'task.history[*]', match: % }"), "{ role: user }", "{ messageId: x }"],
  [named("all: { path: %, match: { type: object } }"), "'task.history[*]'", "'task.nil[*]'"],
  [named("none: { path: 'task.history[*]', match: % }"), "{ messageId: x }", "{ role: user }"],
  [named("path: task.id, match: { type: % }"), "string", "number"],
  [
    `${RUNNING}, { operation: get_task, params: { id: "{{r.id}}" },
      repeat: { until: %, max_attempts: 3, delay_ms: 1 } }`,
    "status.state != TASK_STATE_FAILED",
    "status.state == TASK_STATE_FAILED",
  ],
  [
    `${RUNNING}, { ${SUBSCRIBE}, background: true, expect_stream: { same_events: true, streams:
      [{ disconnect_after: 1 }, {}, { final_event: { status: { state: % } } }] } }, ${CANCEL}`,
    "canceled",
    "completed",
  ],
  [
    `${RUNNING}, ${HOOK}, ${CANCEL}, { expect_webhook: { task_id: "{{r.id}}",
      headers: { AUTHORIZATION: Bearer hook-proof }, token: % } }`,
    "hook-token",
    "another",
  ],
  [
    `${RUNNING}, ${HOOK.replace("Url}}", "Url}}/a")}, ${CANCEL}, { id: w, expect_webhook:
      { task_id: "{{r.id}}", url: { ends_with: /a } } },
      { assertion: { source: "{{w.urls}}", match: { items: { ends_with: % } } } }`,
    "/a",
    "/b",
  ],
  [`{ ${SENT} }, { assertion: { source: "{{s.elapsed}}", match: { gte: % } } }`, "0", "999999"],
];

Deno.test("every kind of check passes when true and fails at its line when false", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const tests = CHECKS.flatMap(([steps, ...fills]) =>
    fills.map((fill) => `- steps: [${steps.replace("%", fill).replaceAll("\n", "")}]`)
  );
  const { bindings } = await run(agent, tests.join("\n"), { transports: "all" });
  assert.equal(bindings.length, 3);
  for (const { binding, tests } of bindings) {
    CHECKS.forEach(([steps, , wrong], index) => {
      const [good, bad] = tests.slice(2 * index);
      assert.equal(good.outcome, "pass", `${binding} ${steps}: ${good.failure?.message}`);
      assert.equal(bad.outcome, "fail", `${binding} ${steps}`);
      assert.ok(marked(bad.failure?.position)?.includes(wrong), `${binding} ${steps}`);
      assert.ok(bad.exchanges.length > 0);
    });
  }
});

Deno.test("a step that expects no trouble fails on an error or a failed task", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const steps = [
    `{ ${MISSING} }`,
    `{ ${MISSING}, expect: { status: 200 } }`,
    `{ ${MISSING}, expect: { body: { artifacts: { absent: true } } } }`,
    `{ operation: subscribe_to_task, params: { id: nope }, expect_stream: { max_count: 9 } }`,
    `{ ${SENT}, expect_error: {} }`,
    "{ send: hi, expect_error: {} }",
    "{ send: fail, expect: { text: { contains: timetable } } }",
  ];
  const yaml = steps.map((step) => `- steps: [${step}]`).join("\n");
  const { counts } = await run(agent, yaml, { transports: "all" });
  assert.equal(counts.failed, 3 * steps.length);
});

Deno.test("a reference to nothing is an error, with the nearest name", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const yaml = `variables: { pier: North }\nsteps: [{ send: "{{peir}}" }]`;
  const { outcome, failure } = await runOne(agent, yaml);
  assert.deepEqual([outcome, failure?.hint], ["error", 'did you mean "pier"?']);
  assert.equal((await runOne(agent, yaml, { variables: { peir: "x" } })).outcome, "pass");
});

Deno.test("a file part is read from beside the scenario", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  await using dir = await folderWith({
    "flows/note.txt": "hello",
    "flows/a.yaml": `steps:
      - send: [Read this, { file: note.txt }]
        expect: { files: [{ filename: note.txt, mediaType: text/plain, raw: aGVsbG8= }] }`,
  });
  assert.equal((await runScenarios(agent, dir.path)).verdict, "passed");
});

Deno.test("a raw step adds nothing, and an operation's headers can be changed", async () => {
  await using mock = serveAgent(
    (seen) => answer(seen, task("COMPLETED")),
    (origin) => cardFor(`${origin}/rpc/`),
  );
  await using agent = await connect(mock.url, { bearer: "own-secret-token" });
  const { outcome } = await runOne(
    agent,
    `steps:
    - raw: { method: POST, path: /, body: { a: 1 } }
    - { raw: { method: GET, path: "/x?y=1" }, credentials: own }
    - { ${MISSING}, headers: { a2a-version: null, X-Probe: 1 }, credentials: none }
    - { ${MISSING}, credentials: invalid }
    - { ${MISSING}, credentials: other }`,
    { other: { bearer: "other-secret-token" } },
  );
  assert.equal(outcome, "pass");
  const sent = mock.requests.slice(1).map(({ url, headers }) => [
    url.pathname + url.search,
    ...["authorization", "a2a-version", "x-probe"].map((name) => headers.get(name)),
  ]);
  assert.deepEqual(sent, [
    ["/rpc/", null, null, null],
    ["/rpc/x?y=1", "Bearer own-secret-token", null, null],
    ["/rpc/", null, null, "1"],
    ["/rpc/", "Bearer not-a-valid-credential", "1.0", null],
    ["/rpc/", "Bearer other-secret-token", "1.0", null],
  ]);
  assert.equal(mock.requests[1].headers.get("content-type"), null);
});

Deno.test("streams that go back, differ, never close or are no streams fail", async () => {
  let subscribers = 0;
  const opening = { task: task("WORKING") };
  await using mock = serveAgent((seen) =>
    seen.body.method === "GetTask" ? answer(seen, task("COMPLETED")) : ({
      back: () => events(seen, [opening, status("SUBMITTED"), status("COMPLETED")]),
      differ: () => events(seen, [opening, status(subscribers++ ? "FAILED" : "COMPLETED")]),
      open: () => events(seen, [opening, status("COMPLETED")], "hang"),
      "t-1": () => events(seen, [opening], "hang"),
      plain: () => answer(seen, opening),
    })[seen.body.params.id as "back"]()
  );
  await using agent = await connect(mock.url);
  const cases = [
    ["back", "ordering: monotonic_state", /SUBMITTED/],
    ["differ", "streams: [{}, {}], same_events: true", /another got/],
    ["open", "min_count: 1", /did not close/],
    ["open", "timeout_ms: 50", /still open after 50 ms/],
    ["t-1", "min_count: 1", /did not close/],
    ["back", "until: { task: { exists: true } }, grace_ms: 9000, max_count: 2", /got 3 events/],
    ["plain", "min_count: 1", /no stream/],
    ["open", "until: { status: { state: completed } }", /^passed$/],
  ] as const;
  const yaml = cases.map(([id, checks]) =>
    `- steps: [{ operation: subscribe_to_task, params: { id: ${id} }, expect_stream: { ${checks} } }]`
  );
  const [{ tests }] = (await run(agent, yaml.join("\n"))).bindings;
  cases.forEach(([, , words], i) => assert.match(tests[i].failure?.message ?? "passed", words));
});

Deno.test("a client step checks what the agent's own client made of a payload", async () => {
  await using mock = serveAgent((seen) => {
    const { data } = seen.body.params.message.parts[1];
    const artifacts = [{ artifactId: "a", parts: [{ data: data.wire_payload.result }] }];
    return answer(seen, { task: { ...task("COMPLETED"), artifacts } });
  });
  await using agent = await connect(mock.url);
  const yaml = ["t-9", "t-0"].map((id) =>
    `- steps: [{ client_response: { operation: get_task, wire_payload: { result: { id: t-9 } } },
        expect_parsed: { id: ${id} } }]`
  ).join("\n");
  const outcomes = async (behaviors: string[]) =>
    (await run(agent, yaml, { behaviors })).bindings[0].tests.map(({ outcome }) => outcome);
  assert.deepEqual(await outcomes(["tck-client-parse"]), ["pass", "fail"]);
  assert.deepEqual(await outcomes([]), ["skip", "skip"]);
});

Deno.test("a short file runs on A2A 0.3, where an ACTS document is inconclusive", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url, { version: "0.3" });
  const read = `{ operation: get_task, params: { id: "{{taskId}}" },
    expect: { body: { status: { state: TASK_STATE_INPUT_REQUIRED } } } }`;
  const short = await run(agent, `steps: [${FERRY}, ${read}]`, { transports: "all" });
  assert.equal(short.counts.passed, 3);
  const acts = await run(agent, `acts_version: "1.0"\ntests: [{ steps: [{ ${SENT} }] }]`);
  assert.equal(acts.verdict, "inconclusive");
});

Deno.test("the examples in the manual pass on the demo agent", async () => {
  const manual = ["scenarios", "acts"].map((page) =>
    Deno.readTextFileSync(new URL(`../../docs/${page}.md`, import.meta.url))
  ).join("");
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, yaml]) => yaml);
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const { counts } = await run(agent, examples.join("---\n"));
  assert.deepEqual([counts.total, counts.failed, counts.errors], [examples.length, 0, 0]);
  assert.ok(counts.passed >= 2);
});
