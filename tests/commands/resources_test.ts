/** What the commands need of the machine: permissions, and memory. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { spawnAgent } from "../support/agents/spawn.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const NEEDED = ["--allow-net", "--allow-env", "--allow-read"];
const flood = () =>
  spawnAgent(Deno.execPath(), [
    "run",
    "-A",
    fileURLToPath(import.meta.resolve("../bench/agent.ts")),
  ]);
const heap = (mib: number) => ({ permissions: ["-A", `--v8-flags=--max-old-space-size=${mib}`] });

Deno.test("card and send need three permissions on every binding, and name one that is missing", async () => {
  await using agent = await flood();
  const sends = ["jsonrpc", "rest", "grpc"].map((
    transport,
  ) => ["send", "When?", "--transport", transport]);
  for (const args of [["card", "get"], ["card", "validate"], ...sends]) {
    const { code, stderr } = await a2ash([...args, "-a", agent.url], { permissions: NEEDED });
    assert.equal(code, 0, stderr);
  }
  const attempts = [...NEEDED.map((flag) => [flag]), ["--allow-write", "--har", "traffic.har"]];
  for (const [missing, ...more] of attempts) {
    const permissions = NEEDED.filter((flag) => flag !== missing);
    const { code, stderr } = await a2ash(["send", "When?", "-a", agent.url, ...more], {
      permissions,
    });
    assert.equal(code, 2, stderr);
    assert.match(stderr, new RegExp(missing));
    assert.doesNotMatch(stderr, /\n +at /);
  }
});

Deno.test("a script that sends and streams over HTTP needs only --allow-net", async () => {
  await using agent = await flood();
  await using dir = await tempDir();
  const script = `${dir.path}/script.ts`;
  await Deno.writeTextFile(
    script,
    `import { connect } from "${import.meta.resolve("../../mod.ts")}";
    await using agent = await connect("${agent.url}");
    console.log((await agent.send("When?")).state, (await agent.stream("chunks 200")).state);`,
  );
  const args = ["run", "--no-prompt", "--allow-net", script];
  const { stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  const decoder = new TextDecoder();
  assert.equal(decoder.decode(stdout), "completed completed\n", decoder.decode(stderr));
});

Deno.test("an event past the limit is refused on every binding, in a heap smaller than it", async () => {
  await using agent = await flood();
  for (const transport of ["jsonrpc", "rest", "grpc"]) {
    const args = [
      "send",
      "--stream",
      `bytes ${80 * 2 ** 20}`,
      "--max-size",
      "8MiB",
      "--transport",
      transport,
    ];
    const { code, stderr } = await a2ash([...args, "-a", agent.url], heap(64));
    assert.equal(code, 1);
    assert.match(stderr, /task [\da-f-]{36}[^]*larger than 8 MiB/);
  }
});
