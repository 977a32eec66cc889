import assert from "node:assert/strict";
import { chunk, events, rpcError, serveAgent, status, task } from "../support/agents/mock.ts";
import { a2ash, spawnCli, tempDir } from "../support/cli.ts";

const FILES = ["--har", "out.har", "--trace", "out.html"];

async function lastEntry(home: string) {
  return JSON.parse(await Deno.readTextFile(`${home}/out.har`)).log.entries.at(-1);
}

Deno.test("--debug shows the wire on stderr, events too, and no credential", async () => {
  await using agent = serveAgent((seen) =>
    events(seen, [{ task: task("WORKING") }, chunk("open-sesame"), status("COMPLETED")])
  );
  const args = ["send", "-a", agent.url, "--stream", "--debug", "--bearer", "open-sesame", "hi"];
  const { code, stdout, stderr } = await a2ash(args);
  assert.equal(code, 0);
  assert.match(stderr, /^#2 > POST http/m);
  assert.match(stderr, /^#2 > authorization: Bearer \[masked\]$/m);
  assert.equal(stderr.match(/^#2 < \+.* \{"jsonrpc"/gm)?.length, 3);
  assert.doesNotMatch(stdout, /#2/);
  assert.doesNotMatch(stdout + stderr, /open-sesame/);
});

Deno.test("the files are written when the command fails", async () => {
  await using home = await tempDir();
  await using agent = serveAgent((seen) => rpcError(seen, -32603, "The pier is shut"));
  const { code } = await a2ash(["send", "-a", agent.url, ...FILES, "hi"], { home: home.path });
  assert.equal(code, 1);
  assert.match((await lastEntry(home.path)).response.content.text, /The pier is shut/);
  assert.match(await Deno.readTextFile(`${home.path}/out.html`), /The pier is shut/);
});

for (const ending of ["Ctrl-C", "a closed pipe"]) {
  Deno.test(`the files are written after ${ending}`, async () => {
    await using home = await tempDir();
    const words = Array.from({ length: 2000 }, () => chunk("Half ", true));
    await using agent = serveAgent((seen) =>
      events(seen, [{ task: task("WORKING") }, chunk("Half "), ...words], "hang")
    );
    const args = ["send", "-a", agent.url, "--stream", ...FILES, "hi"];
    const child = spawnCli(args, { home: home.path });
    await child.stdin.close();
    const reader = child.stdout.getReader();
    await reader.read();
    if (ending === "a closed pipe") await reader.cancel();
    else child.kill("SIGINT");
    await Promise.all([child.status, child.stderr.text()]);
    await reader.cancel();
    assert.match((await lastEntry(home.path)).response.content.text, /TASK_STATE_WORKING/);
    assert.match(await Deno.readTextFile(`${home.path}/out.html`), /SendStreamingMessage/);
  });
}

Deno.test("a path that cannot be written is refused before the agent is called", async () => {
  await using agent = serveAgent(() => undefined);
  for (
    const [flags, message] of [
      [["--har", "missing/out.har"], /Cannot write "missing\/out.har": no such folder/],
      [["--trace", "."], /Cannot write ".": it is a folder/],
      [["--har", "out", "--trace", "./out"], /for two things/],
    ] as const
  ) {
    const { code, stderr } = await a2ash(["send", "-a", agent.url, ...flags, "hi"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
  assert.equal(agent.requests.length, 0);
});
