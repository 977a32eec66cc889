import assert from "node:assert/strict";
import { harFile } from "../../lib/view/traffic/har.ts";
import {
  type Agent,
  connect,
  LargeInteger,
  type MockRule,
  startDemoAgent,
  startMock,
  startTap,
} from "../../mod.ts";
import { PAIRS } from "../server/pairs.ts";
import { tempDir } from "../support/cli.ts";
import { until } from "../tap/raw.ts";

const settled = ({ traffic }: Pick<Agent, "traffic">) =>
  until(() => traffic.every(({ duration }) => duration !== undefined));

/** Talks to the demo agent, or to a mock of it, and gives all that it answered. */
async function converse(agent: Agent) {
  const asked = await agent.send("book a ferry");
  const background = { configuration: { returnImmediately: true } };
  const results = [
    asked,
    await asked.reply("North"),
    await agent.stream("tck-stream-chunked"),
    await agent.send("hello"),
    await agent.send("fail"),
    await agent.send("file"),
    await agent.send("1.10"),
    await agent.send("{{name}}: #1\n  yes\n"),
    await agent.send(["1.10", { data: { gt: 1, type: "string" } }]),
    await agent.send({ text: "" }),
    await agent.send({ data: { blank: " \n", long: `${"word ".repeat(9)}\n \n\r` } }),
    await agent.send({ data: { equals: 1 } }),
    await agent.send({ data: { "<<": { pier: "North" } } }),
    await agent.wait(await agent.send("slow 0.05", background), { pollInterval: 10 }),
  ];
  return results.map(({ state, text, data, files }) => ({ state, text, data, files }));
}

for (const pair of PAIRS) {
  Deno.test(`a saved mock answers as the agent did, on ${pair.transport} ${pair.version}`, async () => {
    await using folder = await tempDir();
    await using demo = await startDemoAgent();
    await using tap = await startTap(demo.url);
    await using tapped = await connect(tap.url, pair);
    const answers = await converse(tapped);
    await settled(tap);
    assert.equal(await tap.save(`${folder.path}/demo.mock.yaml`), 14);
    // The tap's HAR file names the agent, and the client's does not.
    for (const [name, { traffic }] of Object.entries({ tap, tapped })) {
      Deno.writeTextFileSync(
        `${folder.path}/${name}.har`,
        harFile({ exchanges: traffic, dropped: 0 }),
      );
    }
    for (const file of ["demo.mock.yaml", "tap.har", "tapped.har"]) {
      await using mock = await startMock(`${folder.path}/${file}`);
      await using agent = await connect(mock.url, pair);
      assert.equal(mock.name, "Demo Agent");
      assert.deepEqual(await converse(agent), answers, file);
    }
  });
}

Deno.test("a recording is easy to read, keeps failures in order, and holds no credential", async () => {
  await using folder = await tempDir();
  const path = `${folder.path}/fx.mock.yaml`;
  const on = (text: string, rule: MockRule) => ({ when: { text }, ...rule });
  await using worker = await startMock({
    name: "FX",
    description: "Converts money.",
    card: { capabilities: {}, skills: [{ id: "fx", tags: ["money"] }] },
    replies: [
      on("rate", { times: 2, http: { status: 502, body: "Down" } }),
      on("rate", { say: { data: { id: new LargeInteger(1234567890123456789n) } } }),
      on("refund", { ask: "Sure?", replies: [{ error: "InvalidParams" }] }),
      ({ headers }) => `You are ${headers.authorization}`,
    ],
  });
  await using tap = await startTap(worker.url);
  await using agent = await connect(tap.url, { bearer: "harbour-light-0123456789" });
  for (const _ of [1, 2, 3]) await agent.send("rate").catch(() => {});
  await (await agent.send("refund")).reply("yes").catch(() => {});
  await agent.send("who");
  await settled(tap);
  await tap.save(path);
  assert.equal(
    Deno.readTextFileSync(path).replace(/^#.*\n/, ""),
    `name: FX
description: Converts money.
replies:
  - when: { text: rate }
    times: 2
    http: { status: 502, body: Down }
  - when: { text: rate }
    say: { data: { id: 1234567890123456789 } }
  - when: { text: refund }
    ask: Sure?
    replies:
      - when: { text: yes }
        error: { name: InvalidParamsError, message: InvalidParamsError }
  - when: { text: who }
    say: You are Bearer [masked]
card:
  capabilities: { streaming: false }
  skills: [ { id: fx, name: fx, description: fx, tags: [ money ] } ]
`,
  );

  await tap.save(path);
  Deno.writeTextFileSync(path, "# My note\n", { append: true });
  await assert.rejects(tap.save(path), /edited since it was recorded/);
  Deno.writeTextFileSync(path, "replies: [{ say: Mine }]\n");
  await assert.rejects(tap.save(path), /is no recorded mock/);
});

Deno.test("a call whose answer is missing from a HAR file is not played as a cut", async () => {
  await using folder = await tempDir();
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  for (const text of ["one", "two"]) await agent.send(text);
  const har = JSON.parse(harFile(agent.session.log));
  delete har.log.entries.at(-1).response.content.text;
  Deno.writeTextFileSync(`${folder.path}/calls.har`, JSON.stringify(har));
  await using mock = await startMock(`${folder.path}/calls.har`);
  await using played = await connect(mock.url);
  assert.equal((await played.send("one")).text, "Echo: one");
  assert.match((await played.send("two")).text, /has no reply that fits/);
});
