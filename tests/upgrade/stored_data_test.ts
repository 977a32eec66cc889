/**
 * The folder `0.1.0` is a home folder as a2ash 0.1.0 wrote it, for an agent on port 41843; only
 * known.yaml and the schema's path in scenarios.yaml were written by hand. It must open whole.
 */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { parse } from "../../lib/deps/yaml.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";
import { History } from "../../repl/terminal/history.ts";
import { cardFor } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

async function oldHome() {
  const dir = await tempDir();
  const home = dir.path;
  cpSync(`${import.meta.dirname}/0.1.0`, home, { recursive: true });
  const env = { XDG_CONFIG_HOME: `${home}/config`, XDG_STATE_HOME: `${home}/state` };
  const read = (name: string) => Deno.readTextFileSync(`${home}/${name}`);
  return { ...dir, read, run: (...args: string[]) => a2ash(args, { home, env }) };
}

Deno.test("the config file, the saved agent and its login are all used", async () => {
  await using home = await oldHome();
  let [sent, renewal] = [new Headers(), ""];
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (got) => {
      if (got.url.endsWith("/token")) {
        renewal = `${atob(got.headers.get("authorization").slice("Basic ".length))} ${await got
          .text()}`;
        return Response.json({ access_token: "a-new-token", token_type: "Bearer" });
      }
      sent = new Headers(got.headers);
      const message = { messageId: "m", role: "ROLE_AGENT", parts: [{ text: "Nine" }] };
      return Response.json({ jsonrpc: "2.0", id: (await got.json()).id, result: { message } });
    },
  );
  for (const name of [".a2aagents/ferry.json", ".a2aagents/ferry.url", "state/a2ash/logins.json"]) {
    const text = home.read(name).replaceAll("41843", server.addr.port)
      .replace(/"renewAt": \d+/, '"renewAt": 1');
    Deno.writeTextFileSync(`${home.path}/${name}`, text);
  }

  assert.equal((await home.run("send", "When?")).stdout, "Nine\n");
  assert.match(decodeURIComponent(renewal), /^robot:sample-client-secret .*scope=ferry/);
  assert.deepEqual(
    ["authorization", "x-api-key", "x-team", "x-pier", "a2a-extensions"].map((it) => sent.get(it)),
    ["Bearer a-new-token", "007", "blue: north", "3", "urn:example:seats"],
  );
  assert.equal((await home.run("config", "get", "timeout")).stdout, "2m\n");
  const [saved] = JSON.parse((await home.run("agent", "list", "-o", "json")).stdout);
  assert.deepEqual([saved.savedAs, saved.description], ["ferry", cardFor("").description]);
});

Deno.test("both histories are read", async () => {
  await using home = await oldHome();
  const inputs = (name) =>
    new History(`${home.path}/state/a2ash/${name}`, new Secrets(), assert.fail).inputs;
  assert.equal(inputs("history").length, 6);
  assert.equal(
    inputs("history")[2],
    'send(["Grüße, {{name}} 渡", data({ seats: 2, type: "deck" })])',
  );
  assert.deepEqual(inputs("chat_history"), ["When is the next boat?"]);
});

Deno.test("a saved conversation and the starter scenarios pass", async () => {
  await using home = await oldHome();
  const { code, stdout } = await home.run("test", "saved.yaml", "scenarios.yaml", "-a", "demo");
  assert.equal(code, 0, stdout);
  const count = 1 + parse(home.read("scenarios.yaml")).tests.length;
  assert.match(stdout, new RegExp(`${count} passed, 0 failed, 0 skipped`));
});

Deno.test("a baseline still excuses its failure", async () => {
  await using home = await oldHome();
  const args = ["test", "known.yaml", "-a", "demo"];
  assert.equal((await home.run(...args)).code, 1);
  assert.equal((await home.run(...args, "--baseline", "baseline.yaml")).code, 0);
});

Deno.test("a baseline of the conformance suite names only tests that still exist", async () => {
  await using home = await oldHome();
  const flags = ["--transport", "jsonrpc", "--baseline", "conformance_baseline.yaml", "-o", "json"];
  const { code, stdout } = await home.run("conformance", "demo", ...flags);
  assert.equal(code, 0);
  const ids = Object.keys(parse(home.read("conformance_baseline.yaml")).baseline.jsonrpc);
  assert.deepEqual(ids.filter((id) => !stdout.includes(`"id": "${id}"`)), []);
});
