/** Finds an identity provider's endpoints, from its issuer or from an agent's card. */
import { A2ashError } from "../../protocol/error.ts";
import { elements, excerpt } from "../../protocol/json.ts";
import type { AgentCard, SecurityScheme } from "../../protocol/types.ts";
import { getJson, type Route } from "../third_party_fetch.ts";
import type { Flow, Provider } from "./types.ts";

/** The members of a provider that are URLs. */
export const PROVIDER_URLS = ["tokenUrl", "refreshUrl", "authorizationUrl", "deviceUrl"] as const;

/** Makes a provider's URL absolute, or throws if it must not be used. */
export type CheckUrl = (url: string) => string;

/** Each flow, its name on a card, the member with the URL at which it starts, and its grant type. */
const FLOWS = [
  ["client-credentials", "clientCredentials", "tokenUrl", "client_credentials"],
  ["device-code", "deviceCode", "deviceUrl", "urn:ietf:params:oauth:grant-type:device_code"],
  ["authorization-code", "authorizationCode", "authorizationUrl", "authorization_code"],
] as const;

/** RFC 8414 §2: the grant types of a provider that does not list its own. */
const DEFAULT_GRANTS = ["authorization_code", "implicit"];
/** The part of a metadata URL that is added to the issuer's (OIDC Discovery §4, RFC 8414 §3.1). */
const WELL_KNOWN = /\/\.well-known\/[^/]+/;

/** A flow that a provider offers. */
export interface OfferedFlow extends Provider {
  /** Whether the provider's metadata leaves it open, so that it is used only if asked for. */
  onRequest?: boolean;
}

/**
 * The flows that an issuer offers, by OpenID Connect discovery or else by RFC 8414.
 *
 * @throws {A2ashError} If it publishes no metadata, or the metadata is another issuer's.
 */
export async function flowsOfIssuer(issuer: URL, route: Route): Promise<OfferedFlow[]> {
  if (WELL_KNOWN.test(issuer.pathname)) return await discover(issuer, route);
  const path = issuer.pathname.replace(/\/$/, "");
  const at = (pathname: string): Promise<OfferedFlow[]> =>
    discover(new URL(issuer.origin + pathname), route);
  return await orElse(
    at(`${path}/.well-known/openid-configuration`),
    () => at(`/.well-known/oauth-authorization-server${path}`),
  ).catch((error) => {
    if (error instanceof A2ashError) error.hint ??= "check --issuer, or pass --token-url";
    throw error;
  });
}

/** Falls back on a second place for the metadata. A wrong issuer at either place is final. */
async function orElse<T>(first: Promise<T>, second: () => Promise<T>): Promise<T> {
  const isFinal = (error: unknown): boolean =>
    error instanceof A2ashError && error.code === "unauthorized";
  try {
    return await first;
  } catch (error) {
    if (isFinal(error)) throw error;
    return await second().catch((other) => Promise.reject(isFinal(other) ? other : error));
  }
}

/** The flows of a card's OAuth 2 and OpenID Connect schemes, those that it requires first. */
export async function flowsOfCard(
  card: AgentCard,
  checkUrl: CheckUrl,
  route: Route,
): Promise<OfferedFlow[]> {
  const { securitySchemes = {}, securityRequirements = [] } = card;
  const required = securityRequirements.flatMap(({ schemes = {} }) => Object.entries(schemes));
  const names = new Set([...required.map(([name]) => name), ...Object.keys(securitySchemes)]);
  const providers: OfferedFlow[] = [];
  for (const name of names) {
    const scope = required.find(([each]) => each === name)?.[1].list?.join(" ") ?? "";
    providers.push(...await flowsOfScheme(securitySchemes[name] ?? {}, scope, checkUrl, route));
  }
  return providers;
}

async function flowsOfScheme(
  { oauth2SecurityScheme: oauth2, openIdConnectSecurityScheme: oidc }: SecurityScheme,
  scope: string,
  checkUrl: CheckUrl,
  route: Route,
): Promise<OfferedFlow[]> {
  const declared = FLOWS.flatMap(([flow, member, start]): Provider[] => {
    const given = oauth2?.flows[member];
    if (!given?.tokenUrl) return [];
    const { tokenUrl, refreshUrl, authorizationUrl, deviceAuthorizationUrl: deviceUrl } = given;
    const provider = { flow, tokenUrl, refreshUrl, authorizationUrl, deviceUrl, scope };
    return provider[start] ? [provider] : [];
  });
  const metadataUrl = oidc?.openIdConnectUrl || oauth2?.oauth2MetadataUrl;
  if (declared.length > 0 || !metadataUrl) return declared;
  const url = new URL(checkUrl(metadataUrl));
  // Some cards give the issuer where its metadata's URL belongs.
  const flows = await orElse(discover(url, route), () => flowsOfIssuer(url, route));
  return flows.map((it) => ({
    ...it,
    scope: [...new Set(`${it.scope} ${scope}`.match(/\S+/g))].join(" "),
  }));
}

async function discover(url: URL, route: Route): Promise<OfferedFlow[]> {
  const metadata = await getJson(url.href, route);
  const text = (name: string): string | undefined =>
    typeof metadata[name] === "string" ? metadata[name] : undefined;
  const tokenUrl = text("token_endpoint");
  if (!tokenUrl) throw new A2ashError("unreachable", `Cannot use ${url}: it has no token_endpoint`);
  const endpoints = {
    tokenUrl,
    issuer: checkedIssuer(text("issuer"), url),
    authorizationUrl: text("authorization_endpoint"),
    deviceUrl: text("device_authorization_endpoint"),
  };
  const personalScopes = ["openid", "offline_access"]
    .filter((scope) => elements(metadata.scopes_supported).includes(scope)).join(" ");
  const listed = metadata.grant_types_supported;
  return FLOWS.flatMap(([flow, , start, grantType]): OfferedFlow[] => {
    const isSupported = elements(listed ?? DEFAULT_GRANTS).includes(grantType);
    if (!endpoints[start] || (listed && !isSupported)) return [];
    // Microsoft Entra lists no grant types, yet has them all. A device endpoint shows that one.
    const onRequest = !isSupported && flow === "client-credentials";
    const scope = flow === "client-credentials" ? "" : personalScopes;
    return [{ ...endpoints, flow, scope, onRequest }];
  });
}

/** RFC 8414 §3.3: metadata must name the issuer that it was fetched for, or it may be an impostor's. */
function checkedIssuer(issuer: string | undefined, metadataUrl: URL): string {
  const { origin, pathname } = metadataUrl;
  const expected = origin + pathname.replace(WELL_KNOWN, "").replace(/\/$/, "");
  const named = URL.parse(issuer ?? "");
  // A card may put the metadata at any path, from which only the issuer's origin can be told.
  const agrees = WELL_KNOWN.test(pathname)
    ? named?.href.replace(/\/$/, "") === expected
    : named?.origin === origin;
  if (issuer && agrees) return issuer;
  const problem = issuer ? `it is for the issuer ${excerpt(issuer, 200)}` : "it names no issuer";
  throw new A2ashError("unauthorized", `Cannot use ${metadataUrl} for ${expected}: ${problem}`, {
    hint: "if you trust that provider, pass its issuer with --issuer, or use --token-url",
  });
}

/**
 * The flow to use: the one that is asked for; else client credentials if there is a secret; else
 * the device code, which needs no browser on this machine; else the authorization code.
 *
 * @throws {A2ashError} If none fits.
 */
export function chooseFlow(
  offered: OfferedFlow[],
  asked: Flow | undefined,
  secret: boolean,
): Provider {
  const usable = FLOWS.map(([flow]) => flow)
    .filter((flow) => (asked ?? flow) === flow && (secret || flow !== "client-credentials"));
  const open = offered.filter(({ flow, onRequest }) => !onRequest || flow === asked);
  const [chosen] = usable.flatMap((flow) => open.filter((each) => each.flow === flow));
  if (chosen) {
    const { onRequest: _, ...provider } = chosen;
    return provider;
  }
  const names = [...new Set(open.map(({ flow }) => flow))];
  if (
    names.includes("client-credentials") && (asked ?? "client-credentials") === "client-credentials"
  ) {
    throw new A2ashError("usage", "Cannot log in with client credentials: there is no secret", {
      hint: "pass --client-secret, or set A2ACLI_CLIENT_SECRET",
    });
  }
  const others = names.length > 0 ? `only ${names.join(", ")}` : "none that a2ash knows";
  throw new A2ashError("usage", `Cannot log in with ${asked ?? "any flow"}: there is ${others}`, {
    hint: offered.some(({ onRequest }) => onRequest)
      ? "the provider lists no grant types; if it has client credentials, pass --flow client-credentials"
      : "pick one of those with --flow, or name the identity provider with --issuer",
  });
}

/**
 * The first URL of a provider that differs from the stored login's. A kind of URL that the login
 * lacks is accepted on the origin of its token endpoint.
 */
export function unpinnedUrl(provider: Provider, pinned: Provider): string | undefined {
  const home = `${new URL(pinned.tokenUrl).origin}/`;
  const differs = (name: typeof PROVIDER_URLS[number]): boolean =>
    pinned[name] ? provider[name] !== pinned[name] : !provider[name]?.startsWith(home);
  return PROVIDER_URLS.filter(differs).map((name) => provider[name]).find(Boolean);
}
