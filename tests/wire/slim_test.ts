/** What SLIM does before its native library is needed. tests/interop has the rest. */
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { Session } from "../../lib/client/session/session.ts";
import { nodeUrl, parseSlimAddress, slimUrl } from "../../lib/net/slim_address.ts";
import { setupOf } from "../../lib/wire/slim/setup.ts";
import { checkCard, connect } from "../../mod.ts";
import { cardFor } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { closedPort } from "../support/servers.ts";

const URI = "https://a2a-protocol.org/bindings/experimental-slimrpc/v1";
const secret = "s".repeat(32);
const endpoint = `127.0.0.1:${closedPort()}`;

Deno.test("both ways to declare SLIM are valid, and lead to the node that the user named", async () => {
  const declarations = [
    ["slimrpc", "Harbour/desk/ferry"],
    [URI, "slim://Harbour/desk/ferry"],
    [URI, "slim://node.example:1234/Harbour/desk/ferry"],
  ];
  for (const [binding, url] of declarations) {
    assert.deepEqual(checkCard(cardFor(url, binding)).findings, []);
    await using agent = await connect(cardFor(url, binding), { slim: { endpoint, secret } });
    const { url: called, binding: chosen } = agent.endpoint;
    assert.deepEqual([chosen, called], ["slim", `slim://${endpoint}/Harbour/desk/ferry`]);
  }
});

Deno.test("a node that only the card names is not used, but one that the user types is", async () => {
  const url = `slim://${endpoint}/harbour/desk/ferry`;
  await assert.rejects(connect(cardFor(url, URI), { slim: { secret } }), {
    message: /only the card names its node/,
    hint: new RegExp(`--slim-endpoint ${endpoint}`),
  });
  await using agent = await connect(url, { slim: { endpoint: "node.example", secret } });
  assert.equal(agent.endpoint.url, url);
});

Deno.test("with no node, a card's next interface is used", async () => {
  const card = cardFor("harbour/desk/ferry", "slimrpc");
  card.supportedInterfaces.push(...cardFor(`http://${endpoint}/`).supportedInterfaces);
  await using agent = await connect(card);
  assert.deepEqual(agent.endpoints.map(({ binding }) => binding), ["jsonrpc"]);
  await assert.rejects(connect(card, { transport: "slim" }), /no node is named/);
});

Deno.test("a session that may not start programs cannot use SLIM", async () => {
  await using session = new Session();
  const agent = await session.open("slim://a/b/c", { slim: { endpoint, secret } });
  await assert.rejects(agent.send("hi"), /Cannot use SLIM: this session may not start programs/);
});

Deno.test("a name survives being written as a URL", async () => {
  const part = fc.string({ unit: "grapheme", minLength: 1 }).filter((it) => !/^\.\.?$/.test(it));
  await fc.assert(
    fc.property(fc.tuple(part, part, part), (name) => {
      const { href } = slimUrl(nodeUrl("localhost"), name);
      assert.deepEqual(parseSlimAddress(href), { node: "localhost:46357", name });
    }),
    { seed: 18 },
  );
});

Deno.test("a node's address has SLIM's port by default, and TLS unless it is internal", () => {
  const origins = ["localhost", "slim.example.com", "https://slim.example.com", "10.0.0.1:9/"]
    .map((address) => nodeUrl(address).origin);
  assert.deepEqual(origins, [
    "http://localhost:46357",
    "https://slim.example.com:46357",
    "https://slim.example.com",
    "http://10.0.0.1:9",
  ]);
  assert.throws(
    () => nodeUrl("https://me:open-sesame@node"),
    ({ message }) => !/sesame/.test(message),
  );
});

Deno.test("options that cannot work are refused with their cause", () => {
  const { privateKey } = generateKeyPairSync("ed25519");
  const key = privateKey.export({ type: "pkcs8", format: "pem" }) as string;
  const cases = [
    [{}, /without an identity/],
    [{ secret: "short" }, /at least 32 bytes/],
    [{ secret, localName: "me" }, /"me" as a SLIM name/],
    [{ secret, endpoint: "ftp://node" }, /address of a SLIM node/],
    [{ jwt: { key: "nonsense" } }, /--slim-jwt-key: it is not a PEM private key/],
    [{ jwt: { key } }, /without --slim-jwt-trust/],
    [{ jwt: { key, trust: "{}" } }, /--slim-jwt-trust: it is not a JWKS/],
  ] as const;
  for (const [options, message] of cases) {
    assert.throws(() => setupOf({ endpoint, ...options }, {}), { code: "usage", message });
  }
  const platform = "x86_64-unknown-freebsd";
  assert.throws(() => setupOf({ endpoint, secret }, {}, platform), /Cannot use SLIM on .*freebsd/);
  const spire = { socketPath: "/run/spire.sock" };
  assert.equal(setupOf({ endpoint, secret, spire }, {}).identity.kind, "spire");
});

Deno.test("a2acli's config file is read and edited in its own layout", async () => {
  await using home = await tempDir();
  const path = `${home.path}/a2acli.yaml`;
  const lines = [
    "\ufeffslim:",
    "  endpoint: http://localhost:46357 # the node",
    "  local-name: agntcy/cli/me",
    `  secret: ${secret}`,
    "  tls-skip-verify: true",
    "  spire:",
    "    socket-path: /run/spire.sock",
    "    jwt-audiences: [one, two]",
    "agents-dir: cards",
  ];
  await Deno.writeTextFile(path, lines.join("\r\n"));
  const config = (...args: string[]) => a2ash(["config", ...args, "--config", path]);
  const { stdout } = await config("show");
  for (const shown of [/slim-local-name +agntcy\/cli\/me/, /audience +two/, /verify +true/]) {
    assert.match(stdout, shown);
  }
  assert.ok(!stdout.includes(secret));
  await config("set", "slim-endpoint", "node.example");
  await config("unset", "slim-secret");
  const edited = await Deno.readTextFile(path);
  assert.match(edited, /slim:\r\n {2}endpoint: node.example # the node\r\n/);
  assert.doesNotMatch(edited, /secret/);
});
