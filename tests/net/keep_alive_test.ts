import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "../../lib/auth/third_party_fetch.ts";
import { MAX_IDLE_TIME } from "../../lib/net/keep_alive.ts";
import { Network } from "../../lib/net/network.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";

/** Answers with the Content-Length. A body with "drop" in it breaks a connection that is reused. */
async function startServer() {
  const bodies: string[] = [];
  const used = new Set<Socket>();
  const server = createServer(async (request, response) => {
    bodies.push(await text(request));
    if (used.has(request.socket) && bodies.at(-1)!.includes("drop")) request.socket.destroy();
    else response.end(request.headers["content-length"]);
    used.add(request.socket);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  async function post(network: Network, body: string, isOnceOnly: boolean) {
    const response = await network.fetch(url, { method: "POST", headers: {}, body, isOnceOnly });
    const answer = await response.text();
    // The connection goes back to its pool a moment after the body has been read.
    await sleep(5);
    return answer;
  }
  async function close() {
    server.closeAllConnections();
    await once(server.close(), "close");
  }
  return { url, bodies, post, [Symbol.asyncDispose]: close };
}

// With an egress policy, as with TLS options, a network uses `node:http`.
const egress = { allowsName: () => true, addressesOf: (host: string) => Promise.resolve([host]) };
for (const [client, rules] of Object.entries({ fetch: {}, "node:http": { egress } })) {
  Deno.test(`${client}: when a reused connection breaks, a read is sent again and a message is not`, async () => {
    await using server = await startServer();
    using network = new Network(rules);
    assert.equal(await server.post(network, "é", true), "2");
    assert.equal(await server.post(network, "drop a read", false), "11");
    await assert.rejects(server.post(network, "drop a message", true));
    assert.deepEqual(server.bodies, ["é", "drop a read", "drop a read", "drop a message"]);
  });

  Deno.test(`${client}: a message is not risked on a connection that the agent may be closing`, async () => {
    await using server = await startServer();
    using network = new Network(rules);
    await server.post(network, "first", true);
    await sleep(MAX_IDLE_TIME + 50);
    assert.equal(await server.post(network, "drop", true), "4");
    assert.deepEqual(server.bodies, ["first", "drop"]);
  });
}

Deno.test("a refresh token is sent once, though a reused connection would break under it", async () => {
  await using server = await startServer();
  using network = new Network();
  for (const body of ["first", "refresh_token=drop"]) {
    const request = { method: "POST", url: server.url, headers: {}, body };
    await ask(request, { network, secrets: new Secrets() }).catch(() => {});
  }
  assert.deepEqual(server.bodies, ["first", "refresh_token=drop"]);
});
