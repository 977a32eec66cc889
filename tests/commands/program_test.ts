import assert from "node:assert/strict";
import { COMMAND_ALIASES, FLAG_ALIASES } from "../../lib/args/aliases.ts";
import { startDemoAgent } from "../../mod.ts";
import { a2ash, cleanEnv, CLI, tempDir } from "../support/cli.ts";

Deno.test("every command's help has an example, and none shows another tool's spelling", async () => {
  const seen: string[] = [];
  async function visit(path: string[]) {
    const { code, stdout } = await a2ash(["help", ...path]);
    seen.push(path.join(" "));
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`Examples:\\n[^]*a2ash ${path.join(" ")}`));
    assert.doesNotMatch(stdout, /--server-url|--history-length|send-message|submit/);
    const listed = stdout.split("Commands:\n")[1]?.split("\n\n")[0].match(/(?<=^ {2})[\w-]+/gm);
    for (const name of listed ?? []) if (name !== "help") await visit([...path, name]);
  }
  await visit([]);
  assert.ok(seen.includes("task push-config delete"));
});

Deno.test("help groups the flags, and leaves out those that a command does not use", async () => {
  const help = async (...path: string[]) => (await a2ash(["help", ...path])).stdout;
  const test = await help("test");
  assert.match(test, /^Choosing tests:\n {2}--filter/m);
  assert.match(test, /^Credentials:\n {2}--bearer/m);
  assert.doesNotMatch(test, /--slim-secret/);
  assert.match(await help(), /--slim-secret/);
  assert.doesNotMatch(await help("demo-server"), /--bearer/);
});

Deno.test("a mistyped command or flag gets a suggestion", async () => {
  const cases = {
    "snd hi --stream": "send",
    "task lsit": "list",
    "auth logn": "login",
    "send --strem": "--stream",
    "task list --baerer=hush": "--bearer",
  };
  for (const [line, meant] of Object.entries(cases)) {
    const { code, stderr } = await a2ash(line.split(" "));
    assert.equal(code, 2);
    assert.match(stderr, new RegExp(`did you mean "?${meant}`));
    assert.doesNotMatch(stderr, /hush/);
  }
});

Deno.test("other tools' commands work as typed", async () => {
  await using demo = await startDemoAgent({ requireAuth: true });
  await using home = await tempDir();
  async function run(line: string, stdin?: string) {
    const { code, stdout, stderr } = await a2ash(line.split(" "), { home: home.path, stdin });
    assert.equal(code, 0, `${line}: ${stderr}`);
    return stdout;
  }
  await Deno.writeTextFile(
    `${home.path}/.a2a.yaml`,
    `server-url: ${demo.url}\ntimeout: 30s\ndebug: false\ninsecure: false\noutput: yaml # or json\n` +
      "token: itk-valid-token\nauth-header: Authorization\n",
  );
  assert.match(await run("--config .a2a.yaml tasks submit hi"), /^task:\n/);
  assert.match(await run("--config .a2a.yaml config list"), /^agent-card:\n/);

  const at = `--server-url ${demo.url} --token=itk-valid-token`;
  const { tasks: [{ id, contextId }] } = JSON.parse(await run(`${at} tasks list -o=json`));
  assert.match(await run(`tasks get ${id} --history-length 5 ${at}`), /user +hi/);
  assert.match(await run(`tasks history ${contextId} ${at}`), /agent +Echo: hi/);
  assert.match(await run(`tasks submit-streaming hi --raw ${at}`), /^{"task"/);
  assert.match(await run(`agent-card ${at}`), /Demo Agent/);
  assert.match(await run(`interactive -b ${at}`, "hi\n"), /Echo: hi/);
  await run(`auth itk-valid-token --server-url ${demo.url}`);
  assert.equal((await a2ash(["auth", "wrong-token", "--server-url", demo.url])).code, 4);
  assert.match(await run("version"), /^\d+\.\d+/);

  await run(`agent add ${demo.url}`);
  const agent = `--agent ${/sha256:\w+/.exec(await run("list"))} --token itk-valid-token`;
  assert.equal(JSON.parse(await run(`get-card ${agent}`)).name, "Demo Agent");
  assert.equal(JSON.parse(await run(`get-task ${agent} ${id}`)).id, id);
  assert.match(await run(`--output yaml get-task ${agent} ${id}`), /^id: /m);
  assert.equal(await run(`send-message ${agent} --return-immediately slow`), "");
  assert.equal(await run(`send ${agent} --text --token`), "Echo: --token\n");
  await run("config set return-immediately true");
  assert.equal(await run(`send ${agent} slow`), "");
  assert.match(await run(`send ${agent} --wait story`), /\w/);
});

Deno.test("the docs list every other spelling", async () => {
  const page = await Deno.readTextFile(new URL("../../docs/other-tools.md", import.meta.url));
  const spellings = Object.keys({ ...COMMAND_ALIASES, ...FLAG_ALIASES });
  assert.deepEqual(spellings.filter((words) => !new RegExp(`\`${words}[ \`]`).test(page)), []);
});

Deno.test("completion offers commands, flags and values, and leaves files to the shell", async () => {
  async function offered(line: string) {
    const { stdout } = await a2ash(["completion", "complete", "--", ...line.split(" ")]);
    return stdout.match(/^[^\t\n]+/gm)!.join(" ");
  }
  assert.equal(await offered("-a x:1 ta"), "task tap :4");
  assert.equal(await offered("task push-config d"), "delete :4");
  assert.equal(await offered("task list --include"), "--include-history --include-artifacts :4");
  assert.equal(await offered("task list --state inp"), "input-required :4");
  assert.equal(await offered("send -o "), "text json jsonl yaml :4");
  assert.equal(await offered("send --timeout x --config ~/none.yaml -a de"), "demo :4");
  assert.equal(await offered("he"), "help :4");
  assert.equal(await offered("config get poll"), "poll-interval :4");
  assert.equal(await offered("send --file-part "), ":0");
  assert.match((await a2ash(["completion", "zsh"])).stdout, /^#compdef a2ash/);
  assert.match((await a2ash(["completion", "fish"])).stdout, /^complete -c a2ash/m);
  assert.equal((await a2ash(["completion", "tcsh"])).code, 2);
});

Deno.test("the script for bash works without the bash-completion package", async () => {
  await using home = await tempDir();
  const lines = `a2ash() { "$0" run -qA "$CLI" "$@"; }; eval "$(a2ash completion bash)"
    COMP_WORDS=(a2ash task c); COMP_CWORD=2; __a2ash_complete a2ash c task; echo "\${COMPREPLY[@]}"`;
  const { stdout } = await new Deno.Command("bash", {
    args: ["-c", lines, Deno.execPath()],
    env: { ...cleanEnv(home.path), CLI },
  }).output();
  assert.equal(new TextDecoder().decode(stdout), "cancel\n");
});
