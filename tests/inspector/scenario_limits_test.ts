/** What a scenario from the inspector's page cannot do. */
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { type Ability, ALL_ABILITIES } from "../../lib/client/session/context.ts";
import { Session } from "../../lib/client/session/session.ts";
import { Hono } from "../../lib/deps/hono.ts";
import { api } from "../../repl/inspector/server/api.ts";
import { Workbench } from "../../repl/inspector/server/workbench.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { tempDir } from "../support/cli.ts";

/** A workbench connected to an agent that keeps every body that it is sent. */
async function setUp(abilities: readonly Ability[]) {
  const stack = new AsyncDisposableStack();
  const received: string[] = [];
  const agent = stack.use(serveAgent((seen) => {
    received.push(JSON.stringify(seen.body));
    return answer(seen, { task: task("COMPLETED", "Done") });
  }));
  const workbench = stack.use(new Workbench(stack.use(new Session({ abilities }))));
  const app = new Hono().use((c, next) => (c.set("workbench", workbench), next())).route("/", api);
  const post = (path: string, json: unknown) =>
    app.request(path, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(json),
    });
  const { id } = await (await post("/agents", { address: agent.url })).json();
  while (workbench.session.agents.length === 0) await delay(5);

  return {
    received,
    mistakes: async (text: string) =>
      (await (await post("/tests/check", { text })).json()).mistakes.map(({ message }) => message),
    /** The Markdown report of a scenario, or the reason why it was refused. */
    async run(text: string) {
      const started = await post(`/tests/${id}/scenarios`, { text });
      if (!started.ok) return (await started.json()).message;
      while (true) {
        const report = await app.request(`/tests/${id}/report?kind=scenarios&format=markdown`);
        if (report.ok) return await report.text();
        await delay(5);
      }
    },
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
}

Deno.test("a page's scenario reads no file, nor learns that one exists, even on the user's machine", async () => {
  await using dir = await tempDir();
  await using page = await setUp(ALL_ABILITIES);
  const path = `${dir.path}/private.yaml`;
  await Deno.writeTextFile(path, "name: Private\nsteps: [{ send: private words }]");
  for (const file of [path, `${dir.path}/missing.yaml`, `file://${path}`]) {
    const scenarios = [
      `include: ["${file}"]`,
      `name: A\nsteps: [{ send: [{ file: "${file}" }] }]`,
      `name: A\nvariables: { f: "${file}" }\nsteps: [{ send: [{ file: "{{f}}" }] }]`,
      `name: A\nsteps: [{ send: Hi, expect: { data: { schema: { $ref: "${file}" } } } }]`,
      `name: A\nmocks: { w: { port: 0, file: "${file}" } }\nsteps: [{ send: Hi }]`,
      `name: A\nmocks: { w: { port: 0, card: "${file}", replies: [{ say: Hi }] } }\nsteps: [{ send: Hi }]`,
    ];
    for (const text of scenarios) assert.match(await page.run(text), /may not read files/, text);
    assert.match((await page.mistakes(scenarios[1])).join(), /may not read files/);
  }
  assert.deepEqual(page.received, []);
  assert.match(await page.run("name: A\nsteps: [{ send: Hello }]"), /PASSED/);
});

Deno.test("a page's scenario reads a variable only if its session may", async () => {
  const scenarios = [
    'name: A\nsteps: [{ send: "{{env.PATH}}" }]',
    'name: A\nvariables: { p: "{{env.PATH}}" }\nsteps: [{ send: "{{p}}" }]',
  ];
  await using hosted = await setUp([]);
  for (const text of scenarios) {
    assert.match(await hosted.run(text), /may not read environment variables/);
  }
  assert.deepEqual(hosted.received, []);
  await using local = await setUp(["variables"]);
  assert.match(await local.run(scenarios[0]), /PASSED/);
});

Deno.test("a scenario past the size limit is refused", async () => {
  await using page = await setUp([]);
  const padded = (size: number) => "name: A\nsteps: [{ send: Hello }]\n#".padEnd(size, "x");
  assert.match(await page.run(padded(2 ** 18)), /PASSED/);
  assert.match(await page.run(padded(2 ** 18 + 1)), /more than 256 KiB/);
});
