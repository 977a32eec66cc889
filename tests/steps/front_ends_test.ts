/** Steps and approvals in send, chat, the REPL and scenarios. */
import assert from "node:assert/strict";
import { connect, runScenarios } from "../../mod.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { END, ferryDesk, piece, START, streamsInTurn, update } from "./agents.ts";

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

  const resultOnly = [
    START,
    update("COMPLETED", [{ data: { tool_results: [{ toolCallId: "1", name: "pay" }] } }]),
  ];
  await using graph = streamsInTurn(resultOnly, resultOnly);
  for (const key of ["called", "not_called"]) {
    assert.match(
      await on(graph, { [key]: { name: "pay", args: { sum: 5 } } }),
      /^error.*did not send its arguments/,
    );
  }
});
