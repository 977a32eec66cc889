import assert from "node:assert/strict";
import * as fc from "fast-check";
import { linesOf, placeFinder } from "../../lib/checks/json_positions.ts";
import { formatPath } from "../../lib/protocol/json.ts";
import { cardFor, serve, serveAgent } from "../support/agents/mock.ts";
import { closedPort } from "../support/servers.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const CARD = cardFor("https://ferry.example.com");

async function validate(text: string, ...flags: string[]) {
  await using dir = await tempDir();
  await Deno.writeTextFile(`${dir.path}/card.json`, text);
  return await a2ash(["card", "validate", "card.json", ...flags], { home: dir.path });
}

Deno.test("card get sums up the card, and folds the skills for test suites", async () => {
  const { code, stdout, stderr } = await a2ash(["card", "get", "demo"]);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^Demo Agent 1\.0\.0\n/);
  assert.match(stdout, /gRPC +A2A 1\.0, 0\.3 /);
  assert.match(stdout, /optional: a bearer token \(--bearer TOKEN\)/);
  assert.match(stdout, /try: book a ferry[^]*\n {2}and \d+ skills tagged "tck"/);
  assert.doesNotMatch(stdout, /tck-/);
});

Deno.test("card get -o json prints each version's card as it is served", async () => {
  const old = {
    name: "Old",
    url: "https://ferry.example.com",
    protocolVersion: "0.3.0",
    x_y: null,
  };
  await using agent = serve(({ headers }) =>
    Response.json(headers.get("a2a-version") === "0.3" ? old : CARD)
  );
  for (const [flags, card] of [[[], CARD], [["--a2a-version", "0.3"], old]] as const) {
    const { stdout } = await a2ash(["card", "get", "-a", agent.url, "-o", "json", ...flags]);
    assert.deepEqual(JSON.parse(stdout), card);
  }
});

Deno.test("card get shows a card with no usable interface, and obeys none of its text", async () => {
  const card = { ...cardFor("wss://ferry.example.com", "urn:ws"), name: "Ferry\x1b[2J" };
  await using agent = serveAgent(() => undefined, () => card);
  const { code, stdout } = await a2ash(["card", "get", agent.url]);
  assert.equal(code, 0);
  assert.match(stdout, /^Ferry\\x1b\[2J [^]*urn:ws +A2A 1\.0 +wss:/);
});

Deno.test("card get fails where there is no card", async () => {
  await using empty = serveAgent(() => undefined, () => ({}));
  const cases = [[empty.url, /names no A2A endpoint/], [
    `127.0.0.1:${closedPort()}`,
    /refused/,
  ]] as const;
  for (const [url, message] of cases) {
    const { code, stdout, stderr } = await a2ash(["card", "get", url]);
    assert.deepEqual([code, stdout], [3, ""]);
    assert.match(stderr, message);
  }
});

Deno.test("card get --extended needs credentials", async () => {
  const args = ["card", "get", "demo", "--extended"];
  assert.equal((await a2ash(args)).code, 4);
  assert.match((await a2ash([...args, "--bearer", "itk-valid-token"])).stdout, /You are signed in/);
});

Deno.test("card validate shows a fault at its line, whatever the line ends", async () => {
  const card = { ...CARD, skills: [{ ...CARD.skills[0], tags: "ferry" }] };
  const text = JSON.stringify(card, null, 2);
  const line = text.split("\n").findIndex((it) => it.includes('"tags"')) + 1;
  const { code, stdout } = await validate(`\uFEFF${text.replaceAll("\n", "\r\n")}`);
  assert.equal(code, 1);
  assert.ok(
    stdout.includes(
      `card.json:${line}:7\n   |\n${line} |       "tags": "ferry"\n   |       ^^^^^^\n`,
    ),
  );
  assert.match(stdout, /invalid · A2A 1\.0 card · 1 error\nsignature: absent/);

  const { findings: [finding], ...report } = JSON.parse(
    (await validate(text, "-o", "json")).stdout,
  );
  assert.deepEqual(report, {
    version: "1.0",
    valid: false,
    signature: { status: "absent" },
    source: "card.json",
  });
  assert.deepEqual(
    [finding.rule, finding.level, finding.path, finding.line],
    ["field-type", "error", "$.skills[0].tags", line],
  );
});

Deno.test("card validate passes a warning, unless it is strict", async () => {
  const text = JSON.stringify(cardFor("http://0.0.0.0:9999"));
  const [lax, strict] = [await validate(text), await validate(text, "--strict")];
  assert.deepEqual([lax.code, strict.code], [0, 1]);
  assert.match(lax.stdout, /^warning: .* address to listen on/);
  assert.equal((await a2ash(["card", "validate", "demo", "--strict"])).code, 0);
});

Deno.test("card validate shows a syntax error at its line, in a file or at a URL", async () => {
  const text = '{\n  "name": "Ferry Desk"\n  "version": "1"\n}';
  await using agent = serve(() => new Response(text));
  for (
    const { code, stdout } of [await validate(text), await a2ash(["card", "validate", agent.url])]
  ) {
    assert.equal(code, 1);
    assert.match(stdout, /not JSON: comma expected\n +--> .*card\.json:3:3/);
  }
});

Deno.test("card validate gives a verdict on any JSON, and names a missing file", async () => {
  for (const text of ["null", "[]", "", "[".repeat(100_000)]) {
    const { code, stdout } = await validate(text, "-o", "json");
    assert.deepEqual([code, JSON.parse(stdout).valid], [1, false]);
  }
  const { code, stderr } = await a2ash(["card", "validate", "missing.json"]);
  assert.equal(code, 2);
  assert.match(stderr, /"missing\.json": no such file/);
});

Deno.test("any member is found at its key, however the JSON is laid out", async () => {
  const key = fc.string({ unit: "binary" });
  const property = fc.property(
    key,
    key,
    fc.jsonValue(),
    fc.nat(4),
    (outer, inner, value, indent) => {
      const text = JSON.stringify({ [outer]: [value, { [inner]: value }] }, null, indent);
      const { line, column, length } = placeFinder(text)(formatPath([outer, 1, inner]));
      assert.equal(
        linesOf(text)[line - 1].slice(column - 1, column - 1 + length),
        JSON.stringify(inner),
      );
    },
  );
  await fc.assert(property, { seed: 1 });
});
