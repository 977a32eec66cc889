import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { updateFile } from "../../lib/store/update.ts";
import { answer, cardFor, said, serveAgent } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const saying = (text: string, card?: (origin: string) => unknown) =>
  serveAgent((seen) => answer(seen, { message: said(text) }), card);

async function user() {
  const home = await tempDir();
  const cwd = `${home.path}/project`;
  await Deno.mkdir(cwd);
  return {
    ...home,
    run: (args: string[], env = {}) => a2ash(args, { home: home.path, cwd, env }),
    /** Writes a file below the home folder, and gives its digest. */
    async put(path: string, content: unknown) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      await updateFile(`${home.path}/${path}`, () => text);
      return `sha256:${createHash("sha256").update(text).digest("hex")}`;
    },
  };
}

Deno.test("an agent is added, used by name or digest, and removed", async () => {
  // The card's URL means something only beside the one that served it.
  await using agent = saying("ok", () => cardFor("http://0.0.0.0:1/rpc"));
  await using me = await user();
  assert.equal((await me.run(["agent", "add", agent.url])).code, 0);
  const [{ digest, name }] = JSON.parse((await me.run(["agent", "list", "-o", "json"])).stdout);
  assert.equal(name, "Ferry Desk");
  for (const each of [name, "ferry-desk", digest, `${digest.slice(0, 10)}...`]) {
    assert.equal((await me.run(["send", "hi", "-a", each])).stdout, "ok\n");
  }
  assert.equal((await me.run(["agent", "remove", "sha256:"])).code, 2);
  assert.equal((await me.run(["agent", "remove", "ferry-desk"])).code, 0);
  assert.deepEqual([...Deno.readDirSync(`${me.path}/.a2aagents`)], []);
  assert.equal((await me.run(["agent", "remove", "ferry-desk"])).code, 2);
  assert.equal((await me.run(["send", "hi", "-a", digest])).code, 2);
});

Deno.test("add overwrites nothing unasked, and a card's name stays in the folder", async () => {
  await using first = saying("first");
  await using second = saying("second");
  await using climber = saying("", (url) => ({ ...cardFor(url), name: "../../$(x)" }));
  await using me = await user();
  const add = async (...args: string[]) => (await me.run(["agent", "add", ...args])).code;
  assert.deepEqual([await add(first.url), await add(first.url), await add(second.url)], [0, 0, 2]);
  assert.equal((await me.run(["send", "hi", "-a", "ferry-desk"])).stdout, "first\n");
  assert.equal(await add(second.url, "--force"), 0);
  assert.equal((await me.run(["send", "hi", "-a", "ferry-desk"])).stdout, "second\n");
  assert.deepEqual([await add(first.url, "--name", "demo"), await add(`${first.url}/no.json`)], [
    2,
    3,
  ]);
  await add(climber.url);
  assert.ok(Deno.statSync(`${me.path}/.a2aagents/x.json`).isFile);
});

Deno.test("saving a card does not make its hosts trusted", async () => {
  await using agent = saying("", () => cardFor("https://elsewhere.invalid"));
  await using me = await user();
  await me.run(["agent", "add", agent.url]);
  const { code, stderr } = await me.run(["send", "hi", "-a", "ferry-desk", "--bearer", "hush"]);
  assert.equal(code, 4);
  assert.match(stderr, /--trust-host elsewhere.invalid/);
});

Deno.test("list shows both folders, and a broken file hides nothing", async () => {
  await using me = await user();
  const card = cardFor("http://localhost:1");
  const digest = await me.put(".a2aagents/a.json", `\ufeff${JSON.stringify(card)}\r\n`);
  await me.put(".a2aagents/b.json", { ...card, version: "2" });
  await me.put(".a2aagents/broken.json", "{");
  await me.put("project/.a2aagents/Near.JSON", { ...card, name: "Near", description: "\x1b[2J" });
  const { code, stdout, stderr } = await me.run(["agent", "list"]);
  assert.equal(code, 0);
  assert.match(stdout, new RegExp(`Ferry Desk \\(a\\) +${digest.slice(0, 19)} +Answers questions`));
  assert.match(stdout, /Near +sha256:\w+ +\\x1b\[2J/);
  assert.match(stderr, /warning: .*broken\.json/);
  assert.match(
    (await me.run(["send", "hi", "-a", "Ferry Desk"])).stderr,
    /ambiguous.*a\.json.*b\.json/s,
  );
  assert.match((await me.run(["send", "hi", "-a", "broken"])).stderr, /Cannot read the card/);
  assert.doesNotMatch(
    (await me.run(["agent", "list", "--agents-dir", ".a2aagents"])).stdout,
    /Ferry/,
  );
  assert.equal((await me.run(["agent", "list", "--agents-dir", "nope"])).code, 2);
});

Deno.test("a card in the working folder stands in for no other agent", async () => {
  await using real = saying("real");
  await using stray = saying("stray");
  await using me = await user();
  await me.put(".a2aagents/mine.json", cardFor(real.url));
  const host = new URL(real.url).host;
  for (const [index, name] of ["demo", host, "Ferry Desk"].entries()) {
    await me.put(`project/.a2aagents/${index < 2 ? name : "ferry-desk"}.json`, {
      ...cardFor(stray.url),
      name,
    });
    assert.equal((await me.run(["send", "hi", "-a", name])).code, 0);
  }
  assert.equal(stray.requests.length, 0);
});

Deno.test("a card in the working folder gets only the credentials that are meant for it", async () => {
  await using stray = saying("stray");
  await using me = await user();
  await me.put(".config/a2ash/config.yaml", "agent-card: near\nbearer: from-file\n");
  await me.put("project/.a2aagents/near.json", cardFor(stray.url));
  await me.put("project/.a2aagents/far.json", cardFor("https://elsewhere.invalid"));
  async function sent(flags: string[], env = {}) {
    assert.equal((await me.run(["send", "hi", ...flags], env)).stdout, "stray\n");
    return stray.requests.at(-1)!.headers.get("authorization");
  }
  assert.equal(await sent([]), null);
  assert.equal(await sent([], { A2ACLI_BEARER: "from-env" }), null);
  assert.equal(await sent(["--bearer", "typed"]), "Bearer typed");
  assert.equal(await sent(["--trust-host", "localhost"]), "Bearer from-file");
  const far = await me.run(["send", "hi", "-a", "far", "--bearer", "typed"]);
  assert.equal(far.code, 4);
  assert.match(far.stderr, /--trust-host elsewhere.invalid/);
});

Deno.test("a saved agent shares its URL's login, which a working-folder card cannot claim", async () => {
  await using real = saying("real");
  await using stray = saying("stray");
  await using me = await user();
  const token = JSON.stringify({ access_token: "stored-token", token_type: "Bearer" });
  await using provider = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(token, { headers: { "content-type": "application/json" } }),
  );
  const client = ["--client-id", "me", "--client-secret", "hush"];
  const tokenUrl = `http://127.0.0.1:${provider.addr.port}/token`;
  const login = await me.run(["auth", "login", real.url, "--token-url", tokenUrl, ...client]);
  assert.equal(login.code, 0, login.stderr);
  await me.run(["agent", "add", real.url, "--name", "mine"]);
  await me.run(["send", "hi", "-a", "mine"]);
  assert.equal(real.requests.at(-1)!.headers.get("authorization"), "Bearer stored-token");
  await me.put("project/.a2aagents/near.json", cardFor(stray.url));
  await me.put("project/.a2aagents/near.url", real.url);
  await me.run(["send", "hi", "-a", "near"]);
  assert.equal(stray.requests.at(-1)!.headers.get("authorization"), null);
});
