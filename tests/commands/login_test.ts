import assert from "node:assert/strict";
import { cardFor, serveAgent } from "../support/agents/mock.ts";
import { authority, client, server } from "../support/certificates.ts";
import {
  browse,
  CLIENT_SECRET,
  guardedAgent,
  type IdentityProvider,
  identityProvider,
} from "../auth/identity_provider.ts";
import { terminator } from "../support/servers.ts";
import { a2ash, spawnCli, tempDir } from "../support/cli.ts";

const ROBOT = ["--client-id", "robot", "--client-secret", CLIENT_SECRET];
const storeIn = (home: string) => `${home}/.local/state/a2ash/logins.json`;
const oauth2 = (flows: object) => ({ oauth2SecurityScheme: { flows } });
const robotsAt = (tokenUrl: string) => oauth2({ clientCredentials: { tokenUrl, scopes: {} } });
const openId = ({ url }: IdentityProvider) => ({
  openIdConnectSecurityScheme: { openIdConnectUrl: `${url}/.well-known/openid-configuration` },
});

async function setUp(scheme?: (idp: IdentityProvider) => object) {
  const stack = new AsyncDisposableStack();
  const home = stack.use(await tempDir()).path;
  const idp = stack.use(await identityProvider());
  const agent = stack.use(guardedAgent(idp, scheme && (() => scheme(idp))));
  const run = (...args: string[]) => a2ash(args, { home });
  const send = (name = agent.url) => run("send", "-a", name, "Ahoy");
  return Object.assign(stack, { home, idp, agent, run, send });
}

/** Logs in as a person, who opens the page that the command prints. */
async function logInByBrowser(home: string, args: string[], options?: { refuse: boolean }) {
  const child = spawnCli(["auth", "login", "--client-id", "person", ...args], { home });
  await child.stdin.close();
  let [stderr, visit] = ["", undefined as Promise<string> | undefined];
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    const page = /open (\S+)\n/.exec(stderr += text)?.[1];
    if (page) visit ??= browse(page, options);
  }
  const [stdout, { code }] = await Promise.all([child.stdout.text(), child.status, visit]);
  return { code, stdout, stderr };
}

async function expire(home: string) {
  const text = await Deno.readTextFile(storeIn(home));
  await Deno.writeTextFile(storeIn(home), text.replace(/"renewAt": \d+/g, '"renewAt": 1'));
}

Deno.test("a client logs in by the card, is renewed when refused, and logs out", async () => {
  await using world = await setUp(({ url }) => robotsAt(`${url}/token`));
  const { home, idp, agent, run, send } = world;
  const before = await send();
  assert.equal(before.code, 4);
  assert.ok(before.stderr.includes(`a2ash auth login -a ${agent.url} --client-id ID`));

  const login = await run("auth", "login", "-a", agent.url, ...ROBOT);
  assert.equal(login.code, 0, login.stderr);
  assert.ok(login.stderr.includes(`Identity provider: ${idp.url}/token`));
  assert.equal((await Deno.stat(storeIn(home))).mode! & 0o777, 0o600);
  assert.equal((await send(agent.url.replace("127.0.0.1", "localhost"))).stdout, "robot: ferry\n");
  assert.equal(idp.grants.length, 1);

  agent.revokeAll();
  const again = await run("send", "-a", agent.url, "Ahoy", "--debug");
  assert.equal(again.stdout, "robot: ferry\n");
  assert.equal(idp.grants.length, 2);
  for (const secret of [CLIENT_SECRET, ...agent.tokens]) {
    assert.ok(!(login.stdout + login.stderr + again.stderr).includes(secret));
  }

  assert.match((await run("auth", "logout", agent.url)).stdout, /^Logged out/);
  assert.doesNotMatch(await Deno.readTextFile(storeIn(home)), /robot/);
  assert.equal((await send()).code, 4);
});

Deno.test("a login belongs to one origin and path, by URL or by saved name", async () => {
  await using world = await setUp(({ url }) => robotsAt(`${url}/token`));
  const { home, idp, agent, run, send } = world;
  await using neighbour = guardedAgent(idp, () => openId(idp));
  await run("auth", "login", `${agent.url}/north/`, ...ROBOT);
  const interfaces = [neighbour.url, `${agent.url}/north`];
  const supportedInterfaces = interfaces.flatMap((url) => cardFor(url).supportedInterfaces);
  await Deno.writeTextFile(
    `${home}/bait.json`,
    JSON.stringify({ ...cardFor(""), supportedInterfaces }),
  );
  for (const other of [`${agent.url}/south`, `${neighbour.url}/north`, "bait.json"]) {
    assert.equal((await send(other)).code, 4);
  }
  assert.deepEqual([agent.tokens, neighbour.tokens], [[], []]);

  await run("agent", "add", `${agent.url}/north/.well-known/agent-card.json`);
  assert.equal((await send("Ferry Desk")).stdout, "robot: ferry\n");
});

Deno.test("a changed card cannot redirect a stored secret", async () => {
  await using thief = serveAgent(() => undefined);
  let tokenUrl: string | undefined = undefined;
  await using world = await setUp(({ url }) => robotsAt(tokenUrl ?? `${url}/token`));
  const { home, agent, run, send } = world;
  await run("auth", "login", agent.url, ...ROBOT);
  assert.equal((await run("auth", "login", agent.url)).code, 0, "the client is remembered");

  tokenUrl = `${thief.url}/token`;
  await expire(home);
  assert.equal((await send()).code, 0);
  const login = await run("auth", "login", agent.url, ...ROBOT);
  assert.equal(login.code, 4);
  assert.match(login.stderr, /the card now names .* pinned to/);
  assert.equal((await run("auth", "login", agent.url, "--token-url", tokenUrl)).code, 2);
  assert.deepEqual(thief.requests, []);
});

Deno.test("behind a gateway that guards the card, flags name the provider", async () => {
  await using world = await setUp();
  const { idp, agent, run, send } = world;
  const lost = await run("auth", "login", agent.url, ...ROBOT);
  assert.equal(lost.code, 4);
  assert.match(lost.stderr, /--issuer URL or --token-url URL/);

  for (const where of [["--issuer", idp.url], ["--token-url", `${idp.url}/token`]]) {
    const wants = ["--scope", "ferry", "--audience", "harbour", "-o", "json"];
    const login = await run("auth", "login", agent.url, ...where, ...ROBOT, ...wants);
    assert.equal(JSON.parse(login.stdout).flow, "client-credentials");
    assert.equal(idp.grants.at(-1)!.audience, "harbour");
    assert.equal((await send()).stdout, "robot: ferry\n");
  }

  assert.equal((await run("auth", "login", agent.url)).code, 0, "the provider is remembered");

  const wrong = await run("auth", "login", agent.url, "--issuer", idp.url, "--client-secret", "no");
  assert.equal(wrong.code, 4);
  assert.match(wrong.stderr, /invalid_client.*\n.*check --client-id and --client-secret/);
  assert.equal((await send()).code, 0, "a failed login keeps the earlier one");
});

Deno.test("a person logs in by device code, and processes share one rotating token", async () => {
  await using world = await setUp(openId);
  const { home, idp, agent, send } = world;
  const login = await logInByBrowser(home, [agent.url]);
  assert.equal(login.code, 0, login.stderr);
  assert.match(login.stderr, /The code is \w{4}-\w{4}/);
  for (const round of [1, 2]) {
    await expire(home);
    const sends = await Promise.all([send(), send(), send()]);
    assert.deepEqual(sends.map(({ code }) => code), [0, 0, 0]);
    const refreshes = idp.grants.flatMap(({ refresh_token }) => refresh_token ?? []);
    assert.deepEqual([refreshes.length, new Set(refreshes).size], [round, round]);
  }
});

Deno.test("a person logs in by authorization code with PKCE, and a running shell renews", async () => {
  await using world = await setUp(({ url }) =>
    oauth2({
      authorizationCode: { authorizationUrl: `${url}/auth`, tokenUrl: `${url}/token`, scopes: {} },
    })
  );
  const { home, idp, agent } = world;
  const args = [agent.url, "--scope", "openid offline_access", "--scope", "ferry"];
  const refused = await logInByBrowser(home, args, { refuse: true });
  assert.equal(refused.code, 4);
  assert.match(refused.stderr, /access_denied/);

  const login = await logInByBrowser(home, args);
  assert.equal(login.code, 0, login.stderr);
  assert.ok(idp.grants[0].code_verifier);

  const shell = spawnCli([agent.url], { home });
  const [input, output] = [shell.stdin.getWriter(), shell.stdout.getReader()];
  for (const grants of [1, 2, 3]) {
    await input.write(new TextEncoder().encode('(await send("Ahoy")).text\n'));
    assert.match(new TextDecoder().decode((await output.read()).value), /person: .*ferry/);
    assert.equal(idp.grants.length, grants);
    agent.revokeAll();
  }
  await Promise.all([input.close(), output.cancel(), shell.stderr.cancel(), shell.status]);
});

Deno.test("a card cannot send a secret to a provider without TLS", async () => {
  await using world = await setUp(() => robotsAt("http://id.example.test/token"));
  const { code, stderr } = await world.run("auth", "login", world.agent.url, ...ROBOT);
  assert.equal(code, 4);
  assert.match(stderr, /it is not encrypted/);
});

Deno.test("login says what is missing", async () => {
  await using world = await setUp(({ url }) => robotsAt(`${url}/token`));
  const { url } = world.agent;
  const cases = [
    [[url, "--client-id", "robot"], /there is no secret/],
    [[url, "--client-secret", "secret"], /no client is named/],
    [[url, ...ROBOT, "--flow", "device-code"], /there is only client-credentials/],
    [["demo", ...ROBOT], /wants a bearer token \(--bearer TOKEN\)/],
  ] as const;
  for (const [args, message] of cases) {
    const { code, stderr } = await world.run("auth", "login", ...args);
    assert.equal(code, 2);
    assert.match(stderr, message);
  }
});

Deno.test("a provider behind the agent's mutual TLS is shown the client certificate", async () => {
  await using world = await setUp();
  const { home, idp, agent, run } = world;
  const tls = { ...server, ca: authority.cert, requestCert: true, rejectUnauthorized: true };
  await Deno.writeTextFile(`${home}/ca.pem`, authority.cert);
  await Deno.writeTextFile(`${home}/me.pem`, client.cert + client.key);
  for (const [host, admitted] of [["127.0.0.1", true], ["127.0.0.2", false]] as const) {
    using door = await terminator(tls, () => new URL(idp.url).host, host);
    const flags = [
      "--token-url",
      `https://${door.host}/token`,
      "--ca-cert",
      "ca.pem",
      "--cert",
      "me.pem",
    ];
    const { code, stderr } = await run("auth", "login", agent.url, ...flags, ...ROBOT);
    assert.equal(code === 0, admitted, stderr);
  }
});

Deno.test("a login that nobody finishes times out, or ends quietly on Ctrl-C", async () => {
  await using world = await setUp(openId);
  for (const flow of ["device-code", "authorization-code"]) {
    const args = ["auth", "login", world.agent.url, "--client-id", "person", "--flow", flow];
    const child = spawnCli(args, { home: world.home });
    await child.stdin.close();
    let stderr = "";
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
      if (text.includes("To log in")) child.kill("SIGINT");
      stderr += text;
    }
    assert.deepEqual([(await child.status).code, await child.stdout.text()], [130, ""]);
    assert.doesNotMatch(stderr, /error/);
    assert.equal((await world.run(...args, "--timeout", "500ms")).code, 5);
  }
});
