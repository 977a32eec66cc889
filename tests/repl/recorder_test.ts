import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "../../lib/deps/yaml.ts";
import { type Agent, connect, data, file, runScenarios, startDemoAgent } from "../../mod.ts";
import { Conversation } from "../../lib/client/session/conversation.ts";
import { scenarioOf } from "../../conformance/to_scenario.ts";
import { Home } from "../support/terminal.ts";

const AT_ONCE = { configuration: { returnImmediately: true } };

/** Holds a conversation, saves it, and checks that it passes, also with its comments taken up. */
async function replay(url: string, talk: (agent: Agent) => Promise<unknown>, exactly = true) {
  using home = new Home();
  await using agent = await connect(url);
  const conversation = new Conversation(true, Infinity);
  agent.watch((sighting) => conversation.add(sighting));
  await talk(agent);
  const { text } = scenarioOf(conversation.turns, agent.session.secrets);
  home.write("saved.yaml", exactly ? text.replace(/^( {8})# equals/gm, "$1equals") : text);
  await using again = await connect(url);
  const run = await runScenarios(again, `${home.path}/saved.yaml`);
  assert.equal(run.verdict, "passed", text + run.bindings[0].tests[0].failure?.message);
  const sent = again.traffic.filter(({ operation }) => operation.startsWith("send"))
    .map(({ request }) => JSON.parse(request.body!).params.message);
  return { text, steps: parse(text).steps, sent };
}

Deno.test("a conversation is saved as short steps, with its states and shapes", async () => {
  await using demo = await startDemoAgent();
  const { steps, text } = await replay(demo.url, async (agent) => {
    await (await agent.send("book a ferry")).reply("North");
    await agent.stream("file");
    await (await agent.send("slow 0.05", AT_ONCE)).wait();
    await agent.send("fail", { metadata: { a: 1 } });
    await agent.send(["hello", file(new Uint8Array([1]), { filename: "a.bin" })]);
  });
  const said = { matches: "\\S" };
  const shape = { pier: { type: "string" }, seat: { type: "string" } };
  assert.deepEqual(steps.slice(0, 4), [
    { send: "book a ferry", expect: { state: "input-required", text: said } },
    { send: "North", expect: { state: "completed", data: shape, text: said } },
    {
      send: "file",
      new: true,
      stream: true,
      expect: { state: "completed", files: [{ mediaType: "text/csv" }] },
    },
    { send: "slow 0.05", new: true, expect: { state: "completed", text: said } },
  ]);
  assert.match(text, /# equals: "Which pier\?"/);
});

Deno.test("ids become references, through cancels and conversations that interleave", async () => {
  await using demo = await startDemoAgent();
  const { text, sent } = await replay(demo.url, async (agent) => {
    const asked = await agent.send("book a ferry");
    const slow = await agent.send("slow", AT_ONCE);
    await slow.cancel();
    await agent.send(`about ${slow.taskId}`);
    await asked.reply("North");
  }, false);
  assert.doesNotMatch(text.replace(/#.*/g, ""), /[\da-f]{8}-/);
  assert.match(text, /cancel_task/);
  assert.match(sent[2].parts[0].text, /^about [\da-f-]{36}$/);
  assert.ok(sent[3].taskId);
});

Deno.test("whatever text and data were sent are sent again as they were", async () => {
  await using demo = await startDemoAgent();
  const pieces = [
    "{{",
    "}}",
    "\\",
    "$uuid",
    "env.HOME",
    "\n",
    "\r",
    " ",
    "#",
    ": ",
    "no",
    "1",
    "'",
    '"',
    "\x1b",
    "\x85",
    "\x7f",
    "\u2028",
    "\u202e",
    "\ufeff",
    "\t",
    "船",
    "---",
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6 });
  const key = fc.constantFrom(
    "type",
    "not",
    "equals",
    "items",
    "contains",
    "count",
    "exists",
    "any_of",
    "matchs",
    "a",
    "{{b}}",
  );
  const value = fc.dictionary(
    key,
    fc.oneof(text, fc.boolean(), fc.constant(null), fc.dictionary(key, fc.array(text))),
  );
  await fc.assert(
    fc.asyncProperty(text, value, async (words, json) => {
      const { sent } = await replay(demo.url, (agent) => agent.send([words, data(json)]));
      assert.equal(
        JSON.stringify(sent[0].parts),
        JSON.stringify([{ text: words }, { data: json }]),
      );
    }),
    { seed: 20270102, numRuns: 100 },
  );
});
