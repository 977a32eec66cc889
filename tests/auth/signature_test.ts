import assert from "node:assert/strict";
import { generateKeyPairSync, sign } from "node:crypto";
import { AgentCard, generateAgentCardSignature } from "npm:@a2a-js/sdk@1.3.0";
import { signedForms } from "../../lib/checks/signed_forms.ts";
import { verifySignatures } from "../../lib/client/discovery/signature.ts";
import { locate } from "../../lib/client/discovery/locate.ts";
import { SessionContext } from "../../lib/client/session/context.ts";
import { cardFor, serve, serveAgent } from "../support/agents/mock.ts";
import { a2ash, tempDir } from "../support/cli.ts";

const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const KEYS = { keys: [{ ...publicKey.export({ format: "jwk" }), kid: "key-1" }] };
/** Each form writes this card differently. */
const CARD = {
  ...cardFor("https://ferry.example.com"),
  name: "Färja ⛴",
  description: "",
  capabilities: { streaming: false, extensions: [] },
};

async function signedBySdk(jku?: string) {
  const header = { alg: "ES256", typ: "JOSE", kid: "key-1", jku };
  const { signatures } = await generateAgentCardSignature(privateKey, header)(
    AgentCard.fromJSON(CARD),
  );
  return { ...CARD, signatures };
}

function signedOver(text: string, header: object = { alg: "ES256", kid: "key-1" }) {
  const encode = (it: string) =>
    new TextEncoder().encode(it).toBase64({ alphabet: "base64url", omitPadding: true });
  const head = encode(JSON.stringify(header));
  const input = new TextEncoder().encode(`${head}.${encode(text)}`);
  const signature = sign("sha256", input, { key: privateKey, dsaEncoding: "ieee-p1363" });
  return { protected: head, signature: signature.toString("base64url") };
}

async function verify(card: object) {
  const { found } = await locate(card, {});
  return await verifySignatures(found!, {
    trusted: { source: "test", ...KEYS },
    route: new SessionContext(),
  });
}

Deno.test("the specification's example has its canonical form", () => {
  const capabilities = { streaming: false, pushNotifications: false, extensions: [] };
  assert.equal(
    signedForms({ name: "Example Agent", description: "", capabilities, skills: [] })[0].text,
    '{"capabilities":{"pushNotifications":false,"streaming":false},"description":"","name":"Example Agent","skills":[]}',
  );
});

Deno.test("a signature verifies in whichever form it was made, even after a bad one", async () => {
  for (const { name, text } of signedForms(CARD)) {
    const report = await verify({ ...CARD, signatures: [signedOver("{}"), signedOver(text)] });
    assert.deepEqual(report, {
      status: "verified",
      kid: "key-1",
      keys: "test",
      form: name,
      unsigned: [],
    });
  }
});

Deno.test("what the SDKs' form leaves out is named as not covered", async () => {
  const card = { ...await signedBySdk(), url: "https://x.test", securityRequirements: [{}] };
  const report = await verify(card);
  assert.deepEqual("unsigned" in report && report.unsigned, ["$.url", "$.securityRequirements[0]"]);
});

Deno.test("a signature without a public key is never verified", async () => {
  for (const alg of ["none", "HS256"]) {
    const signatures = [signedOver(signedForms(CARD)[0].text, { alg, kid: "key-1" })];
    assert.equal((await verify({ ...CARD, signatures })).status, "unverifiable");
  }
});

Deno.test("a card that the SDK signed verifies by its jku, which gets no credentials", async () => {
  await using keys = serve(() => Response.json(KEYS));
  let card = await signedBySdk(`${keys.url}/jwks.json`);
  await using agent = serveAgent(() => undefined, () => card);
  const args = ["card", "validate", agent.url, "--bearer", "harbour-secret", "--strict"];
  const good = await a2ash(args);
  assert.equal(good.code, 0);
  assert.match(good.stdout, /signature: verified · key key-1 from .*jwks\.json · sdk form/);
  assert.deepEqual(keys.requests.map(({ headers }) => headers.has("authorization")), [false]);

  card = { ...card, version: "2.0.0" };
  const changed = await a2ash(args);
  assert.equal(changed.code, 1);
  assert.match(changed.stdout, /not verified: .*\(forms tried: specification, as-written, sdk\)/);
});

Deno.test("a remote card cannot have a key fetched from an internal host", async () => {
  await using keys = serve(() => Response.json(KEYS));
  const { found } = await locate(await signedBySdk(`${keys.url}/jwks.json`), {});
  const remote = { ...found!, url: new URL("https://ferry.example.com/card.json") };
  const report = await verifySignatures(remote, { route: new SessionContext() });
  assert.match(
    "reason" in report ? report.reason : "",
    /internal host; .*--trust-host 127\.0\.0\.1/,
  );
  assert.deepEqual(keys.requests, []);
  const allowed = await verifySignatures(remote, {
    route: new SessionContext(),
    trustHosts: ["127.0.0.1"],
  });
  assert.equal(allowed.status, "verified");
});

Deno.test("--verify-key demands a signature by that key", async () => {
  await using dir = await tempDir();
  const other = generateKeyPairSync("ec", { namedCurve: "P-256" }).publicKey;
  const files = {
    "signed.json": JSON.stringify(await signedBySdk()),
    "plain.json": JSON.stringify(CARD),
    "ours.pem": publicKey.export({ type: "spki", format: "pem" }) as string,
    "other.jwk": JSON.stringify(other.export({ format: "jwk" })),
  };
  for (const [name, text] of Object.entries(files)) {
    await Deno.writeTextFile(`${dir.path}/${name}`, text);
  }
  const cases = [
    [["signed.json", "--verify-key", "ours.pem"], 0, "verified"],
    [["signed.json", "--verify-key", "other.jwk"], 1, "unverifiable"],
    [["plain.json", "--verify-key", "ours.pem"], 1, "absent"],
    [["signed.json", "--verify-key", "plain.json"], 2, undefined],
    [["plain.json", "--verify-key", ""], 2, undefined],
    [["signed.json"], 0, "unverifiable"],
  ] as const;
  for (const [args, ...expected] of cases) {
    const { code, stdout } = await a2ash(["card", "validate", ...args, "-o", "json"], {
      home: dir.path,
    });
    assert.deepEqual([code, JSON.parse(stdout).signature?.status], expected);
  }
});

// Signed by a2a-sdk 1.4.1 and 0.3.26, with keys that were then thrown away.
for (const version of ["1.0", "0.3"]) {
  Deno.test(`a card that the Python SDK for ${version} signed verifies`, async () => {
    const base = `${import.meta.dirname}/signed/python_${version}`;
    const { code, stdout } = await a2ash([
      "card",
      "validate",
      `${base}.json`,
      "--verify-key",
      `${base}.pub`,
    ]);
    assert.equal(code, 0, stdout);
    assert.match(stdout, /signature: verified .* sdk form/);
  });
}
