import assert from "node:assert/strict";
import { mock } from "node:test";
import { GRANTS } from "../../lib/auth/oauth/grants.ts";
import { planLogin } from "../../lib/auth/oauth/login.ts";
import { Deadline } from "../../lib/net/deadline.ts";
import { routeOf } from "../../lib/settings/stored_login.ts";
import { serve } from "../support/agents/mock.ts";

const OPENID = "/.well-known/openid-configuration";
const RFC_8414 = "/.well-known/oauth-authorization-server";

/** Plans a login at a provider that serves its metadata, with some changes, at one path. */
async function plan(changes, { at = OPENID, issuer = "", ...choices } = {}) {
  await using provider = serve(({ url: { origin, pathname } }) =>
    pathname !== at ? undefined : Response.json({
      issuer: origin + issuer,
      token_endpoint: `${origin}/token`,
      authorization_endpoint: `${origin}/authorize`,
      ...changes(origin),
    })
  );
  const client = { clientId: "robot", clientSecret: "its-secret", issuer: provider.url + issuer };
  return await planLogin({ ...client, ...choices }, { route: routeOf({}) });
}

Deno.test("metadata for another issuer is refused (RFC 8414 §3.3)", async () => {
  for (const at of [OPENID, RFC_8414]) {
    for (const issuerOf of [() => "https://id.example.test", (it) => `${it}/other`, () => null]) {
      await assert.rejects(plan((origin) => ({ issuer: issuerOf(origin) }), { at }), {
        code: "unauthorized",
        message: /issuer/,
      });
    }
  }
  await plan((origin) => ({ issuer: `${origin}/` }));
  await plan(() => ({}), { issuer: "/realm", at: `/realm${OPENID}` });
  await plan(() => ({}), { issuer: "/realm", at: `${RFC_8414}/realm` });
});

Deno.test("a provider that lists no grant types has the authorization code (RFC 8414 §2)", async () => {
  const flowOf = async (grants, flow) =>
    (await plan(() => ({ grant_types_supported: grants }), { flow })).flow;
  assert.equal(await flowOf(undefined), "authorization-code");
  assert.equal(await flowOf(undefined, "client-credentials"), "client-credentials");
  assert.equal(await flowOf(["authorization_code", "client_credentials"]), "client-credentials");
  await assert.rejects(flowOf(["client_credentials"], "authorization-code"), { code: "usage" });
  await assert.rejects(flowOf(["authorization_code"], "client-credentials"), { code: "usage" });
});

/** Logs in by device code at a provider that gives these errors first, and gives the pauses. */
async function pausesAfter(...errors) {
  await using provider = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => {
      const offer = { device_code: "d", user_code: "u", verification_uri: url, expires_in: 600 };
      if (url.endsWith("/device")) return Response.json({ ...offer, interval: 2 });
      const error = errors.shift();
      if (error === 502) return new Response("Bad Gateway", { status: 502 });
      return error
        ? Response.json({ error }, { status: 400 })
        : Response.json({ access_token: "the-token", token_type: "Bearer" });
    },
  );
  const origin = `http://127.0.0.1:${provider.addr.port}`;
  const sleep = mock.method(Deadline.prototype, "sleep", () => Promise.resolve());
  try {
    const { accessToken } = await GRANTS["device-code"]({
      registration: { clientId: "c", deviceUrl: `${origin}/device`, tokenUrl: `${origin}/token` },
      route: routeOf({}),
      prompt() {},
    });
    assert.equal(accessToken, "the-token");
    return sleep.mock.calls.map((it) => it.arguments[0]);
  } finally {
    sleep.mock.restore();
  }
}

Deno.test("each slow_down adds five seconds to every later poll (RFC 8628 §3.5)", async () => {
  assert.deepEqual(
    await pausesAfter("authorization_pending", "slow_down", "authorization_pending", "slow_down"),
    [2e3, 2e3, 7e3, 7e3, 12e3],
  );
});

Deno.test("a device login outlasts a few polls that do not get through", async () => {
  assert.deepEqual(
    await pausesAfter(502, 502, 502, "authorization_pending", 502),
    [2e3, 7e3, 12e3, 17e3, 17e3, 22e3],
  );
  await assert.rejects(pausesAfter(502, 502, 502, 502), { code: "unreachable", message: /502/ });
});

Deno.test("a login survives the harmless deviations of real providers", async () => {
  const page = "https://id.example.test/device";
  const offer = { device_code: "d", user_code: "u", verification_url: page, expires_in: 600 };
  const deviations = [
    { refresh_token: null, expires_in: null },
    { refresh_token: "", error: "" },
    { scope: ["read"] },
    { token_type: undefined },
  ];
  for (const deviation of deviations) {
    await using provider = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      ({ url }) =>
        url.endsWith("/device")
          ? Response.json({ ...offer, interval: "0.001" })
          : Response.json({ access_token: "the-token", token_type: "Bearer", ...deviation }),
    );
    const origin = `http://127.0.0.1:${provider.addr.port}`;
    const prompt = mock.fn();
    const { accessToken, refreshToken } = await GRANTS["device-code"]({
      registration: { clientId: "c", deviceUrl: `${origin}/device`, tokenUrl: `${origin}/token` },
      route: routeOf({}),
      prompt,
    });
    assert.deepEqual([accessToken, refreshToken], ["the-token", undefined]);
    assert.deepEqual(prompt.mock.calls[0].arguments, [page, "u"]);
  }
});

Deno.test("a login that was stopped does not wait for the browser", async () => {
  const login = GRANTS["authorization-code"]({
    registration: { clientId: "c", authorizationUrl: "https://id.example.test/authorize" },
    route: { ...routeOf({}), signal: AbortSignal.abort() },
    prompt() {},
  });
  await assert.rejects(login, { name: "AbortError" });
});
