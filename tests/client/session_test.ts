import assert from "node:assert/strict";
import { Session } from "../../lib/client/session/session.ts";
import { cut, Secrets } from "../../lib/protocol/secrets.ts";
import { connect, listen, startDemoAgent } from "../../mod.ts";
import { enveloped, serve, task } from "../support/agents/mock.ts";

const saying = (text: string) =>
  serve((seen) => Response.json(enveloped(seen, { task: task("COMPLETED", text) })));

Deno.test("two sessions in one process share no secret and no traffic", async () => {
  await using server = saying("hello harbour");
  await using first = new Session();
  await using second = new Session();
  await (await first.open(undefined, { endpoint: server.url, bearer: "harbour" })).send("Hi");
  await (await second.open(undefined, { endpoint: server.url })).send("Hi");
  assert.match(first.log.exchanges[0].response!.body!, /hello \[masked]/);
  assert.match(second.log.exchanges[0].response!.body!, /hello harbour/);
  assert.deepEqual([first.log.exchanges.length, second.log.exchanges.length], [1, 1]);
});

Deno.test("one agent's credential is not masked in the traffic of another from connect()", async () => {
  await using server = saying("hello harbour");
  await (await connect(undefined, { endpoint: server.url, bearer: "harbour" })).close();
  await using other = await connect(undefined, { endpoint: server.url });
  await other.send("Hi");
  assert.match(other.traffic[0].response!.body!, /hello harbour/);
});

Deno.test("closing an agent from using() leaves the others' calls alone, unlike closing the first", async () => {
  const [arrived, answer] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using server = serve(async (seen) => {
    arrived.resolve();
    await answer.promise;
    return Response.json(enveloped(seen, { task: task("COMPLETED", "done") }));
  });
  await using agent = await connect(undefined, { endpoint: server.url });
  const [closed, sibling] = [agent.using({}), agent.using({})];
  const stopped = assert.rejects(closed.send("Hi"), { name: "AbortError" });
  const others = Promise.all([sibling.send("Hi"), agent.send("Hi")]);
  await arrived.promise;
  await closed.close();
  await stopped;
  answer.resolve();
  assert.deepEqual((await others).map(({ text }) => text), ["done", "done"]);

  const late = assert.rejects(sibling.send("Hi"), { name: "AbortError" });
  await agent.close();
  await late;
});

Deno.test("a session keeps a conversation for each agent until the agent is removed", async () => {
  await using demo = await startDemoAgent();
  await using session = new Session();
  const [first, second] = [await session.open(demo.url), await session.open(demo.url)];
  const { taskId } = await first.send("book a ferry");
  assert.equal(session.conversationOf(first).latestTaskId, taskId);
  assert.equal(session.conversationOf(second).latestTaskId, undefined);
  await session.remove(first);
  assert.deepEqual([session.agents, session.taskIds], [[second], []]);
});

Deno.test("a session touches its machine only with the abilities that it was given", async () => {
  await using session = new Session();
  assert.throws(() => session.readVariable("PATH"), /may not read environment variables/);
  await assert.rejects(session.open("./card.json"), /may not read or write local files/);
  await assert.rejects(listen({ session }), /may not listen on a port/);
  const local = new Session({ abilities: ["variables"] });
  assert.equal(local.readVariable("PATH"), Deno.env.get("PATH"));
});

Deno.test("a credential that a cut went through is masked in a message, however it is escaped", () => {
  const secret = 'open"sesame/0123456789';
  const secrets = new Secrets();
  secrets.add(secret);
  for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]) {
    for (let length = 4; length <= form.length; length++) {
      assert.equal(secrets.maskMessage(cut(`got ${form} back`, 4 + length)), "got [masked]…");
    }
  }
  assert.equal(secrets.mask("The door is open…"), "The door is open…");
});
