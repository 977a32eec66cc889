import assert from "node:assert/strict";
import { join } from "node:path";
import { BaselineFile } from "../../conformance/commands/baseline_file.ts";
import { loadScenarios, runTests } from "../../conformance/engine.ts";
import { selectTests } from "../../conformance/runner/selection.ts";
import { loadSuite } from "../../conformance/suites/mod.ts";
import { connect, runScenarios, startDemoAgent } from "../../mod.ts";
import { a2ash } from "../support/cli.ts";
import { folderWith } from "./scenario_files.ts";

const named = (name, text) => `- { name: ${name}, steps: [{ send: ${text} }] }\n`;
const unnamed = (text, more = "") => `- steps: [{ send: ${text}${more} }]\n`;

/** Files in a folder, and runs of them on the demo agent with the baseline `ci/known.yaml`. */
async function project(files) {
  const stack = new AsyncDisposableStack();
  const dir = stack.use(await folderWith({ "ci/known.yaml": "", ...files }));
  const agent = stack.use(await connect(stack.use(await startDemoAgent()).url));
  const at = (path) => join(dir.path, path);
  async function open(path) {
    const { tests } = await loadScenarios([at(path)]);
    return { tests, file: await BaselineFile.read(at("ci/known.yaml"), tests) };
  }
  return Object.assign(stack, {
    at,
    agent,
    write: (path, text) => Deno.writeTextFileSync(at(path), text),
    text: () => Deno.readTextFileSync(at("ci/known.yaml")),
    async update(path, options) {
      const { tests, file } = await open(path);
      file.update(
        await runTests(agent, "scenarios", tests, { ...options, baseline: "accept" }),
        agent,
      );
    },
    /** For each test: `pass`, `fail`, or what the baseline makes of it. */
    async run(path) {
      const { tests, file } = await open(path);
      const run = await runTests(agent, "scenarios", tests, { baseline: file.outcomesFor(agent) });
      return run.bindings[0].tests.map(({ baseline, outcome }) => baseline ?? outcome).join(" ");
    },
  });
}

Deno.test("an entry excuses only the test that it was written for", async () => {
  await using it = await project({
    "t/a.yaml": named("smoke", "fail"),
    "t/b.yaml": named("smoke", "hi"),
    "t/twins.yaml": named("twin", "fail") + named("twin", "hi"),
    "t/unnamed.yaml": unnamed("hi") + unnamed("fail"),
  });
  await it.update("t");
  assert.equal(await it.run("t"), "known pass known pass pass known");

  it.write("t/b.yaml", named("smoke", "fail"));
  it.write("t/new.yaml", named("smoke", "fail"));
  const regressed = ", expect: { text: other }";
  it.write("t/twins.yaml", named("twin", `hi${regressed}`) + named("twin", "fail"));
  it.write("t/unnamed.yaml", unnamed("new") + unnamed("hi", regressed) + unnamed('"fail"'));
  assert.equal(await it.run("t/b.yaml"), "fail");
  assert.equal(await it.run("t/new.yaml"), "fail");
  assert.equal(await it.run("t/twins.yaml"), "fail known");
  assert.equal(await it.run("t/unnamed.yaml"), "pass fail known");
  Deno.symlinkSync("t", it.at("link"));
  assert.equal(await it.run("link/a.yaml"), "known");
});

Deno.test("an update changes only what ran, and forgets only what is gone", async () => {
  await using it = await project({
    "ci/known.yaml": "baseline: { jsonrpc: { version-minor: fail } }",
    "t/a.yaml": named("a", "fail") + named("old", "fail") + named("mended", "fail"),
    "t/b.yaml": named("b", "fail"),
    "t/gone.yaml": named("c", "fail"),
  });
  await it.update("t");
  Deno.removeSync(it.at("t/gone.yaml"));
  it.write("t/a.yaml", named("a", "fail") + named("mended", "hi"));
  await it.update("t/a.yaml", { filter: ["mended"] });
  assert.equal(
    it.text(),
    `baseline:
  jsonrpc:
    version-minor: fail
files:
  ../t/a.yaml:
    jsonrpc:
      a: fail
      mended: pass
  ../t/b.yaml:
    jsonrpc:
      b: fail
`,
  );
});

Deno.test("a baseline of version 0.1.0 opens, and an entry that could mean two tests excuses neither", async () => {
  const failing = named("smoke", "fail");
  await using it = await project({
    "t/a.yaml": named("only", "fail") + failing,
    "t/b.yaml": failing,
    "t/s.yaml": unnamed("fail") + unnamed("fail", ", new: true"),
    "t/whole.yaml": "steps: [{ send: fail }]",
  });
  const entries = ["only", "smoke", `"${it.at("t/b.yaml")}: smoke"`, "s 1", "s 2", "whole"];
  it.write(
    "ci/known.yaml",
    `baseline:\n  jsonrpc:\n${entries.map((e) => `    ${e}: fail\n`).join("")}`,
  );
  assert.equal(await it.run("t"), "known fail known fail fail known");
  assert.equal(await it.run("t/a.yaml"), "known fail");
  const args = ["test", "t/s.yaml", "-a", "demo", "--baseline", "ci/known.yaml"];
  assert.match((await a2ash(args, { cwd: it.at(".") })).stderr, /"s 2" could mean more than one/);

  await it.update("t/s.yaml");
  assert.equal(await it.run("t"), "known fail known known known known");
  await it.update("t");
  assert.equal(await it.run("t"), "known known known known known known");
  assert.doesNotMatch(it.text(), /^baseline/m);
});

Deno.test("an entry by name does not excuse a namesake that is run alone", async () => {
  await using it = await project({
    "ci/known.yaml": "baseline: { jsonrpc: { smoke: fail, own: fail } }",
    "t/a.yaml": named("smoke", "fail"),
    "t/b.yaml": named("smoke", "fail") + named("own", "fail"),
    "t/data.json": "{ not json",
  });
  assert.equal(await it.run("t/b.yaml"), "fail known");

  const fromCode = async (path, options) =>
    (await runScenarios(it.agent, it.at(path), options)).bindings[0].tests
      .map(({ baseline, outcome }) => baseline ?? outcome).join(" ");
  const baseline = { jsonrpc: { smoke: "fail", own: "fail" } };
  assert.equal(await fromCode("t/b.yaml", { baseline }), "fail known");
  await it.update("t/a.yaml");
  const baselineFile = it.at("ci/known.yaml");
  assert.equal(await fromCode("t/a.yaml", { baselineFile }), "known");
  assert.equal(await fromCode("t/b.yaml", { baselineFile }), "fail known");
  await assert.rejects(fromCode("t/a.yaml", { baselineFile: it.at("none") }), /no such file/);
});

Deno.test("an entry by name does not excuse a namesake in another folder", async () => {
  await using it = await project({
    "ci/known.yaml": "baseline: { jsonrpc: { smoke: fail, own: fail } }",
    "billing/flows/a.yaml": named("smoke", "fail"),
    "booking/a.yaml": named("smoke", "fail") + named("own", "fail"),
    "node_modules/other/a.yaml": named("own", "fail"),
  });
  assert.equal(await it.run("booking"), "fail known");
});

Deno.test("the suite's entries are by id, and apart for the 0.3 side of a 1.0 agent", async () => {
  await using it = await project({ "t/a.yaml": named("a", "fail") });
  await it.update("t");
  const tests = selectTests(loadSuite(), { tags: ["card"] }).slice(0, 1);
  const read = () => BaselineFile.read(it.at("ci/known.yaml"), tests);
  const options = { transports: ["jsonrpc"] };
  const run = await runTests(it.agent, "conformance", tests, options);
  run.bindings[0].tests[0].outcome = "fail";
  const older = it.agent.using({ version: "0.3" });
  (await read()).update(run, older);
  assert.deepEqual((await read()).outcomesFor(older).jsonrpc, { [tests[0].id]: "fail" });
  assert.deepEqual((await read()).outcomesFor(it.agent).jsonrpc, {});
  assert.equal(await it.run("t"), "known");
});
