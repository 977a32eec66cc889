/** SLIM with its real library and a real node. Each way in which that misbehaves has a test. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { type Agent, connect, type Result } from "../../mod.ts";
import { demoOnSlim, NAME, SECRET, spawnNode } from "../support/agents/slim.ts";
import { authority, client, server } from "../support/certificates.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { sideBySide } from "./side_by_side.ts";

async function network() {
  const stack = new AsyncDisposableStack();
  const node = stack.use(await spawnNode());
  const { card, relay } = stack.use(await demoOnSlim(node.url));
  const slim = { endpoint: node.url, secret: SECRET };
  return Object.assign(stack, { node, relay, card, slim });
}

/** A result without what differs from one run to the next. */
function essence({ state, text, data, task, message, findings }: Result) {
  return JSON.stringify({ state, text, data, task, message, findings })
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "…");
}

async function conversation(agent: Agent) {
  const asked = await agent.send("book a ferry");
  const hook = await agent.createPushConfig(asked, { id: "a", url: "https://hooks.example/" });
  const hooks = [await agent.getPushConfig(asked, "a"), ...await agent.listPushConfigs(asked)];
  assert.deepEqual(hooks, [hook, hook]);
  // Both of these answers are zero bytes of protobuf, which the library reports as an error.
  await agent.deletePushConfig(asked, "a");
  assert.deepEqual(await agent.listPushConfigs(asked), []);
  const open = await agent.stream("book a ferry");
  const results = [
    asked,
    await asked.reply("North"),
    await agent.getTask(asked),
    await agent.stream("hello"),
    await agent.cancel(open),
  ];
  return results.map(essence);
}

Deno.test("over SLIM", async (t) => {
  await using net = await network();
  const { card, slim } = net;

  for (const version of ["1.0", "0.3"] as const) {
    await t.step(`a conversation in ${version} has the same results as over gRPC`, async () => {
      await using agent = await connect(card, { slim, version });
      assert.equal(agent.endpoint.binding, "slim");
      const expected = await conversation(agent.using({ transport: "grpc" }));
      assert.deepEqual(await conversation(agent), expected);
    });
  }

  await t.step("30 calls and streams at once each get their own answer", async () => {
    await using agent = await connect(card, { slim, timeout: "60s" });
    const texts = Array.from({ length: 30 }, (_, n) => `echo number ${n}.`);
    for (const how of ["send", "stream"] as const) {
      const results = await Promise.all(texts.map((text) => agent[how](text)));
      results.forEach(({ text }, n) => assert.ok(text.includes(`number ${n}.`), text));
    }
  });

  await t.step(
    "an error is named by its message, and is no fault for lacking details",
    async () => {
      await using agent = await connect(`slim://${NAME}`, { slim });
      for (const call of [() => agent.getTask("none"), () => agent.subscribe("none").then()]) {
        const { wire, exchange, hint } = await call().then(assert.fail, (error) => error);
        assert.deepEqual([wire.name, wire.code], ["TaskNotFoundError", "NOT_FOUND"]);
        assert.deepEqual(exchange.findings, []);
        assert.match(hint, /--slim-jwt-key/);
      }
    },
  );

  await t.step("a request past the node's limit is refused, and the next one works", async () => {
    await using agent = await connect(card, { slim });
    await assert.rejects(agent.send("x".repeat(4_100_000)), { code: "limit", message: /4 MB/ });
    assert.equal((await agent.send("book a ferry")).state, "input-required");
  });

  await t.step("a2acli's config file serves commands, scenarios and conformance", async () => {
    await using home = await tempDir();
    const write = (name: string, text: string) => Deno.writeTextFile(`${home.path}/${name}`, text);
    await write("card.json", JSON.stringify(card));
    await write("a2acli.yaml", `slim:\n  endpoint: ${slim.endpoint}\n  secret: ${SECRET}\n`);
    await write(
      "flow.yaml",
      "name: Ask\nsteps:\n  - send: book a ferry\n    expect: { state: input-required }\n",
    );
    const run = async (...args: string[]) => {
      const flags = ["--config", "a2acli.yaml", "-a", "./card.json", "--transport", "slim"];
      const { code, stdout, stderr } = await a2ash([...args, ...flags], { home: home.path });
      assert.equal(code, 0, stdout + stderr);
      assert.ok(!(stdout + stderr).includes(SECRET));
      return stdout;
    };
    assert.match(await run("send", "book a ferry", "--debug"), /^Which pier.*\n$/);
    assert.match(await run("connect"), /ok +tcp .*SLIM node[^]*ok +interface .*SLIM RPC 1\.0/);
    assert.match(await run("test", "flow.yaml"), /1 passed/);
    const report = await run("conformance");
    assert.ok(Number(/(\d+) passed, 0 failed/.exec(report)?.[1]) > 60, report);
  });
});

async function killMidStream(victim: "relay" | "node", message: RegExp) {
  await using net = await network();
  await using agent = await connect(net.card, { slim: net.slim });
  const stream = agent.stream("slow");
  const read = async () => {
    for await (const _ of stream) await net[victim][Symbol.asyncDispose]();
  };
  await assert.rejects(read, { message });
}

async function callAsStranger() {
  await using net = await network();
  const { card, slim } = net;
  await using stranger = await connect(card, { slim: { ...slim, secret: SECRET.toUpperCase() } });
  await using nobody = await connect("slim://harbour/desk/nobody", { slim });
  const error = { code: "unreachable", message: /no agent there has that name, or .* secret/ };
  const calls = [stranger.send("hi"), nobody.stream("hi").then()];
  await Promise.all(calls.map((call) => assert.rejects(call, error)));
}

async function useCertificates() {
  await using node = await spawnNode(server.cert, server.key);
  await using _ = await demoOnSlim(node.url);
  const send = async (options: object, more = {}) => {
    const slim = { endpoint: node.url, secret: SECRET, ...more };
    await using agent = await connect(`slim://${NAME}`, { ...options, slim });
    return (await agent.send("book a ferry")).state;
  };
  await assert.rejects(send({}), { message: /certificate is not trusted/ });
  assert.equal(await send({ caCert: authority.cert }), "input-required");
  assert.equal(await send({}, { tlsSkipVerify: true }), "input-required");

  await using strict = await spawnNode(server.cert, server.key, authority.cert);
  const there = { endpoint: strict.url };
  await assert.rejects(send({ caCert: authority.cert }, there), {
    message: /^Cannot reach the SLIM node/,
  });
  // Nobody is on this node, which only a caller that was let in can find out.
  await assert.rejects(send({ caCert: authority.cert, ...client }, there), /no agent there/);
}

Deno.test("failures that take seconds to show", async (t) => {
  await Promise.all([
    sideBySide(
      t,
      "a stream ends when its agent dies",
      () => killMidStream("relay", /has stopped answering/),
    ),
    sideBySide(
      t,
      "a stream ends when the node dies",
      () => killMidStream("node", /SLIM node .* refused/),
    ),
    sideBySide(t, "a wrong secret and an unknown name are named as the causes", callAsStranger),
    sideBySide(t, "a node's certificate is verified, and it can ask for ours", useCertificates),
  ]);
});

Deno.test("an absent node, and a server that is no node, are named at once", async () => {
  const web = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response());
  const slim = { endpoint: `127.0.0.1:${web.addr.port}`, secret: SECRET };
  await using agent = await connect(`slim://${NAME}`, { slim });
  await assert.rejects(agent.send("hi"), { code: "unreachable", message: /does not speak SLIM/ });
  await web.shutdown();
  await assert.rejects(agent.send("hi"), { message: /SLIM node .* connection was refused/ });
});

Deno.test("the library is downloaded on first use, with a note, and stays out of the lock file", async () => {
  await using home = await tempDir();
  const lock = () => Deno.readTextFileSync(new URL("../../deno.lock", import.meta.url));
  const options = { home: home.path, env: { DENO_DIR: `${home.path}/cache` } };
  const hasLibrary = () =>
    Deno.readDirSync(`${home.path}/cache/npm`).some(({ name }) =>
      existsSync(`${home.path}/cache/npm/${name}/@agntcy`)
    );
  await using net = await network();
  await Deno.writeTextFile(`${home.path}/card.json`, JSON.stringify(net.card));
  const send = ["send", "hello", "-a", "./card.json", "--slim-endpoint", net.node.url];
  const run = (...flags: string[]) => a2ash([...send, "--slim-secret", SECRET, ...flags], options);
  assert.equal((await run("--transport", "jsonrpc")).code, 0);
  assert.equal(hasLibrary(), false);
  const [first, second] = [await run(), await run()];
  assert.deepEqual([first.code, second.code, hasLibrary()], [0, 0, true]);
  assert.match(first.stderr, /note: downloading SLIM's library/);
  assert.doesNotMatch(second.stderr, /download/);
  assert.doesNotMatch(lock(), /agntcy/);
});
