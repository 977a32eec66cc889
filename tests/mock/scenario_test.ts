import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Session } from "../../lib/client/session/session.ts";
import { loadUnsaved } from "../../conformance/loader/load.ts";
import { runTests } from "../../conformance/engine.ts";
import { connect, runScenarios, startMock } from "../../mod.ts";
import { tempDir } from "../support/cli.ts";
import { closedPort } from "../support/servers.ts";

/** An agent that sends each line of a message to the worker, with its own caller's token on "leak". */
function startPlanner(port: number) {
  return startMock({
    name: "Planner",
    replies: [async ({ text, headers: { authorization } }) => {
      const answers = [];
      for (const line of text.split("\n")) {
        const auth = line.includes("leak") ? authorization : undefined;
        await using worker = await connect(`127.0.0.1:${port}`, { auth });
        const input = [line, { data: { length: line.length } }];
        answers.push((await worker.send(input, { metadata: { from: "planner" } })).text);
      }
      return answers.join(", ");
    }],
  });
}

/** Runs a scenario file, in which PORT is the worker's. It gives each test's outcome and failure. */
async function run(text: string, files: Record<string, string> = {}, transports?: "all") {
  const port = closedPort();
  await using folder = await tempDir();
  for (const [name, content] of Object.entries({ ...files, "flow.yaml": text })) {
    await Deno.writeTextFile(join(folder.path, name), content.replaceAll("PORT", `${port}`));
  }
  await using planner = await startPlanner(port);
  await using agent = await connect(planner.url, { bearer: "harbour-light" });
  const result = await runScenarios(agent, folder.path, { transports });
  assert.doesNotMatch(JSON.stringify(result), /harbour-light/);
  return result.bindings.flatMap(({ tests }) => tests).map(({ outcome, failure }) => {
    const place = failure?.position &&
      `${failure.position.file.split("/").at(-1)}:${failure.position.line}`;
    return [outcome, place, failure?.message, failure?.hint].filter(Boolean).join(" | ");
  });
}

const WORKER = "replies:\n  - when: { text: { contains: USD } }\n    say: 90 EUR\n";
const withWorker = (...tests: string[]) =>
  run(
    `mocks:\n  worker: { port: PORT, file: worker.mock.yaml }\ntests:\n${
      tests.map((steps) => `  - steps: [${steps}]\n`).join("")
    }`,
    { "worker.mock.yaml": WORKER },
  );

Deno.test("received passes on what was sent, and fails on anything else", async () => {
  const sent = (received: string, text = "100 USD") =>
    `{ send: "${text}" }, { received: { by: worker, timeout: 20ms, ${received} } }`;
  const noToken = "headers: { Authorization: { absent: true } }";
  const outcomes = await withWorker(
    sent(`count: 1, text: 100 USD, data: { length: 7 }, metadata: { from: planner }, ${noToken}`),
    sent("count: 1, text: { contains: 200 }", "100 USD\\n200 USD"),
    sent("count: 0, text: { contains: GBP }"),
    sent("count: 0, headers: { authorization: { exists: true } }"),
    sent("count: 1", "1 USD\\n2 USD"),
    sent("text: { contains: GBP }"),
    sent(noToken, "1 USD\\nleak USD"),
    sent("count: 0, headers: { authorization: { contains: harbour } }", "leak USD"),
    sent("count: 0, data: { amount: 1 }"),
    "{ received: { by: worker, timeout: 20ms } }",
  );
  assert.deepEqual(outcomes.slice(0, 4), ["pass", "pass", "pass", "pass"]);
  const expected = [
    /^fail \| flow.yaml:8 \| worker got 2 messages: "1 USD", "2 USD"/,
    /^fail \| flow.yaml:9 \| got "100 USD"/,
    /^fail \| flow.yaml:10 \| got "Bearer \[masked]"/,
    /^fail \| flow.yaml:11 \| worker got such a message: "leak USD"/,
    /^error \| flow.yaml:12 \| Cannot evaluate/,
    /^fail \| flow.yaml:13 \| worker got no message/,
  ];
  expected.forEach((pattern, index) => assert.match(outcomes[4 + index], pattern));
});

Deno.test("a message that no reply fits fails the test, even if every step passes", async () => {
  const [outcome] = await withWorker("{ send: 100 usd }");
  assert.match(outcome, /^fail \| worker.mock.yaml:2 \| .*no reply that fits.*"100 usd".*nearest/);
});

Deno.test("tests take turns on a port, and each sees only its own messages", async () => {
  const test = (n: number) => `
  - mocks: { worker: { port: "{{port}}", replies: [{ wait: 10ms, say: "{{word}} ${n}" }] } }
    trials: 2
    steps:
      - { send: "${n}", expect: { text: Answer ${n} } }
      - received: { by: worker, count: 1 }
  - steps: [{ send: stray, expect: { state: failed } }]`;
  const text = `variables: { port: PORT, word: Answer }\ntests:${[1, 2, 3].map(test).join("")}`;
  assert.deepEqual(await run(text, {}, "all"), Array(12).fill("pass"));
});

Deno.test("mistakes in mocks are reported at their lines, before any test runs", async () => {
  const text = `mocks:
  worker: { file: worker.mock.yaml }
  both: { file: absent.yaml, replies: [{ say: a }] }
steps:
  - received: { by: wroker, text: { contians: a } }
`;
  const worker = "replies:\n  - { say: a, http: 503 }\n  - { say: b }\n";
  const { message } = await run(text, { "worker.mock.yaml": worker }).catch((error) => error);
  const lines = message.split("\n").map((line: string) => line.replace(/^\S*\//, ""));
  for (
    const expected of [
      'flow.yaml:3:3: A mock needs exactly one of "file" and "replies"',
      'flow.yaml:5:21: Unknown mock "wroker" (did you mean "worker"?)',
      'flow.yaml:5:37: Unknown operator "contians"',
      'worker.mock.yaml:2:15: "http" cannot come after "say"',
      "worker.mock.yaml:3:5: This reply is never used",
    ]
  ) assert.ok(lines.some((line: string) => line.startsWith(expected)), `${expected}\n${message}`);
});

Deno.test("a port that is taken, or a session that may open none, is an error", async () => {
  await using other = await startMock({ replies: [{ say: "Hello" }] });
  const text = (port: unknown) =>
    `mocks: { worker: { port: ${port}, replies: [{ say: a }] } }\nsteps: [{ send: hi }]`;
  assert.match((await run(text(new URL(other.url).port)))[0], /^error.*in use.*the real agent/);

  await using hosted = new Session();
  const agent = await hosted.open(other.url);
  const { bindings } = await runTests(agent, "scenarios", await loadUnsaved(text(0)), {});
  assert.match(bindings[0].tests[0].failure!.message, /may not listen on a port/);
  assert.equal(other.received.length, 0);
});

Deno.test("a clean message does not hide one that a step forbids", async () => {
  const noSecret = "{ received: { by: worker, text: { not: { contains: secret } } } }";
  const outcomes = await withWorker(
    `{ send: "1 USD\\nsecret USD" }, ${noSecret}`,
    `{ send: "1 USD\\n2 USD" }, ${noSecret}`,
  );
  assert.deepEqual(outcomes, ['fail | flow.yaml:4 | got "secret USD"', "pass"]);
});

Deno.test("with a timeout, received notices a message that comes after the answer", async () => {
  let late;
  await using planner = await startMock({
    replies: [({ text: url }) => {
      late = delay(50).then(async () => {
        await using worker = await connect(url);
        await worker.send("late");
      }).catch(() => {});
      return "done";
    }],
  });
  await using agent = await connect(planner.url);
  const tests = await loadUnsaved(`mocks: { worker: { replies: [{ say: ok }] } }
steps: [{ send: "{{mocks.worker.url}}" }, { received: { by: worker, count: 0, timeout: 20s } }]`);
  const { bindings } = await runTests(agent, "scenarios", tests, {});
  await late;
  assert.match(bindings[0].tests[0].failure.message, /got such a message: "late"/);
});

Deno.test("the request's metadata does not hide the same key in the message's", async () => {
  await using planner = await startMock({
    replies: [async ({ text: url }) => {
      await using worker = await connect(url);
      const message = { messageId: "m", role: "ROLE_USER", parts: [{ text: "hi" }] };
      await worker.call("send_message", {
        message: { ...message, metadata: { user: "secret" } },
        metadata: { user: "anonymous" },
      });
      return "done";
    }],
  });
  await using agent = await connect(planner.url);
  for (const keys of ["count: 0, metadata: { user: secret }", "metadata: { user: anonymous }"]) {
    const tests = await loadUnsaved(`mocks: { worker: { replies: [{ say: ok }] } }
steps: [{ send: "{{mocks.worker.url}}" }, { received: { by: worker, ${keys} } }]`);
    const { bindings } = await runTests(agent, "scenarios", tests, {});
    assert.match(bindings[0].tests[0].failure.message, /got such a message|got "secret"/);
  }
});
