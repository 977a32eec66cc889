import assert from "node:assert/strict";
import * as fc from "fast-check";
import { setConfig, unsetConfig } from "../../lib/settings/config_edit.ts";
import { readConfig } from "../../lib/settings/config_file.ts";
import { updateFile } from "../../lib/store/update.ts";
import { answer, said, serveAgent } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

async function user(config?: string) {
  const home = await tempDir();
  const file = `${home.path}/.config/a2ash/config.yaml`;
  if (config !== undefined) await updateFile(file, () => config);
  const run = (args: string[], env = {}) => a2ash(args, { home: home.path, env });
  const show = async (args: string[] = [], env = {}) =>
    JSON.parse((await run(["config", "show", "-o", "json", ...args], env)).stdout);
  return { ...home, file, run, show };
}

const recorder = () => serveAgent((seen) => answer(seen, { message: said("ok") }));

Deno.test("a flag wins over a variable, which wins over the file and the default", async () => {
  await using me = await user("timeout: 1s\ntenant: file\nextension: [urn:a, urn:b]\nbearer: x\n");
  const env = { A2ACLI_TIMEOUT: "2s", A2ACLI_TENANT: "env" };
  const shown = await me.show(["--timeout", "3s", "--basic", "a:b"], env);
  assert.deepEqual(shown.timeout, { value: "3s", source: "--timeout" });
  assert.deepEqual(shown.tenant, { value: "env", source: "A2ACLI_TENANT" });
  assert.deepEqual(shown.extension, { value: ["urn:a", "urn:b"], source: `${me.file}:3` });
  assert.deepEqual(shown["max-size"], { value: "64MiB", source: "default" });
  assert.equal(shown.bearer, undefined);
});

Deno.test("set, get and unset keep the comments, and make the file private", async () => {
  await using me = await user(
    "# Mine\r\n\r\n# Where\r\nserver-url: a:1 # old\r\n# How long\r\ntimeout: 1s # ok\r\n",
  );
  await me.run(["config", "set", "agent-card", "b:2"]);
  await me.run(["config", "unset", "timeout"]);
  const text = await Deno.readTextFile(me.file);
  assert.equal(
    text,
    "# Mine\r\n\r\n# Where\r\nserver-url: b:2 # old\r\n\r\n# How long\r\n# ok\r\n",
  );
  assert.equal((await Deno.stat(me.file)).mode! & 0o777, 0o600);
  assert.equal((await me.run(["config", "get", "server-url"])).stdout, "b:2\n");
  assert.equal((await me.run(["config", "get", "tenant"])).code, 1);
  for (const args of [["set", "timeout", "soon"], ["set", "timeout", "1s", "2s"], ["unset", "x"]]) {
    assert.equal((await me.run(["config", ...args])).code, 2);
  }
  assert.equal(await Deno.readTextFile(me.file), text);
});

Deno.test("any series of edits reads back as it was made, and keeps the comments", async () => {
  await using me = await user();
  const starts = [
    "# note\n",
    "---\n# note\n",
    "# note\ntenant: a\n",
    "tenant: a # note\n",
    '{"tenant": "a"} # note',
  ];
  const value = fc.oneof(
    fc.string({ minLength: 1 }),
    fc.constantFrom("007", "null", "~", "1.0", "{}", "a\n{}\nb"),
  );
  const edit = fc.tuple(fc.constantFrom("tenant", "bearer", "basic"), fc.option(value));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...starts),
      fc.array(edit, { maxLength: 6 }),
      async (text, edits) => {
        await updateFile(me.file, () => text);
        const expected = new Map(text.includes("tenant") ? [["tenant", "a"]] : []);
        for (const [key, value] of edits) {
          if (value === null) assert.equal(await unsetConfig(me.file, key), expected.delete(key));
          else await setConfig(me.file, key, [expected.set(key, value).get(key)!]);
        }
        const read = Object.entries(await readConfig(me.file));
        assert.deepEqual(new Map(read.map(([key, { values }]) => [key, values[0]])), expected);
        assert.match(await Deno.readTextFile(me.file), /# note/);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a credential in the default file goes only to an agent that the file names", async () => {
  await using me = await user("bearer: the-token\nsvc-param: { X-Api-Key: k1, X-Team: blue }\n");
  await using agent = recorder();
  async function sent(...args: string[]) {
    const { stderr } = await me.run(["send", "hi", ...args]);
    const { headers } = agent.requests.at(-1)!;
    const values = ["authorization", "x-api-key", "x-team"].map((name) => headers.get(name));
    return [...values, /config set agent-card/.test(stderr)];
  }
  const all = ["Bearer the-token", "k1", "blue", false];
  assert.deepEqual(await sent("-a", agent.url), [null, null, "blue", true]);
  assert.deepEqual(await sent("-e", agent.url), [null, null, "blue", true]);
  assert.deepEqual(await sent("-a", agent.url, "--config", me.file), all);
  await me.run(["config", "set", "agent-card", agent.url]);
  assert.deepEqual(await sent(), all);
});

Deno.test("secrets are never shown", async () => {
  await using me = await user(
    "agent: https://me:hush1@x.example/?key=hush2\ntoken: hush3\nsvc-param: { X-Api-Key: hush4, X-Team: blue }\n",
  );
  for (
    const args of [["show"], ["show", "-o", "yaml"], ["get", "token"], ["set", "basic", "a:hush5"]]
  ) {
    const { code, stdout, stderr } = await me.run(["config", ...args]);
    assert.equal(code, 0);
    assert.doesNotMatch(stdout + stderr, /hush/);
  }
  assert.deepEqual((await me.show())["svc-param"].value, ["X-Api-Key=[masked]", "X-Team=blue"]);
});

Deno.test("a mistake in the file is named with its line, and can be mended", async () => {
  await using me = await user("");
  const cases: [string, RegExp][] = [
    ["timeout: soon", /yaml:1: Cannot read "soon" as a duration/],
    ['bearer: "hush', /yaml:1: Cannot read the YAML/],
    ["bearer: *hush", /yaml:1: Cannot read the YAML.*\n.*in quotes/],
    ["bearer: { hush: 1 }", /yaml:1: Cannot read the value of "bearer"/],
    ["bearer: hush\nbearer: hush2", /yaml:2: "bearer" repeats/],
    ["bearer: !hush", /yaml:1: Cannot read the YAML/],
    ["token: hush\nbearer: hush", /yaml:2: "bearer" repeats/],
    ["debug: true\n---\ndebug: false", /more than one document/],
    ["A2ACLI_BEARER=hush", /not a map/],
    ["debug: no\ntimeuot: 1s", /yaml:2: Unknown setting "timeuot"\n.*did you mean "timeout"/],
  ];
  for (const [text, message] of cases) {
    await updateFile(me.file, () => text);
    const { code, stderr } = await me.run(["config", "show"]);
    assert.equal(code, 2);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hush/);
  }
  await me.run(["config", "unset", "timeuot"]);
  assert.equal((await me.show()).debug.value, "no");
  assert.match((await me.run(["config", "show", "--config", "x.yaml"])).stderr, /no such file/);
});

Deno.test("a file as people save it works like a clean one", async () => {
  await using me = await user(
    "\ufeffA2A_Version: 1.0\r\nagentsDir: cards\r\nOutput: Text\r\ntenant:\r\n",
  );
  const shown = await me.show();
  assert.equal(shown["a2a-version"].value, "1.0");
  assert.equal(shown["agents-dir"].value, `${me.path}/.config/a2ash/cards`);
  assert.equal(shown.tenant, undefined);
});

Deno.test("the credentials in a file that names an agent go to that agent alone", async () => {
  await using own = recorder();
  await using other = recorder();
  await using me = await user(`agent-card: ${own.url}\nbearer: 007\nsvc-param: [X-Team=blue]\n`);
  async function sent(agent: typeof own, args: string[], env = {}) {
    agent.requests.length = 0;
    assert.equal((await me.run(args, env)).code, 0);
    const { headers } = agent.requests.at(-1)!;
    return [headers.get("authorization"), headers.get("x-team")];
  }
  for (
    const flags of [[], ["-a", `${own.url}/.well-known/agent-card.json`], ["-e", `${own.url}/rpc`]]
  ) {
    assert.deepEqual(await sent(own, ["send", "hi", ...flags]), ["Bearer 007", "blue"]);
  }
  const nothing = [null, null];
  assert.deepEqual(await sent(other, ["send", "hi", "-a", other.url]), nothing);
  assert.deepEqual(await sent(other, ["send", "hi", "-e", other.url]), nothing);
  assert.deepEqual(await sent(other, ["send", "hi"], { A2ACLI_AGENT_CARD: other.url }), nothing);
  assert.deepEqual(await sent(other, ["card", "get", other.url]), nothing);
  assert.equal((await me.run(["send", "hi", "-a", ""])).code, 2);
});

Deno.test("processes that write at once lose nothing", async () => {
  await using me = await user();
  const keys = ["tenant", "endpoint", "extension", "auth-header", "trust-host", "api-key"];
  await Promise.all(keys.map((key) => me.run(["config", "set", key, "x"])));
  const lines = (await Deno.readTextFile(me.file)).trim().split("\n");
  assert.deepEqual(lines.sort(), keys.map((key) => `${key}: x`).sort());
  await Promise.all(
    Array.from({ length: 100 }, () => updateFile(`${me.path}/n`, (n = "") => `${n}.`)),
  );
  assert.equal((await Deno.readTextFile(`${me.path}/n`)).length, 100);
});

Deno.test("a writer that is killed leaves the file whole and unlocked", async () => {
  await using me = await user("tenant: kept\n");
  const code = `import { updateFile } from "${import.meta.resolve("../../lib/store/update.ts")}";
    await updateFile(Deno.args[0], () => new Promise((done) => setTimeout(done, 1e6, console.log())));`;
  const writer = new Deno.Command(Deno.execPath(), {
    args: ["eval", code, me.file],
    stdout: "piped",
  }).spawn();
  for await (const _ of writer.stdout) break;
  const waiting = me.run(["config", "set", "debug", "true"]);
  writer.kill("SIGKILL");
  await Promise.all([writer.status, waiting]);
  assert.equal(await Deno.readTextFile(me.file), "tenant: kept\ndebug: true\n");
});

Deno.test("a config file whose lines end in CR alone reads like a clean one", async () => {
  await using dir = await tempDir();
  const path = `${dir.path}/settings.yaml`;
  await Deno.writeTextFile(path, "timeout: 20s\rtenant: north\r");
  assert.equal((await a2ash(["config", "get", "tenant", "--config", path])).stdout, "north\n");
});

Deno.test("changing a setting that has an anchor leaves its aliases as they were", async () => {
  await using me = await user("timeout: &t 5s # slow\npoll-interval: *t # same\n");
  await setConfig(me.file, "timeout", ["9s"]);
  assert.equal(await Deno.readTextFile(me.file), "timeout: 9s # slow\npoll-interval: 5s # same\n");
});

Deno.test("a list or a map may close at the indentation of its key", async () => {
  await using me = await user(
    "extension: [\n  a,\n  b\n]\nsvc-param: {\n  x: y\n}\nslim:\n  jwt-audience: [\n    c\n  ]\n",
  );
  const shown = await me.show();
  const values = ["extension", "svc-param", "slim-jwt-audience"].map((key) => shown[key].value);
  assert.deepEqual(values, [["a", "b"], ["x=y"], ["c"]]);
  assert.match(shown["svc-param"].source, /:5$/);
});
