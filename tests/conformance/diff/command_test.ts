import assert from "node:assert/strict";
import { answer, cardFor, serveAgent, task } from "../../support/agents/mock.ts";
import { a2ash, tempDir } from "../../support/cli.ts";
import { closedPort } from "../../support/servers.ts";

const SCENARIOS = `
tests:
  - name: Departure
    steps:
      - send: When?
        expect: { text: { contains: nine } }
  - name: Price
    steps:
      - send: How much?
        expect: { text: { contains: EUR } }
`;

/** An agent that answers each question with its text, after a call of a tool as ADK reports one. */
function agent(answers: Record<string, string>, tool = "read_timetable", card = {}) {
  return serveAgent((seen) => {
    const done = task("COMPLETED", answers[seen.body.params.message?.parts[0].text]);
    const data = { id: crypto.randomUUID(), name: tool, args: { pier: "North" } };
    const call = { artifactId: "call", parts: [{ data, metadata: { adk_type: "function_call" } }] };
    return answer(seen, { task: { ...done, artifacts: [call, ...done.artifacts ?? []] } });
  }, (origin) => ({ ...cardFor(origin), capabilities: {}, ...card }));
}

async function diff(args: string[], files: Record<string, string> = {}) {
  await using home = await tempDir();
  for (const [name, text] of Object.entries({ "flow.yaml": SCENARIOS, ...files })) {
    await Deno.writeTextFile(`${home.path}/${name}`, text);
  }
  return await a2ash(["diff", ...args], { home: home.path });
}

const GOOD = { "When?": "At nine.", "How much?": "5 EUR" };

Deno.test("other wording and other tools are shown side by side, and do not fail", async () => {
  await using old = agent(GOOD);
  await using next = agent({ ...GOOD, "When?": "It sails at nine." }, "search");
  const { code, stdout } = await diff([old.url, next.url, "flow.yaml"]);
  assert.equal(code, 0);
  assert.match(stdout, /The cards do not differ/);
  assert.match(stdout, /tools +read_timetable \{"pier":"North"\} +search \{"pier":"North"\}/);
  assert.match(stdout, /answer +At nine\. +It sails at nine\.\n +time +\d+ ms +\d+ ms/);
  assert.match(stdout, /COMPATIBLE/);
});

Deno.test("a test that newly fails exits 1, and one that always failed does not", async () => {
  await using good = agent(GOOD);
  await using bad = agent({ ...GOOD, "How much?": "Free" });
  const run = async (old: string, next: string) => {
    const { code, stdout } = await diff([old, next, "flow.yaml", "-o", "json"]);
    const { tests } = JSON.parse(stdout);
    return { code, tests, statuses: tests.map(({ status }) => status) };
  };
  const { code, statuses, tests: [departure, price] } = await run(good.url, bad.url);
  assert.deepEqual([code, statuses], [1, ["passes", "newly-fails"]]);
  assert.deepEqual([departure.answersDiffer, price.answersDiffer, price.toolsDiffer], [
    false,
    true,
    false,
  ]);
  assert.equal(price.new.answers[0].text, "Free");
  for (const [next, status] of [[bad, "still-fails"], [good, "newly-passes"]] as const) {
    const { code, statuses } = await run(bad.url, next.url);
    assert.deepEqual([code, statuses], [0, ["passes", status]]);
  }
});

Deno.test("a comparison in which no test passes is inconclusive", async () => {
  await using broken = agent({});
  for (const flags of [[], ["--filter", "nothing"]]) {
    const { code, stdout } = await diff([broken.url, broken.url, "flow.yaml", ...flags]);
    assert.deepEqual([code, /INCONCLUSIVE/.test(stdout)], [1, true]);
  }
});

Deno.test("an old agent that fails every test does not excuse the new one's failures", async () => {
  await using old = agent({});
  await using next = agent({ ...GOOD, "How much?": "Free" });
  const { code, stdout, stderr } = await diff([old.url, next.url, "flow.yaml"]);
  assert.equal(code, 1, stdout + stderr);
  assert.match(stdout, /INCONCLUSIVE: the old agent gave nothing to compare 1 failing test with/);
});

Deno.test("two card files are compared without a connection, however they were saved", async () => {
  const card = cardFor(`http://127.0.0.1:${closedPort()}`);
  const files = {
    "old.json": `\ufeff${JSON.stringify(card, null, 2).replaceAll("\n", "\r\n")}`,
    "new.json": JSON.stringify({ ...card, skills: [] }),
  };
  const lost = await diff(["old.json", "new.json"], files);
  assert.deepEqual([lost.code, /BREAKING +skill "times" is gone/.test(lost.stdout)], [1, true]);
  assert.equal((await diff(["new.json", "old.json"], files)).code, 0);
});

Deno.test("an agent's text stays text in a terminal and in Markdown, and no credential is shown", async () => {
  const token = "a-long-token-that-the-agent-echoes";
  const hostile = `nine | <img src=x> @all \x1b[2J ${token}`;
  await using old = agent(GOOD);
  await using next = agent({ ...GOOD, "When?": hostile }, "search", { description: hostile });
  const args = [old.url, next.url, "flow.yaml", "--bearer", token];
  const [text, markdown] = [await diff(args), await diff([...args, "--markdown"])];
  for (const { stdout } of [text, markdown]) {
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("a-long"), stdout);
  }
  assert.match(markdown.stdout, /^# ✅ COMPATIBLE/);
  assert.match(markdown.stdout, /\| answer \| At nine\. \| nine \\\| \\<img src=x\\> @&#8288;all/);
});

Deno.test("long answers are shown from where they begin to differ", async () => {
  const opening = "The ferry leaves at nine. ".repeat(20);
  await using old = agent({ ...GOOD, "When?": `${opening}From the north pier.` });
  await using next = agent({ ...GOOD, "When?": `${opening}From the south pier.` });
  assert.match(
    (await diff([old.url, next.url, "flow.yaml"])).stdout,
    /north pier\. +….*south pier/,
  );
});

Deno.test("a comparison that could show nothing is refused", async () => {
  await using old = agent(GOOD);
  await using copy = agent({}, "search", {
    supportedInterfaces: cardFor(old.url).supportedInterfaces,
  });
  const gone = `127.0.0.1:${closedPort()}`;
  const cases = [
    [["a.json", "a.json"], 2, /names no A2A endpoint/],
    [[old.url, old.url, "-e", old.url], 2, /both would be the same agent/],
    [[old.url, copy.url, "flow.yaml"], 2, /both cards lead to/],
    [[old.url, ""], 2, /name is empty/],
    [[old.url, copy.url, "-a", old.url], 2, /Cannot use -a with diff/],
    [[old.url, copy.url, "--tag", "smoke"], 2, /with no scenarios/],
    [[old.url, gone], 3, /connection was refused/],
  ] as const;
  for (const [args, status, message] of cases) {
    const { code, stderr } = await diff([...args], { "a.json": '{"name":"a package"}' });
    assert.deepEqual([code, message.test(stderr)], [status, true], stderr);
  }
});

Deno.test("a breaking change on the card is shown even if it stops the scenarios", async () => {
  await using old = agent(GOOD);
  await using next = serveAgent(() => new Response("", { status: 401 }), (origin) => ({
    ...cardFor(origin),
    securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
    securityRequirements: [{ schemes: { token: {} } }],
  }));
  const { code, stdout, stderr } = await diff([old.url, next.url, "flow.yaml"]);
  assert.equal(code, 1);
  assert.match(stdout, /BREAKING +credentials are now required/);
  assert.match(stderr, /scenarios were not compared.*401/);
});

Deno.test("the reason for a failure is shown whole, though the answer is cut", async () => {
  const words = `${"It depends. ".repeat(6)}Ask`;
  await using good = agent(GOOD);
  await using bad = agent({ ...GOOD, "How much?": words });
  for (const format of [[], ["--markdown"]]) {
    const { stdout } = await diff([good.url, bad.url, "flow.yaml", ...format]);
    assert.ok(stdout.includes(`new: got "${words}"`), stdout);
    assert.match(stdout, /Ask" \\?\(flow\.yaml:.*10\\?\)/);
  }
});

Deno.test("a card can come through a pipe, which can be read only once", async () => {
  await using old = agent(GOOD);
  await using next = agent(GOOD);
  await using home = await tempDir();
  await Deno.writeTextFile(`${home.path}/flow.yaml`, SCENARIOS);
  const stdin = JSON.stringify({ ...cardFor(old.url), capabilities: {} });
  const args = ["diff", "/dev/stdin", next.url, "flow.yaml"];
  const { code, stdout, stderr } = await a2ash(args, { home: home.path, stdin });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /PASSES +Price/);
});
