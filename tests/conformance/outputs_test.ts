/** What surrounds a run: its exit status, the tests that it leaves out, and the files that it writes. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadScenarios } from "../../conformance/engine.ts";
import { REPORT_KINDS } from "../../conformance/reports/report_files.ts";
import { checkWritable } from "../../lib/store/output_file.ts";
import { start } from "../commands/running.ts";
import { serveAgent } from "../support/agents/mock.ts";
import { a2ash } from "../support/cli.ts";
import { folderWith } from "./scenario_files.ts";

const PASSING = "steps: [{ send: hi }]\n";
const FORMATS = Object.keys(REPORT_KINDS);
const REPORTS = FORMATS.flatMap((format) => ["--report", `${format}=${format}.out`]);

Deno.test("a closed pipe stops only endless output, and never makes a command pass", async () => {
  await using dir = await folderWith({
    "s.yaml": "- steps: [{ send: hi }]\n- steps: [{ send: fail }]",
    "card.json": "{}",
    "check.ts": "console.log('first'); throw new Error('wrong');",
  });
  const at = (name) => join(dir.path, name);
  const cases = [
    [["test", at("s.yaml"), "-a", "demo", "--report", `junit=${at("j.xml")}`], 1],
    [["card", "validate", at("card.json")], 1],
    [["run", at("check.ts"), "-a", "demo"], 1],
    [["eval", "for (;;) console.log('more')", "-a", "demo"], 141],
    [["send", "fail", "-a", "demo", "-o", "json"], 6],
  ];
  await Promise.all(cases.map(async ([args, status]) => {
    await using command = await start(args);
    await command.closePipe();
    assert.equal((await command.end()).code, status, args[0]);
  }));
  assert.match(Deno.readTextFileSync(at("j.xml")), /<failure/);
});

Deno.test("a second agent is refused, not put in the place of the first", async () => {
  for (
    const args of [["test", ".", "-a", "one", "-a", "demo"], ["conformance", "demo", "-a", "x"]]
  ) {
    const { code, stderr } = await a2ash(args);
    assert.equal(code, 2);
    assert.match(stderr, /more than one agent/);
  }
});

Deno.test("tests in linked folders run once, and those left out are counted or named", async () => {
  await using dir = await folderWith({
    "t/a.yaml": `- ${PASSING}- { transport: grpc, steps: [{ send: fail }] }
- { min_spec_version: "9.0", steps: [{ live: 1 }] }`,
    "other/b.yaml": PASSING,
  });
  const link = (target, path) => Deno.symlinkSync(target, join(dir.path, path));
  link("../other", "t/link");
  link("../other", "t/again");
  link("../t", "other/back");
  const { stdout } = await a2ash(["test", "t", "-a", "demo"], { cwd: dir.path });
  assert.match(stdout, /2 passed, 0 failed, 1 skipped, 0 not run, 1 for another version/);
  assert.match(stdout, /only for grpc/);
  link("../nowhere", "t/broken");
  await assert.rejects(loadScenarios([join(dir.path, "t")]), /broken": no such file/);
});

Deno.test("an output replaces an earlier one, and a run that cannot start leaves none green", async () => {
  await using dir = await folderWith({ "s.yaml": PASSING, "empty.har": "" });
  const read = (format) => Deno.readTextFileSync(join(dir.path, `${format}.out`));
  const run = (...more) =>
    a2ash([
      "test",
      "s.yaml",
      "-a",
      "demo",
      "--har",
      "empty.har",
      "--trace",
      "t",
      ...REPORTS,
      ...more,
    ], {
      cwd: dir.path,
    });
  assert.equal((await run()).code, 0);
  assert.equal((await run("--jobs", "0")).code, 2);
  for (const format of FORMATS) assert.equal(read(format), REPORT_KINDS[format].unfinished);
  assert.equal((await run()).code, 0);
  for (const format of FORMATS) {
    assert.match(read(format), /passed/i);
    for (const other of FORMATS.filter((each) => each !== format)) {
      const path = join(dir.path, `${format}.out`);
      await assert.rejects(checkWritable(path, REPORT_KINDS[other]), /it exists/);
    }
  }
});

Deno.test("an output replaces no other file", async () => {
  const files = { "a.yaml": PASSING, "b.yaml": PASSING, "README.md": "# a2ash test notes\n" };
  await using dir = await folderWith(files);
  const cases = [
    [["test", "--trace", "a.yaml", "b.yaml"], /is no trace from a2ash/],
    [["send", "hi", "--har", "a.yaml"], /is no HAR file/],
    [["test", "b.yaml", "--report", "markdown=README.md"], /is no Markdown report/],
    [["test", "b.yaml", "--report", "acts=out", "--har", "./out"], /for two things/],
  ];
  await Promise.all(cases.map(async ([args, words]) => {
    const { code, stderr } = await a2ash([...args, "-a", "demo"], { cwd: dir.path });
    assert.equal(code, 2);
    assert.match(stderr, words);
  }));
  for (const [name, text] of Object.entries(files)) {
    assert.equal(Deno.readTextFileSync(join(dir.path, name)), text);
  }
});

Deno.test("GitHub's job summary is added to", async () => {
  const earlier = "# ✅ PASSED: no test failed\n\na2ash conformance";
  await using dir = await folderWith({ "s.yaml": PASSING, "summary": earlier });
  const env = { GITHUB_STEP_SUMMARY: join(dir.path, "summary") };
  await a2ash(["test", "s.yaml", "-a", "demo", "--report", "markdown=summary"], {
    cwd: dir.path,
    env,
  });
  assert.ok(Deno.readTextFileSync(env.GITHUB_STEP_SUMMARY).startsWith(`${earlier}\n\n# ✅ PASSED`));
});

Deno.test("SIGTERM saves the traffic of a script, and still ends one that is in a loop", async () => {
  await using dir = await folderWith({});
  const asked = Promise.withResolvers();
  await using agent = serveAgent(() => (asked.resolve(), new Promise(() => {})));
  const har = join(dir.path, "traffic.har");
  await using waiting = await start(["eval", "await send('hi')", "-a", agent.url, "--har", har]);
  const loop =
    "console.log('looping'); for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
  await using stuck = await start(["eval", loop, "-a", agent.url, "--har", `${har}2`]);
  await Promise.all([asked.promise, stuck.until("stdout", /looping/)]);
  for (const { child } of [waiting, stuck]) child.kill("SIGTERM");
  assert.equal((await waiting.end()).code, 143);
  assert.match(Deno.readTextFileSync(har), /SendMessage/);
  assert.equal((await stuck.child.status).success, false);
});

Deno.test("a misspelt tag or an emptied file does not drop tests unnoticed", async () => {
  await using dir = await folderWith({
    "s.yaml": "- { tags: fast, steps: [{ send: hi }] }\n- { tags: smoke, steps: [{ send: fail }] }",
    "emptied.yaml": "# nothing\n",
  });
  const args = ["test", "s.yaml", "emptied.yaml", "-a", "demo", "--tag", "fast,Smoke"];
  const { code, stderr } = await a2ash(args, { cwd: dir.path });
  assert.equal(code, 2);
  assert.match(stderr, /emptied.yaml holds no scenario.*did you mean "smoke"/s);
});
