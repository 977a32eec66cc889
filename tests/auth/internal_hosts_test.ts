/**
 * An agent must not be able to send a2ash to another host inside our network. The agent's card is
 * given as if a public host had served it, and every server that could be called is on loopback.
 */
import assert from "node:assert/strict";
import { planLogin } from "../../lib/auth/oauth/login.ts";
import { isOutOfReach } from "../../lib/net/out_of_reach.ts";
import { routeOf } from "../../lib/settings/stored_login.ts";
import { connect } from "../../mod.ts";
import { answer, cardFor, serve, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";

const PUBLIC = new URL("http://agent.example.test");

Deno.test("an internal host is out of reach for a public agent, unless the user allows it", () => {
  const hosts = ["localhost", "127.0.0.1", "[::1]", "2130706433", "10.0.0.8", "172.16.0.1"];
  for (const host of [...hosts, "192.168.1.1", "169.254.0.9", "[fd00::1]", "db", "db.internal"]) {
    const url = new URL(`http://${host}/x`);
    assert.ok(isOutOfReach(url, PUBLIC, {}), host);
    assert.ok(!isOutOfReach(url, PUBLIC, { trustHosts: [host] }), host);
    assert.ok(!isOutOfReach(url, url, {}), `${host} may name itself`);
  }
  assert.ok(!isOutOfReach(new URL("https://files.example.test"), PUBLIC, {}));
});

Deno.test("a file is not downloaded from an internal host that the agent names", async () => {
  await using dir = await tempDir();
  await using internal = serve(() => new Response("secret plans"));
  await using hop = serve(() => Response.redirect(`${internal.url}/plans.txt`), "127.0.0.2");
  await using server = serve((seen) => {
    const parts = [{ url: seen.body.params.message.parts[0].text }];
    return answer(seen, {
      task: { ...task("COMPLETED"), artifacts: [{ artifactId: "a", parts }] },
    });
  });
  async function download(url, trustHosts) {
    const options = { cardSource: PUBLIC.href, endpoint: server.url, trustHosts };
    await using agent = await connect(cardFor(server.url), options);
    return await (await agent.send(url)).download(dir.path);
  }

  const refusal = { message: /internal host/, hint: /--trust-host 127.0.0.1/ };
  await assert.rejects(download(`${internal.url}/plans.txt`, []), refusal);
  await assert.rejects(download(hop.url, ["127.0.0.2"]), refusal);
  assert.deepEqual([hop.requests.length, internal.requests.length], [1, 0]);

  const [path] = await download(`${internal.url}/plans.txt`, ["127.0.0.1"]);
  assert.equal(await Deno.readTextFile(path), "secret plans");
});

Deno.test("a login does not go to an internal host that the card names", async () => {
  await using internal = serve(() => Response.json({}));
  const plan = (scheme, allowed) =>
    planLogin({ clientId: "robot", clientSecret: "its-secret" }, {
      route: routeOf({}),
      allowed,
      findCard: () => Promise.resolve({ url: PUBLIC, card: { securitySchemes: { scheme } } }),
    });
  const tokenUrl = `${internal.url}/token`;
  const oauth2 = { oauth2SecurityScheme: { flows: { clientCredentials: { tokenUrl } } } };
  const openId = { openIdConnectSecurityScheme: { openIdConnectUrl: internal.url } };
  for (const scheme of [oauth2, openId]) {
    await assert.rejects(plan(scheme), { code: "unauthorized", message: /private network/ });
  }
  assert.deepEqual(internal.requests, []);
  assert.equal((await plan(oauth2, { trustHosts: ["127.0.0.1"] })).tokenUrl, tokenUrl);
});

Deno.test("an issuer may name an internal host only if the user trusts that host", async () => {
  const [issuer, tokenUrl] = ["https://id.example.test", "https://127.0.0.1/token"];
  const metadata = {
    issuer,
    token_endpoint: tokenUrl,
    grant_types_supported: ["client_credentials"],
  };
  // This stands in for the network, so that no connection is made.
  const provider = { fetch: () => Response.json(metadata), [Symbol.dispose]() {} };
  const route = { ...routeOf({}), network: { withTls: () => provider } };
  const plan = (allowed) =>
    planLogin({ issuer, clientId: "robot", clientSecret: "its-secret" }, { route, allowed });
  await assert.rejects(plan(), { code: "unauthorized", message: /private network/ });
  assert.equal((await plan({ trustHosts: ["127.0.0.1"] })).tokenUrl, tokenUrl);
});
