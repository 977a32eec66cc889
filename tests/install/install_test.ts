/** Each way to install a2ash, tried in an empty folder, where there is no config and no lockfile. */
import assert from "node:assert/strict";
import { cpSync, globSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cleanEnv, tempDir } from "../support/cli.ts";
import { Home, Terminal } from "../support/terminal.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const deno = Deno.execPath();

async function run(cwd: string, [command, ...args]: string[], env = {}) {
  const options = { args, cwd, env: { NO_COLOR: "1", ...env }, stdin: "null" } as const;
  const { success, stdout, stderr } = await new Deno.Command(command, options).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(success, `${command} ${args.join(" ")}\n${out}${err}`);
  return out;
}

/** Tries what each part of a2ash loads lazily, in an empty folder. */
async function works(a2ash: string[], env: Record<string, string> = {}) {
  using home = new Home();
  const saving = ["--report", "html=r.html", "--trace", "t.html", "--har", "t.har"];
  assert.match(
    await run(home.path, [...a2ash, "conformance", "demo", ...saving], env),
    /grpc +\d+ passed[^]*PASSED/,
  );
  await run(home.path, [...a2ash, "init", "-a", "demo"], env);
  await using repl = new Terminal(home, ["demo"], { command: a2ash, env });
  await repl.shows(/a2a>/);
  await repl.enter('send("book a ferry" as string)');
  await repl.shows(/Which pier\?/);
  await repl.enter("`${(await client.getTask({ id: _.taskId })).history.length} messages`");
  await repl.shows(/\d messages/);

  const inspect = ["inspect", "demo", "--no-open", "--port", "0"];
  await using inspector = new Terminal(home, inspect, { command: a2ash, env, columns: 200 });
  const [, url] = await inspector.shows(/^(http:\S+)\n/m);
  const page = await fetch(url, { redirect: "manual" });
  await page.body?.cancel();
  const headers = { cookie: page.headers.get("set-cookie")!.split(";")[0] };
  for (const name of ["app.js", "editor.js"]) {
    const response = await fetch(new URL(name, url), { headers });
    assert.ok(response.ok && (await response.text()).length > 10_000, name);
  }
}

/** Another project's settings, in the working folder, must not matter. */
async function worksInProjects(a2ash: string[], env: Record<string, string> = {}) {
  const projects = {
    "package.json": { dependencies: { yaml: "1.10.2" } },
    "deno.json": { imports: { yaml: "./nothing.ts" }, nodeModulesDir: "manual" },
  };
  for (const [name, settings] of Object.entries(projects)) {
    using home = new Home();
    home.write(name, JSON.stringify(settings));
    home.write("s.yaml", "steps: [{ send: Ahoy, expect: { text: { contains: Ahoy } } }]");
    await run(home.path, [...a2ash, "test", "s.yaml", "-a", "demo", "--transport", "all"], env);
    const code = '(await import("npm:ms@2.1.3")).default(6000)';
    assert.equal(await run(home.path, [...a2ash, "eval", "-a", "demo", code], env), "6s\n");
    assert.deepEqual(readdirSync(home.path).sort(), [name, "s.yaml"]);
  }
}

/** A copy of the files as they stand, so that work in progress is what is tested. */
async function clone(to: string) {
  const paths = await run(ROOT, ["git", "ls-files", "-co", "--exclude-standard"]);
  for (const path of paths.trim().split("\n")) cpSync(ROOT + path, `${to}/${path}`);
  return to;
}

/** The command in the README that matches, without its comment. */
function readmeLine(pattern: RegExp) {
  const lines = Deno.readTextFileSync(`${ROOT}README.md`).split("\n");
  return lines.find((line) => pattern.test(line))!.replace(/ +#.*/, "");
}

Deno.test("the README's first command fetches only what it needs, and prints only the prompt", async () => {
  await using dir = await tempDir();
  using home = new Home();
  const line = readmeLine(/^npx .* demo/).replace("npx -y deno", deno);
  const command = ["sh", "-c", `cd ${await clone(`${dir.path}/a2ash`)} && exec ${line}`];
  await using repl = new Terminal(home, [], { command, env: { DENO_DIR: `${dir.path}/cache` } });
  await repl.shows(/a2a>/);
  assert.match(repl.screen, /^Demo Agent.*\na2a>$/);
  const fetched = globSync("cache/npm/*/*/*/package.json", { cwd: dir.path }).join();
  assert.match(fetched, /jose/);
  assert.doesNotMatch(fetched, /playwright|oidc|preact|express/);
  repl.type(".exit\r");
  await repl.status;
});

Deno.test("it runs from a URL, with an empty cache", async () => {
  await using cache = await tempDir();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async ({ url }) => new Response(await Deno.readFile(ROOT + new URL(url).pathname)),
  );
  const command = readmeLine(/^deno run .*https:/)
    .replace("https://example.com/a2ash", `http://127.0.0.1:${server.addr.port}`).split(" ");
  await works(command, { DENO_DIR: cache.path });
  await worksInProjects(command, { DENO_DIR: cache.path });
});

for (const line of [/^deno install/, /^deno task pack/].map(readmeLine)) {
  Deno.test(`it installs from a clone with ${line}`, async () => {
    await using dir = await tempDir();
    const prefixes = { DENO_INSTALL_ROOT: dir.path, npm_config_prefix: dir.path };
    await run(await clone(`${dir.path}/a2ash`), ["sh", "-c", line], prefixes);
    await works([`${dir.path}/bin/a2ash`]);
    await worksInProjects([`${dir.path}/bin/a2ash`]);
  });
}

const SCRIPT = `
await using demo = await startDemoAgent();
await using agent = await connect(demo.url, { transport: "grpc" });
const result: Result = await agent.send("Ahoy");
// @ts-expect-error The types are real, so there is no such state.
result.state === "sailing";
console.log(result.text);
`;
const importing = (from: string) =>
  `import { connect, type Result, startDemoAgent } from "${from}";${SCRIPT}`;

Deno.test("its npm package has the command and a typed library", async () => {
  await using dir = await tempDir();
  const tarball = (await run(ROOT, [deno, "task", "-q", "pack", dir.path])).trim();
  Deno.writeTextFileSync(`${dir.path}/package.json`, '{ "type": "module" }');
  await run(dir.path, ["npm", "install", tarball]);
  await works([`${dir.path}/node_modules/.bin/a2ash`]);
  Deno.writeTextFileSync(`${dir.path}/main.ts`, importing("a2ash"));
  assert.equal(await run(dir.path, [deno, "run", "-A", "--check", "main.ts"]), "Echo: Ahoy\n");
});

Deno.test("a script in another folder imports the library with no more flags", async () => {
  await using dir = await tempDir();
  Deno.writeTextFileSync(`${dir.path}/main.ts`, importing(import.meta.resolve("../../mod.ts")));
  assert.equal(
    await run(dir.path, [deno, "run", "-A", "main.ts"], cleanEnv(dir.path)),
    "Echo: Ahoy\n",
  );
});

Deno.test("the GitHub Actions example passes actionlint", async () => {
  await run(ROOT, ["actionlint", "docs/examples/conformance.yml"]);
});
