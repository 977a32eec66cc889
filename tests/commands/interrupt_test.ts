import assert from "node:assert/strict";
import { connect, startDemoAgent } from "../../mod.ts";
import { answer, chunk, events, serveAgent, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";
import { start } from "./running.ts";

const NOISE = /error|\n\s+at /i;

async function eventually(check: () => unknown) {
  while (!await check()) await new Promise((resolve) => setTimeout(resolve, 20));
}

Deno.test("Ctrl-C ends each wait quietly, and names the task", async (t) => {
  await using agent = serveAgent((seen) => {
    const { method } = seen.body;
    if (/Stream|Subscribe/.test(method)) return events(seen, [{ task: task("WORKING") }], "hang");
    if (/Push/.test(method)) return answer(seen, seen.body.params);
    return answer(seen, method === "GetTask" ? task("WORKING") : { task: task("WORKING") });
  });
  for (
    const line of [
      "send hi",
      "send hi --stream",
      "task get t-1 --wait",
      "task subscribe t-1",
      "listen t-1",
    ]
  ) {
    await t.step(line, async () => {
      const before = agent.requests.length;
      await using command = await start([...line.split(" "), "-a", agent.url]);
      if (line.startsWith("task")) await eventually(() => agent.requests.length > before + 1);
      else await command.until("stderr", /task t-1/);
      command.child.kill("SIGINT");
      const { code, stderr } = await command.end();
      assert.equal(code, 130);
      assert.match(stderr, /task t-1/);
      assert.doesNotMatch(stderr, NOISE);
    });
  }
});

Deno.test("Ctrl-C finds the task of a send that the agent has not answered", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  await using command = await start(["send", "slow 600", "-a", demo.url]);
  await eventually(async () => (await agent.listTasks()).length > 0);
  const [{ id }] = await agent.listTasks();
  await agent.send("another, later task");
  command.child.kill("SIGINT");
  const { code, stderr } = await command.end();
  assert.equal(code, 130);
  assert.match(stderr, new RegExp(`To cancel it: a2ash task cancel ${id}`));
});

Deno.test("Ctrl-C ends a wait on standard input", async () => {
  await using command = await start(["send", "-a", "demo"]);
  // A pipe holds less than this, so the write ends only once the command is reading.
  const writer = command.child.stdin.getWriter();
  await writer.write(new Uint8Array(2 ** 20).fill(97));
  writer.releaseLock();
  command.child.kill("SIGINT");
  assert.deepEqual(await command.end(), { code: 130, stdout: "", stderr: "" });
});

Deno.test("with --har, SIGTERM ends a wait as Ctrl-C does, and the traffic is saved", async () => {
  await using dir = await tempDir();
  await using agent = serveAgent((seen) => events(seen, [{ task: task("WORKING") }], "hang"));
  const har = `${dir.path}/traffic.har`;
  await using command = await start(["send", "hi", "--stream", "-a", agent.url, "--har", har]);
  await command.until("stderr", /task t-1/);
  command.child.kill("SIGTERM");
  const { code, stderr } = await command.end();
  assert.equal(code, 143);
  assert.doesNotMatch(stderr, NOISE);
  assert.match(await Deno.readTextFile(har), /SendStreamingMessage/);
});

Deno.test("SIGTERM ends a command that is blocked on its pipe", async () => {
  const done = { task: task("COMPLETED", "line\n".repeat(1_000_000)) };
  await using agent = serveAgent((seen) => answer(seen, done));
  await using command = await start(["send", "hi", "-a", agent.url]);
  await command.until("stdout", /line/);
  command.child.kill("SIGTERM");
  assert.equal((await command.child.status).signal, "SIGTERM");
});

Deno.test("a closed pipe ends each command quietly, with the task named", async (t) => {
  const long = "line\n".repeat(100_000);
  const done = task("COMPLETED", long);
  await using agent = serveAgent((seen) => {
    const { method } = seen.body;
    if (method === "ListTasks") return answer(seen, { tasks: Array(20_000).fill(task("WORKING")) });
    if (method === "GetTask") return answer(seen, done);
    if (method === "SendMessage") return answer(seen, { task: done });
    return events(seen, [{ task: task("WORKING") }, chunk(long)], "hang");
  });
  const lines = [
    "send hi",
    "send hi -o json",
    "send hi --stream",
    "task subscribe t-1",
    "task list --limit 0",
  ];
  for (const line of lines) {
    await t.step(line, async () => {
      await using command = await start([...line.split(" "), "-a", agent.url]);
      await command.until("stdout", /\n/);
      await command.closePipe();
      const { code, stdout, stderr } = await command.end();
      assert.equal(code, 0);
      assert.match(line.includes("list") ? stdout : stderr, /t-1/);
      assert.doesNotMatch(stderr, NOISE);
    });
  }
});
