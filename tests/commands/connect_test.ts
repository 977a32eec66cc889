import assert from "node:assert/strict";
import { startDemoAgent } from "../../mod.ts";
import { cardFor, rpcError, serve, serveAgent } from "../support/agents/mock.ts";
import { authority, client, server } from "../support/certificates.ts";
import { behindTls, closedPort, recorder, terminator } from "../support/servers.ts";
import { a2ash, tempDir } from "../support/cli.ts";

/** The exit status, each step as `name status`, and the first error. */
async function diagnose(...args: string[]) {
  const { code, stdout } = await a2ash(["connect", ...args, "-o", "json"]);
  const { ok, steps, error } = JSON.parse(stdout);
  assert.equal(ok, code === 0);
  const trail: string[] = steps.map((it: Record<string, string>) => `${it.step} ${it.status}`);
  return { code, trail, error, steps };
}

Deno.test("connect tries every interface, and starts no task", async () => {
  await using demo = await startDemoAgent();
  const { code, stdout } = await a2ash(["connect", demo.url.replace("127.0.0.1", "localhost")]);
  assert.equal(code, 0);
  assert.match(stdout, /^ok +dns +\d+ ms +localhost is /);
  assert.equal(stdout.match(/^ok +interface +[\d.]+ m?s /gm)!.length, 6);
  assert.equal(
    JSON.parse((await a2ash(["task", "list", "-a", demo.url, "-o", "json"])).stdout).tasks.length,
    0,
  );
  const narrow = await a2ash([
    "connect",
    demo.url,
    "--transport",
    "grpc",
    "--a2a-version",
    "0.3",
    "-o",
    "yaml",
  ]);
  assert.deepEqual(narrow.stdout.match(/detail: gRPC \S+/g), ["detail: gRPC 0.3"]);
});

Deno.test("connect stops at the step that fails, with its cause and exit status", async () => {
  await using bare = serve(() => undefined);
  await using silent = serve(() => new Promise(() => {}));
  await using guarded = serve(() => new Response(null, { status: 401 }));
  await using odd = serveAgent(() => undefined, () => cardFor("wss://ferry.test", "urn:ws"));
  using door = await terminator(server, () => new URL(bare.url).host);
  const cases = [
    [[`127.0.0.1:${closedPort()}`], 3, "tcp", /refused.*is running/],
    [[`https://${door.host}`], 3, "tls", /not trusted.*--ca-cert/],
    [[bare.url.replace("http", "https")], 3, "tls", /does not speak TLS.*http:/],
    [[bare.url], 3, "card", /agent-card\.json: 404/],
    [[guarded.url], 4, "card", /401 from/],
    [[odd.url], 3, "version", /offers only urn:ws/],
  ] as const;
  async function stops([args, status, step, words]) {
    const { code, trail, error } = await diagnose(...args);
    assert.deepEqual([code, trail.at(-1)], [status, `${step} failed`]);
    assert.match(`${error.message} ${error.hint}`, words);
  }
  // The timeout also holds for the steps before the card, so it is ample, and passes meanwhile.
  await Promise.all([
    stops([[silent.url, "--timeout", "3s"], 5, "card", /--timeout/]),
    Array.fromAsync(cases, stops),
  ]);
});

Deno.test("connect tells the interfaces that work from those that do not", async () => {
  await using good = await recorder();
  await using agent = serveAgent(() => undefined, (origin) => ({
    ...cardFor(origin),
    supportedInterfaces: [
      cardFor(`${origin}/nowhere`, "HTTP+JSON"),
      cardFor(`http://127.0.0.1:${closedPort()}`),
      cardFor("wss://ferry.test", "urn:ws"),
      cardFor(good.grpc, "GRPC"),
    ].flatMap((card) => card.supportedInterfaces),
  }));
  const { code, trail, steps } = await diagnose(agent.url);
  assert.equal(code, 1);
  assert.deepEqual(trail.slice(5), [
    "interface failed",
    "interface failed",
    "interface skipped",
    "interface ok",
    "auth ok",
  ]);
  assert.match(steps[5].error.message, /404 from the endpoint the card advertises/);
  assert.match(steps[6].error.hint, /--map-origin/);
});

Deno.test("connect notices an agent that speaks another version than its card", async () => {
  await using agent = serveAgent((seen) =>
    rpcError(seen, seen.body.method === "tasks/get" ? -32001 : -32601, "Not found")
  );
  const { code, steps } = await diagnose(agent.url);
  assert.equal(code, 0);
  assert.match(steps[5].detail, /speaks only 0\.3/);
});

Deno.test("connect reaches a guarded agent, and fails only its last step", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  const { code, trail, error } = await diagnose(demo.url);
  assert.deepEqual([code, ...trail.slice(-2)], [4, "interface ok", "auth failed"]);
  assert.match(error.hint, /--bearer TOKEN/);
  assert.equal((await diagnose(demo.url, "--bearer", "itk-valid-token")).code, 0);
});

Deno.test("connect takes certificates from files, and sees that the client's is needed", async () => {
  await using dir = await tempDir();
  await using demo = await startDemoAgent();
  const tls = { ...server, ca: authority.cert, requestCert: true, rejectUnauthorized: true };
  await using gateway = await behindTls(demo.url, tls);
  const flags = Object.entries({
    "ca-cert": authority.cert,
    "cert": client.cert,
    "key": client.key,
  })
    .flatMap(([flag, pem]) => {
      Deno.writeTextFileSync(`${dir.path}/${flag}.pem`, pem);
      return [`--${flag}`, `${dir.path}/${flag}.pem`];
    });
  const { code, steps } = await diagnose(gateway.url, ...flags);
  assert.equal(code, 0);
  assert.match(steps[2].detail, /^TLSv1\.3, issued by Harbour CA, expires /);
  assert.match(steps.at(-1).detail, /^accepted/);

  const anonymous = await a2ash(["connect", gateway.url, "--insecure"]);
  assert.notEqual(anonymous.code, 0);
  assert.match(anonymous.stdout, /warn +tls .*not verified\nFAIL +card [^]*client certificate/);
  assert.match(anonymous.stderr, /warning: --insecure/);
});

Deno.test("connect reaches a gRPC endpoint that offers only HTTP/2", async () => {
  await using agent = await recorder();
  using door = await terminator(
    { ...server, ALPNProtocols: ["h2"] },
    () => new URL(agent.grpc).host,
  );
  const { code, trail } = await diagnose("-e", `grpcs://${door.host}`, "--insecure");
  assert.deepEqual([code, trail[3]], [0, "card skipped"]);
});
