// Real agents on each framework, through the library, send, chat and scenarios.
import assert from "node:assert/strict";
import { connect } from "../../mod.ts";
import { a2ash } from "../support/cli.ts";
import { startFramework } from "./frameworks.ts";

const THOUGHT = "The rate is 0.9, so maybe 41 is wrong.";
const [ARGS, RESULT] = [{ amount: 100, to: "EUR" }, { amount: 90, currency: "EUR" }];
const WHOLE_CALL = { args: ARGS, result: RESULT };
const ADK = { thinks: true, send: WHOLE_CALL, stream: WHOLE_CALL, tokens: 210 };

/**
 * Each agent, with what it reports of the `convert` call when it is sent to and when it streams.
 */
const AGENTS = [
  { start: ["adk"], ...ADK },
  { start: ["adk", "--tokens"], ...ADK },
  { start: ["adk", "--new-executor", "--tokens"], ...ADK },
  { start: ["langgraph"], send: { result: RESULT }, stream: { result: RESULT } },
  { start: ["strands"] },
  { start: ["strands", "--artifacts"] },
  { start: ["agno"], thinks: true, send: { args: ARGS }, stream: { args: ARGS }, tokens: 70 },
  { start: ["mastra"], send: WHOLE_CALL },
  { start: ["microsoft"], approves: false },
];

for (const { start, thinks = false, approves = true, tokens, ...reported } of AGENTS) {
  Deno.test(start.join(" "), async (t) => {
    await using server = await startFramework(...start);
    await using agent = await connect(server.url);
    const cwd = await Deno.makeTempDir();
    await using _folder = { [Symbol.asyncDispose]: () => Deno.remove(cwd, { recursive: true }) };
    const cli = (args, stdin) => a2ash([...args, "-a", server.url], { cwd, stdin });

    for (const how of ["send", "stream"]) {
      await t.step(`${how} gives the answer alone, and the steps`, async () => {
        const result = await agent[how]("convert 100 USD");
        assert.deepEqual([result.text.trim(), result.data], ["That is 90 EUR.", undefined]);
        const calls = result.tools.filter(({ name }) => name === "convert");
        assert.deepEqual(
          calls.map(({ args, result }) => ({ args, result })),
          reported[how] ? [{ args: undefined, result: undefined, ...reported[how] }] : [],
        );
        const texts = result.steps.flatMap(({ text }) => text ?? []);
        assert.equal(texts.filter((text) => text === THOUGHT).length, thinks ? 1 : 0);
        assert.doesNotMatch(texts.join(), /90 EUR/);
        if (how === "stream") assert.equal(result.usage?.total, tokens);
        if (how === "stream" && start[0] === "adk") {
          assert.equal(result.steps.find(({ name }) => name === "convert").author, "fx_worker");
        }
      });
    }

    await t.step("send --stream prints the answer once, and the steps on stderr", async () => {
      const { code, stdout, stderr } = await cli(["send", "--stream", "convert 100 USD"]);
      assert.deepEqual([code, stdout], [0, "That is 90 EUR.\n"], stderr);
      assert.doesNotMatch(stderr, /That/);
      assert.equal(stderr.includes(THOUGHT), thinks, stderr);
      assert.equal(stderr.includes("← convert"), Boolean(reported.stream), stderr);
    });
    if (!approves) return;

    await t.step("the library approves and denies", async () => {
      assert.match((await (await agent.send("book 14A")).approve()).text, /14A is booked/);
      assert.match((await (await agent.stream("book 14A")).deny()).text, /Nothing was booked/);
    });

    await t.step("send's hint approves as printed", async () => {
      const { stderr } = await cli(["send", "book 14A"]);
      assert.match(stderr, /^Approve .*"seat": "14A".*\?$/m);
      const { stdout } = await a2ash(/^To approve: a2ash (.*)/m.exec(stderr)[1].split(" "));
      assert.equal(stdout, "Seat 14A is booked.\n");
    });

    await t.step("a chat approves and denies, and what it saves replays", async () => {
      const lines =
        "convert 100 USD\n/new\nbook 14A\n/approve\n/new\nbook 14A\n/deny\n/save chat\n";
      const { code, stdout, stderr } = await cli(["chat"], lines);
      assert.equal(code, 0, stderr);
      assert.match(stdout, /90 EUR[^]*14A is booked[^]*Nothing was booked/);
      const saved = await Deno.readTextFile(`${cwd}/chat.yaml`);
      assert.match(saved, /approve: true[^]*approve: false/);
      assert.equal(saved.includes("- name: convert"), Boolean(reported.stream), saved);
      const replay = await cli(["test", "chat.yaml"]);
      assert.equal(replay.code, 0, replay.stdout + replay.stderr);
    });

    await t.step("a scenario's verdict on tools is right", async () => {
      const verdict = async (expect, send = "convert 100 USD") => {
        const steps = [{ send, stream: true, expect }];
        await Deno.writeTextFile(`${cwd}/tools.json`, JSON.stringify({ name: "Tools", steps }));
        return (await cli(["test", "tools.json"])).code === 0;
      };
      assert.equal(
        await verdict({ called: ["convert"], not_called: ["refund"] }),
        Boolean(reported.stream),
      );
      assert.equal(await verdict({ not_called: ["convert"] }), false);
      assert.equal(await verdict({ not_called: ["convert"] }, "hello"), Boolean(reported.stream));
    });
  });
}
