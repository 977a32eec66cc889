import assert from "node:assert/strict";
import { startDemoAgent } from "../../mod.ts";
import { spawnJsSdkAgent } from "../support/agents/spawn.ts";
import { ESCAPES, startSloppyAgent } from "./sloppy_agent.ts";
import { Home } from "../support/terminal.ts";
import { closedPort } from "../support/servers.ts";

Deno.test("eval prints strings bare and other values as JSON", async () => {
  using home = new Home();
  await using demo = await startDemoAgent();
  const evaluate = async (code: string) => (await home.run(["eval", "-a", demo.url, code])).stdout;
  assert.equal(await evaluate('(await send("hi")).text as string'), "Echo: hi\n");
  assert.equal(
    JSON.parse(await evaluate('stream("hi")')).task.status.state,
    "TASK_STATE_COMPLETED",
  );
  assert.deepEqual(JSON.parse(await evaluate("[new Map([['a', 1n]]), new Set([2])]")), [
    { a: "1" },
    [2],
  ]);
  assert.equal(await evaluate("let nothing"), "");
});

Deno.test("eval exits with the status for what went wrong, and no stack trace", async () => {
  using home = new Home();
  await using demo = await startDemoAgent();
  await using guarded = await startDemoAgent({ requireAuth: true });
  const gone = `http://127.0.0.1:${closedPort()}`;
  const cases: [string, number, RegExp, string?][] = [
    ["assert.equal(1, 2)", 1, /AssertionError/],
    ['getTask("nope"); 1', 1, /TaskNotFound/],
    ["setTimeout(() => { throw new Error('late') }, 20); 1", 1, /late/],
    ["let = = 1", 2, /input:1:\d/],
    ["1", 2, /none is named/, ""],
    ["1", 3, /Cannot/, gone],
    ['send("hi")', 4, /--bearer/, guarded.url],
    ['send("slow", { timeout: 50 })', 5, /50 ms/],
    ['send("fail")', 6, /^$/],
    ['(await send("fail")).state', 0, /^$/],
    ['cancel(await send("book a ferry"))', 0, /^$/],
  ];
  for (const [code, status, message, url = demo.url] of cases) {
    const { code: actual, stderr } = await home.run(["eval", "-a", url, code]);
    assert.equal(actual, status, code);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});

Deno.test("a script runs as a module would, and a failure is shown at its line", async () => {
  using home = new Home();
  Deno.mkdirSync(`${home.path}/flows`);
  home.write("flows/pier.ts", 'export default "North"');
  const script = `\ufeff#!/usr/bin/env a2ash
import pier from "./pier.ts"
async function main(): Promise<void> {
  await send("book a ferry")
  console.log((await reply(pier)).text)
  assert.equal(card.name, "Another")
}
if (import.meta.main) main()`;
  home.write("flows/main.ts", script.replaceAll("\n", "\r\n"));
  const { code, stdout, stderr } = await home.run(["run", "flows/main.ts", "-a", "demo"]);
  assert.deepEqual([code, stdout], [1, "Booked seat 14A from North.\n"]);
  assert.match(stderr, /--> flows\/main\.ts:6:3\n.*\n 6 \| {3}assert\.equal/);
  assert.match(
    (await home.run(["run", "none.ts", "-a", "demo"])).stderr,
    /"none.ts": no such file/,
  );
});

Deno.test("piped input prints values only, and stops at the first error", async () => {
  using home = new Home();
  home.write("my setup.ts", 'export const pier: string = "North"');
  const input = `.load my setup.ts
const r = await send("book a ferry")
r.state
r.reply(pier)
  .then((done) => done.data.seat)
for (const n of [1, 2]) {
  console.log(n)
}
missing
"not reached"`;
  const { code, stdout, stderr } = await home.run(["demo"], input, { NO_COLOR: "1" });
  assert.deepEqual([code, stdout], [1, "input-required\n14A\n1\n2\n"]);
  assert.match(stderr, /^error: ReferenceError: missing is not defined\n +--> input:9:1\n/);
});

Deno.test("piped input never falls back to the demo, and a slip is not taken for a host", async () => {
  using home = new Home();
  for (const args of [[], [""]]) assert.equal((await home.run(args, "1")).code, 2);
  const { code, stderr } = await home.run(["conformence"]);
  assert.equal(code, 2);
  assert.match(stderr, /did you mean "conformance"/);
});

Deno.test("the SDK's client shares the credentials and the traffic log, on each interface", async () => {
  using home = new Home();
  await using demo = await startDemoAgent({ requireAuth: true });
  const code =
    `const message = { messageId: "m", role: 1, parts: [{ content: { $case: "text", value: "hi" } }] }
    const [first] = await Array.fromAsync(client.sendMessageStream({ message }))
    const { status } = await client.getTask({ id: first.payload.value.id });
    [status.state, ...traffic.slice(1).map((it) => it.operation)]`;
  for (
    const flags of [["--transport", "grpc"], ["--transport", "rest"], ["--a2a-version", "0.3"]]
  ) {
    const { stdout, stderr } = await home.run([
      "eval",
      "-a",
      demo.url,
      "--bearer",
      "itk-valid-token",
      ...flags,
      code,
    ]);
    assert.deepEqual(JSON.parse(stdout || JSON.stringify(stderr)), [
      3,
      "send_streaming_message",
      "get_task",
    ]);
  }
});

Deno.test("another agent is not given the credentials on the command line", async () => {
  using home = new Home();
  await using first = startSloppyAgent();
  await using second = startSloppyAgent();
  const input =
    `const other = await connect("${second.url}")\nvoid await other.send("a")\nvoid await send("b")\n.connect other\nvoid await reply("c")`;
  assert.equal((await home.run([first.url, "--bearer", "opens-the-gate"], input)).code, 0);
  const sent = [first, second].map(({ requests }) =>
    requests.map(({ headers }) => headers.get("authorization"))
  );
  assert.deepEqual(sent, [["Bearer opens-the-gate"], [null, null]]);
});

Deno.test("an edited request is sent again, with credentials unless they were taken out", async () => {
  using home = new Home();
  await using agent = startSloppyAgent({ asks: false });
  const code = `await send("one")
    const draft = request()
    draft.body.params.message.parts[0].text = "two"
    const { response } = await resend(draft)
    delete draft.headers.authorization
    await resend(draft)
    response.body`;
  const { stdout } = await home.run(["eval", "-a", agent.url, "--bearer", "opens-the-gate", code]);
  assert.match(stdout, /予約しました two/);
  const bearer = "Bearer opens-the-gate";
  assert.deepEqual(agent.requests.map(({ headers }) => headers.get("authorization")), [
    bearer,
    bearer,
    null,
  ]);
});

const hasCurl = await new Deno.Command("sh", { args: ["-c", "command -v curl"] }).output();

Deno.test("the curl command makes the same request, with each credential as a variable", {
  ignore: !hasCurl.success,
}, async () => {
  using home = new Home();
  const keyIn = (location: string) => ({
    securitySchemes: { key: { apiKeySecurityScheme: { location, name: "ticket" } } },
  });
  const cases: [Record<string, string>, object?][] = [
    [{ A2ACLI_BEARER: "opens-the-gate" }],
    [{ A2ACLI_BASIC: "me:opens the gate" }],
    [{ A2ACLI_AUTH: "Pass opens-the-gate" }],
    ...["header", "query", "cookie"].map((
      place,
    ): [Record<string, string>, object] => [{ A2ACLI_API_KEY: "opens-the-gate" }, keyIn(place)]),
  ];
  for (const [env, card] of cases) {
    await using agent = startSloppyAgent({ card });
    const text = JSON.stringify(`it's $(touch owned) \`a\` \\ 船\n${ESCAPES}`);
    const { stdout } = await home.run(
      [agent.url],
      `void await send(${text})\n.traffic 2 curl`,
      env,
    );
    assert.doesNotMatch(stdout, /opens|masked/);
    await new Deno.Command("sh", {
      ...home.command({ ...env, no_proxy: "*" }),
      args: ["-c", stdout],
    }).output();
    const [ours, curls] = agent.requests.map(({ url, headers, body }) => [
      url,
      JSON.parse(body),
      ...["authorization", "ticket", "cookie", "a2a-version", "content-type"].map((name) =>
        headers.get(name)
      ),
    ]);
    assert.deepEqual(curls, ours, stdout);
  }
});

Deno.test("piped chat carries the context, attaches files and resumes a waiting task", async () => {
  using home = new Home();
  await using demo = await startDemoAgent();
  home.write("note.txt", "hi");
  const first = await home.run(
    ["chat", demo.url, "-o", "json"],
    "/attach note.txt\r\n//look\r\n\r\nbook a ferry",
  );
  const [echoed, asked] = first.stdout.trim().split("\n").map((line) => JSON.parse(line).task);
  assert.deepEqual(
    echoed.history[0].parts.map((part: Record<string, string>) => part.text ?? part.filename),
    ["/look", "note.txt"],
  );
  assert.equal(asked.contextId, echoed.contextId);
  assert.equal(asked.history[0].parts.length, 1);

  const resumed = await home.run([
    "chat",
    "-a",
    demo.url,
    "--background",
    "--context-id",
    asked.contextId,
  ], "North\nfail\nhello\n");
  assert.match(resumed.stdout, /^Booked seat 14A from North[^]*offline\nHello/);
  assert.equal(resumed.code, 6);
});

Deno.test("nothing is overwritten unasked", async () => {
  using home = new Home();
  await using demo = await startDemoAgent();
  for (const command of [".save a.yaml", ".traffic a.html"]) {
    const [, name] = command.split(" ");
    home.write(name, "mine");
    const refused = await home.run([demo.url], `send("hi")\n${command}`);
    assert.deepEqual([refused.code, home.read(name)], [2, "mine"]);
    await home.run([demo.url], `send("hi")\n${command} --force`);
    assert.match(home.read(name), /Echo: hi/);
  }
});

Deno.test("a script iterates over the pushes to a receiver that a send names", async () => {
  using home = new Home();
  const code = `const hook = await listen(null)
    await send("hi", { configuration: { taskPushNotificationConfig: hook.config } })
    for await (const { event } of hook) {
      if (event.statusUpdate?.status.state === "TASK_STATE_COMPLETED") break
    }
    traffic.at(-1).operation`;
  assert.equal((await home.run(["eval", "-a", "demo", code])).stdout, "push\n");
});

Deno.test("piped tests that do not pass end the input", async () => {
  using home = new Home();
  home.write("wrong.yaml", "steps: [{ send: hi, expect: { state: failed } }]");
  const { code, stdout } = await home.run(["demo"], ".conformance card\n.test wrong.yaml\n6 * 7e6");
  assert.equal(code, 1);
  assert.match(stdout, /PASSED[^]*FAILED.*\n$/);
});

Deno.test(".test takes --trials, and refuses it without a number", async () => {
  using home = new Home();
  home.write("hi.yaml", "steps: [{ send: hi }]");
  const lines = ".test hi.yaml --trials 3\n.test --trials=2 hi.yaml\n.test hi.yaml --trials";
  const { stdout, stderr } = await home.run(["demo"], lines);
  assert.match(stdout, /3 needed[^]*2 needed/);
  assert.match(stderr, /write \.test PATH… \[--trials=N]/);
});

Deno.test("console masks credentials when the output is a pipe", async () => {
  using home = new Home();
  const code = "const { options } = agent.connection; console.log(options); console.error(options)";
  const { stdout, stderr } = await home.run(["eval", "-a", "demo", "--bearer", "opens-it-1", code]);
  for (const output of [stdout, stderr]) assert.match(output, /bearer: '\[masked]'/);
});

Deno.test(".save names the messages that it leaves out", async () => {
  using home = new Home();
  await using agent = startSloppyAgent();
  const lines = [
    'void await send("book")',
    ".save whole.yaml",
    ".test whole.yaml",
    'void await reply("break").catch(() => {})',
    'void await reply("North")',
    'void await agent.using({}).send("book")',
    ".save partial.yaml",
    ".new",
    'void await send("book")',
    ".save fresh.yaml",
    ".save ./",
  ];
  const { stderr } = await home.run([agent.url], lines.join("\n"));
  assert.match(stderr, /partial\.yaml\nwarning: it leaves out 2 messages .*\n.*\.traffic 4, 6\n/);
  assert.match(stderr, /Saved 1 step to fresh.*\nerror: .*names a folder/);
  assert.equal(stderr.match(/leaves out/g)!.length, 1);
});

Deno.test("a chat in the background gets the answer to its reply", async () => {
  using home = new Home();
  await using agent = await spawnJsSdkAgent({ style: "question", delay: 50 });
  const { stdout } = await home.run(["chat", agent.url, "--background"], "book\nNorth\n");
  assert.equal(stdout, "Which pier?\nYou said: North\n");
});

Deno.test("a failure in piped input is shown at its line, with its cause", async () => {
  using home = new Home();
  const start = "const list = [\n  1,\n]\n\n.new\n";
  const thrown = await home.run(["demo"], `${start}throw new Error("a", { cause: "b" })\n1`);
  assert.match(thrown.stderr, /^error: a\ncause: b\n +--> input:6:1\n.*\n 6 \| throw/);
  const mistyped = await home.run(["demo"], `${start}[\n  1 1\n]`);
  assert.match(mistyped.stderr, /input:7:5\n.*\n 7 \| +1 1/);
  const late = await home.run(["demo"], "void setTimeout(() => late, 50)\n1");
  assert.equal(late.stderr, "error: ReferenceError: late is not defined\n");
});
