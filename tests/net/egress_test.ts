import assert from "node:assert/strict";
import { getJson } from "../../lib/auth/third_party_fetch.ts";
import { diagnose } from "../../lib/client/diagnosis/diagnose.ts";
import { Session } from "../../lib/client/session/session.ts";
import { ALL_ABILITIES } from "../../lib/client/session/context.ts";
import { EgressPolicy, whyNotPublic } from "../../lib/net/egress.ts";
import { Network } from "../../lib/net/network.ts";
import { startDemoAgent } from "../../mod.ts";
import { enveloped, serve, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";
import { proxy } from "../support/servers.ts";

const REFUSED = /Cannot connect to \S+: it (is|resolves to) a loopback address, .*policy "public"/;

/** A session that may reach 127.0.0.1 alone. Names have the addresses that `names` gives. */
function sessionWith(names: Record<string, () => string[]> = {}) {
  const resolve = (name: string) => Promise.resolve(names[name]());
  const egress = new EgressPolicy({ allow: ["127.0.0.1"], resolve });
  return new Session({ network: new Network({ egress }), abilities: ALL_ABILITIES });
}

/** A listener at an address that the policy forbids, which counts who gets through. */
function forbidden(port = 0) {
  const listener = Deno.listen({ hostname: "127.0.0.2", port });
  const found = {
    url: `http://127.0.0.2:${listener.addr.port}`,
    visits: 0,
    [Symbol.dispose]: () => listener.close(),
  };
  (async () => {
    for await (const connection of listener) {
      found.visits++;
      connection.close();
    }
  })();
  return found;
}

Deno.test("only public addresses are public, whatever IPv6 address carries them", () => {
  const inner = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.8.8.8 168.63.129.16 169.254.1.1 172.16.0.1
    172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.18.0.1 203.0.113.9 224.0.0.1 240.0.0.1
    255.255.255.255 :: ::1 ::7f00:1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1 100::1 2001::1
    2001:db8::1 64:ff9b:1::808:808 ::ffff:0:a00:1 ::ffff:10.0.0.1 ::ffff:7f00:1 64:ff9b::a9fe:101
    2002:c0a8:101::1`.split(/\s+/);
  assert.deepEqual(inner.filter((address) => !whyNotPublic(address)), []);
  const outer = `1.1.1.1 100.63.255.255 100.128.0.0 172.15.0.1 172.32.0.1 2606:4700::1
    ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1`.split(/\s+/);
  assert.deepEqual(outer.filter(whyNotPublic), []);
});

Deno.test("--egress-allow takes blocks, addresses, names and wildcards, and nothing else", async () => {
  const allow = ["10.1.0.0/16", " FD00::5", "Agent.Corp.", "*.svc.test"];
  const policy = new EgressPolicy({ allow, resolve: () => Promise.resolve(["192.168.0.9"]) });
  const allows = (host: string) => policy.addressesOf(host).then(() => true, () => false);
  const cases = {
    "10.1.2.3": true,
    "[::ffff:a01:203]": true,
    "10.2.0.1": false,
    "[fd00::5]": true,
    "[fd00::6]": false,
    "agent.corp": true,
    "x.agent.corp": false,
    "a.b.svc.test.": true,
    "svc.test": false,
    "evilsvc.test": false,
  };
  for (const [host, expected] of Object.entries(cases)) {
    assert.equal(await allows(host), expected, host);
  }
  for (const entry of ["*", "10/8", "10.0.0.0/33", "a.test:80", "http://a.test", "", "1.2.3"]) {
    assert.throws(() => new EgressPolicy({ allow: [entry], resolve: assert.fail }), /Cannot read/);
  }
});

Deno.test("an allowed agent works under the policy on every binding", async () => {
  await using demo = await startDemoAgent();
  await using session = sessionWith();
  const agent = await session.open(demo.url);
  for (const transport of ["jsonrpc", "rest", "grpc"] as const) {
    assert.equal((await agent.using({ transport }).stream("story")).state, "completed");
  }
});

Deno.test("every kind of connection is refused, and none is opened", async () => {
  using inner = forbidden();
  await using dir = await tempDir();
  const artifacts = [{ artifactId: "a", parts: [{ url: `${inner.url}/file` }] }];
  await using outer = serve((seen) =>
    seen.method === "GET"
      ? Response.redirect(inner.url)
      : Response.json(enveloped(seen, { task: { ...task("COMPLETED"), artifacts } }))
  );
  await using session = sessionWith({ "inner.test": () => ["127.0.0.2"] });
  const call = async (transport: "jsonrpc" | "rest" | "grpc") =>
    await (await session.open(undefined, { endpoint: inner.url, transport })).send("Hi");
  const kinds = {
    card: () => session.open(inner.url),
    tls: () => session.open(inner.url.replace("http:", "https:"), { insecure: true }),
    name: () => session.open(inner.url.replace("127.0.0.2", "inner.test")),
    number: () => session.open(inner.url.replace("127.0.0.2", "0x7f000002")),
    mapped: () => session.open(inner.url.replace("127.0.0.2", "[::ffff:127.0.0.2]")),
    redirect: () => session.open(outer.url),
    jsonrpc: () => call("jsonrpc"),
    rest: () => call("rest"),
    grpc: () => call("grpc"),
    "keys and identity providers": () => getJson(inner.url, session),
    async download() {
      const agent = await session.open(undefined, { endpoint: outer.url });
      await (await agent.send("Hi")).download(dir.path);
    },
    diagnosis: () =>
      new Promise((_, reject) => diagnose(inner.url, { session }, ({ error }) => reject(error))),
  };
  for (const [kind, attempt] of Object.entries(kinds)) await assert.rejects(attempt, REFUSED, kind);
  assert.equal(inner.visits, 0);
});

Deno.test("a name whose address changes is dialled only where it was checked", async () => {
  await using outer = serve(() => new Response("{}"));
  const { port } = new URL(outer.url);
  using inner = forbidden(Number(port));
  const answers = [["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]];
  await using session = sessionWith({ "moving.test": () => answers.shift()! });
  assert.deepEqual(await getJson(`http://moving.test:${port}`, session), {});
  await assert.rejects(getJson(`http://moving.test:${port}`, session), REFUSED);
  assert.equal(inner.visits, 0);
});

Deno.test("the proxy is asked for the address that was checked, and never for a refused one", async () => {
  await using outer = serve(() => new Response("{}"));
  using via = await proxy();
  const { port } = new URL(outer.url);
  const from = (path: string) => JSON.stringify(import.meta.resolve(`../../lib/net/${path}`));
  const code = `import { EgressPolicy } from ${from("egress.ts")};
    import { Network } from ${from("network.ts")};
    const resolve = async (name) => [name === "good.test" ? "127.0.0.1" : "127.0.0.2"];
    using network = new Network({ egress: new EgressPolicy({ allow: ["127.0.0.1"], resolve }) });
    for (const name of ["good.test", "bad.test"]) {
      const answer = network.fetch("http://" + name + ":${port}", { method: "GET", headers: {} });
      console.log(await answer.then((it) => it.text(), (error) => error.message));
    }`;
  const env = { HTTP_PROXY: via.host, NO_PROXY: "", no_proxy: "" };
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", code], env })
    .output();
  const [good, bad] = new TextDecoder().decode(stdout).split("\n");
  assert.equal(good, "{}");
  assert.match(bad, REFUSED);
  assert.deepEqual(via.requests, [`CONNECT 127.0.0.1:${port}`]);
});

Deno.test("SLIM, which opens connections of its own, is refused under the policy", async () => {
  using inner = forbidden();
  await using session = sessionWith();
  const slim = { endpoint: inner.url, secret: "s".repeat(40) };
  const agent = session.open(undefined, {
    endpoint: "slim://org/group/name",
    transport: "slim",
    slim,
  });
  await assert.rejects(agent.then((it) => it.send("Hi")), /Cannot use SLIM: the egress policy/);
  assert.equal(inner.visits, 0);
});
