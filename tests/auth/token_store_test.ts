import assert from "node:assert/strict";
import {
  type Login,
  readLogins,
  storedToken,
  updateLogins,
} from "../../lib/auth/oauth/token_store.ts";
import { SessionContext } from "../../lib/client/session/context.ts";
import { spawnCli, tempDir } from "../support/cli.ts";
import { serveAgent } from "../support/agents/mock.ts";

/** A token endpoint that answers each form as it is told to. */
function tokenEndpoint(handler: (form: URLSearchParams) => Response | Promise<Response>) {
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => await handler(new URLSearchParams(await request.text())),
  );
  const login: Login = {
    flow: "device-code",
    tokenUrl: `http://127.0.0.1:${server.addr.port}/token`,
    clientId: "person",
    accessToken: "stale-token",
    refreshToken: "refresh-token",
    renewAt: 1,
  };
  return { login, [Symbol.asyncDispose]: () => server.shutdown() };
}

const granted = () => Response.json({ access_token: "fresh-token", token_type: "Bearer" });

Deno.test("a provider that wants the secret in the body, and never rotates, is served", async () => {
  await using dir = await tempDir();
  await using idp = tokenEndpoint((form) =>
    form.get("client_secret")
      ? granted()
      : Response.json({ error: "invalid_client" }, { status: 400 })
  );
  const [path, login] = [`${dir.path}/logins.json`, { ...idp.login, clientSecret: "in-the-body" }];
  await updateLogins(path, (logins) => logins.set("a", login).set("b", login));
  assert.equal(await storedToken(path, "a", login, new SessionContext())(), "fresh-token");
  const stored = await readLogins(path);
  assert.equal(stored.get("a")!.refreshToken, "refresh-token");
  assert.deepEqual(stored.get("b"), login);
});

Deno.test("a renewal that fails says why, and loses nothing", async () => {
  await using dir = await tempDir();
  const path = `${dir.path}/logins.json`;
  const answers = [
    [Response.json({ error: "invalid_grant" }, { status: 400 }), { hint: /auth login/ }],
    [new Response("<h1>Down</h1>", { status: 502 }), { message: /502 "<h1>Down/ }],
    [Response.json({ token_type: "Bearer" }), { message: /access_token/ }],
    [Response.redirect("http://127.0.0.2/token", 307), { message: /307/ }],
  ] as const;
  for (const [response, error] of answers) {
    await using idp = tokenEndpoint(() => response);
    await updateLogins(path, (logins) => logins.set("a", idp.login));
    await assert.rejects(storedToken(path, "a", idp.login, new SessionContext())(), error);
    assert.deepEqual((await readLogins(path)).get("a"), idp.login);
  }
});

Deno.test("a process that is killed while it renews leaves the login usable", async () => {
  await using home = await tempDir();
  await using agent = serveAgent(() => undefined);
  await using idp = tokenEndpoint(async () => {
    if (!asked) child.kill("SIGKILL");
    asked = true;
    await child.status;
    return granted();
  });
  const path = `${home.path}/.local/state/a2ash/logins.json`;
  const key = agent.url.replace("127.0.0.1", "localhost");
  await updateLogins(path, (logins) => logins.set(key, idp.login));
  let asked = false;
  const child = spawnCli(["send", "-a", agent.url, "Ahoy"], { home: home.path });
  await child.stdin.close();
  assert.equal((await child.output()).signal, "SIGKILL");
  assert.equal(await storedToken(path, key, idp.login, new SessionContext())(), "fresh-token");
});

Deno.test("a store that is damaged, or from a later version, is never written over", async () => {
  await using dir = await tempDir();
  const path = `${dir.path}/logins.json`;
  for (
    const [text, message] of [['{"version":1,', /damaged/], ['{"version":2}', /later/]] as const
  ) {
    await Deno.writeTextFile(path, text);
    await assert.rejects(updateLogins(path, (logins) => logins.clear()), {
      code: "usage",
      message,
    });
    assert.equal(await Deno.readTextFile(path), text);
  }
});

Deno.test("processes that store different logins at once keep them all", async () => {
  await using dir = await tempDir();
  await using idp = tokenEndpoint(granted);
  const path = `${dir.path}/logins.json`;
  const code = `import { updateLogins } from "${
    import.meta.resolve("../../lib/auth/oauth/token_store.ts")
  }";
    const [path, name, login] = Deno.args;
    for (let n = 0; n < 20; n++) await updateLogins(path, (all) => all.set(name + n, JSON.parse(login)));`;
  await Promise.all(
    ["a", "b", "c"].map((name) =>
      new Deno.Command(Deno.execPath(), {
        args: ["eval", code, path, name, JSON.stringify(idp.login)],
      }).output()
    ),
  );
  assert.equal((await readLogins(path)).size, 60);
});
