import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isSecretName, Secrets } from "../../lib/protocol/secrets.ts";
import { TrafficLog } from "../../lib/wire/traffic/log.ts";
import { connect } from "../../mod.ts";
import { answer, chunk, events, said, serveAgent, status, task } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const TOKEN = "sk-live-Zq8Xw3Vb7Nm2Kj5Hg9Fd4R";
const STREAM = { operation: "other", request: { method: "POST", url: "", headers: {} } };
const SEEDED = { seed: 13, numRuns: 200 };

function secretsOf(...values) {
  const secrets = new Secrets();
  secrets.add(...values);
  return secrets;
}

Deno.test("a name is a credential's only if it says so", () => {
  const secret = ["Authorization", "X-API-Key", "x-goog-api-key", "apiKey", "access_token", "sig"];
  for (const name of [...secret, "Ocp-Apim-Subscription-Key", "set-cookie", "DB_PASSWORD_PROD"]) {
    assert.ok(isSecretName(name, "harbour"), name);
  }
  const open = ["X-Max-Tokens", "X-Partition-Key", "Idempotency-Key", "X-Token-Limit", "pageToken"];
  for (const name of [...open, "X-Auth-Mode", "X-Tokenizer", "X-Secretary", "token_url"]) {
    assert.ok(!isSecretName(name, TOKEN), name);
  }
  assert.deepEqual([TOKEN, "blue"].map((it) => isSecretName("X-Token-V2", it)), [true, false]);
});

Deno.test("a switch is not masked, and each cookie that may be a credential is", () => {
  const secrets = new Secrets();
  secrets.addHeader("X-Require-Auth", "true");
  secrets.addHeader("Cookie", `theme=dark; sid=${TOKEN}`);
  assert.equal(secrets.mask(`true, dark, ${TOKEN}`), "true, dark, [masked]");
});

Deno.test("masked JSON is still JSON, and has lost the secret", () => {
  const secret = fc.constantFrom(
    "100000",
    "true",
    "null",
    "nabcdef",
    'a","b":"c',
    "u00e9xy",
    TOKEN,
  );
  fc.assert(
    fc.property(secret, fc.jsonValue(), fc.constantFrom(0, 2), (secret, other, indent) => {
      const sample = [other, secret, 100000, -100000.5, true, null, "\nabcdef", { a: "a", b: "c" }];
      const masked = JSON.parse(secretsOf(secret).maskSeries(JSON.stringify(sample, null, indent)));
      assert.equal(masked[1], "[masked]");
      assert.deepEqual(masked.slice(4), sample.slice(4));
    }),
    SEEDED,
  );
});

Deno.test("however a credential is cut up, none of it is kept", () => {
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: TOKEN.length - 1 }), { maxLength: 29 });
  fc.assert(
    fc.property(cuts, (cuts) => {
      const ends = [0, ...cuts.sort((a, b) => a - b), TOKEN.length];
      const pieces = ends.slice(1).map((end, index) => TOKEN.slice(ends[index], end));
      pieces[0] = `It is ${pieces[0]}`;
      pieces.push(`${pieces.pop()}, I think`);
      const sent = pieces.flatMap((text) => [{ id: "e", text }, { text: "…" }]);
      const secrets = secretsOf(TOKEN);
      const log = new TrafficLog(secrets);
      const exchange = log.begin(STREAM);
      // A page of the log is packed somewhere among the pieces.
      log.stream(exchange, [{ text: " ".repeat(2 ** 17 - 150 * cuts.length) }]);
      for (const it of sent) log.stream(exchange, [{ text: JSON.stringify(it) }]);
      const logged = exchange.events.slice(1).map(({ text }) => JSON.parse(text));
      const body = JSON.parse(secretsOf(TOKEN).maskSeries(JSON.stringify(sent)));
      for (const masked of [logged, body, secrets.maskData(sent)]) {
        const text = masked.map(({ text }) => text).join("").replace(/…|\[masked]/g, "");
        assert.equal(text, "It is , I think");
      }
    }),
    SEEDED,
  );
});

Deno.test("each copy of a credential's start is masked, and no word that only ends alike", () => {
  const masked = (...texts) => secretsOf(TOKEN).maskData(texts).join("|");
  const rest = TOKEN.slice(3);
  assert.equal(masked("sk-", "sk-", rest), "[masked]|[masked]|[masked]");
  assert.equal(masked("cats", "is s", "k-", rest), "cats|is [masked]|[masked]|[masked]");
  assert.equal(masked("a task", "-l", "ist"), "a task|-l|ist");
});

Deno.test("of the tokens that were replaced, only the latest are kept", async () => {
  await using server = serveAgent((seen) => answer(seen, { task: task("COMPLETED") }));
  let count = 0;
  const bearer = () => `${++count}-Zq8Xw3Vb7Nm2-${count}.`;
  // The second token is also a header's value, and so stays in use.
  const headers = { "x-secret": "2-Zq8Xw3Vb7Nm2-2." };
  await using agent = await connect(server.url, { bearer, headers });
  const { credentials } = agent.connection;
  const request = { method: "POST", url: server.url, headers: {} };
  while (count < 1050) await credentials.sign(request, agent.card);
  const tokens = [2, 1, 100, count].map((n) => `${n}-Zq8Xw3Vb7Nm2-${n}.`);
  assert.deepEqual(
    tokens.map((token) => agent.session.secrets.mask(token) !== token),
    [true, false, true, true],
  );
});

Deno.test("texts that never give six characters of a credential are left alone", () => {
  const piece = fc.constantFrom("s", "k", "sk", "sk-", "-l", "ask-l", " ", '"', "\\", "e-Zq", "4R");
  const texts = fc.array(fc.array(piece, { maxLength: 3 }).map((it) => it.join("")));
  fc.assert(
    fc.property(texts, (texts) => {
      const secrets = secretsOf(TOKEN);
      const log = new TrafficLog(secrets);
      const exchange = log.begin(STREAM);
      const sent = texts.map((text) => JSON.stringify({ text }));
      for (const text of sent) log.stream(exchange, [{ text }]);
      assert.deepEqual(exchange.events.map(({ text }) => text), sent);
      assert.equal(secrets.maskData(texts), texts);
    }),
    SEEDED,
  );
});

Deno.test("a text that ends in a credential's first word is left alone", () => {
  const data = { id: "stream-stored", text: "Keep it secret" };
  assert.equal(secretsOf("stored-4f9a1c77e2", "secret-token-123").maskData(data), data);
});

Deno.test("a credential in pieces is in no saved file", async () => {
  await using home = await tempDir();
  const pieces = TOKEN.match(/.{1,4}/g);
  await using server = serveAgent((seen) =>
    events(seen, [
      { task: task("WORKING") },
      ...pieces.flatMap((it) => [chunk(it, true), status("WORKING", said("Typing"))]),
      status("COMPLETED"),
    ])
  );
  const expect = "{ task: { artifacts: [{ parts: { equals: [] } }] } }";
  await Deno.writeTextFile(
    `${home.path}/s.yaml`,
    `steps: [{ send: hi, stream: true, expect: ${expect} }]`,
  );
  const files = ["x.har", "x.html", "r.html", "r.xml"];
  const flags = [
    "--har",
    "x.har",
    "--trace",
    "x.html",
    "--report",
    "html=r.html",
    "--report",
    "junit=r.xml",
  ];
  const args = ["test", "s.yaml", "-a", server.url, "--bearer", TOKEN, ...flags];
  const { code, stdout } = await a2ash(args, { home: home.path });
  assert.equal(code, 1);
  for (const text of [stdout, ...files.map((it) => Deno.readTextFileSync(`${home.path}/${it}`))]) {
    assert.deepEqual(pieces.slice(0, -1).filter((piece) => text.includes(piece)), []);
  }
});

Deno.test("an answer loses a long credential, but keeps a word that is also a password", async () => {
  const text = `reset my password to ${TOKEN}`;
  await using server = serveAgent((seen) => answer(seen, { task: task("COMPLETED", text) }));
  const args = ["send", "-a", server.url, "hi", "--basic", "admin:password", "--api-key", TOKEN];
  for (const format of ["text", "json", "yaml"]) {
    const { stdout, stderr } = await a2ash([...args, "-o", format, "--debug"]);
    assert.match(stdout, /reset my password to \[masked]/);
    assert.match(stderr, /reset my \[masked] to \[masked]/);
  }
});

Deno.test("an answer loses a short credential that is no word", () => {
  const [words, others] = [["password", "test-key", "123456", "v2"], ["s3cr3t99", "p@ssword"]];
  const { forAnswers } = secretsOf(...words, ...others);
  assert.deepEqual(words.map((it) => forAnswers.mask(it)), words);
  assert.deepEqual(others.map((it) => forAnswers.mask(it)), ["[masked]", "[masked]"]);
});

Deno.test("each of many similar credentials is masked, however it is escaped", () => {
  const secrets = new Secrets();
  const tokens = Array.from({ length: 300 }, (_, n) => `head.${n}/é+tail`);
  for (const token of tokens) {
    secrets.add(token);
    assert.equal(secrets.mask(`a${token}b ${encodeURIComponent(token)}`), "a[masked]b [masked]");
  }
  assert.equal(secrets.mask(tokens.join()), tokens.map(() => "[masked]").join());
  assert.equal(secrets.mask("head.1 tail"), "head.1 tail");
});
