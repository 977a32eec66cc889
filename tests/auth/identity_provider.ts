/** A real identity provider, and an agent that believes its tokens. */
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";
import { answer, cardFor, rpcError, said, serve } from "../support/agents/mock.ts";

export const CLIENT_SECRET = "robot secret+of/the_harbour";
const DEVICE_CODE = "urn:ietf:params:oauth:grant-type:device_code";
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({
  format: "jwk",
});

/** The client "robot" has a secret. "person" is public, so its refresh tokens work only once. */
export async function identityProvider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const lives = ["AccessToken", "ClientCredentials", "DeviceCode", "Grant", "IdToken"];
  const provider = new Provider(url, {
    clients: [{
      client_id: "robot",
      client_secret: CLIENT_SECRET,
      grant_types: ["client_credentials"],
      response_types: [],
    }, {
      client_id: "person",
      application_type: "native",
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token", DEVICE_CODE],
      redirect_uris: ["http://127.0.0.1/callback"],
    }],
    scopes: ["openid", "offline_access", "ferry"],
    features: { clientCredentials: { enabled: true }, deviceFlow: { enabled: true } },
    jwks: { keys: [key] },
    ttl: Object.fromEntries(
      [...lives, "Interaction", "RefreshToken", "Session"].map((it) => [it, 600]),
    ),
  });
  const grants: Record<string, string>[] = [];
  // deno-lint-ignore no-explicit-any
  provider.on("grant.success", ({ oidc }: any) => grants.push(oidc.body));
  // deno-lint-ignore no-explicit-any
  provider.use(async (context: any, next: () => Promise<void>) => {
    await next();
    if (context.body?.device_code) context.body.interval = 0.05;
  });
  server.on("request", provider.callback());
  return {
    url,
    /** The parameters of each grant that it has made. */
    grants,
    find: async (token: string) =>
      await provider.AccessToken.find(token) ?? await provider.ClientCredentials.find(token),
    [Symbol.dispose]() {
      server.close().closeAllConnections();
    },
  };
}

export type IdentityProvider = Awaited<ReturnType<typeof identityProvider>>;

/** An agent that answers a send with the caller's client id and scope. With no scheme, its card is guarded. */
export function guardedAgent(idp: IdentityProvider, scheme?: () => object) {
  const revoked = new Set<string>();
  const tokens: string[] = [];
  const server = serve(async (seen) => {
    const token = seen.headers.get("authorization")?.replace("Bearer ", "") ?? "";
    if (token) tokens.push(token);
    const caller = token && !revoked.has(token) && await idp.find(token);
    if (seen.method === "GET" && (scheme || caller)) {
      return Response.json({
        ...cardFor(seen.url.href.replace(/\/\.well-known.*/, "")),
        ...scheme && {
          securitySchemes: { sso: scheme() },
          securityRequirements: [{ schemes: { sso: { list: ["ferry"] } } }],
        },
      });
    }
    if (!caller) return new Response("Who are you?", { status: 401 });
    return seen.body.method === "GetTask"
      ? rpcError(seen, -32001, "Task not found")
      : answer(seen, { message: said(`${caller.clientId}: ${caller.scope}`) });
  });
  return { ...server, tokens, revokeAll: () => tokens.forEach((token) => revoked.add(token)) };
}

/** Does what a person would in a browser: follows each redirect, and submits each form. */
export async function browse(start: string, { refuse = false } = {}) {
  const cookies = new Map<string, string>();
  let [url, body] = [start, undefined as URLSearchParams | undefined];
  while (true) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      body,
      headers,
      redirect: "manual",
    });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    const page = await response.text();
    const cancel = refuse ? /href="([^"]+\/abort)"/.exec(page)?.[1] : undefined;
    const link = response.headers.get("location") ?? cancel;
    const next = link ?? /<form[^>]* action="([^"]+)"/.exec(page)?.[1];
    if (!next) return page;
    const fields = [...page.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)];
    const typed = [...fields.map(([, name, value]) => [name, value]), ["login", "ann"], [
      "password",
      "x",
    ]];
    [url, body] = [new URL(next, url).href, link ? undefined : new URLSearchParams(typed)];
  }
}
