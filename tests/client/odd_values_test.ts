/** Lawful but unusual values are taken as they are, and broken ones are reported. */
import assert from "node:assert/strict";
import { jsonEquals } from "../../lib/protocol/json.ts";
import { connect, file, listen, startTap } from "../../mod.ts";
import { answer, cardFor, rpcError, serve, serveAgent, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";
import { until } from "../tap/raw.ts";

Deno.test("a 64-bit request id must come back with all its digits", async () => {
  const headers = { "content-type": "application/json", "a2a-version": "1.0" };
  const envelope = (id: string) => `"jsonrpc":"2.0","id":1234567890123456${id}`;
  const result = JSON.stringify(task("COMPLETED"));
  for (const [echoed, rules] of [["7890", []], ["7000", ["jsonrpc-id"]]]) {
    await using server = serveAgent(() =>
      new Response(`{${envelope(echoed)},"result":${result}}`, { headers })
    );
    await using tap = await startTap(server.url);
    const body = `{${envelope("7890")},"method":"GetTask","params":{"id":"t-1"}}`;
    await (await fetch(tap.url, { method: "POST", headers, body })).text();
    const ended = () => tap.traffic.find(({ request, duration }) => request.body && duration);
    await until(ended);
    assert.deepEqual(ended().findings.map(({ rule }) => rule), rules);
  }
});

Deno.test("objects with different keys are not equal", () => {
  assert.ok(!jsonEquals({ message: undefined }, { timestamp: "now" }));
});

Deno.test("a file whose base64 would lose bytes in decoding is reported", async () => {
  const samples = { "YQ==": 0, "YQ": 0, "-_-_": 0, "": 0, "YQ==Yg==": 1, "YWJjZ": 1, "YQ===": 1 };
  for (const [raw, faults] of Object.entries(samples)) {
    const artifacts = [{ artifactId: "a", parts: [{ raw }] }];
    await using server = serveAgent((seen) => answer(seen, { ...task("COMPLETED"), artifacts }));
    await using agent = await connect(server.url);
    assert.equal((await agent.getTask("t-1")).findings.length, faults, raw);
  }
});

Deno.test("a file that is named by its URL has its name without percent-encoding", async () => {
  await using dir = await tempDir();
  await using files = serve(() => new Response("text"));
  const url = `${files.url}/..%2Fmy%20r%C3%A9sum%C3%A9.txt`;
  assert.equal(file(url).filename, "my résumé.txt");
  const artifacts = [{ artifactId: "a", parts: [{ url }] }];
  await using server = serveAgent((seen) => answer(seen, { ...task("COMPLETED"), artifacts }));
  await using agent = await connect(server.url);
  const paths = await (await agent.getTask("t-1")).download(dir.path);
  assert.deepEqual(paths, [`${dir.path}/my résumé.txt`]);
});

Deno.test("an exchange keeps a limited number of different faults", async () => {
  const schemes = Array.from({ length: 3000 }, (_, index) => [`scheme${index}`, {}]);
  await using server = serveAgent((seen) =>
    answer(seen, { ...cardFor(seen.url.origin), securitySchemes: Object.fromEntries(schemes) })
  );
  await using agent = await connect(server.url);
  await agent.extendedCard();
  assert.equal(agent.traffic.at(-1).findings.length, 1000);
});

Deno.test("a receiver does not wait for a task that it could not register", async () => {
  await using server = serveAgent((seen) => {
    const { method, params } = seen.body;
    if (method === "GetTask") return answer(seen, task("COMPLETED"));
    return params.taskId === "t-1" ? answer(seen, params) : rpcError(seen, -32001, "No such task");
  });
  await using agent = await connect(server.url);
  await using receiver = await listen({ agent, task: "t-1" });
  await assert.rejects(receiver.register(agent, "t-2"), { code: "agent" });
  assert.deepEqual(await Array.fromAsync(receiver), []);
});
