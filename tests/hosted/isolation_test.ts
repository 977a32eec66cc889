import assert from "node:assert/strict";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";
import { runInspector, signIn } from "../support/inspector.ts";
import { closedPort } from "../support/servers.ts";
import { addAgent, host, runScenario } from "./hosted.ts";

const saying = (text: string) =>
  serveAgent((seen) => answer(seen, { task: task("COMPLETED", text) }));

Deno.test("the page and the health check need no session, and the first call to the API sets a Secure cookie", async () => {
  await using hosted = host();
  for (const path of ["", "healthz"]) {
    const response = await fetch(hosted.url + path);
    await response.body?.cancel();
    assert.deepEqual([response.status, response.headers.get("set-cookie")], [200, null]);
  }
  assert.equal(hosted.visitors.size, 0);
  const { setCookie, cookie } = await hosted.knock({ cookie: "__Host-a2ash-session=chosen" });
  assert.match(cookie, /^__Host-a2ash-session=[\da-f]{64}$/);
  for (const attribute of ["Secure", "HttpOnly", "SameSite=Strict"]) {
    assert.ok(setCookie!.includes(attribute));
  }
});

Deno.test("another site, and a page that is served without HTTPS, are refused", async () => {
  await using hosted = host();
  const { cookie } = await hosted.knock();
  const status = async (headers: Record<string, string>) =>
    (await hosted.knock({ cookie, ...headers })).status;
  assert.equal(await status({ origin: "https://other.test" }), 403);
  assert.equal(await status({ "sec-fetch-site": "same-site" }), 403);
  assert.equal(await status({ origin: "https://team.test", "sec-fetch-site": "same-origin" }), 200);
  assert.match((await hosted.knock({ origin: "http://team.test" })).text, /only over HTTPS/);
});

Deno.test("two browsers share no agent, traffic, secret or masking", async () => {
  const secret = "harbour-7f3a9c51e2d84b60";
  await using agent = saying(`hello ${secret}`);
  await using hosted = host();
  const [ann, bob] = [await hosted.user(), await hosted.user()];
  const { id } = await addAgent(ann, agent.url);
  await ann.call(`POST agents/${id}/credentials`, { kind: "bearer", value: secret });
  await ann.call(`POST chat/${id}/messages`, { text: "Ann asks", delivery: "wait" });
  const { exchanges: [exchange] } = await ann.until("turns", ({ status }) => status === "done");

  for (
    const route of [
      `GET cards/${id}/public`,
      `DELETE agents/${id}`,
      `GET traffic/live/exchanges/${exchange}`,
    ]
  ) {
    assert.equal((await bob.call(route)).status, 400, route);
  }
  const own = await addAgent(bob, agent.url);
  await bob.call(`POST chat/${own.id}/messages`, { text: "Bob asks", delivery: "wait" });
  const { answer: [{ text }] } = await bob.until("turns", ({ status }) => status === "done");
  assert.equal(text, `hello ${secret}`);
  assert.equal(agent.requests.at(-1)!.headers.get("authorization"), null);
  assert.doesNotMatch(bob.received.join(), /Ann asks|\[masked]/);
  assert.doesNotMatch(ann.received.join(), new RegExp(`Bob asks|${secret}`));
  assert.deepEqual([ann.values("agents").length, bob.values("agents").length], [1, 1]);
});

Deno.test("nothing of the server's own is within a user's reach, from the page or from a scenario", async () => {
  await using dir = await tempDir();
  await using agent = saying("Nine");
  const file = `${dir.path}/card.json`;
  await Deno.writeTextFile(file, `{"name": "server-only"}`);
  const env = { INNER: "server-only", A2ACLI_BEARER: "server-only", A2ACLI_AGENT_CARD: agent.url };
  const flags = [
    "--hosted",
    "--host",
    "127.0.0.1",
    "--egress-allow",
    "127.0.0.1",
    "--request-rate",
    "99",
  ];
  await using inspector = await runInspector(flags, { env });
  await using user = await signIn(inspector.url);
  const features = await user.until("features", Boolean);
  assert.deepEqual(
    [features.localAgents, features.variables, features.ports, features.webhookUrl],
    [false, false, false, undefined],
  );
  assert.deepEqual(user.values("agents"), []);

  const { id } = await addAgent(user, agent.url);
  const refused = {
    "POST agents": { address: file },
    [`POST agents/${id}/credentials`]: { kind: "bearer", variable: "INNER" },
    [`POST chat/${id}/messages`]: { text: "Hi", delivery: "push" },
    "PUT webhook": { url: "https://team.test" },
  };
  for (const [route, body] of Object.entries(refused)) {
    assert.equal((await user.call(route, body)).status, 400, route);
  }
  assert.equal((await user.request("hooks/any", { method: "POST" })).status, 404);
  for (
    const rest of [
      `steps: [{ send: "{{env.INNER}}" }]`,
      `steps: [{ send: [{ file: ${file} }] }]`,
      `mocks: { worker: { port: ${closedPort()}, replies: [{ say: Hi }] } }\nsteps: [{ send: Hi }]`,
    ]
  ) {
    const { overview } = await runScenario(user, id, `name: Reach\n${rest}`);
    assert.notEqual(overview?.verdict, "passed", rest);
  }
  assert.deepEqual(agent.requests.filter(({ method }) => method === "POST"), []);
  assert.doesNotMatch(user.received.join(), /server-only/);
  assert.ok(agent.requests.every(({ headers }) => !headers.has("authorization")));
});

Deno.test("it listens on $PORT, refuses inner addresses, logs only counts, and stops on SIGTERM", async () => {
  await using agent = saying("Nine");
  const port = closedPort();
  await using inspector = await runInspector(["--hosted", "--host", "127.0.0.1"], {
    env: { PORT: String(port) },
  });
  assert.equal(inspector.url, `http://127.0.0.1:${port}/`);
  await using user = await signIn(inspector.url);
  const { problem } = await addAgent(user, agent.url);
  assert.match(
    problem.message,
    /127\.0\.0\.1: it is a loopback address, and the egress policy "public"/,
  );
  assert.equal((await inspector.stop()).code, 0);
  assert.match(await inspector.stderr, /sessions=1 sessions_started=1 destinations_blocked=[1-9]/);
  assert.doesNotMatch(await inspector.stderr, /127\.0\.0\.1/);
  assert.deepEqual(agent.requests, []);
});

Deno.test("--egress public applies the policy to a local inspector", async () => {
  await using agent = saying("Nine");
  await using inspector = await runInspector([agent.url, "--egress", "public"]);
  await using user = await signIn(inspector.url);
  assert.match(
    (await user.until("agents", ({ problem }) => problem)).problem.message,
    /egress policy/,
  );
  assert.deepEqual(agent.requests, []);
});

Deno.test("flags that would not do what they seem to are refused", async () => {
  for (
    const [flags, cause] of [
      ["--egress-allow 10.0.0.0/8", /without --egress public/],
      ["--hosted demo", /an agent with --hosted/],
      ["--hosted --egress-allow 10/8", /Cannot read "10\/8"/],
      ["--hosted --max-sessions 0", /--max-sessions.*at least 1/],
    ] as const
  ) {
    const { code, stderr } = await a2ash(["inspect", "--host", "127.0.0.1", ...flags.split(" ")]);
    assert.equal(code, 2);
    assert.match(stderr, cause);
  }
});
