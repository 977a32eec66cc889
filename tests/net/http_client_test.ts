import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { createHttpClient } from "../../lib/net/node_https.ts";

const GET = { method: "GET", headers: {} };

Deno.test("calls to many origins leave few connections open, and break none that is in use", async () => {
  const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async ({ url }) => (url.includes("slow") && await finished, new Response("Nine")),
  );
  const sockets: Socket[] = [];
  const client = createHttpClient(async () => {
    const socket = connect(server.addr.port, "127.0.0.1");
    sockets.push(socket);
    await once(socket, "connect");
    return socket;
  });
  const read = async (host: string) => await (await client.fetch(`http://${host}/`, GET)).text();
  const slow = read("slow.test");
  await Promise.all(Array.from({ length: 12 }, (_, index) => read(`together-${index}.test`)));
  for (let index = 0; index < 30; index++) await read(`host-${index}.test`);
  const open = sockets.filter(({ destroyed }) => !destroyed).length;
  finish();
  assert.equal(await slow, "Nine");
  client.close();
  assert.deepEqual(sockets.filter(({ destroyed }) => !destroyed).length, 0);
  assert.ok(open <= 9, `${open} are open`);
});

Deno.test("a request that is given up stops its connection from being opened", async () => {
  const dialled = Promise.withResolvers<AbortSignal>();
  const client = createHttpClient((_, signal) => (dialled.resolve(signal), new Promise(() => {})));
  const stop = new AbortController();
  const pending = client.fetch("http://silent.test/", { ...GET, signal: stop.signal });
  const signal = await dialled.promise;
  stop.abort();
  await pending.catch(() => {});
  assert.equal(signal.aborted, true);
});
