/** Each way to install a2ash, tried in an empty folder, where there is no config and no lockfile. */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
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

async function works(a2ash: string[], env: Record<string, string> = {}) {
  using home = new Home();
  assert.match(
    await run(home.path, [
      ...a2ash,
      "conformance",
      "demo",
      "--report",
      "html=r.html",
      "--trace",
      "t.html",
      "--har",
      "t.har",
    ], env),
    /grpc +\d+ passed[^]*PASSED/,
  );
  await using repl = new Terminal(home, ["demo"], { command: a2ash, env });
  await repl.shows(/a2a>/);
  await repl.enter('send("book a ferry" as string)');
  await repl.shows(/Which pier\?/);
  await repl.enter("`${(await client.getTask({ id: _.taskId })).history.length} messages`");
  await repl.shows(/\d messages/);
}

Deno.test("it runs from a URL, with an empty cache", async () => {
  await using cache = await tempDir();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async ({ url }) => new Response(await Deno.readFile(ROOT + new URL(url).pathname)),
  );
  await works([deno, "run", "-A", `http://127.0.0.1:${server.addr.port}/cli.ts`], {
    DENO_DIR: cache.path,
  });
});

Deno.test("it installs from a clone with deno install", async () => {
  await using dir = await tempDir();
  // A repository of the files as they stand, so that work in progress is what is tested.
  for (
    const path of (await run(ROOT, ["git", "ls-files", "-co", "--exclude-standard"])).trim().split(
      "\n",
    )
  ) {
    cpSync(ROOT + path, `${dir.path}/origin/${path}`);
  }
  const author = ["-c", "user.name=a2ash", "-c", "user.email=a2ash@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "All"]]) {
    await run(`${dir.path}/origin`, ["git", ...args]);
  }
  await run(dir.path, ["git", "clone", `file://${dir.path}/origin`, "a2ash"]);
  await run(`${dir.path}/a2ash`, [
    deno,
    "install",
    "-g",
    "-A",
    "--root",
    dir.path,
    "-n",
    "a2ash",
    "cli.ts",
  ]);
  await works([`${dir.path}/bin/a2ash`]);
});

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
