// A conversation with each agent, on every interface, and exactly what the checks say about it.
import assert from "node:assert/strict";
import { type Agent, connect, type Finding } from "../../mod.ts";
import { type AgentName, startAgent } from "./agents.ts";

function onEachBinding(version: string, rules: string[]) {
  return Object.fromEntries(["jsonrpc", "rest", "grpc"].map((it) => [`${it} ${version}`, rules]));
}

/** The interfaces that each agent offers, with the rules that it breaks there. */
const EXPECTED: Record<AgentName, Record<string, string[]>> = {
  "js-sdk": onEachBinding("1.0", []),
  // A reply's stream begins with a status update; A2A §3.1.2 demands the Task.
  "py-sdk": onEachBinding("1.0", ["stream-first-event"]),
  "go-sdk": onEachBinding("1.0", ["stream-first-event"]),
  "js-sdk-0.3": onEachBinding("0.3", []),
  "py-sdk-0.3": onEachBinding("0.3", []),
  // A reply gets a new task (§3.4.3), a send never waits (§3.2.2), and times lack the Z (§5.6.1).
  "fasta2a": { "jsonrpc 1.0": ["ids-agree", "send-blocking", "timestamp-format"] },
};

function rulesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))].sort();
}

async function converse(agent: Agent): Promise<void> {
  for (const how of ["send", "stream"] as const) {
    const asked = await agent[how]("Book a ferry");
    assert.deepEqual([how, asked.state, asked.text], [how, "input-required", "Which pier?"]);
    const done = await agent[how]("North", { after: asked });
    assert.deepEqual([how, done.state, done.text], [how, "completed", "You said: North"]);
    assert.equal(done.contextId, asked.contextId);
    assert.equal((await agent.getTask(done)).text, "You said: North");
  }
  await assert.rejects(agent.getTask("00000000-0000-0000-0000-000000000000"), { code: "agent" });
}

for (const [name, interfaces] of Object.entries(EXPECTED)) {
  Deno.test(`the library holds a conversation with ${name}`, async (t) => {
    await using server = await startAgent(name as AgentName, { style: "question" });
    await using discovered = await connect(server.url);
    assert.deepEqual(discovered.findings, []);
    const { endpoints } = discovered;
    const labels = endpoints.map(({ binding, version }) => `${binding} ${version}`);
    assert.deepEqual(labels, Object.keys(interfaces));

    for (const [index, { binding: transport, version }] of endpoints.entries()) {
      await t.step(labels[index], async () => {
        await using agent = await connect(server.url, { transport, version });
        await converse(agent);
        const findings = agent.traffic.flatMap(({ findings }) => findings);
        assert.deepEqual(rulesOf(findings), interfaces[labels[index]]);
      });
    }
  });
}

for (const name of ["js-sdk", "py-sdk"] as const) {
  Deno.test(`${name} gives direct replies and cancels work on each binding`, async () => {
    await using direct = await startAgent(name, { style: "message" });
    await using slow = await startAgent(name, { delay: 600_000 });
    for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
      await using talker = await connect(direct.url, { transport });
      for (const { state, text } of [await talker.send("Hi"), await talker.stream("Hi")]) {
        assert.deepEqual([state, text], ["message", "You said: Hi"]);
      }
      await using worker = await connect(slow.url, { transport });
      const started = await worker.send("Hi", { configuration: { returnImmediately: true } });
      assert.equal((await started.cancel()).state, "canceled");
      const traffic = [...talker.traffic, ...worker.traffic];
      assert.deepEqual(rulesOf(traffic.flatMap(({ findings }) => findings)), []);
    }
  });
}
