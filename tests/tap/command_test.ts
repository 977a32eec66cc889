import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { resolveTapped } from "../../lib/settings/resolve_tapped.ts";
import { connect, startDemoAgent, startMock } from "../../mod.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { until } from "./raw.ts";
import { serving } from "./serving.ts";

Deno.test("tap prints each call, saves as it goes, and what it saves can be played", async () => {
  await using folder = await tempDir();
  const home = folder.path;
  await using demo = await startDemoAgent();
  await using other = await startMock({ name: "FX worker", replies: [{ say: "90 EUR" }] });
  const files = ["--save", "seen.mock.yaml", "--har", "calls.har", "--trace", "calls.html"];
  await using tap = await serving(["tap", demo.url, other.url, ...files], home);
  await until(() => tap.stdout.split("\n").length > 2);
  await using agent = await connect(tap.url);
  await using worker = await connect(tap.stdout.split("\n")[1]);
  await agent.stream("story");
  await worker.send("100 USD \x1b[2J");
  await worker.call("send_message", { message: { messageId: "m", role: "ROLE_USER" } }).catch(
    () => {},
  );
  await until(() => existsSync(`${home}/seen-fx-worker.mock.yaml`));
  assert.equal(await tap.stop(), 0);
  assert.match(tap.stdout, /#3 → Demo Agent {2}SendStreamingMessage story {2}…\n/);
  assert.match(tap.stdout, /#3 → .*← completed · Once upon a time, a small ferry/);
  assert.match(tap.stdout, /#4 → FX worker {2}SendMessage 100 USD.*← .*completed.*90 EUR/);
  assert.match(tap.stdout, /#5 → .* caller: field-required\n/);
  assert.match(tap.stderr, /warning: caller's fault: message.parts is required/);
  assert.match(tap.stderr, /Saved 1 message to seen-demo-agent.mock.yaml/);
  assert.ok(!tap.stdout.includes("\x1b") && existsSync(`${home}/calls.html`));

  const ambiguous = await a2ash(["mock", "calls.har"], { home });
  assert.match(ambiguous.stderr, /"Demo Agent" and "FX worker"[^]*--agent NAME/);
  const overwriting = await a2ash(["mock", "calls.har", "--har", "./calls.har"], { home });
  assert.deepEqual([ambiguous.code, overwriting.code], [2, 2]);
  await using mock = await serving(
    ["mock", "calls.har", "--agent", "demo", "--transport", "grpc"],
    home,
  );
  await using played = await connect(mock.url);
  assert.equal(played.endpoint.binding, "grpc");
  assert.match((await played.send("story")).text, /^Once upon a time.*tea\.$/);
});

Deno.test("mock shows a mistake at its line, and a message that no reply fits", async () => {
  await using folder = await tempDir();
  const home = folder.path;
  const write = (text: string) => Deno.writeTextFileSync(`${home}/fx.mock.yaml`, text);
  write("replies:\n  - when: { text: 100 USD }\n    sya: 90 EUR\n");
  const refused = await a2ash(["mock", "fx.mock.yaml"], { home });
  assert.deepEqual([refused.code, refused.stdout], [2, ""]);
  assert.match(refused.stderr, /fx.mock.yaml:3:5[^]*sya: 90 EUR[^]*did you mean "say"/);

  write("\ufeffreplies:\r\n  - when: { text: 100 USD }\r\n    say: 1.10\r\n");
  await using mock = await serving(["mock", "fx.mock.yaml"], home);
  await using agent = await connect(mock.url);
  assert.equal((await agent.send("100 USD")).text, "1.10");
  assert.equal((await agent.send("200 USD")).state, "failed");
  assert.equal(await mock.stop(), 0);
  assert.match(mock.stderr, /no reply that fits[^]*fx.mock.yaml:2:19[^]*\^ the nearest reply/);
});

Deno.test("in the REPL, a tap and a mock share the session's traffic", async () => {
  const code = `
    const worker = await mock({ name: "Worker", replies: [{ say: "90 EUR" }] });
    const { url } = await tap("demo");
    await fetch(url + "/tasks/nope", { headers: { "a2a-version": "1.0" } }).then((it) => it.text());
    await (await connect(worker.url)).send("hi");
    console.log(worker);
    traffic.slice(1).map((it) => [it.operation, it.via, it.agent].join(" ")).join("\\n")`;
  const { stdout, stderr } = await a2ash(["eval", "-a", "demo", code]);
  assert.match(
    stdout,
    /^Mock "Worker" at http.*\nget_task tap Demo Agent\n.*\nsend\w+ {2}Worker\n$/,
    stderr,
  );
});

Deno.test("demo-server serves only the bindings that --transport names", async () => {
  await using folder = await tempDir();
  await using demo = await serving(["demo-server", "--transport", "rest"], folder.path);
  await using agent = await connect(demo.url);
  assert.deepEqual(agent.endpoints.map(({ binding }) => binding), ["rest", "rest"]);
  await assert.rejects(agent.using({ endpoint: demo.url, transport: "jsonrpc" }).send("hi"));
});

Deno.test("a recording that is edited while the tap runs is left as it is", async () => {
  await using folder = await tempDir();
  const path = `${folder.path}/seen.mock.yaml`;
  await using demo = await startDemoAgent();
  await using tap = await serving(["tap", demo.url, "--save", path], folder.path);
  await using agent = await connect(tap.url);
  await agent.send("one");
  await until(() => existsSync(path));
  const edited = Deno.readTextFileSync(path).replace("Echo: one", "My own answer");
  Deno.writeTextFileSync(path, edited);
  await agent.send("two");
  const code = await tap.stop();
  assert.deepEqual([Deno.readTextFileSync(path), code], [edited, 2]);
  assert.match(tap.stderr, /has been edited since it was recorded/);
});

Deno.test("a tap of several agents skips certificate checks only if all of them do", async () => {
  const resolve = (name) =>
    Promise.resolve({ target: `https://${name}.test`, options: { insecure: name === "lax" } });
  const isInsecure = async (...names) => (await resolveTapped(names, resolve)).options.insecure;
  assert.equal(await isInsecure("lax", "lax"), true);
  assert.equal(await isInsecure("lax", "strict"), false);
  assert.equal(await isInsecure("strict", "lax"), false);
});

Deno.test("a tap that is stopped at once has printed its last call as YAML", async () => {
  await using folder = await tempDir();
  await using demo = await startDemoAgent();
  await using tap = await serving(["tap", demo.url, "-o", "yaml"], folder.path);
  await using agent = await connect(tap.url);
  await agent.send("farewell");
  assert.equal(await tap.stop(), 0);
  assert.match(tap.stdout, /---\n[^]*farewell/);
});
