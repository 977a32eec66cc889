import assert from "node:assert/strict";
import { startDemoAgent } from "../../mod.ts";
import { serveAgent } from "../support/agents/mock.ts";
import { BINDINGS, recorder } from "../support/servers.ts";
import { a2ash } from "../support/cli.ts";

const verify = (...args: string[]) => a2ash(["auth", "verify", ...args]);

for (const transport of BINDINGS) {
  Deno.test(`auth verify tells accepted from refused on ${transport}`, async () => {
    await using demo = await startDemoAgent({ requireAuth: true });
    const cases = [
      [["--bearer", "itk-valid-token"], 0, /^Credentials accepted[^]*You are signed in/],
      [["--bearer", "wrong-token"], 4, /were not accepted; the card wants a bearer token/],
      [["--bearer", "itk-insufficient-token"], 4, /lack a permission/],
      [[], 4, /no credentials were sent.*a2ash auth verify -a http:\S+ --bearer TOKEN/],
    ] as const;
    for (const [flags, status, words] of cases) {
      const { code, stdout, stderr } = await verify(demo.url, "--transport", transport, ...flags);
      assert.equal(code, status);
      assert.match(stdout + stderr, words);
      assert.doesNotMatch(stdout + stderr, /(itk-\w+|wrong)-token/);
    }
  });
}

Deno.test("credentials that the agent never checks are not called accepted", async () => {
  await using open = await recorder();
  const unchecked = await verify("-e", open.http, "--bearer", "any-token", "-o", "json");
  assert.deepEqual([unchecked.code, JSON.parse(unchecked.stdout).verdict], [1, "unchecked"]);
  const sent = open.calls.map(({ headers }) => headers.authorization);
  assert.deepEqual(sent, ["Bearer any-token", undefined]);

  const none = await verify("-e", open.http);
  assert.equal(none.code, 0);
  assert.match(none.stdout, /^No credentials needed/);
});

Deno.test("an agent that guards only its extended card is asked for that", async () => {
  assert.match(
    (await verify("demo", "--bearer", "itk-valid-token")).stdout,
    /accepted.*extended card/,
  );
  assert.equal((await verify("demo", "--bearer", "wrong-token")).code, 4);
});

Deno.test("a gateway's error says nothing of the credentials", async () => {
  await using agent = serveAgent(({ headers }) =>
    new Response("Sorry", { status: headers.has("authorization") ? 500 : 401 })
  );
  const { code, stdout, stderr } = await verify(agent.url, "--bearer", "any-token");
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /500 from/);
});
