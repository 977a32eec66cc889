import assert from "node:assert/strict";
import { Secrets } from "../../lib/protocol/secrets.ts";
import { History } from "../../repl/terminal/history.ts";

const secrets = new Secrets();
const open = (path: string) => new History(path, secrets, assert.ifError);

async function withFile(test: (path: string) => unknown) {
  const folder = await Deno.makeTempDir();
  try {
    await test(`${folder}/state/history`);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

Deno.test("history is private, and keeps multi-line inputs whole", () =>
  withFile((path) => {
    const inputs = [
      "send('渡し船')",
      "if (a) {\n  b\n}",
      "getTask({ author: 'Ann', pageToken: '2' })",
    ];
    for (const input of inputs) open(path).add(input);
    assert.deepEqual(open(path).inputs, inputs);
    assert.equal(Deno.statSync(path).mode! & 0o777, 0o600);
  }));

Deno.test("credentials that are typed as literals never reach the file", () =>
  withFile((path) => {
    const inputs = [
      `connect(url, { bearer: "hunter2" })`,
      `connect(url, {apiKey:'a\\'hunter2', basic: \`me:hunter2\`, auth: "X hunter2"})`,
      `connect(url, { headers: { "X-Api-Key": "hunter2" } })`,
      `connect("https://me:hunter2@example.com/?api_key=hunter2")`,
      `connect(url, { bearer: "hunter2 })`,
      `const accessToken: string = "hunter2"`,
      `headers.set("Cookie", "hunter2")`,
      `const h = "Bearer hunter2hunter2"`,
      `.connect example.com --bearer hunter2 --api-key=hunter2`,
    ];
    for (const input of inputs) open(path).add(input);
    assert.doesNotMatch(Deno.readTextFileSync(path), /hunter2/);
    assert.equal(open(path).inputs[0], `connect(url, { bearer: "[masked]" })`);
  }));

Deno.test("a value that becomes a credential later is taken out of the file", () =>
  withFile((path) => {
    const history = open(path);
    history.add(`const t = "opens-the-gate"`);
    open(path).add("another process");
    secrets.add("opens-the-gate");
    history.scrub();
    assert.doesNotMatch(Deno.readTextFileSync(path), /opens-the-gate/);
    assert.deepEqual(open(path).inputs, ["another process", `const t = "[masked]"`]);
  }));

Deno.test("two processes writing at once, after one that was cut short, lose nothing", () =>
  withFile(async (path) => {
    open(path).add("first");
    Deno.writeTextFileSync(path, '\n"cut sho', { append: true });
    const script = `import { History } from "${
      import.meta.resolve("../../repl/terminal/history.ts")
    }";
      const history = new History(Deno.args[0], { mask: String }, console.error);
      for (let i = 0; i < 2000; i++) history.add(Deno.args[1] + i);`;
    await Promise.all(
      ["a", "b"].map((name) =>
        new Deno.Command(Deno.execPath(), { args: ["eval", script, path, name] }).output()
      ),
    );
    assert.equal(new Set(open(path).inputs).size, 4001);
  }));
