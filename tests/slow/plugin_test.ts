/** Each plugin here is a shell script that announces a server of the test's own. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Session } from "../../lib/client/session/session.ts";
import { startDemoAgent } from "../../mod.ts";
import { answer, cardFor, serve, serveAgent, task } from "../support/agents/mock.ts";
import { certificate } from "../support/certificates.ts";
import { a2ash, isRunning, spawnCli, tempDir } from "../support/cli.ts";
import { runInspector, signIn } from "../support/inspector.ts";
import { closedPort, terminator } from "../support/servers.ts";

const TOKEN = "a-token-for-this-launch";
const ready = (payload: object) =>
  JSON.stringify({ success: true, payload: { protocol: "1.0", token: TOKEN, ...payload } });

/** A home folder with a `bin` on the PATH, and a JSON-RPC server for plugins to announce. */
async function machine() {
  const stack = new AsyncDisposableStack();
  const { path: home } = stack.use(await tempDir());
  const server = stack.use(serve((seen) => answer(seen, { task: task("COMPLETED", "Nine.") })));
  await Deno.mkdir(`${home}/bin`);
  const env = { PATH: `${home}/bin:${Deno.env.get("PATH")}` };
  const read = (name: string) => Deno.readTextFileSync(`${home}/${name}`).trim();
  return Object.assign(stack, {
    ...{ home, env, server, read },
    run: (args: string[], more = {}) => a2ash(args, { home, env: { ...env, ...more } }),
    /** `then` is what the script does after it has printed its first line. */
    install(name: string, line = ready({ address: server.url, binding: "JSONRPC" }), then = "cat") {
      const script = `#!/bin/sh\necho "$@" > ${home}/args\necho $$ > ${home}/pid\n` +
        `printf '%s\\n' '${line}'\n${then}\n`;
      Deno.writeTextFileSync(`${home}/bin/a2a-transport-${name}`, script, { mode: 0o755 });
    },
    card(...interfaces: [binding: string, url: string][]) {
      const supportedInterfaces = interfaces
        .flatMap(([binding, url]) => cardFor(url, binding).supportedInterfaces);
      const card = { ...cardFor(""), supportedInterfaces };
      Deno.writeTextFileSync(`${home}/card.json`, JSON.stringify(card));
      return "./card.json";
    },
  });
}

Deno.test("a plugin serves a card's binding, with a note, its token and our headers", async () => {
  await using it = await machine();
  it.install("mqtt", undefined, "echo more; echo a log line >&2; cat");
  const card = it.card(["MQTT", "mqtt://broker.example/ferry?qos=1"]);
  const flags = ["-a", card, "--bearer", "open-sesame", "--debug"];
  // The plugin is on this machine, so no proxy is asked.
  const proxied = { HTTP_PROXY: `http://127.0.0.1:${closedPort()}`, NO_PROXY: "", no_proxy: "" };
  const { code, stdout, stderr } = await it.run(["send", "When?", ...flags], proxied);
  assert.deepEqual([code, stdout], [0, "Nine.\n"], stderr);
  assert.ok(
    stderr.includes(`note: starting the transport plugin ${it.home}/bin/a2a-transport-mqtt`),
  );
  assert.match(stderr, /a log line/);
  assert.ok(!stderr.includes(TOKEN));
  assert.equal(it.read("args"), "serve --endpoint mqtt://broker.example/ferry?qos=1");
  const [{ headers }] = it.server.requests;
  assert.equal(headers.get("a2a-plugin-token"), TOKEN);
  assert.equal(headers.get("authorization"), "Bearer open-sesame");
  assert.equal(isRunning(it.read("pid")), false);
});

Deno.test("a plugin may serve any standard binding, and only its own certificate is trusted", async () => {
  await using it = await machine();
  await using demo = await startDemoAgent();
  const card = await fetch(`${demo.url}/.well-known/agent-card.json`, {
    headers: { "a2a-version": "1.0" },
  }).then((response) => response.json());
  const [own, other] = [0, 1].map(() => certificate("plugin", { hosts: ["127.0.0.1"] }));
  const [http, grpc] = [new URL(demo.url).host, card.supportedInterfaces[2].url];
  using tls = await terminator(own, (alpn) => alpn === "h2" ? grpc : http);
  const send = ["send", "--stream", "book a ferry", "--transport", "Echo", "-e", "echo://demo"];
  for (const binding of ["JSONRPC", "HTTP+JSON", "GRPC"]) {
    const address = binding === "GRPC" ? tls.host : `https://${tls.host}`;
    it.install("echo", ready({ address, binding, certPem: own.cert }));
    const { stdout, stderr } = await it.run(send);
    assert.match(stdout, /^Which pier/, stderr);
  }
  it.install("echo", ready({ address: tls.host, binding: "GRPC", certPem: other.cert }));
  const { code, stderr } = await it.run([...send, "--insecure"]);
  assert.deepEqual([code, /certificate/.test(stderr.split("error:")[1])], [3, true]);
});

Deno.test("conformance through a plugin tests the agent, and not the plugin's binding", async () => {
  await using it = await machine();
  await using demo = await startDemoAgent();
  it.install("echo", ready({ address: demo.url, binding: "JSONRPC" }));
  const card = await (await fetch(`${demo.url}/.well-known/agent-card.json`, {
    headers: { "a2a-version": "1.0" },
  })).json();
  card.supportedInterfaces = cardFor("echo://demo", "echo").supportedInterfaces;
  await Deno.writeTextFile(`${it.home}/card.json`, JSON.stringify(card));
  const { code, stdout } = await it.run(["conformance", "./card.json", "--read-only"]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /it would test the plugin's binding/);
});

Deno.test("a card cannot name a program, nor start a plugin that is not needed", async () => {
  await using it = await machine();
  it.install("mqtt");
  await Deno.mkdir(`${it.home}/bin/a2a-transport-x`);
  const unusable = it.card(["x/../a2a-transport-mqtt", "a://b"], ["mqtt;", "a://b"], [
    "mqtt",
    "--help",
  ]);
  const { code, stderr } = await it.run(["send", "hi", "-a", unusable]);
  assert.deepEqual([code, /it offers only/.test(stderr)], [3, true]);
  const mixed = it.card(["mqtt", "a://b"], ["JSONRPC", it.server.url]);
  assert.equal((await it.run(["send", "hi", "-a", mixed])).code, 0);
  assert.equal(existsSync(`${it.home}/args`), false);
  assert.equal((await it.run(["send", "hi", "-a", mixed, "--transport", "mqtt"])).code, 0);
  assert.equal(it.read("args"), "serve --endpoint a://b");
});

Deno.test("credentials do not go through a plugin to a host that only the card names", async () => {
  await using it = await machine();
  it.install("mqtt");
  await using site = serveAgent(
    () => undefined,
    () => cardFor("mqtt://elsewhere.example/a", "mqtt"),
  );
  const { code, stderr } = await it.run(["send", "hi", "-a", site.url, "--bearer", "open-sesame"]);
  assert.deepEqual([code, it.server.requests], [4, []]);
  assert.match(stderr, /--trust-host elsewhere.example/);
  // Anyone may have put a card in the working folder.
  const cwd = `${it.home}/repository`;
  await Deno.mkdir(`${cwd}/.a2aagents`, { recursive: true });
  const stray = JSON.stringify(cardFor("mqtt://elsewhere.example/a", "mqtt"));
  await Deno.writeTextFile(`${cwd}/.a2aagents/ferry.json`, stray);
  const args = ["send", "hi", "-a", "ferry", "--bearer", "open-sesame"];
  const saved = await a2ash(args, { home: it.home, env: it.env, cwd });
  assert.deepEqual([saved.code, it.server.requests], [4, []]);
  // SLIM's plugin has another name than the binding on this card.
  it.install("slimrpc");
  const binding = "https://a2a-protocol.org/bindings/experimental-slimrpc/v1";
  const onSlim = JSON.stringify(cardFor("slim://elsewhere.example/harbour/desk/ferry", binding));
  await Deno.writeTextFile(`${cwd}/.a2aagents/ferry.json`, onSlim);
  for (const flags of [[], ["--slim-endpoint", `127.0.0.1:${closedPort()}`]]) {
    const { code, stderr } = await a2ash([...args, ...flags], { home: it.home, env: it.env, cwd });
    assert.deepEqual([code, it.server.requests], [4, []], stderr);
  }
});

Deno.test("a password in a plugin's address is masked in the plugin's error", async () => {
  await using it = await machine();
  const address = "mqtt://me:open%2Bsesame@broker.example/a?token=a-long-key";
  it.install("mqtt", JSON.stringify({ success: false, error: `cannot dial ${address}` }), "exit 1");
  const { stderr } = await it.run(["send", "hi", "--transport", "mqtt", "-e", address]);
  assert.match(stderr, /cannot dial mqtt:\/\/me:\[masked]@broker.example\/a\?token=\[masked]/);
});

Deno.test("after a 401 behind a plugin, the command to try names the plugin", async () => {
  await using it = await machine();
  await using locked = serve(() => new Response(null, { status: 401 }));
  it.install("mqtt", ready({ address: locked.url, binding: "JSONRPC" }));
  const { stderr } = await it.run(["send", "hi", "--transport", "mqtt", "-e", "mqtt://b/ferry"]);
  assert.match(stderr, /a2ash auth verify -e mqtt:\/\/b\/ferry --transport mqtt --bearer/);
});

Deno.test("no other binding than its own is spoken to a plugin", async () => {
  await using it = await machine();
  it.install("mqtt");
  const code = 'await agent.using({ transport: "grpc" }).send("hi")';
  const { stderr } = await it.run(["eval", code, "--transport", "mqtt", "-e", "a://b"]);
  assert.match(stderr, /Cannot use gRPC: the agent is reached through a plugin/);
  assert.deepEqual(it.server.requests, []);
});

Deno.test("the inspector chats through a plugin, and ends it on reconnecting and on removal", async () => {
  await using it = await machine();
  it.install("mqtt");
  const card = { ...cardFor("mqtt://127.0.0.1/ferry", "mqtt"), capabilities: {} };
  await using site = serveAgent(() => undefined, () => card);
  await using inspector = await runInspector([], { env: it.env });
  await using page = await signIn(inspector.url);
  const { body: { id } } = await page.call("POST agents", { address: site.url });
  const { revision } = await page.until("agents", ({ status }) => status === "ready");
  const first = it.read("pid");
  await page.call(`PUT agents/${id}/connection`, {});
  await page.until("agents", (agent) => agent.revision > revision);
  await page.call(`POST chat/${id}/messages`, { text: "When?" });
  const { answer } = await page.until("turns", ({ status }) => status === "done");
  assert.equal(answer[0].text, "Nine.");
  await page.call(`DELETE agents/${id}`);
  assert.notEqual(it.read("pid"), first);
  assert.deepEqual([first, it.read("pid")].map(isRunning), [false, false]);
  assert.ok(!page.received.join().includes(TOKEN));
});

Deno.test("a plugin that fails is named with its cause, and the next interface is tried", async () => {
  await using it = await machine();
  const failures = [
    ['{"success":false,"error":"no broker"}', /it says "no broker"/],
    ["Starting up", /first line on stdout is not the handshake/],
    [ready({ address: it.server.url, binding: "jsonrpc" }), /its binding is "jsonrpc"/],
    [ready({ address: "http://agent.example", binding: "JSONRPC" }), /not http:\/\/ on loopback/],
  ] as const;
  for (const [line, cause] of failures) {
    it.install("bad", line);
    const { code, stderr } = await it.run(["send", "hi", "--transport", "bad", "-e", "a://b"]);
    assert.deepEqual([code, cause.test(stderr)], [3, true], stderr);
  }
  Deno.writeTextFileSync(`${it.home}/bin/a2a-transport-bad`, "#!/bin/sh\nexit 7\n");
  it.install("slimrpc");
  const card = it.card(["bad", "a://b"], ["slimrpc", "harbour/desk/ferry"]);
  const { stdout, stderr } = await it.run(["send", "hi", "-a", card]);
  assert.deepEqual([stdout, it.read("args")], ["Nine.\n", "serve --endpoint harbour/desk/ferry"]);
  assert.match(stderr, /exited with status 7 before it was ready/);
  const typo = await it.run(["send", "hi", "-a", card, "--transport", "grcp"]);
  assert.match(typo.stderr, /write jsonrpc, rest, grpc, slim or all\n.*a2a-transport-NAME/);
});

Deno.test("a plugin that will not stop does not outlive a2ash, even if that is killed", async () => {
  const stubborn = "trap '' TERM INT HUP; exec sleep 600 2>/dev/null";
  await Promise.all([false, true].map(async (killed) => {
    await using it = await machine();
    it.install("stubborn", undefined, stubborn);
    const work = killed ? ["eval", "await send('hi'); for (;;);"] : ["send", "hi"];
    const child = spawnCli([...work, "--transport", "stubborn", "-e", "a://b"], it);
    while (it.server.requests.length === 0) await sleep(20);
    if (killed) child.kill("SIGKILL");
    await Promise.all([child.output(), child.stdin.close()]);
    for (let tries = 0; killed && tries < 200 && isRunning(it.read("pid")); tries++) {
      await sleep(100);
    }
    assert.equal(isRunning(it.read("pid")), false);
  }));
});

Deno.test("a session that may not start programs starts no plugin", async () => {
  await using session = new Session();
  await assert.rejects(session.open(undefined, { plugin: "mqtt", endpoint: "a://b" }), /may not/);
  await assert.rejects(session.open(cardFor("a://b", "mqtt")), /it offers only mqtt/);
});
