/** Canned agents, model-labelled, each modelled on a fault that was reported in public. */
import assert from "node:assert/strict";
import { inWrites, serve } from "../support/agents/mock.ts";
import { a2ash } from "../support/cli.ts";

const folder = new URL("wire/", import.meta.url);

for (const { name } of Deno.readDirSync(folder)) {
  Deno.test(`field case ${name}`, async () => {
    const text = await Deno.readTextFile(new URL(name, folder));
    const filled = (base: string) => JSON.parse(text.replaceAll("{{base}}", base));
    await using server = serve(({ method, url, body }) => {
      const { routes, card, cardPath } = filled(url.origin);
      const route = routes.find((it: Record<string, string>) =>
        it.method === method && it.path === url.pathname &&
        (it.rpcMethod ?? body.method) === body.method
      );
      if (!route) return url.pathname === cardPath ? Response.json(card) : undefined;
      const writes = route.chunks.map((it: string) =>
        it.replaceAll("{{id}}", JSON.stringify(body.id))
      );
      return new Response(inWrites(writes, route.hang ? "hang" : "close"), route);
    });
    const { target = server.url, stream, expect } = filled(server.url);

    const { code, stdout, stderr } = await a2ash([
      "send",
      "-a",
      target,
      ...stream ? ["--stream"] : [],
      "When?",
    ]);

    const all = stdout + stderr;
    assert.equal(code === 0, expect.ok, all);
    for (const wanted of expect.stdoutIncludes) assert.equal(stdout.split(wanted).length, 2, all);
    for (const unwanted of expect.stdoutExcludes ?? []) assert.ok(!stdout.includes(unwanted), all);
    for (const word of expect.mentions) {
      assert.ok(all.toLowerCase().includes(word), `${word} in ${all}`);
    }
    if (name.startsWith("ok-")) assert.doesNotMatch(stderr, /warning/);
    const sends = server.requests.filter(({ body }) => body.params?.message);
    if (!/says-10|v01|redirect/.test(name)) {
      assert.ok(sends.length <= 1, "the message was sent twice");
    }
  });
}
