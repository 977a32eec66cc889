import assert from "node:assert/strict";
import { clientOf } from "../../repl/inspector/hosted/client_address.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";
import { answer, chunk, events, serveAgent, task } from "../support/agents/mock.ts";
import { addAgent, DEFAULTS, eventually, host, runScenario, type User } from "../hosted/hosted.ts";
import { stopClock } from "../support/clock.ts";

const MIB = 2 ** 20;
/** So slow that nothing is refilled during a test. A burst is four seconds' worth, or else one. */
const ONE_ONLY = 0.01;

const replying = (text = "Nine") =>
  serveAgent((seen) => answer(seen, { task: task("COMPLETED", text) }));
const hanging = () => serveAgent((seen) => events(seen, [{ task: task("WORKING") }], "hang"));
const from = (client: string) => ({ "x-forwarded-for": client });

function assertRefused({ status, ...rest }: { status: number }, limit: RegExp, wanted = 429) {
  assert.equal(status, wanted);
  assert.match(JSON.stringify(rest), limit);
}

async function say(user: User, agentId: string, delivery = "wait") {
  const before = user.values("turns").at(-1)?.id;
  await user.call(`POST chat/${agentId}/messages`, { text: "When?", delivery });
  return await user.until("turns", (it) => it.id !== before && it.status !== "running");
}

Deno.test("the limits have the documented defaults", () => {
  assert.deepEqual(DEFAULTS, {
    ...{ sessionIdleTimeout: 600_000, sessionMaxAge: 28_800_000, maxStreamDuration: 1_800_000 },
    ...{ maxSessions: 500, maxConnections: 20, maxStreams: 8, trafficBufferMib: 4 },
    ...{ requestRate: 5, sessionEgressRate: 10, clientEgressRate: 50, egressRate: 200 },
    ...{ clientMaxSessions: 10, trustedProxies: 1 },
  });
});

Deno.test("--max-sessions refuses a new session, and none that is open", async () => {
  await using hosted = host({ maxSessions: 2 });
  const [first, second] = [
    await hosted.knock(from("192.0.2.1")),
    await hosted.knock(from("192.0.2.2")),
  ];
  assert.deepEqual([first.status, second.status], [200, 200]);
  assertRefused(await hosted.knock(from("192.0.2.3")), /2 sessions \(--max-sessions/);
  assert.equal((await hosted.knock({ cookie: first.cookie })).status, 200);
});

Deno.test("--client-max-sessions counts a client that drops its cookie or forges the header", async () => {
  await using hosted = host({ clientMaxSessions: 2 });
  assert.equal((await hosted.knock(from("2001:db8::1"))).status, 200);
  assert.equal((await hosted.knock(from("192.0.2.7, 2001:db8::2"))).status, 200);
  assertRefused(await hosted.knock(from("192.0.2.8, [2001:db8::3]:443")), /--client-max-sessions/);
  assert.equal((await hosted.knock(from("2001:db8:0:1::1"))).status, 200);
});

Deno.test("the client is the entry that the trusted proxies vouch for, or else the peer", () => {
  const client = (value: string, trustedProxies = 1, clientHeader: string | null = "X-From") =>
    clientOf(new Headers({ "x-from": value }), "::ffff:10.0.0.1", {
      trustedProxies,
      clientHeader: clientHeader ?? undefined,
    });
  assert.equal(client("192.0.2.1, 192.0.2.2:4711"), "192.0.2.2");
  assert.equal(client("192.0.2.1, 192.0.2.2, 192.0.2.3", 2), "192.0.2.2");
  assert.equal(client("192.0.2.1", 2), "10.0.0.1");
  assert.equal(client("192.0.2.1", 1, null), "10.0.0.1");
  assert.equal(client("ann@example.test"), "ann@example.test");
});

Deno.test("a client starts ten sessions at once, though they have ended, and then must wait", async () => {
  using clock = stopClock();
  await using hosted = host({ sessionIdleTimeout: 20 });
  for (let started = 0; started < 10; started++) assert.equal((await hosted.knock()).status, 200);
  clock.advance(21);
  await eventually(() => hosted.visitors.size <= 0);
  assertRefused(await hosted.knock(), /10 sessions at once, and then one every 10 s/);
});

Deno.test("a session ends when it has had no tab for a while, but not while it has one", async () => {
  using clock = stopClock();
  await using hosted = host({ sessionIdleTimeout: 1000 });
  const watching = await hosted.user();
  await watching.until("features", Boolean);
  const { cookie } = await hosted.knock();
  clock.advance(1001);
  await eventually(() => hosted.visitors.size <= 1);
  assert.equal((await hosted.knock({ cookie: watching.cookie })).setCookie, null);
  assert.notEqual((await hosted.knock({ cookie })).setCookie, null);
});

Deno.test("a session ends at its greatest age though it has a tab, and its streams end with it", async () => {
  let hungUp = false;
  await using agent = serveAgent(() =>
    new Response(
      new ReadableStream({
        start: (it) => it.enqueue(new Uint8Array([10])),
        cancel: () => void (hungUp = true),
      }),
      {
        headers: { "content-type": "text/event-stream" },
      },
    )
  );
  using clock = stopClock();
  await using hosted = host({ sessionMaxAge: 3000 });
  const user = await hosted.user();
  await user.call(`POST chat/${(await addAgent(user, agent.url)).id}/messages`, { text: "Hi" });
  await eventually(() => agent.requests.some(({ method }) => method === "POST"));
  assert.equal(hungUp, false);
  clock.advance(3001);
  await eventually(() => hungUp);
  assert.equal(hosted.visitors.size, 0);
});

Deno.test("--request-rate allows a burst of four seconds' worth", async () => {
  using _clock = stopClock();
  await using hosted = host({ requestRate: 0.5 });
  const { cookie } = await hosted.knock();
  assert.equal((await hosted.knock({ cookie })).status, 200);
  assertRefused(await hosted.knock({ cookie }), /0.5 requests a second \(--request-rate/);
  assert.equal((await hosted.knock()).status, 200);
});

Deno.test("--max-connections counts a session's agents", async () => {
  await using agent = replying();
  await using hosted = host({ maxConnections: 2 });
  const user = await hosted.user();
  const [, { id }] = [await addAgent(user, agent.url), await addAgent(user, agent.url)];
  assertRefused(await user.call("POST agents", { address: agent.url }), /--max-connections/);
  await user.call(`DELETE agents/${id}`);
  assert.equal((await addAgent(user, agent.url)).status, "ready");
});

Deno.test("--max-streams counts the turns that are under way", async () => {
  await using agent = hanging();
  await using hosted = host({ maxStreams: 2 });
  const user = await hosted.user();
  const { id } = await addAgent(user, agent.url);
  const stream = () => user.call(`POST chat/${id}/messages`, { text: "Hi" });
  assert.deepEqual([(await stream()).status, (await stream()).status], [200, 200]);
  assertRefused(await stream(), /--max-streams/);
  const turn = await user.until("turns", Boolean);
  await user.call(`POST chat/${id}/stop`, { turn: turn.id });
  await user.until("turns", ({ status }) => status === "stopped");
  assert.equal((await stream()).status, 200);
});

Deno.test("--max-stream-duration ends a long stream, and not a short one", async () => {
  await using endless = hanging();
  await using brief = serveAgent((seen) => events(seen, [{ task: task("COMPLETED", "Nine") }]));
  await using hosted = host({ maxStreamDuration: 1500 });
  const user = await hosted.user();
  assert.equal((await say(user, (await addAgent(user, brief.url)).id, "stream")).status, "done");
  const { problem } = await say(user, (await addAgent(user, endless.url)).id, "stream");
  assert.match(problem.message, /1.5 s \(--max-stream-duration/);
});

for (
  const [flag, name, spared] of [
    ["sessionEgressRate", "--session-egress-rate", [true, true]],
    ["clientEgressRate", "--client-egress-rate", [false, true]],
    ["egressRate", "--egress-rate", [false, false]],
  ] as const
) {
  Deno.test(`${name} is shared by just those whom it is for`, async () => {
    await using agent = replying();
    await using hosted = host({ [flag]: ONE_ONLY });
    const user = await hosted.user("192.0.2.1");
    const { id, status } = await addAgent(user, agent.url);
    assert.equal(status, "ready");
    assertRefused(await user.call(`GET tasks/${id}/task?taskId=t-1`), new RegExp(`\\(${name}`));
    const connects = async (client: string) =>
      (await addAgent(await hosted.user(client), agent.url)).status === "ready";
    assert.deepEqual([await connects("192.0.2.1"), await connects("192.0.2.2")], spared);
  });
}

Deno.test("--traffic-buffer-mib drops the oldest exchanges", async () => {
  await using agent = replying("x".repeat(0.3 * MIB));
  await using hosted = host({ trafficBufferMib: 1 });
  const user = await hosted.user();
  const { id } = await addAgent(user, agent.url);
  const isKept = async () =>
    (await user.call("GET traffic/live/exchanges/2/request")).status === 200;
  for (let sent = 0; sent < 3; sent++) await say(user, id);
  assert.ok(await isKept());
  await say(user, id);
  assert.ok(!await isKept());
});

Deno.test("uploads, responses, streams and scenarios have smaller limits than on the command line", async () => {
  await using small = replying("x".repeat(3.9 * MIB));
  await using large = replying("x".repeat(4.1 * MIB));
  await using flood = serveAgent((seen) =>
    events(
      seen,
      [{ task: task("WORKING") }, ...Array(17).fill(chunk("x".repeat(MIB), true))],
      "hang",
    )
  );
  await using hosted = host();
  const user = await hosted.user();
  assert.equal((await say(user, (await addAgent(user, small.url)).id)).status, "done");
  assert.match((await say(user, (await addAgent(user, large.url)).id)).problem.message, /4 MiB/);
  const { problem } = await say(user, (await addAgent(user, flood.url)).id, "stream");
  assert.match(problem.message, /A stream may bring 16 MiB/);

  const check = (route: string, size: number) => user.call(route, { text: " ".repeat(size) });
  assert.equal((await check("POST cards/check", 3.9 * MIB)).status, 200);
  assertRefused(await check("POST cards/check", 4.1 * MIB), /more than 4 MiB/, 413);
  assert.equal((await check("POST tests/check", 2 ** 16)).status, 200);
  assertRefused(await check("POST tests/check", 2 ** 16 + 1), /more than 64 KiB/, 413);
});

Deno.test("a test run waits for its turn, and gives no verdict if it meets a limit all the same", async () => {
  await using agent = replying();
  const steps = (count: number) => `name: When\nsteps:\n${"  - send: When?\n".repeat(count)}`;
  await using paced = host({ sessionEgressRate: 5 });
  const patient = await paced.user();
  const run = await runScenario(patient, (await addAgent(patient, agent.url)).id, steps(25));
  assert.equal(run.overview.verdict, "passed");

  await using strict = host({ sessionEgressRate: ONE_ONLY });
  const refused = await strict.user();
  const { overview, problem } = await runScenario(
    refused,
    (await addAgent(refused, agent.url)).id,
    steps(1),
  );
  assert.equal(overview, undefined);
  assert.match(problem.message, /--session-egress-rate/);
});

Deno.test("a regular expression that would run for ever is stopped, and so is a client that repeats it", async () => {
  await using agent = replying(`${"a".repeat(60)}!`);
  await using hosted = host();
  const user = await hosted.user("192.0.2.1");
  const { id } = await addAgent(user, agent.url);
  const scenario = (pattern: string) =>
    `name: Slow\nsteps:\n  - send: Hi\n    expect: { text: { matches: "${pattern}" } }`;
  const run = async () => (await runScenario(user, id, scenario("^(a+)+$"))).problem.message;
  assert.match(await run(), /may take 250 ms/);
  await eventually(async () => /5% of the server's time/.test(await run()));
  const other = await hosted.user("192.0.2.2");
  const { overview } = await runScenario(
    other,
    (await addAgent(other, agent.url)).id,
    scenario("^a+!"),
  );
  assert.equal(overview.verdict, "passed");
});

Deno.test("a credential that is made to be slow to mask ends its own session, and no other", async () => {
  await using agent = replying("\\".repeat(200));
  const [printed, { error }] = [[] as unknown[], console];
  console.error = (it) => printed.push(it);
  using _ = { [Symbol.dispose]: () => void (console.error = error) };
  await using hosted = host({ sessionIdleTimeout: 10_000 });
  const [user, other] = [await hosted.user("192.0.2.1"), await hosted.user("192.0.2.2")];
  const { id } = await addAgent(user, agent.url);
  await user.call(`POST agents/${id}/credentials`, {
    kind: "bearer",
    value: `${"\\".repeat(60)}!`,
  });
  await user.call(`POST chat/${id}/messages`, { text: "Hi", delivery: "wait" });
  await eventually(() => hosted.visitors.size === 1);
  assert.equal((await hosted.knock({ cookie: other.cookie })).setCookie, null);
  assert.deepEqual(printed, []);
});

Deno.test("masking a short text needs no watchdog, unless a credential could make it slow", () => {
  const isBrief = (secret: string, text: string) => {
    let said: boolean | undefined;
    const secrets = new Secrets((work, isBrief) => (said ??= isBrief!(), work()));
    secrets.add(secret);
    secrets.maskData({ text });
    return said;
  };
  assert.equal(isBrief("t".repeat(2000), "x".repeat(5000)), true);
  assert.equal(isBrief("t".repeat(2000), "x".repeat(50_000)), false);
  assert.equal(isBrief("t".repeat(16_000), "x".repeat(5000)), false);
  assert.equal(isBrief(`${"\\".repeat(40)}!`, "x"), false);
});

Deno.test("a credential has a greatest length, and so have all of a session's together", async () => {
  await using agent = replying();
  await using hosted = host();
  const user = await hosted.user();
  const { id } = await addAgent(user, agent.url);
  const add = (size: number) =>
    user.call(`POST agents/${id}/credentials`, {
      kind: "bearer",
      value: crypto.getRandomValues(new Uint8Array(size / 2)).toHex(),
    });
  assertRefused(await add(2 ** 14 + 2), /A credential may have 16 KiB/);
  assert.equal((await add(2 ** 14)).status, 200);
  const { secrets } = hosted.visitors.find(user.cookie.split("=")[1])!.workbench.session;
  for (let count = 1; count < 32; count++) secrets.add(String(count).padEnd(2 ** 14, "k"));
  assert.throws(() => secrets.add("one-more"), /512 KiB of credentials/);
});

Deno.test("metadata counts towards what a session keeps of its tasks", async () => {
  await using agent = serveAgent((seen) => {
    const large = { id: crypto.randomUUID(), metadata: { notes: "x".repeat(0.4 * MIB) } };
    return answer(seen, { task: { ...task("COMPLETED", "Nine"), ...large } });
  });
  await using hosted = host();
  const user = await hosted.user();
  const { id } = await addAgent(user, agent.url);
  for (let count = 0; count < 4; count++) await say(user, id);
  const { workbench } = hosted.visitors.find(user.cookie.split("=")[1])!;
  assert.equal(workbench.agents.get(id).conversation!.tasks.size, 2);
});

Deno.test("a session may have 64 requests open", async () => {
  await using hosted = host();
  const { cookie } = await hosted.knock();
  const visitor = hosted.visitors.find(cookie.split("=")[1])!;
  const { promise: over, resolve: end } = Promise.withResolvers<void>();
  for (let count = 0; count < 63; count++) visitor.serve(1, () => over);
  assert.equal((await hosted.knock({ cookie })).status, 200);
  visitor.serve(1, () => over);
  assertRefused(await hosted.knock({ cookie }), /64 requests open/);
  end();
  assert.equal((await hosted.knock({ cookie })).status, 200);
});

Deno.test("reads of the traffic count as a tenth of a request", async () => {
  using _clock = stopClock();
  await using hosted = host({ requestRate: 0.5 });
  const { cookie } = await hosted.knock();
  const read = async () => {
    const response = await fetch(`${hosted.url}api/traffic/live/search?text=a`, {
      headers: { cookie },
    });
    return (await response.text(), response.status);
  };
  for (let count = 0; count < 9; count++) assert.equal(await read(), 200);
  await eventually(async () => await read() === 429);
});

Deno.test("a listing of push configs that never ends is refused", async () => {
  await using agent = serveAgent((seen) => {
    const id = crypto.randomUUID();
    const configs = [{ id, taskId: "t", url: `https://hooks.test/${"x".repeat(0.3 * MIB)}` }];
    return answer(seen, { configs, nextPageToken: id });
  });
  await using hosted = host();
  const user = await hosted.user();
  const { id } = await addAgent(user, agent.url);
  assertRefused(await user.call(`GET tasks/${id}/configs?taskId=t`), /1 MiB of configs/, 413);
});
