// The command line against each agent, on every interface that it offers.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { connect } from "../../mod.ts";
import { AGENT_NAMES, startAgent } from "./agents.ts";

const CLI = fileURLToPath(import.meta.resolve("../../cli.ts"));

function scenario(answer: string): string {
  return `name: Book a ferry
steps:
  - send: Book a ferry
    expect: { state: input-required, text: { contains: pier } }
  - send: North
    stream: true
    expect:
      state: completed
      text: { contains: ${answer} }
`;
}

for (const name of AGENT_NAMES) {
  Deno.test(`send, eval and test work on ${name}`, async (t) => {
    await using server = await startAgent(name, { style: "question" });
    await using agent = await connect(server.url);
    const cwd = await Deno.makeTempDir();
    await using _folder = { [Symbol.asyncDispose]: () => Deno.remove(cwd, { recursive: true }) };
    await Deno.writeTextFile(`${cwd}/true.yaml`, scenario("North"));
    await Deno.writeTextFile(`${cwd}/false.yaml`, scenario("South"));

    for (const { binding, version } of agent.endpoints) {
      const a2ash = async (...args: string[]) => {
        const flags = ["-a", server.url, "--transport", binding, "--a2a-version", version];
        const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
          args: ["run", "-A", CLI, ...args, ...flags],
          env: { NO_COLOR: "1", XDG_CONFIG_HOME: cwd, XDG_STATE_HOME: cwd },
          cwd,
        }).output();
        const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
        return { code, out, err };
      };

      await t.step(`send on ${binding} ${version}`, async () => {
        const { code, out, err } = await a2ash("send", "Book a ferry");
        assert.deepEqual([code, out], [0, "Which pier?\n"], err);
        const [, taskId] = err.match(/--task-id (\S+)/)!;
        const [, contextId] = err.match(/--context-id (\S+)/) ?? [];
        const context = contextId ? ["--context-id", contextId] : [];
        const done = await a2ash("send", "North", "--stream", "--task-id", taskId, ...context);
        assert.deepEqual([done.code, done.out], [0, "You said: North\n"], done.err);
      });

      await t.step(`eval on ${binding} ${version}`, async () => {
        const { code, out, err } = await a2ash(
          "eval",
          'await send("Hi"); (await reply("North")).text',
        );
        assert.deepEqual([code, out], [0, "You said: North\n"], err);
      });

      await t.step(`test on ${binding} ${version}`, async () => {
        const passed = await a2ash("test", "true.yaml");
        assert.equal(passed.code, 0, passed.out + passed.err);
        const failed = await a2ash("test", "false.yaml");
        assert.equal(failed.code, 1, failed.out + failed.err);
        assert.match(failed.out + failed.err, /false\.yaml:9:/);
      });
    }
  });
}
