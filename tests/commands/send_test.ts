import assert from "node:assert/strict";
import { startDemoAgent } from "../../mod.ts";
import { answer, said, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const recorder = () => serveAgent((seen) => answer(seen, { message: said("ok") }));

Deno.test("send keeps its parts in order, each with the media type that follows it", async () => {
  await using agent = recorder();
  await using dir = await tempDir();
  await Deno.writeTextFile(`${dir.path}/a.txt`, "hi");
  await Deno.writeTextFile(`${dir.path}/d.json`, '\ufeff{\r\n"n": 1\r\n}\r\n');
  const { code, stdout } = await a2ash([
    ...["send", "-a", agent.url, "--data-part", "d.json", "--text-part", "-a list"],
    ...["--file-part", "a.txt", "--media-type", "text/x-note", "--data-part", "-"],
    ...["--file-part", "https://example.com/r.pdf", "--metadata", '{"k":1}', "--context-id", "c-1"],
  ], { cwd: dir.path, stdin: "[2]" });
  assert.deepEqual([code, stdout], [0, "ok\n"]);
  const { message, metadata } = agent.requests.at(-1)!.body.params;
  assert.deepEqual(message.parts, [
    { data: { n: 1 } },
    { text: "-a list" },
    { raw: "aGk=", filename: "a.txt", mediaType: "text/x-note" },
    { data: [2] },
    { url: "https://example.com/r.pdf", filename: "r.pdf", mediaType: "application/pdf" },
  ]);
  assert.deepEqual([metadata, message.contextId], [{ k: 1 }, "c-1"]);
});

Deno.test("send takes text from standard input, or a whole request", async () => {
  await using agent = recorder();
  await a2ash(["send", "-a", agent.url], { stdin: "two\nlines\n" });
  assert.deepEqual(agent.requests.at(-1)!.body.params.message.parts, [{ text: "two\nlines" }]);
  const request = {
    tenant: "acme",
    message: { messageId: "mine", role: "ROLE_USER", parts: [{ text: "x" }] },
    configuration: { historyLength: 2 },
    metadata: { a: 1 },
  };
  await a2ash(["send", "-a", agent.url, "--request-payload", JSON.stringify(request)]);
  assert.deepEqual(agent.requests.at(-1)!.body.params, request);
});

Deno.test("send refuses bad input before it calls the agent", async () => {
  await using agent = recorder();
  const cases: [string[], RegExp, Uint8Array?][] = [
    [[], /empty message/],
    [[], /not UTF-8/, new Uint8Array([0xff, 0xfe])],
    [["hi", "--request-payload", '{"message": {}, "configration": {}}'], /field "configration"/],
    [["hi", "--task-id", ""], /id cannot be empty/],
    [["--media-type", "a/b"], /before the part that it describes/],
    [["--file-part", "nope.pdf"], /"nope.pdf": no such file/],
    [["--data-part", "{a"], /--data-part as JSON/],
    [["hi", "--metadata", "[]"], /must be a JSON object/],
    [["-", "--file-part", "-"], /standard input twice/],
    [["hi", "--async", "--stream"], /--async with --stream/],
    [["hi", "--history", "x"], /--history: .*whole number/],
  ];
  for (const [args, message, stdin] of cases) {
    const { code, stdout, stderr } = await a2ash(["send", "-a", agent.url, ...args], { stdin });
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
  assert.equal(agent.requests.length, 0);
});

Deno.test("send prints every part of an answer", async () => {
  const artifacts = [
    { artifactId: "a", parts: [{ text: "Words" }, { data: { seat: "7A" } }] },
    {
      artifactId: "b",
      parts: [{ raw: "aGk=", filename: "a.txt" }, { url: "https://x.example/f" }],
    },
  ];
  const status = { state: "TASK_STATE_COMPLETED", message: said("All done") };
  await using agent = serveAgent((seen) =>
    answer(seen, { task: { ...task(""), status, artifacts } })
  );
  const { stdout, stderr } = await a2ash(["send", "-a", agent.url, "hi"]);
  assert.equal(
    stdout,
    'Words\n{\n  "seat": "7A"\n}\n[file a.txt, 2 B]\n[file https://x.example/f]\n',
  );
  assert.match(stderr, /All done/);
});

Deno.test("--poll-interval sets the time between polls", async () => {
  await using agent = serveAgent((seen) =>
    answer(
      seen,
      seen.body.method === "GetTask" ? task("COMPLETED", "x") : { task: task("WORKING") },
    )
  );
  const args = ["send", "-a", agent.url, "hi", "--poll-interval"];
  assert.equal((await a2ash([...args, "1ms"])).stdout, "x\n");
  const slow = await a2ash([...args, "1h", "--timeout", "2s"]);
  assert.equal(slow.code, 5);
  assert.match(slow.stderr, /a2ash task get t-1 --wait/);
});

Deno.test("the command that send prints continues the task, unless the agent is gone", async () => {
  await using demo = await startDemoAgent();
  const asked = await a2ash(["send", "-a", demo.url, "book a ferry"]);
  const resume = /To answer: a2ash (.*)/.exec(asked.stderr)![1].replace("TEXT", "North");
  assert.match((await a2ash(resume.split(" "))).stderr, /^completed/m);
  const inProcess = await a2ash(["send", "-a", "demo", "book a ferry"]);
  assert.doesNotMatch(inProcess.stderr, /To answer/);
  assert.match(inProcess.stderr, /demo agent ends with this command/);
});

Deno.test("TOKEN is never sent, only mentioned on a 401", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  const env = { TOKEN: "itk-valid-token" };
  const { code, stderr } = await a2ash(["send", "-a", demo.url, "hi"], { env });
  assert.equal(code, 4);
  assert.match(stderr, /--bearer "\$TOKEN"/);
  assert.doesNotMatch(stderr, /itk-valid-token/);
  assert.doesNotMatch((await a2ash(["send", "-a", demo.url, "hi"])).stderr, /\$TOKEN/);
});

Deno.test("send needs no permission but the network, variables and reading", async () => {
  await using agent = recorder();
  const permissions = ["--allow-net", "--allow-env", "--allow-read"];
  assert.equal((await a2ash(["send", "-a", agent.url, "hi"], { permissions })).stdout, "ok\n");
  const denied = await a2ash(["config", "set", "debug", "true"], { permissions });
  assert.equal(denied.code, 2);
  assert.match(denied.stderr, /--allow-write/);
});
