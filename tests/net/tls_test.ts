import assert from "node:assert/strict";
import { connect, startDemoAgent } from "../../mod.ts";
import { events, serve, status } from "../support/agents/mock.ts";
import { authority, certificate, client, HOSTS, server } from "../support/certificates.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { behindTls, BINDINGS, terminator } from "../support/servers.ts";

const trusting = { caCert: authority.cert };
const identified = { ...trusting, cert: client.cert, key: client.key };
const mutual = { ...server, ca: authority.cert, requestCert: true, rejectUnauthorized: true };
/** As `openssl req -x509 -subj /CN=localhost` makes it: an authority, with no alternative names. */
const homemade = certificate("localhost", { authority: true });
const expired = certificate("localhost", { issuer: authority, hosts: HOSTS, expired: true });
const misnamed = certificate("alerts", { issuer: authority, hosts: ["expired-alerts.test"] });
const both = (client.key + client.cert).replaceAll("\n", "\r\n");

const WORKING = {
  "a private authority": [server, trusting],
  "a bundle of authorities": [server, { caCert: `# Ours\n${homemade.cert}${authority.cert}` }],
  "a self-signed certificate that is trusted": [homemade, { caCert: homemade.cert }],
  "a bad certificate, when insecure": [expired, { insecure: true }],
  "mutual TLS": [mutual, identified],
  "a certificate and key in one CRLF file": [mutual, { ...trusting, cert: both, key: both }],
  "PEM text that begins with a BOM": [mutual, {
    caCert: `\uFEFF${authority.cert}`,
    cert: `\uFEFF${client.cert}`,
    key: `\uFEFF${client.key}`,
  }],
} as const;

for (const [name, [tls, options]] of Object.entries(WORKING)) {
  Deno.test(`every binding works with ${name}`, async () => {
    await using demo = await startDemoAgent();
    await using gateway = await behindTls(demo.url, tls);
    for (const transport of BINDINGS) {
      await using agent = await connect(gateway.url, { ...options, transport });
      assert.match(agent.endpoint.url, /^https:/);
      assert.equal((await agent.send("Ahoy")).text, "Echo: Ahoy");
      assert.equal((await agent.stream("Ahoy")).text, "Echo: Ahoy");
    }
  });
}

Deno.test("an authority is trusted beside those that Deno trusts already", async () => {
  await using home = await tempDir();
  await using demo = await startDemoAgent();
  await using gateway = await behindTls(demo.url, server);
  await Deno.writeTextFile(`${home.path}/usual.pem`, authority.cert);
  await Deno.writeTextFile(`${home.path}/more.pem`, homemade.cert);
  const args = ["send", "Ahoy", "-a", gateway.url, "--ca-cert", "more.pem"];
  const env = { DENO_CERT: `${home.path}/usual.pem` };
  const { stdout, stderr } = await a2ash(args, { home: home.path, env });
  assert.equal(stdout, "Echo: Ahoy\n", stderr);
});

const FAILING = {
  "an unknown authority": [server, {}, "unreachable", /certificate is not trusted/],
  "another authority": [server, { caCert: homemade.cert }, "unreachable", /is not trusted/],
  "a self-signed certificate": [homemade, {}, "unreachable", /self-signed/],
  "an expired certificate": [expired, trusting, "unreachable", /has expired/],
  "another host's certificate": [misnamed, trusting, "unreachable", /for another host name/],
  "another certificate's key": [mutual, { ...identified, key: server.key }, "usage", /not the key/],
  "a missing key": [mutual, { ...identified, key: client.cert }, "usage", /no private key/],
  "a key in place of an authority": [server, { caCert: server.key }, "usage", /no certificate/],
} as const;

for (const [name, [tls, options, code, message]] of Object.entries(FAILING)) {
  Deno.test(`every binding names ${name} as the cause`, async () => {
    await using behind = serve(() => undefined);
    using door = await terminator(tls, () => new URL(behind.url).host);
    const endpoint = `https://${door.host.replace("127.0.0.1", "localhost")}`;
    for (const transport of BINDINGS) {
      await using agent = await connect(undefined, { ...options, endpoint, transport });
      await assert.rejects(agent.getTask("t-1"), { code, message });
    }
    assert.deepEqual(behind.requests, []);
  });
}

Deno.test("https to a port that has no TLS says so on every binding", async () => {
  await using demo = await startDemoAgent();
  for (const transport of BINDINGS) {
    const endpoint = demo.url.replace("http:", "https:");
    await using agent = await connect(undefined, { endpoint, transport });
    await assert.rejects(agent.getTask("t-1"), { message: /does not speak TLS/ });
  }
});

Deno.test("every binding points to a client certificate that is missing or not trusted", async () => {
  using door = await terminator(mutual, () => "");
  const endpoint = `https://${door.host}`;
  for (const identity of [{}, { cert: homemade.cert, key: homemade.key }]) {
    for (const transport of BINDINGS) {
      await using agent = await connect(undefined, {
        ...trusting,
        ...identity,
        endpoint,
        transport,
      });
      // The server's alert can be lost when it hangs up, and then only the hint can say so.
      const { message, hint } = await agent.getTask("t-1").catch((error) => error);
      assert.match(`${message} ${hint}`, /client certificate.*--cert/);
    }
  }
});

Deno.test("silence times out, before the handshake or in the middle of a stream", async () => {
  using mute = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await using slow = serve((seen) => events(seen, [status("WORKING")], "hang"));
  using door = await terminator(server, () => new URL(slow.url).host);
  for (const host of [`127.0.0.1:${mute.addr.port}`, door.host]) {
    await using agent = await connect(undefined, { ...trusting, endpoint: `https://${host}` });
    await assert.rejects(async () => await agent.stream("Ahoy", { timeout: 300 }), {
      code: "timeout",
    });
  }
});
