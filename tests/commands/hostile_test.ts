/** What the commands make of agents that echo credentials, flood, or pass a limit half-way. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { connect } from "../../mod.ts";
import {
  answer,
  chunk,
  events,
  eventsAtOnce,
  said,
  serve,
  serveAgent,
  status,
  task,
} from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const TOKEN = "zq81-wkv7-0123-4567-89xy";
const MIB = 2 ** 20;

/** Runs a command, and gives its peak memory in MiB too. */
async function measured(args: string[], stdin?: string) {
  const probe = fileURLToPath(import.meta.resolve("../bench/peak.ts"));
  const outcome = await a2ash(args, { stdin, permissions: ["-A", "--preload", probe] });
  return { ...outcome, peak: Number(/^peak (\d+)/m.exec(outcome.stderr)![1]) / MIB };
}

Deno.test("no part of an echoed credential survives a message's being cut short", async () => {
  const echoes = [
    (text: string) => new Response(text, { status: 500 }),
    (text: string) => Response.json({ error: { code: 500, message: "x".repeat(1800) + text } }),
    (text: string) => Response.json({ task: { ...task("COMPLETED"), status: { state: text } } }),
    (text: string) => Response.json({ task: { ...task("COMPLETED"), artifacts: { text } } }),
  ];
  let respond = () => new Response();
  await using server = serve(() => respond());
  const options = { endpoint: server.url, transport: "rest", bearer: TOKEN } as const;
  await using agent = await connect(undefined, options);
  for (const echo of echoes) {
    for (let offset = 0; offset < 210; offset += 7) {
      respond = () => echo("x".repeat(offset) + TOKEN);
      const words = await agent.send("When?").then(
        ({ findings }) => findings.map(({ message }) => message).join(),
        ({ message }) => message,
      );
      assert.match(words, offset > 0 ? /xxx/ : /masked/);
      assert.doesNotMatch(words, /zq/);
    }
  }
});

Deno.test("a credential that is spread over progress notes is not shown", async () => {
  const notes = ["Using", ...TOKEN.match(/.{1,5}/g)!, "Ferries ahoy z", "Done"];
  const updates = notes.map((note, index) => status("WORKING", said(note, `m-${index}`)));
  await using agent = serveAgent((seen) =>
    events(seen, [{ task: task("WORKING") }, ...updates, chunk("Nine"), status("COMPLETED")])
  );
  const { stderr } = await a2ash(["send", "hi", "--stream", "-a", agent.url, "--bearer", TOKEN]);
  assert.match(stderr, /Using[^]*\[masked]\n.*Ferries ahoy z\n.*Done\n/);
  assert.doesNotMatch(stderr, /zq81|wkv7|0123|4567/);
});

Deno.test("the events that came with one that is past a limit are kept", async () => {
  const deep = JSON.parse("[".repeat(300) + "]".repeat(300));
  for (const last of [chunk("x".repeat(3000), true), { task: { metadata: { deep } } }]) {
    await using agent = serveAgent((seen) =>
      eventsAtOnce(seen, [{ task: task("WORKING") }, chunk("The ferry"), last])
    );
    const args = ["send", "hi", "--stream", "--max-size", "2KiB", "-a", agent.url];
    const { code, stdout, stderr } = await a2ash(args);
    assert.deepEqual([code, stdout], [1, "The ferry\n"]);
    assert.match(stderr, /task t-1[^]*(larger than 2 KiB|deeper than 256)/);
  }
});

Deno.test("a listing whose pages bring nothing new ends", async () => {
  await using agent = serveAgent((seen) => {
    const page = { nextPageToken: crypto.randomUUID(), pageSize: 1, totalSize: 1 };
    return answer(seen, { tasks: [task("WORKING")], ...page });
  });
  const { code, stderr } = await a2ash(["task", "history", "c-1", "-a", agent.url]);
  assert.equal(code, 1);
  assert.match(stderr, /101 pages in a row had nothing new/);
});

Deno.test("an abort between two pages stops a listing", async () => {
  await using server = serveAgent((seen) => {
    const id = crypto.randomUUID();
    const tasks = [{ ...task("WORKING"), id }];
    return answer(seen, { tasks, nextPageToken: id, pageSize: 1, totalSize: 9 });
  });
  await using agent = await connect(server.url);
  await assert.rejects(async () => {
    for await (const _ of agent.listTasks({ limit: 3 })) agent.abort(new Error("Enough"));
  }, /Enough/);
  assert.equal((await agent.listTasks({ limit: 3 })).length, 3);
});

Deno.test("a compressed body is refused in a few times the limit's memory", async () => {
  const bomb = gzipSync(new Uint8Array(400 * MIB).fill(32), { level: 1 });
  const headers = { "content-type": "application/json", "content-encoding": "gzip" };
  await using agent = serveAgent(() => new Response(bomb, { headers }));
  const { code, stderr, peak } = await measured(["send", "hi", "-a", agent.url]);
  assert.equal(code, 1);
  assert.match(stderr, /larger than 64 MiB/);
  assert.ok(peak < 450, `${peak} MiB`);
});

Deno.test("files that share a name are numbered, and a credential is no name", async () => {
  await using dir = await tempDir();
  const parts = [
    { raw: "", filename: `${TOKEN}.txt` },
    ...Array(3).fill({ raw: "", filename: "a" }),
  ];
  await using agent = serveAgent((seen) =>
    answer(seen, { ...task("COMPLETED"), artifacts: [{ artifactId: "a-1", parts }] })
  );
  await Deno.writeTextFile(`${dir.path}/a-2`, "mine");
  const args = ["task", "download", "t-1", "-a", agent.url, "--bearer", TOKEN];
  const { stdout } = await a2ash(args, { cwd: dir.path });
  assert.equal(stdout, "[masked].txt\na\na-3\na-4\n");
  assert.equal((await Array.fromAsync(Deno.readDir(dir.path))).length, 5);
  assert.ok((await Deno.stat(`${dir.path}/[masked].txt`)).isFile);
});

Deno.test("a report does not replace the scenario that it is about", async () => {
  await using dir = await tempDir();
  await Deno.writeTextFile(`${dir.path}/flow.yaml`, "steps: [{ send: hi }]");
  const args = ["test", "flow.yaml", "-a", "demo", "--report", "junit=./flow.yaml"];
  const { code, stderr } = await a2ash(args, { cwd: dir.path });
  assert.equal(code, 2, stderr);
  assert.equal(await Deno.readTextFile(`${dir.path}/flow.yaml`), "steps: [{ send: hi }]");
});

Deno.test("the demo agent names the permission that it lacks", async () => {
  const permissions = ["--no-prompt", "--allow-env", "--allow-read"];
  const { code, stderr } = await a2ash(["conformance", "demo"], { permissions });
  assert.equal(code, 2);
  assert.match(stderr, /^error: .*--allow-net/);
});
