/** What is sent and what is answered keep their digits, on every path. */
import assert from "node:assert/strict";
import { parseJson } from "../../lib/protocol/json.ts";
import { connect, data, LargeInteger, startDemoAgent } from "../../mod.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const IDS = '{"id":1234567890123456789,"all":[-9007199254740993,9007199254740991,1.5e+300]}';

Deno.test("only an integer that a number would round is parsed as a LargeInteger", () => {
  const { id, all } = parseJson(IDS);
  assert.deepEqual([id, ...all].map((it) => it instanceof LargeInteger), [
    true,
    true,
    false,
    false,
  ]);
  assert.equal(JSON.stringify({ id, all }), IDS);
  assert.deepEqual([`${id}`, "#" + id, Deno.inspect(id)], [
    `${id.value}`,
    `#${id.value}`,
    `${id.value}`,
  ]);
  assert.throws(() => parseJson("9".repeat(20_000)), { code: "limit" });
});

Deno.test("large integers go and come back over HTTP, and gRPC refuses to round them", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  for (const version of ["1.0", "0.3"]) {
    for (const transport of ["jsonrpc", "rest"]) {
      for (const how of ["send", "stream"]) {
        const caller = agent.using({ transport, version });
        const result = await caller[how](data({ ...parseJson(IDS), id: 1234567890123456789n }));
        assert.equal(JSON.stringify(result.data), IDS, `${how} on ${transport} ${version}`);
        assert.deepEqual(result.findings, []);
      }
    }
  }
  const grpc = agent.using({ transport: "grpc" });
  await assert.rejects(grpc.send(data(parseJson(IDS))), {
    code: "usage",
    message: /1234567890123456789 at .*data\.id.*round/,
  });
  assert.equal(
    JSON.stringify((await grpc.send(data({ n: 10n ** 18n }))).data),
    `{"n":${10n ** 18n}}`,
  );
});

Deno.test("a large integer that came over HTTP is a number when it is read over gRPC", async () => {
  await using demo = await startDemoAgent();
  await using agent = await connect(demo.url);
  const sent = await agent.send(data({ ids: [1234567890123456789n] }));
  for (const version of ["1.0", "0.3"]) {
    const read = await agent.using({ transport: "grpc", version }).getTask(sent);
    assert.equal(Number(read.data.ids[0]), Number(1234567890123456789n));
    assert.doesNotMatch(JSON.stringify(read), /integer-/);
  }
});

Deno.test("the REPL keeps the digits of an integer in pasted JSON", async () => {
  const pasted = `const r = await send(data(${IDS})); assert.deepEqual(r.data, ${IDS});` +
    "JSON.stringify(r.data)";
  assert.equal((await a2ash(["eval", "-a", "demo", pasted])).stdout, `${IDS}\n`);
  const stored = "const a = 9007199254740993; let b; b = -9007199254740995;" +
    "JSON.stringify([a, b, data(9007199254740997).data, 9007199254740993 + 0])";
  assert.equal(
    (await a2ash(["eval", "-a", "demo", stored])).stdout,
    "[9007199254740993,-9007199254740995,9007199254740997,9007199254740992]\n",
  );
  const code = "[1000000000000000000000, 1e30].every((it) => typeof it === 'number') && " +
    "{ 12345678901234567890: 1 }[12345678901234567890] < 9999999999999999";
  assert.equal((await a2ash(["eval", "-a", "demo", code])).stdout, "true\n");
});

Deno.test("every output prints the digits of a large integer, and a saved scenario keeps them", async () => {
  await using home = await tempDir();
  const send = ["send", "-a", "demo", "--data-part", IDS];
  const code = `(await send(data({ id: 1234567890123456789n }))).data`;
  const runs = [send, [...send, "-o", "yaml"], [...send, "-o", "jsonl"], [
    "eval",
    "-a",
    "demo",
    code,
  ]];
  for (const { stdout } of await Promise.all(runs.map((args) => a2ash(args)))) {
    assert.match(stdout, /id"?: ?1234567890123456789\b/);
  }
  await a2ash(["demo"], { home: home.path, stdin: `${code}\n.save s.yaml\n` });
  assert.match(await Deno.readTextFile(`${home.path}/s.yaml`), /id: 1234567890123456789\n/);
});
