import assert from "node:assert/strict";
import { serve } from "../../lib/net/server/serve.ts";

/** Sends the head of a request as it is written, and gives all of the answer. */
async function exchange(port: number, head: string) {
  const connection = await Deno.connect({ hostname: "127.0.0.1", port });
  await connection.write(new TextEncoder().encode(`${head}\r\nConnection: close\r\n\r\n`));
  return await new Response(connection.readable).text();
}

Deno.test("a request's URL is made of its target and its host, or it gets 400", async (t) => {
  const { port, close } = await serve({}, ({ url }) => new Response(`<${url}>`));
  const cases: [string, RegExp][] = [
    ["GET /a?b HTTP/1.1\r\nHost: localhost:1", /<http:\/\/localhost:1\/a\?b>/],
    ["GET //a/b HTTP/1.1\r\nHost: localhost:1", /<http:\/\/localhost:1\/\/a\/b>/],
    ["GET http://localhost:1/a HTTP/1.1\r\nHost: localhost:1", /<http:\/\/localhost:1\/a>/],
    ["GET /a HTTP/1.1\r\nHost: localhost/b?", /<http:\/\/localhost\/a>/],
    ["GET /localhost/a HTTP/1.1\r\nHost: ", /^HTTP\/1.1 400/],
    ["GET /a HTTP/1.0", /<http:\/\/unknown.invalid\/a>/],
    ["GET /a HTTP/1.1\r\nHost: a b", /^HTTP\/1.1 400/],
    ["OPTIONS * HTTP/1.1\r\nHost: localhost:1", /^HTTP\/1.1 400/],
    [`GET / HTTP/1.1\r\nHost: localhost\r\nCookie: ${"a".repeat(20_000)}`, /^HTTP\/1.1 200/],
  ];
  for (const [head, expected] of cases) {
    await t.step(JSON.stringify(head.slice(0, 60)), async () => {
      assert.match(await exchange(port, head), expected);
    });
  }
  await close();
});

Deno.test("a stream is cancelled if its client left before it began", async () => {
  const [leave, cancelled] = [new AbortController(), Promise.withResolvers<void>()];
  const { url, close } = await serve({}, async ({ signal }) => {
    leave.abort();
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
    return new Response(new ReadableStream({ cancel: () => cancelled.resolve() }));
  });
  await assert.rejects(fetch(url, { signal: leave.signal }));
  await close();
  await cancelled.promise;
});

Deno.test("an idle connection is given no time limit", async () => {
  const { url, close } = await serve({}, () => new Response());
  const response = await fetch(url);
  await response.text();
  await close();
  assert.equal(response.headers.get("keep-alive"), null);
});
