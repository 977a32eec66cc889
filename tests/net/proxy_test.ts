import assert from "node:assert/strict";
import { startDemoAgent } from "../../mod.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { authority, server } from "../support/certificates.ts";
import { behindTls, closedPort, proxy } from "../support/servers.ts";

/** The machine's own proxy settings must play no part. */
const DIRECT = Object.fromEntries(
  ["http", "https", "all", "no"].map((name) => `${name}_proxy`)
    .flatMap((name) => [[name, ""], [name.toUpperCase(), ""]]),
);

function run(args: string[], env: Record<string, string>) {
  return a2ash(args, { env: { ...DIRECT, ...env } });
}

Deno.test("every binding goes through HTTPS_PROXY, with its credentials", async () => {
  await using dir = await tempDir();
  await using demo = await startDemoAgent();
  await using gateway = await behindTls(demo.url, server);
  using via = await proxy("ann:p@ssword%");
  const ca = `${dir.path}/ca.pem`;
  await Deno.writeTextFile(ca, authority.cert);
  const HTTPS_PROXY = `http://ann:p%40ssword%@${via.host}`;

  const { code, stdout } = await run(["connect", gateway.url, "--ca-cert", ca], { HTTPS_PROXY });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /tcp .*\(the proxy\)\nok +proxy .* tunnel to localhost.*\nok +tls /);
  assert.equal(stdout.match(/^ok +interface/gm)!.length, 3);
  assert.doesNotMatch(stdout, /ssword/);
  // One for the TLS step, one for the card, one for HTTP and one for gRPC.
  assert.equal(via.requests.filter((line) => line.startsWith("CONNECT")).length, 4);

  for (const flags of [[], ["--ca-cert", ca]]) {
    const refused = await run(["card", "get", gateway.url, ...flags], { HTTPS_PROXY: via.host });
    assert.equal(refused.code, 3);
    assert.match(refused.stderr, /the proxy wants credentials/);
  }
});

Deno.test("a name that only the proxy can resolve is reached, with no tunnel for HTTP", async () => {
  await using demo = await startDemoAgent();
  using via = await proxy();
  const endpoint = demo.url.replace("127.0.0.1", "agent.test");
  const { code, stdout } = await run(["connect", "-e", endpoint, "--insecure"], {
    http_proxy: via.host,
  });
  assert.equal(code, 0, stdout);
  assert.deepEqual([...new Set(via.requests)], [`POST ${endpoint}/`]);
});

Deno.test("NO_PROXY means the same on every binding", async () => {
  await using demo = await startDemoAgent();
  const HTTP_PROXY = `127.0.0.1:${closedPort()}`;
  for (const NO_PROXY of ["other.test, 127.0.0.1", "127.0.0.0/8"]) {
    const { code, stdout } = await run(["connect", demo.url], { HTTP_PROXY, NO_PROXY });
    assert.equal(code, 0, stdout);
  }
  const dead = await run(["card", "get", demo.url], { HTTP_PROXY, NO_PROXY: "127.0.1.0/24" });
  assert.equal(dead.code, 3);
  assert.match(dead.stderr, /at the proxy 127\.0\.0\.1:\d+, the connection was refused/);
});
