/** Steps and approvals in send, chat, the REPL and scenarios. */
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, runScenarios } from "../../mod.ts";
import { answer, eventsAtOnce, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import {
  adkParts,
  END,
  ferryDesk,
  message,
  piece,
  START,
  streamsInTurn,
  update,
} from "./agents.ts";
import { start } from "../commands/running.ts";

Deno.test("send prints the answer on stdout, and the steps, shortened, on stderr", async () => {
  await using desk = ferryDesk();
  for (const flags of [[], ["--stream"]]) {
    const { stdout, stderr } = await a2ash(["send", "-a", desk.url, "convert", ...flags]);
    assert.equal(stdout, "That is 90 EUR.\n");
    assert.match(stderr, /think.*: Maybe 41\.\n {2}→ rate \{"pad": "x{100,200}…\n/);
    assert.match(stderr, /→ convert \{"amount": 100, "to": "EUR"}\n {2}← convert \{"amount": 90}/);
    assert.match(stderr, /70 tokens/);
    assert.doesNotMatch(stderr, /That is/);
  }
});

Deno.test("with no terminal, tokens make one line and the answer is not repeated", async () => {
  const notes = ["Look", "ing", " it", " up.", "The ferry ", "leaves ", "at nine."]
    .map((text) => update("WORKING", [text]));
  await using server = streamsInTurn([
    START,
    ...notes,
    piece("a", ["The ferry leaves at nine."]),
    END,
  ]);
  const { stderr } = await a2ash(["send", "-a", server.url, "--stream", "When?"]);
  assert.deepEqual(stderr.match(/^ {2}·.*/gm), ["  · Looking it up."]);
});

Deno.test("what the model says before a call that needs approval is shown once", async () => {
  const { call, confirm, result } = adkParts();
  const booking = { id: "2", name: "book_seat", args: {} };
  await using server = streamsInTurn([
    START,
    update("WORKING", ["Let me look.", call("1", "find", {})]),
    update("WORKING", [result("1", "find", { seat: "14A" })]),
    update("WORKING", ["I will book 14A.", call("2", "book_seat", {})]),
    update("WORKING", [confirm("3", booking)]),
    update("WORKING", [
      result("2", "book_seat", {
        error: "This tool call requires confirmation, please approve or reject.",
      }),
    ]),
    update("INPUT_REQUIRED", [confirm("3", booking)]),
  ]);
  const { stdout, stderr } = await a2ash(["send", "-a", server.url, "--stream", "Book"]);
  assert.equal(stdout, "I will book 14A.\n");
  assert.deepEqual(stderr.match(/(?<=^ {2})[·→←] \w+/gm), [
    "· Let",
    "→ find",
    "← find",
    "→ book_seat",
  ]);
});

Deno.test("words before a call that needs approval outlast a call made beside it", async () => {
  const { call, confirm, result } = adkParts();
  const booking = { id: "1", name: "book_seat", args: {} };
  await using server = streamsInTurn([
    START,
    update("WORKING", ["I will book 14A.", call("1", "book_seat", {}), call("2", "weather", {})]),
    update("WORKING", [result("2", "weather", { wind: 3 })]),
    update("INPUT_REQUIRED", [confirm("3", booking)]),
  ]);
  await using agent = await connect(server.url);
  assert.equal((await agent.stream("Book")).text, "I will book 14A.");
});

Deno.test("with no terminal, a slow answer is not repeated, and progress is shown", async () => {
  /** The stream ends once `pause` is over. */
  async function sendSlowly(said: string[], pause, end = END) {
    const [asked, over] = [Promise.withResolvers(), Promise.withResolvers()];
    await using server = serveAgent(({ body: { id } }) => {
      async function* frames() {
        for (const result of [START, ...said.map((text) => update("WORKING", [text])), end]) {
          if (result === end) await (asked.resolve(), over.promise);
          yield new TextEncoder().encode(
            `data: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`,
          );
        }
      }
      const headers = { "content-type": "text/event-stream" };
      return new Response(ReadableStream.from(frames()), { headers });
    });
    await using command = await start(["send", "-a", server.url, "--stream", "When?"]);
    await asked.promise.then(() => pause(command)).finally(over.resolve);
    return await command.end();
  }
  const answers = [
    ["The ferry leaves at nine.", "It takes an hour."],
    ["Booking the ferry is done.", "Fares rose by 4%."],
    ["The ferry leaves from these piers:"],
    ["ferry at nine"],
  ];
  await Promise.all(answers.map(async (said) => {
    // The notes must be older than the second for which they are held back.
    const { stdout, stderr } = await sendSlowly(said, () => sleep(1600));
    assert.equal(stdout, `${said.join("\n")}\n`);
    assert.doesNotMatch(stderr, /ferry|hour|Fares/);
  }));
  // The last event repeats the notes, so they are on stderr only if they were printed before it.
  const notes = ["Found two piers.", "Checking seats...", "Pier 1 of 2"];
  const printed = (command) => command.until("stderr", /1 of 2/);
  const { stderr } = await sendSlowly(notes, printed, update("COMPLETED", notes));
  assert.deepEqual(stderr.match(/(?<=^ {2}· ).*/gm), notes);
});

Deno.test("the hint for an interrupt that LangGraph does not store works as printed", async () => {
  const value = { action_requests: [{ name: "book", args: { seat: "14A" } }] };
  const asking = piece("i", [{ data: { id: "i-1", value } }], { name: "Interrupt" });
  const waiting = task("INPUT_REQUIRED");
  await using server = serveAgent((seen) => {
    const { message } = seen.body.params;
    if (!message) return answer(seen, waiting);
    const { data } = message.parts[0];
    const asked = { ...waiting, artifacts: [asking.artifactUpdate.artifact] };
    return answer(seen, { task: data ? task("COMPLETED", JSON.stringify(data)) : asked });
  });
  const { stderr } = await a2ash(["send", "-a", server.url, "book"]);
  for (const [action, type] of [["approve", "approve"], ["deny", "reject"]]) {
    const [, hint] = new RegExp(`^To ${action}: a2ash (.*)`, "m").exec(stderr);
    const { stdout } = await a2ash(hint.split(" ").map((word) => word.replace(/^'(.*)'$/, "$1")));
    assert.deepEqual(JSON.parse(stdout), { resume: { decisions: [{ type }] } });
  }
});

Deno.test("send's hints approve and deny as printed", async () => {
  await using desk = ferryDesk();
  for (const [action, text] of [["approve", "Booked.\n"], ["deny", "Not booked.\n"]]) {
    const { stderr } = await a2ash(["send", "-a", desk.url, "book"]);
    assert.match(stderr, /^Approve book_seat \{"seat": "14A"}\?$/m);
    const [, hint] = new RegExp(`^To ${action}: a2ash (.*)`, "m").exec(stderr);
    assert.equal((await a2ash(hint.split(" "))).stdout, text);
  }
  const refusals = [
    [["--approve", "--task-id", "t-1"], /the task is completed/],
    [["--approve"], /without --task-id/],
    [["--approve", "--deny", "--task-id", "t-1"], /with --deny/],
  ];
  for (const [flags, reason] of refusals) {
    const { code, stderr } = await a2ash(["send", "-a", desk.url, ...flags]);
    assert.equal(code, 2);
    assert.match(stderr, reason);
  }
});

Deno.test("flags and a send step set the metadata of the message and of its parts", async () => {
  await using desk = ferryDesk();
  const flags = [
    "Hi",
    "--part-metadata",
    '{"a":1}',
    "--data-part",
    "2",
    "--part-metadata",
    '{"b":2}',
  ];
  await a2ash(["send", "-a", desk.url, ...flags, "--message-metadata", '{"c":3}']);
  const parts = [{ text: "Hi", metadata: { a: 1 } }, { data: 2, metadata: { b: 2 } }];
  await verdictOf(desk, { send: parts, message_metadata: { c: 3 } });
  const sent = desk.requests.flatMap(({ body }) => body.params?.message ?? []);
  assert.deepEqual(sent.map((it) => [it.parts, it.metadata]), Array(2).fill([parts, { c: 3 }]));
});

Deno.test("what the REPL and chat save has called and approve steps, and replays", async () => {
  await using desk = ferryDesk();
  await using folder = await tempDir();
  const sessions = [
    [
      [desk.url],
      'send("convert")\nsend("book")\napprove("2B")\nsend("book")\ndeny()\n.save s --force',
    ],
    [["chat", desk.url], "convert\nbook\n/approve 2B\nbook\n/deny\n/save s --force"],
  ];
  for (const [args, stdin] of sessions) {
    const { code, stderr } = await a2ash(args, { stdin, cwd: folder.path });
    assert.equal(code, 0, stderr);
    assert.match(stderr, /Approve book_seat .*\? {2}\/?approve(\(\))? or \/?deny/);
    assert.match(stderr, /← book_seat \{"booked": "2B"}[^]*← book_seat was denied/);
    const saved = await Deno.readTextFile(`${folder.path}/s.yaml`);
    assert.match(saved, /called:\n +- name: rate\n +- name: convert[^]*approve: true\n +value: 2B/);
    assert.doesNotMatch(saved, /ask-/);
    const replay = await a2ash(["test", "s.yaml", "-a", desk.url], { cwd: folder.path });
    assert.equal(replay.code, 0, replay.stdout);
  }
});

Deno.test("task history and .traffic name tools and authors", async () => {
  await using desk = ferryDesk();
  const { stdout } = await a2ash([desk.url], {
    stdin: 'await stream("convert"); 0\n.traffic last',
  });
  assert.match(stdout, /desk → convert \{"amount": 100/);
  const history = await a2ash(["task", "get", "t-1", "--history", "9", "-a", desk.url]);
  assert.match(history.stdout, /→ convert \{"amount": 100, "to": "EUR"}\n.*← convert/);
});

Deno.test("history joins tokens, and puts each decision in words", async () => {
  const { confirm, thought } = adkParts();
  const user = (part) => ({ ...message([part]), role: "ROLE_USER" });
  const decided = (id, response) => [
    message([confirm(id, { id: `call-${id}`, name: "book", args: {} })]),
    user({ data: { id, name: "adk_request_confirmation", response } }),
  ];
  const history = [
    user({ data: { confirmed: true } }),
    ...["Let", " me", " see."].map((text) => message([thought(text)])),
    ...decided("1", { confirmed: false }),
    ...["Loading", "done"].map((text) => message([text])),
    ...decided("2", { confirmed: true }),
    ...decided("3", { confirmed: true, payload: "2B" }),
    ...["At", " ni", "ne."].map((text) => message([text])),
  ];
  await using server = serveAgent((seen) =>
    answer(seen, { ...task("COMPLETED", "At nine."), history })
  );
  const { stdout } = await a2ash(["task", "get", "t-1", "--history", "99", "-a", server.url]);
  assert.deepEqual(stdout.match(/^(user|agent) .*/gm), [
    'user   {"confirmed":true}',
    "agent  · thinking: Let me see.",
    "agent  Approve book {}?",
    "user   Denied book",
    "agent  Loading",
    "agent  done",
    "agent  Approve book {}?",
    "user   Approved book",
    "agent  Approve book {}?",
    'user   Answered book with "2B"',
    "agent  At nine.",
  ]);
});

Deno.test("history has a call that came in an artifact before its request for approval", async () => {
  const { call, confirm } = adkParts();
  const history = [message([confirm("ask", { id: "1", name: "book", args: {} })])];
  const artifacts = [piece("a", [call("1", "book", {})]), piece("b", ["Booked."])]
    .map(({ artifactUpdate }) => artifactUpdate.artifact);
  await using server = serveAgent((seen) =>
    answer(seen, { ...task("COMPLETED"), history, artifacts })
  );
  const { stdout } = await a2ash(["task", "get", "t-1", "--history", "9", "-a", server.url]);
  assert.match(stdout, /→ book \{}\n.*Approve book \{}\?\n.*Booked/);
});

Deno.test("short ids tell apart tasks whose ids share their start, and name them", async () => {
  const context = crypto.randomUUID();
  await using server = serveAgent((seen) => {
    const { id = `${context}:${crypto.randomUUID()}` } = seen.body.params;
    const done = { ...task("COMPLETED", id), id };
    return answer(seen, seen.body.params.id ? done : { task: done });
  });
  const code = `import { shortId } from "${import.meta.resolve("../../lib/view/result.ts")}";
    const [a, b] = [await send("1"), await send("2")];
    assert.notEqual(shortId(a.taskId), shortId(b.taskId));
    assert.equal((await getTask(shortId(a.taskId))).text, a.taskId)`;
  const { code: status, stderr } = await a2ash(["eval", "-a", server.url, code]);
  assert.equal(status, 0, stderr);
});

/** The outcome of a scenario with these steps, and its failure's message and hint. */
async function verdictOf(server, ...steps) {
  await using folder = await tempDir();
  await Deno.writeTextFile(`${folder.path}/s.json`, JSON.stringify({ name: "Tools", steps }));
  await using agent = await connect(server.url);
  const [{ outcome, failure }] =
    (await runScenarios(agent, [`${folder.path}/s.json`])).bindings[0].tests;
  return [outcome, failure?.message, failure?.hint].filter(Boolean).join(" | ");
}

const VERDICTS: [expect: object, verdict: RegExp][] = [
  [
    { called: ["rate", { name: "convert", args: { amount: 100 } }], not_called: ["refund"] },
    /^pass/,
  ],
  [{ called: { result: { amount: { lt: 91 } } }, usage: { total: 70 } }, /^pass/],
  [{ not_called: { name: "convert", args: { amount: { gt: 100 } } } }, /^pass/],
  [{ events: [{ status: { state: "working" } }] }, /^pass/],
  [{ text: { contains: "41" } }, /^fail/],
  [
    { called: ["refund"] },
    /^fail \| got no such call; the calls were rate .*, convert \{"amount":100,"to":"EUR"}$/,
  ],
  [{ called: ["convert", "rate"] }, /^fail \| got no such call after the one before it/],
  [{ called: ["convert", "convert"] }, /^fail/],
  [{ called: [{ name: "convert", args: { amount: 5 } }] }, /^fail/],
  [{ not_called: ["convert"] }, /^fail \| got convert/],
  [{ not_called: [{ name: "convert", args: { amuont: 100 } }] }, /^error/],
  [{ not_called: [{ name: "convert", args: { to: { gt: 1 } } }] }, /^error/],
];

Deno.test("called and not_called give the right verdicts", async () => {
  await using desk = ferryDesk();
  for (const [expect, verdict] of VERDICTS) {
    assert.match(
      await verdictOf(desk, { send: "convert", expect }),
      verdict,
      JSON.stringify(expect),
    );
  }
  assert.match(
    await verdictOf(desk, { send: "book", expect: { text: { contains: "booked" } } }),
    /^fail \| got "".*waiting for a tool call to be approved/,
  );
  const denied = (expect) => verdictOf(desk, { send: "book" }, { approve: false, expect });
  assert.match(await denied({ not_called: "book_seat" }), /^pass/);
  assert.match(await denied({ called: "book_seat" }), /^fail.*\(denied\)/);
  assert.match(await verdictOf(desk, { send: "Hi" }, { approve: true }), /^fail \| got no request/);
  await assert.rejects(verdictOf(desk, { approve: true }), /nothing to approve/);
  await assert.rejects(
    verdictOf(desk, { send: "Hi", expect: { not_called: [] } }),
    /checks nothing/,
  );
});

Deno.test("a check on tools does not pass on what the agent did not report", async () => {
  await using bare = serveAgent((seen) => answer(seen, { task: task("COMPLETED", "Hello") }));
  const on = (server, expect) => verdictOf(server, { send: "Hi", stream: server !== bare, expect });
  assert.match(await on(bare, { called: "convert" }), /^fail.*may not report its tools/);
  assert.match(await on(bare, { not_called: "refund" }), /^error.*may not report its tools/);
  for (
    const steps of [{ equals: [] }, { count_gte: 0, items: { not: { kind: "tool" } } }, {
      count: 0,
    }]
  ) {
    assert.match(await on(bare, { steps }), /^error.*may not report its tools/);
  }
  await using noting = streamsInTurn([
    START,
    update("WORKING", ["Looking..."]),
    update("COMPLETED", ["Hi"]),
  ]);
  assert.equal(await on(noting, { steps: [{ kind: "progress" }] }), "pass");

  const resultOnly = [
    START,
    update("COMPLETED", [{ data: { tool_results: [{ toolCallId: "1", name: "pay" }] } }]),
  ];
  await using graph = streamsInTurn(resultOnly, resultOnly);
  for (const key of ["called", "not_called"]) {
    assert.match(
      await on(graph, { [key]: { name: "pay", args: { sum: 5 } } }),
      /^error.*did not send its arguments.*remove `args`/,
    );
  }
});

Deno.test("a tool that runs although it was denied counts as called", async () => {
  const { confirm, result } = adkParts();
  await using server = streamsInTurn(
    [START, update("INPUT_REQUIRED", [confirm("ask", { id: "1", name: "pay", args: {} })])],
    [START, update("WORKING", [result("1", "pay", { paid: 5 })]), END],
  );
  const denial = { approve: false, stream: true, expect: { not_called: "pay" } };
  assert.match(await verdictOf(server, { send: "Pay", stream: true }, denial), /^fail \| got pay/);
});

Deno.test("not_called rests on any answer in the run that shows how calls are reported", async () => {
  const call = update("WORKING", [{ data: { name: "pay" } }], { type: "tool_call" });
  await using server = serveAgent((seen) => {
    const { method, params } = seen.body;
    if (method === "SendMessage") return answer(seen, { task: task("COMPLETED", "Done") });
    return eventsAtOnce(seen, [
      START,
      ...params.message.parts[0].text === "Pay" ? [call] : [],
      END,
    ]);
  });
  await using folder = await tempDir();
  await using agent = await connect(server.url);
  const steps = [
    { send: "Hi", stream: true, expect: { not_called: "pay" } },
    // This task has no history, in which the call would be.
    { send: "Pay", expect: { not_called: "pay" } },
    { send: "Pay", stream: true, expect: { called: "pay" } },
  ];
  const paths = steps.map((_, n) => `${folder.path}/${n}.json`);
  for (const [n, step] of steps.entries()) {
    await Deno.writeTextFile(paths[n], JSON.stringify({ name: `Test ${n}`, steps: [step] }));
  }
  const { bindings: [{ tests }] } = await runScenarios(agent, paths, { jobs: 1 });
  assert.deepEqual(tests.map(({ outcome, blocking }) => [outcome, blocking]), [
    ["pass", false],
    ["error", true],
    ["pass", false],
  ]);
});
