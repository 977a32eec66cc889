import assert from "node:assert/strict";
import { connect } from "../../mod.ts";
import { enveloped, serve, task } from "../support/agents/mock.ts";

Deno.test("a credential that the agent echoes is masked in the log, however it is escaped", async () => {
  const token = "abcd/efgh+ijkl==";
  const echoes = [token, "abcd\\/efgh\\u002Bijkl\\u003d\\u003d", encodeURIComponent(token)];
  await using server = serve((seen) =>
    new Response(
      JSON.stringify(enveloped(seen, { task: task("COMPLETED", "@") })).replace(
        "@",
        echoes.join(" "),
      ),
      {
        headers: { "content-type": "application/json", "set-cookie": "session=1", "x-seen": token },
      },
    )
  );
  await using agent = await connect(undefined, {
    endpoint: `${server.url}/?api_key=k1&page=2`,
    bearer: token,
  });
  await agent.send("Who am I?");
  const [{ request, response }] = agent.traffic;
  assert.equal(request.headers.authorization, "Bearer [masked]");
  assert.ok(request.url.endsWith("?api_key=[masked]&page=2"));
  assert.deepEqual([response!.headers["set-cookie"], response!.headers["x-seen"]], [
    "[masked]",
    "[masked]",
  ]);
  assert.match(response!.body!, /"\[masked] \[masked] \[masked]"/);
});

Deno.test("two credentials for one header are refused, rather than one being dropped", async () => {
  const options = { endpoint: "localhost:9", bearer: "the-token", basic: "user:password" };
  await assert.rejects(connect(undefined, options), {
    code: "usage",
    message: /--bearer, --basic/,
  });
  await (await connect(undefined, { ...options, authHeader: "X-Token" })).close();
});

Deno.test("an agent and its results can be printed without showing a credential", async () => {
  await using server = serve((seen) => Response.json(enveloped(seen, { task: task("COMPLETED") })));
  await using agent = await connect(undefined, { endpoint: server.url, bearer: "the-token" });
  const values = [agent, await agent.send("When?"), agent.stream("When?")];
  assert.doesNotMatch(Deno.inspect(values, { depth: 20 }) + JSON.stringify(values), /the-token/);
});
