/** Long work stays within a bounded amount of memory. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { answer, enveloped, said, serveAgent, status, task } from "../support/agents/mock.ts";
import { spawnAgent } from "../support/agents/spawn.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const AGENT = fileURLToPath(import.meta.resolve("../bench/agent.ts"));
const flood = () => spawnAgent(Deno.execPath(), ["run", "-A", AGENT]);
const heap = (mib: number) => ["-A", `--v8-flags=--max-old-space-size=${mib}`];
const large = "x".repeat(2 ** 20);

Deno.test("300 polls of a 1 MiB task fit in a heap of 100 MiB", async () => {
  let polls = 0;
  await using agent = serveAgent((seen) =>
    answer(seen, ++polls < 300 ? task("WORKING", large) : task("COMPLETED", "Nine"))
  );
  const args = ["task", "get", "t-1", "--wait", "--poll-interval", "1ms", "-a", agent.url];
  const { stdout, stderr } = await a2ash(args, { permissions: heap(100) });
  assert.equal(stdout, "Nine\n", stderr.slice(0, 500));
});

Deno.test("so do 300 status messages of 1 MiB", async () => {
  await using agent = serveAgent((seen) => {
    const frame = (event: unknown) =>
      new TextEncoder().encode(`data: ${JSON.stringify(enveloped(seen, event))}\n\n`);
    const body = ReadableStream.from((function* () {
      yield frame({ task: task("WORKING") });
      for (let n = 0; n < 300; n++) yield frame(status("WORKING", said(n + large, `m-${n}`)));
      yield frame(status("COMPLETED", said("Nine", "last")));
    })());
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  const args = ["eval", '(await stream("hi")).text', "-a", agent.url];
  const { stdout, stderr } = await a2ash(args, { permissions: heap(100) });
  assert.equal(stdout, "Nine\n", stderr.slice(0, 500));
});

Deno.test("300 answers of 1 MiB in the REPL fit in a heap of 200 MiB, and can be saved", async () => {
  await using dir = await tempDir();
  await using agent = serveAgent((seen) => {
    const [id, contextId] = [crypto.randomUUID(), crypto.randomUUID()];
    return answer(seen, { task: { ...task("COMPLETED", large), id, contextId } });
  });
  const stdin = `${'void await send("hi")\n'.repeat(300)}.save ${dir.path}/long.yaml\n`;
  const { stderr } = await a2ash([agent.url], { stdin, permissions: heap(200) });
  assert.match(stderr.slice(0, 500), /Saved 300 steps/);
});

Deno.test("a stream of a million events fits in a heap of 32 MiB", async () => {
  await using agent = await flood();
  const code =
    '(await stream("statuses 1000000")).state + " " + (traffic.at(-1).droppedEvents > 800_000)';
  const { stdout, stderr } = await a2ash(["eval", "-a", agent.url, code], {
    permissions: heap(32),
  });
  assert.equal(stdout, "completed true\n", stderr.slice(-2000));
});

Deno.test("from 100,000 events to 1,000,000, a stream holds more memory only for their words", async () => {
  await using agent = await flood();
  const code = `let seen = 0;
    const held = [];
    for await (const _ of stream("statuses 1000000")) {
      if (++seen !== 100_000 && seen !== 1_000_000) continue;
      gc();
      const { heapUsed, external } = Deno.memoryUsage();
      held.push((heapUsed + external) / 2 ** 20);
    }
    held`;
  const permissions = ["-A", "--v8-flags=--expose-gc"];
  const { stdout, stderr } = await a2ash(["eval", "-a", agent.url, code], { permissions });
  const [early, late] = JSON.parse(stdout || stderr);
  // The log makes room a few MiB at a time, and the history and the steps each keep the words.
  assert.ok(early > 16 && late < early + 16, stdout);
});
