/** An agent and a node on PyPI's slima2a, which is what a2acli's users run. */
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { type Agent, connect, runConformance } from "../../mod.ts";
import { SECRET } from "../support/agents/slim.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { startSlima2a } from "./agents.ts";
import { sideBySide } from "./side_by_side.ts";

async function conversation(agent: Agent) {
  const asked = await agent.send("book");
  const results = [asked, await asked.reply("North"), await agent.stream("hello")];
  return results.map(({ state, text, task, findings }) => (
    { state, text, findings, history: task!.history?.map(({ role, parts }) => [role, parts]) }
  ));
}

Deno.test("slima2a with a shared secret", async (t) => {
  await using peer = await startSlima2a(["--secret", SECRET]);
  const { node, card } = JSON.parse(peer.url);
  const slim = { endpoint: node, secret: SECRET };

  await t.step("gives the same results as over gRPC", async () => {
    await using agent = await connect(card, { slim });
    const expected = await conversation(agent.using({ transport: "grpc" }));
    assert.equal(expected[1].text, "You said: North");
    assert.deepEqual(await conversation(agent), expected);
    const answers = await conversation(agent.using({ version: "0.3" }));
    assert.deepEqual(answers.map(({ text }) => text), expected.map(({ text }) => text));
  });

  await t.step("passes conformance, though it shows a gRPC caller no task from SLIM", async () => {
    await using agent = await connect(card, { slim });
    const { verdict, reason, bindings: [onSlim] } = await runConformance(agent);
    assert.equal(verdict, "passed", reason);
    assert.ok(onSlim.binding === "slim" && onSlim.counts.passed > 80);
  });

  await t.step("answers 30 calls at once", async () => {
    await using agent = await connect(card, { slim });
    const numbers = Array.from({ length: 30 }, (_, n) => String(n));
    const results = await Promise.all(numbers.map((n) => agent.send(n)));
    assert.deepEqual(results.map(({ text }) => text), numbers.map((n) => `You said: ${n}`));
  });

  await t.step("sees the extensions that are asked for, in both versions", async () => {
    const extensions = ["https://extensions.example/tides"];
    for (const version of ["1.0", "0.3"] as const) {
      await using agent = await connect(card, { slim, version, extensions });
      assert.equal((await agent.send("extensions")).text, extensions[0]);
    }
  });

  await t.step("hides a task from the next run, which is told why", async () => {
    await using first = await connect(card, { slim });
    await using second = await connect(card, { slim });
    const { taskId } = await first.send("hello");
    assert.equal((await first.getTask(taskId!)).state, "completed");
    await assert.rejects(second.getTask(taskId!), { hint: /new caller.*--slim-jwt-key/ });
  });

  await Promise.all([
    sideBySide(t, "is not taken for dead while it thinks", async () => {
      await using agent = await connect(card, { slim });
      assert.equal((await agent.send("slow")).text, "You said: slow");
    }),
    sideBySide(t, "loses a reply of over 4 MB, which the hint explains", async () => {
      // The node cuts off an agent that sends such a reply, so this step has an agent of its own.
      await using peer = await startSlima2a(["--secret", SECRET]);
      const { node, card } = JSON.parse(peer.url);
      await using agent = await connect(card, { slim: { endpoint: node, secret: SECRET } });
      await agent.send("hello");
      await assert.rejects(agent.send("huge", { timeout: "3s" }), { hint: /over 4 MB/ });
    }),
  ]);
});

Deno.test("with a JWT identity, another process can get the task", async () => {
  await using home = await tempDir();
  const write = (name: string, text: string) => Deno.writeTextFile(`${home.path}/${name}`, text);
  const keys = [];
  for (const name of ["agent", "caller"]) {
    const { privateKey, publicKey } = generateKeyPairSync("ed25519");
    await write(`${name}.pem`, privateKey.export({ type: "pkcs8", format: "pem" }));
    await write(`${name}.pub`, publicKey.export({ type: "spki", format: "pem" }));
    keys.push({ ...publicKey.export({ format: "jwk" }), alg: "EdDSA", use: "sig", kid: name });
  }
  await write("keys.json", JSON.stringify({ keys }));
  const files = ["--key", `${home.path}/agent.pem`, "--trust", `${home.path}/keys.json`];
  await using peer = await startSlima2a(files);
  const { node, card } = JSON.parse(peer.url);
  await write("card.json", JSON.stringify(card));
  const run = async (trust: string, ...args: string[]) => {
    const identity = ["--slim-jwt-key", "caller.pem", "--slim-jwt-audience", "harbour"];
    const flags = ["-a", "./card.json", "--slim-endpoint", node, "--slim-jwt-trust", trust];
    const { code, stdout, stderr } = await a2ash([...args, ...flags, ...identity], {
      home: home.path,
    });
    assert.equal(code, 0, stderr);
    return stdout;
  };
  const { task } = JSON.parse(await run("keys.json", "send", "hello", "-o", "json"));
  assert.match(await run("agent.pub", "task", "get", task.id), /You said: hello/);
});
