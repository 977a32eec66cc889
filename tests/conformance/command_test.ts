import assert from "node:assert/strict";
import { join } from "node:path";
import {
  answer,
  cardFor,
  rpcError,
  said,
  serve,
  serveAgent,
  task,
} from "../support/agents/mock.ts";
import { spawnJsSdkAgent } from "../support/agents/spawn.ts";
import { SCHEMA_FILE } from "./json_schema.ts";
import { a2ash, spawnCli, tempDir } from "../support/cli.ts";
import { folderWith } from "./scenario_files.ts";
import { closedPort } from "../support/servers.ts";

const FERRY = `name: Book a ferry
steps:
  - send: Book me on the nine o'clock
    expect: { state: input-required, text: { contains: pier } }
  - send: North
    stream: true
    expect:
      state: completed
      text: { contains: North }
`;
const says = (id: string, text: string) =>
  `- { id: ${id}, steps: [{ send: hi, expect: { text: ${text} } }] }\n`;
const sayingAgent = (text: string) => serveAgent((seen) => answer(seen, { message: said(text) }));

Deno.test("a true scenario passes and a false one fails at its line, on an SDK agent", async () => {
  await using agent = await spawnJsSdkAgent({ style: "question" });
  await using dir = await folderWith({
    "true.yaml": FERRY,
    "false.yaml": FERRY.replace("state: completed", "state: failed"),
  });
  const run = (...args: string[]) => a2ash(["test", ...args, "-a", agent.url], { cwd: dir.path });
  const good = await run("true.yaml", "--transport", "all");
  assert.equal(good.code, 0, good.stdout + good.stderr);
  assert.match(good.stdout, /^3 passed, 0 failed, 0 skipped, 0 not run/m);

  const bad = await run("false.yaml");
  assert.equal(bad.code, 1);
  assert.equal(
    bad.stdout.split("\n\n")[0].replace(/\d+ ms|[\d.]+ s/, "TIME"),
    `FAIL Book a ferry  [jsonrpc]
  --> false.yaml:8:14
   |
 8 |       state: failed
   |              ^^^^^^ got "completed": You said: North
   |
   = sent   POST ${agent.url}/a2a/jsonrpc SendStreamingMessage, TIME
   = rerun  a2ash test false.yaml -a ${agent.url} --filter 'Book a ferry' --debug`,
  );
});

Deno.test("each way that a run cannot happen has its exit status", async () => {
  await using dir = await folderWith({
    "ok.yaml": says("a", "ok"),
    "typo.yaml": "steps:\n  - send: hi\n    expcet: {}",
    "empty/notes.txt": "",
  });
  await using agent = await sayingAgent("ok");
  await using guarded = serveAgent(() => new Response("", { status: 401 }));
  await using gateway = serveAgent(() => new Response("<h1>Bad Gateway</h1>", { status: 502 }));
  const gone = `http://127.0.0.1:${closedPort()}`;
  const on = ["-a", agent.url];
  const cases: [string[], number, RegExp][] = [
    [["test", "empty", ...on], 1, /INCONCLUSIVE: no test ran/],
    [["test", "ok.yaml", "--filter", "frry", ...on], 1, /INCONCLUSIVE: no test .* filter "frry"/],
    [["test", "typo.yaml", ...on], 2, /typo\.yaml:3:5\n.*\n.*\n.*\^{6} did you mean "expect"/],
    [["test", "gone.yaml", ...on], 2, /no such file/],
    [["test", "ok.yaml"], 2, /none is named/],
    [["conformance", ""], 2, /none is named/],
    [["test", "ok.yaml", "--shard", "3/2", ...on], 2, /I from 1 to N/],
    [["test", "ok.yaml", "--report", "juint=a.xml", ...on], 2, /did you mean "junit"/],
    [["test", "ok.yaml", "--baseline", "ok.yaml", "--update-baseline", ...on], 2, /Expected a map/],
    [["conformance", gone, "--wait-for", "100ms"], 3, /not ready after 100 ms/],
    [["conformance", gateway.url], 3, /502.*not the agent behind it/s],
    [["test", "ok.yaml", "-a", gateway.url], 3, /502.*not the agent behind it/s],
    [["conformance", guarded.url], 4, /401/],
  ];
  for (const [args, status, words] of cases) {
    const { code, stdout, stderr } = await a2ash(args, { cwd: dir.path });
    assert.equal(code, status, `${args}: ${stderr}`);
    assert.match(stdout + stderr, words);
  }
  assert.ok(agent.requests.every(({ method }) => method === "GET"));
});

Deno.test("conformance needs three permissions, and prints one ACTS report a binding", async () => {
  const { code, stdout, stderr } = await a2ash([
    "conformance",
    "demo",
    "-o",
    "json",
    "--tag",
    "card",
  ], {
    permissions: ["--allow-net", "--allow-env", "--allow-read"],
  });
  assert.equal(code, 0, stderr);
  const reports = JSON.parse(stdout);
  assert.deepEqual(reports.map((it: { transport: string }) => it.transport), [
    "jsonrpc",
    "rest",
    "grpc",
  ]);
  assert.match(reports[0].suites[0].tests[0].spec_ref, /§/);
});

Deno.test("--list gives the suite as it reads in the version that was asked for", async () => {
  const { stdout } = await a2ash(["conformance", "--list", "--a2a-version", "0.3"]);
  assert.match(stdout, /send-result {2}message\/send .*A2A 0\.3 §7\.1/);
  assert.doesNotMatch(stdout, /list-paging/);
});

Deno.test("--list needs no agent", async () => {
  await using dir = await folderWith({ "a.yaml": says("one", "x") + says("two", "x") });
  const { code, stdout } = await a2ash(["test", ".", "--list", "--shard", "2/2"], {
    cwd: dir.path,
  });
  assert.deepEqual([code, stdout], [0, "must  two\n"]);
});

Deno.test("a baseline is written, excuses its failures, and reports one that is mended", async () => {
  await using dir = await folderWith({
    "a.yaml": says("one", "{ type: string }") + says("two", "new"),
  });
  await using old = await sayingAgent("old");
  await using mended = await sayingAgent("new");
  const run = (url: string, ...more: string[]) =>
    a2ash(["test", ".", "-a", url, "--baseline", "known.yaml", ...more], { cwd: dir.path });
  const known = () => Deno.readTextFile(join(dir.path, "known.yaml"));
  assert.equal((await run(old.url)).code, 2);
  assert.equal((await run(old.url, "--update-baseline")).code, 0);
  await run(mended.url, "--update-baseline", "--filter", "one");
  assert.equal(
    await known(),
    "files:\n  a.yaml:\n    jsonrpc:\n      one: pass\n      two: fail\n",
  );
  const [excused, fixed] = [await run(old.url), await run(mended.url)];
  assert.deepEqual([excused.code, fixed.code], [0, 0]);
  assert.match(excused.stdout, /^KNOWN two/m);
  assert.match(fixed.stdout, /^FIXED two/m);
});

Deno.test("--wait-for outlasts a gateway's 502 and 503, before the card and after", async () => {
  const troubles = [502, 503, 0, 502];
  await using agent = serve((seen) => {
    const status = troubles.shift();
    if (status) return new Response("starting", { status });
    if (seen.method === "GET") return Response.json(cardFor(seen.url.origin));
    if (seen.body.method === "GetTask") return rpcError(seen, -32001, "No such task");
    return answer(seen, { message: said("ok") });
  });
  await using dir = await folderWith({ "a.yaml": says("a", "ok") });
  const args = ["test", ".", "-a", agent.url, "--wait-for", "1m"];
  const { code, stderr } = await a2ash(args, { cwd: dir.path });
  assert.equal(code, 0, stderr);
});

Deno.test("an agent's controls and an echoed credential reach no output or report", async () => {
  await using agent = serveAgent((seen) =>
    answer(seen, { message: said(`\x1b[2J\n::error::${seen.headers.get("authorization")}`) })
  );
  await using dir = await folderWith({
    "a.yaml": "steps: [{ send: hi, expect: { state: failed } }]",
  });
  const formats = ["junit", "acts", "markdown", "html"];
  const { code, stdout, stderr } = await a2ash([
    ...["test", "a.yaml", "-a", agent.url, "--bearer", "very-secret-token"],
    ...["--var", "apiKey=very-secret-key"],
    ...formats.flatMap((format) => ["--report", `${format}=out/${format}`]),
  ], { cwd: dir.path, env: { GITHUB_ACTIONS: "true" } });
  assert.equal(code, 1);
  assert.match(stdout, /^::error file=a\.yaml,line=1,/m);
  const reports = formats.map((format) => Deno.readTextFileSync(join(dir.path, "out", format)));
  for (const text of [stdout, stderr, ...reports]) {
    assert.ok(!text.includes("very-secret") && !text.includes("\x1b"));
  }
  assert.doesNotMatch(stdout + stderr, /^\s*::error::/m);
});

Deno.test("Ctrl-C cancels the task that a test has left running", async () => {
  const polled = Promise.withResolvers<void>();
  await using agent = serveAgent((seen) => {
    if (seen.body.method === "SendMessage") return answer(seen, { task: task("WORKING") });
    polled.resolve();
    return answer(seen, task("WORKING"));
  });
  await using dir = await folderWith({ "a.yaml": says("a", "ok") });
  const child = spawnCli(["test", "a.yaml", "-a", agent.url], { home: dir.path });
  await Promise.all([polled.promise, child.stdin.close()]);
  child.kill("SIGINT");
  const { code, stdout } = await child.output();
  assert.equal(code, 130);
  assert.match(new TextDecoder().decode(stdout), /1 not run.*\nINCONCLUSIVE/);
  assert.equal(agent.requests.filter(({ body }) => body.method === "CancelTask").length, 1);
});

Deno.test("init writes a file that passes, and overwrites nothing", async () => {
  await using dir = await tempDir();
  const run = (...args: string[]) => a2ash([...args, "-a", "demo"], { cwd: dir.path });
  assert.equal((await run("init")).code, 0);
  const { code, stdout } = await run("test", ".");
  assert.equal(code, 0, stdout);
  assert.match(stdout, /^PASS Book a ferry/m);
  const read = (name: string) => Deno.readTextFileSync(join(dir.path, name));
  const [, schema] = /^# yaml-language-server: \$schema=([^/\n]+)\n/.exec(read("scenarios.yaml"))!;
  assert.deepEqual(JSON.parse(read(schema)), JSON.parse(Deno.readTextFileSync(SCHEMA_FILE)));
  await Deno.writeTextFile(join(dir.path, "scenarios.yaml"), "mine");
  assert.equal((await run("init")).code, 2);
  assert.equal(await Deno.readTextFile(join(dir.path, "scenarios.yaml")), "mine");
});

Deno.test("init sends a card's example as the text that it is", async () => {
  const example = "{{env.HOME}}: 1.0\n# no";
  await using agent = serveAgent((seen) => answer(seen, { message: said("ok") }), (origin) => ({
    ...cardFor(origin),
    skills: [{ id: "1.0", name: "a\nb: c", description: "d", tags: ["t"], examples: [example] }],
  }));
  await using dir = await tempDir();
  for (const args of [["init"], ["test", "."]]) {
    const { code, stdout, stderr } = await a2ash([...args, "-a", agent.url], { cwd: dir.path });
    assert.equal(code, 0, stdout + stderr);
  }
  assert.deepEqual(agent.requests.at(-1)!.body.params.message.parts, [{ text: example }]);
});
