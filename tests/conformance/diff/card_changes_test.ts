import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addressChanges } from "../../../conformance/diff/address_changes.ts";
import { cardChanges } from "../../../conformance/diff/card_changes.ts";
import {
  legacyUrlChanges,
  withLegacyInterfaces,
} from "../../../conformance/diff/legacy_interfaces.ts";
import { cardFromText } from "../../../lib/client/discovery/fetch_card.ts";
import { cardFor } from "../../support/agents/mock.ts";

const BASE = cardFor("https://agent.example/rpc");
const [RPC] = BASE.supportedInterfaces;
const [TIMES] = BASE.skills;
const read = (changes: object) =>
  withLegacyInterfaces(cardFromText(JSON.stringify({ ...BASE, ...changes }))).card;
const compare = (old: object, next: object, deployments?: boolean) =>
  cardChanges(read(old), read(next), deployments)
    .map(({ breaking, subject, change }) => `${breaking ? "!" : ""}${subject} ${change}`);

const extension = (required?: boolean) => (
  { capabilities: { streaming: true, extensions: [{ uri: "urn:tides", required }] } }
);
const key = (name: string) => ({ apiKeySecurityScheme: { location: "header", name } });
const flow = { tokenUrl: "https://id.example/token", scopes: {} };
const securitySchemes = {
  key: key("X-Key"),
  token: { httpAuthSecurityScheme: { scheme: "Bearer" } },
  oauth: { oauth2SecurityScheme: { flows: { clientCredentials: flow } } },
};
/** A card on which each of `ways` lets a caller in. A way maps schemes to their scopes. */
const guarded = (...ways: Record<string, string[]>[]) => ({
  securitySchemes,
  securityRequirements: ways.map((way) => ({
    schemes: Object.fromEntries(Object.entries(way).map(([name, list]) => [name, { list }])),
  })),
});

const V03 = { supportedInterfaces: undefined, url: RPC.url, protocolVersion: "0.3.0" };
const HYBRID = { ...V03, supportedInterfaces: [RPC] };
const signIn = (pkceRequired: boolean) => ({
  securitySchemes: {
    login: { oauth2SecurityScheme: { flows: { authorizationCode: { ...flow, pkceRequired } } } },
  },
});

/** The old card, the new one, and the changes. A breaking change begins with `!`. */
const CASES: Record<string, [object, object, string[]]> = {
  "new wording breaks nothing": [{}, {
    description: "Boats.",
    version: "2.0.0",
    skills: [{ ...TIMES, name: "Timetable" }],
  }, ['skill "times": name has changed', "description has changed", "version has changed"]],
  "a skill under another id is lost": [{}, { skills: [{ ...TIMES, id: "when" }] }, [
    '!skill "times" is gone',
    'skill "when" is new',
  ]],
  "a lost version of a binding breaks its callers": [
    { supportedInterfaces: [RPC, { ...RPC, protocolVersion: "0.3" }] },
    { supportedInterfaces: [{ ...RPC, protocolBinding: "jsonrpc", protocolVersion: "1.0.1" }] },
    ["!interface JSON-RPC 0.3 is gone"],
  ],
  "a 0.3 card that adds 1.0 beside its url": [V03, HYBRID, ["interface JSON-RPC 1.0 is new"]],
  "a card that drops the url which 0.3 clients read": [HYBRID, {}, [
    "!interface JSON-RPC 0.3 is gone",
  ]],
  "a lost capability of 0.3": [{ ...V03, capabilities: { stateTransitionHistory: true } }, {
    ...V03,
    capabilities: {},
  }, ["!capability stateTransitionHistory is gone"]],
  "an address that is a placeholder": [{}, cardFor("${PUBLIC_URL}/rpc"), [
    "!interface JSON-RPC 1.0: address has changed",
  ]],
  "an address that has lost its host": [{}, cardFor("http://:8080"), [
    "!interface JSON-RPC 1.0: address has changed",
  ]],
  "one tenant fewer": [{ supportedInterfaces: [RPC, { ...RPC, tenant: "north" }] }, {}, [
    "!interface JSON-RPC 1.0: tenant has changed",
  ]],
  "a flow that comes to require PKCE": [signIn(false), signIn(true), [
    "!OAuth flow authorizationCode now requires PKCE",
    'security scheme "login": definition has changed',
  ]],
  "a mode that moves from the defaults to the skills": [{ defaultInputModes: ["text", "json"] }, {
    defaultInputModes: ["text"],
    skills: [{ ...TIMES, inputModes: ["text/plain", "application/json"] }],
  }, ["default input mode application/json is gone"]],
  "a new address does not": [{}, cardFor("https://new.example/rpc"), [
    "interface JSON-RPC 1.0: address has changed",
  ]],
  "a lost capability": [{}, { capabilities: { pushNotifications: true } }, [
    "!capability streaming is gone",
    "capability pushNotifications is new",
  ]],
  "an optional extension": [{}, extension(), ["extension urn:tides is new"]],
  "a required extension": [{}, extension(true), ["!extension urn:tides is new, and required"]],
  "an extension that becomes required": [extension(false), extension(true), [
    "!extension urn:tides is now required",
  ]],
  "a lost extension": [extension(), {}, ["!extension urn:tides is gone"]],
  "a mode that a wider one covers is not lost": [
    { defaultInputModes: ["text", "image/PNG; q=1"] },
    { defaultInputModes: ["image/*", "text/plain"] },
    ["default input mode image/* is new"],
  ],
  "a narrower mode": [{ defaultOutputModes: ["image/*"] }, { defaultOutputModes: ["image/png"] }, [
    "!default output mode image/* is gone",
  ]],
  "a skill that overrides the default modes": [{}, {
    skills: [{ ...TIMES, inputModes: ["application/json"] }],
  }, [
    '!skill "times": input mode text/plain is gone',
    'skill "times": input mode application/json is new',
  ]],
  "a first credential": [guarded(), guarded({ token: [] }), [
    "!credentials are now required: a bearer token",
  ]],
  "an optional credential": [guarded(), guarded({ token: [] }, {}), []],
  "another way in": [guarded({ token: [] }), guarded({ key: [] }, { token: [] }), [
    "credentials may now be an API key in the header x-key",
  ]],
  "a further scope": [guarded({ oauth: [] }), guarded({ oauth: ["book"] }), [
    "!credentials must now be an OAuth 2 token and the scope book; an OAuth 2 token is no longer enough",
  ]],
  "a renamed scheme": [guarded({ key: [] }), {
    ...guarded({ pass: [] }),
    securitySchemes: { ...securitySchemes, pass: key("x-key") },
  }, ['security scheme "pass" is new']],
  "a key in another header": [guarded({ key: [] }), {
    ...guarded({ key: [] }),
    securitySchemes: { ...securitySchemes, key: key("X-Pass") },
  }, [
    "!credentials must now be an API key in the header x-pass; an API key in the header x-key is no longer enough",
    'security scheme "key": definition has changed',
  ]],
  "a lost OAuth flow": [guarded({ oauth: [] }), {
    ...guarded({ oauth: [] }),
    securitySchemes: {
      ...securitySchemes,
      oauth: { oauth2SecurityScheme: { flows: { deviceCode: flow } } },
    },
  }, [
    "!OAuth flow clientCredentials is gone",
    'security scheme "oauth": definition has changed',
  ]],
  "an OAuth flow that is lost as its scheme is renamed": [guarded({ oauth: [] }), {
    ...guarded({ login: [] }),
    securitySchemes: { login: { oauth2SecurityScheme: { flows: { deviceCode: flow } } } },
  }, [
    "!OAuth flow clientCredentials is gone",
    ...["key", "token", "oauth"].map((name) => `security scheme "${name}" is gone`),
    'security scheme "login" is new',
  ]],
  "a flow of a scheme that lets nobody in": [guarded({ key: [] }), {
    ...guarded({ key: [] }),
    securitySchemes: {
      ...securitySchemes,
      oauth: { oauth2SecurityScheme: { flows: { deviceCode: flow } } },
    },
  }, ['security scheme "oauth": definition has changed']],
  "an interface that has lost its address": [{}, cardFor(""), ["!interface JSON-RPC 1.0 is gone"]],
  "an OAuth token is also a bearer token": [guarded({ oauth: [] }), guarded({ token: [] }), [
    "credentials may now be a bearer token",
  ]],
  "a bearer token need not come from OAuth": [guarded({ token: [] }), guarded({ oauth: [] }), [
    "!credentials must now be an OAuth 2 token; a bearer token is no longer enough",
  ]],
  "OAuth that becomes OpenID Connect": [guarded({ oauth: ["book"] }), {
    ...guarded({ oauth: ["book"] }),
    securitySchemes: {
      ...securitySchemes,
      oauth: { openIdConnectSecurityScheme: { openIdConnectUrl: "https://id.example" } },
    },
  }, ['security scheme "oauth": definition has changed']],
  "a skill that drops its own credential": [
    {
      ...guarded({ key: [] }),
      skills: [{ ...TIMES, securityRequirements: [{ schemes: { token: {} } }] }],
    },
    guarded({ key: [] }),
    ['skill "times": credentials may now be an API key in the header x-key'],
  ],
  "one of two skills with the same id": [{ skills: [{ ...TIMES, name: "A" }, TIMES] }, {}, [
    '!skill "times" (number 2) is gone',
  ]],
  "a skill's own credential": [guarded(), {
    ...guarded(),
    skills: [{ ...TIMES, securityRequirements: [{ schemes: { token: {} } }] }],
  }, ['!skill "times": credentials are now required: a bearer token']],
};

for (const [name, [old, next, expected]] of Object.entries(CASES)) {
  Deno.test(`cards: ${name}`, () => assert.deepEqual(compare(old, next), expected));
}

Deno.test("two deployments may differ in host and port, but a new path is shown", () => {
  assert.deepEqual(compare({}, cardFor("http://localhost:1/rpc/"), true), []);
  assert.equal(compare({}, cardFor("http://localhost:1/v2"), true).length, 1);
});

Deno.test("an address that the card's callers cannot reach is breaking", () => {
  const served = (source: string | undefined, url: string) => (
    { ...cardFromText(JSON.stringify(cardFor(url))), url: source ? new URL(source) : undefined }
  );
  const old = served("https://agent.example", "https://agent.example/rpc");
  const cases = [
    ["https://new.example", "http://localhost:9999/", true],
    ["https://new.example", "http://0.0.0.0:8080/", true],
    ["https://new.example", "http://agent:8080/", true],
    ["http://new.svc", "http://127.0.0.1:8080/", true],
    ["http://new.svc", "http://agent:8080/", false],
    ["https://new.example", "https://api.example/", false],
    ["http://localhost:9999", "http://localhost:9999/", false],
    [undefined, "http://localhost:9999/", false],
  ] as const;
  for (const [source, url, breaking] of cases) {
    const next = served(source, url);
    assert.equal(addressChanges(old, next).length, Number(breaking), `${url} on ${source}`);
    assert.deepEqual(addressChanges(next, next), []);
  }
});

Deno.test("a card of 0.3 is compared by what it means, not by its layout", () => {
  const both = { supportedInterfaces: [RPC, { ...RPC, protocolVersion: "0.3" }] };
  assert.deepEqual(compare(V03, both), ["interface JSON-RPC 1.0 is new"]);
});

Deno.test("a lost url breaks 0.3 clients, unless they get a card of their own", async () => {
  const found = (changes: object) => cardFromText(JSON.stringify({ ...BASE, ...changes }));
  const old = found(V03);
  const next = found({ supportedInterfaces: [RPC, { ...RPC, protocolVersion: "0.3" }] });
  assert.equal((await legacyUrlChanges(old, next, () => Promise.resolve(next)))[0].breaking, true);
  assert.deepEqual(await legacyUrlChanges(old, next, () => Promise.resolve(old)), []);
});

Deno.test("a card does not differ from itself, in whatever order it lists things", async () => {
  const cards = Object.values(CASES).flatMap(([old, next]) => [old, next]);
  const reversed = (card: object) =>
    JSON.parse(JSON.stringify(card), (_, value) => Array.isArray(value) ? value.reverse() : value);
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...cards)), (parts) => {
      const card = JSON.parse(JSON.stringify(Object.assign({}, ...parts)));
      assert.deepEqual(compare(card, reversed(card)), []);
    }),
    { seed: 20 },
  );
});
