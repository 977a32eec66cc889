/** Finds an identity provider's endpoints, from its issuer or from an agent's card. */
import { A2ashError } from "../../protocol/error.ts";
import { elements } from "../../protocol/json.ts";
import type { AgentCard, SecurityScheme } from "../../protocol/types.ts";
import { getJson, type Route } from "../third_party_fetch.ts";
import type { Flow, Provider } from "./token_store.ts";

/** The members of a provider that are URLs. */
export const PROVIDER_URLS = ["tokenUrl", "refreshUrl", "authorizationUrl", "deviceUrl"] as const;

/** Gives a URL in full, or throws if it must not be used. */
export type Vet = (url: string) => string;

/** Each flow's name on a card, and the member with the URL at which it starts. */
const FLOWS = [
  ["client-credentials", "clientCredentials", "tokenUrl"],
  ["device-code", "deviceCode", "deviceUrl"],
  ["authorization-code", "authorizationCode", "authorizationUrl"],
] as const;

/**
 * The flows that an issuer offers, by OpenID Connect discovery or else by RFC 8414.
 *
 * @throws {A2ashError} If it publishes no metadata.
 */
export async function flowsOfIssuer(issuer: URL, route: Route): Promise<Provider[]> {
  if (issuer.pathname.includes("/.well-known/")) return await discover(issuer.href, route);
  const [origin, path] = [issuer.origin, issuer.pathname.replace(/\/$/, "")];
  try {
    return await discover(`${origin}${path}/.well-known/openid-configuration`, route);
  } catch (error) {
    if (error instanceof A2ashError) error.hint ??= "check --issuer, or pass --token-url";
    return await discover(`${origin}/.well-known/oauth-authorization-server${path}`, route)
      .catch(() => Promise.reject(error));
  }
}

/** The flows of a card's OAuth 2 and OpenID Connect schemes, those that it requires first. */
export async function flowsOfCard(card: AgentCard, vet: Vet, route: Route): Promise<Provider[]> {
  const { securitySchemes = {}, securityRequirements = [] } = card;
  const required = securityRequirements.flatMap(({ schemes = {} }) => Object.entries(schemes));
  const names = new Set([...required.map(([name]) => name), ...Object.keys(securitySchemes)]);
  const providers: Provider[] = [];
  for (const name of names) {
    const scope = required.find(([each]) => each === name)?.[1].list?.join(" ") ?? "";
    providers.push(...await flowsOfScheme(securitySchemes[name] ?? {}, scope, vet, route));
  }
  return providers;
}

async function flowsOfScheme(
  { oauth2SecurityScheme: oauth2, openIdConnectSecurityScheme: oidc }: SecurityScheme,
  scope: string,
  vet: Vet,
  route: Route,
): Promise<Provider[]> {
  const declared = FLOWS.flatMap(([flow, member, start]): Provider[] => {
    const given = oauth2?.flows[member];
    if (!given?.tokenUrl) return [];
    const { tokenUrl, refreshUrl, authorizationUrl, deviceAuthorizationUrl: deviceUrl } = given;
    const provider = { flow, tokenUrl, refreshUrl, authorizationUrl, deviceUrl, scope };
    return provider[start] ? [provider] : [];
  });
  const metadataUrl = oidc?.openIdConnectUrl || oauth2?.oauth2MetadataUrl;
  if (declared.length > 0 || !metadataUrl) return declared;
  const url = new URL(vet(metadataUrl));
  // Some cards give the issuer where its metadata's URL belongs.
  const flows = await discover(url.href, route).catch(() => flowsOfIssuer(url, route));
  return flows.map((it) => ({
    ...it,
    scope: [...new Set(`${it.scope} ${scope}`.match(/\S+/g))].join(" "),
  }));
}

async function discover(url: string, route: Route): Promise<Provider[]> {
  const metadata = await getJson(url, route);
  const text = (name: string): string | undefined =>
    typeof metadata[name] === "string" ? metadata[name] : undefined;
  const tokenUrl = text("token_endpoint");
  if (!tokenUrl) throw new A2ashError("unreachable", `Cannot use ${url}: it has no token_endpoint`);
  const endpoints = {
    tokenUrl,
    issuer: text("issuer"),
    authorizationUrl: text("authorization_endpoint"),
    deviceUrl: text("device_authorization_endpoint"),
  };
  const personal = ["openid", "offline_access"]
    .filter((scope) => elements(metadata.scopes_supported).includes(scope)).join(" ");
  const grants = elements(metadata.grant_types_supported ?? ["client_credentials"]);
  return FLOWS.filter(([flow, , start]) =>
    endpoints[start] && (flow !== "client-credentials" || grants.includes("client_credentials"))
  )
    .map(([flow]) => ({
      ...endpoints,
      flow,
      scope: flow === "client-credentials" ? "" : personal,
    }));
}

/**
 * The flow to use: the one that is asked for; else client credentials if there is a secret; else
 * the device code, which needs no browser on this machine; else the authorization code.
 *
 * @throws {A2ashError} If none fits.
 */
export function chooseFlow(
  offered: Provider[],
  asked: Flow | undefined,
  secret: boolean,
): Provider {
  const usable = FLOWS.map(([flow]) => flow)
    .filter((flow) => (asked ?? flow) === flow && (secret || flow !== "client-credentials"));
  const [chosen] = usable.flatMap((flow) => offered.filter((each) => each.flow === flow));
  if (chosen) return chosen;
  const names = [...new Set(offered.map(({ flow }) => flow))];
  if (
    names.includes("client-credentials") && (asked ?? "client-credentials") === "client-credentials"
  ) {
    throw new A2ashError("usage", "Cannot log in with client credentials: there is no secret", {
      hint: "pass --client-secret, or set A2ACLI_CLIENT_SECRET",
    });
  }
  const others = names.length > 0 ? `only ${names.join(", ")}` : "none that a2ash knows";
  throw new A2ashError("usage", `Cannot log in with ${asked ?? "any flow"}: there is ${others}`, {
    hint: "pick one of those with --flow, or name the identity provider with --issuer",
  });
}

/** The first URL of a provider that a login has not pinned, if there is one. */
export function unpinnedUrl(provider: Provider, pinned: Provider): string | undefined {
  const home = `${new URL(pinned.tokenUrl).origin}/`;
  const strays = (name: typeof PROVIDER_URLS[number]): boolean =>
    pinned[name] ? provider[name] !== pinned[name] : !provider[name]?.startsWith(home);
  return PROVIDER_URLS.filter(strays).map((name) => provider[name]).find(Boolean);
}
