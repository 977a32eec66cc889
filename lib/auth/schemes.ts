/** What a card's security schemes ask of a caller, in words. */
import type { AgentCard, SecurityScheme } from "../protocol/types.ts";

/** What one security scheme asks for. */
export interface Demand {
  /** Such as `a bearer token`. */
  wants: string;
  /** The flags that give it; absent where `auth login` does. */
  flags?: string;
}

/** What a security scheme asks for, and the flags that give it. */
export function demandOf(scheme: SecurityScheme): Demand {
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http } = scheme;
  if (key) {
    return { wants: `an API key in the ${key.location} ${key.name}`, flags: "--api-key KEY" };
  }
  if (/^bearer$/i.test(http?.scheme ?? "")) {
    return { wants: "a bearer token", flags: "--bearer TOKEN" };
  }
  if (/^basic$/i.test(http?.scheme ?? "")) {
    return { wants: "HTTP Basic", flags: "--basic USER:PASSWORD" };
  }
  if (http) return { wants: `HTTP ${http.scheme}`, flags: "--auth VALUE" };
  if (scheme.oauth2SecurityScheme) return { wants: "an OAuth 2 token" };
  if (scheme.openIdConnectSecurityScheme) return { wants: "an OpenID Connect login" };
  if (scheme.mtlsSecurityScheme) {
    return { wants: "a client certificate", flags: "--cert FILE --key FILE" };
  }
  return { wants: "a scheme that A2A does not define", flags: "--auth VALUE" };
}

/** Whether a card demands credentials: it has requirements, and none of them is empty. */
export function requiresCredentials({ securityRequirements = [] }: AgentCard): boolean {
  return securityRequirements.length > 0 &&
    securityRequirements.every(({ schemes = {} }) => Object.keys(schemes).length > 0);
}

/**
 * The ways to authenticate, each a list of schemes to be used together: the card's requirements
 * or, if it has none, each scheme alone.
 */
export function waysIn({ securitySchemes = {}, securityRequirements = [] }: AgentCard): Demand[][] {
  const declared = (name: string): boolean => Object.hasOwn(securitySchemes, name);
  const required = securityRequirements
    .map(({ schemes = {} }) => Object.keys(schemes).filter(declared))
    .filter((names) => names.length > 0);
  const ways = required.length > 0 ? required : Object.keys(securitySchemes).map((name) => [name]);
  return ways.map((names) => names.map((name) => demandOf(securitySchemes[name])));
}

/**
 * The scheme in which to send an API key. A card may define several and require only some, so the
 * requirement that is best met wins: the card's own before its skills', and then one for which
 * `headers`, which are sent anyway, hold the other credentials.
 */
export function apiKeySchemeOf(
  { securitySchemes = {}, securityRequirements = [], skills }: AgentCard,
  headers: Record<string, string>,
): SecurityScheme["apiKeySecurityScheme"] {
  const isSent = ({ apiKeySecurityScheme: key, mtlsSecurityScheme }: SecurityScheme): boolean =>
    !mtlsSecurityScheme && Object.hasOwn(headers, key?.name.toLowerCase() ?? "authorization");
  const groups = [
    securityRequirements,
    skills.flatMap((skill) => skill.securityRequirements ?? []),
    Object.keys(securitySchemes).map((name) => ({ schemes: { [name]: {} } })),
  ];
  for (const requirements of groups) {
    const [best] = requirements
      .map(({ schemes = {} }) => Object.keys(schemes).map((name) => securitySchemes[name] ?? {}))
      .map((schemes) => schemes.filter((scheme) => !isSent(scheme)))
      .filter((missing) => missing.some((scheme) => scheme.apiKeySecurityScheme?.name))
      .sort((a, b) => a.length - b.length);
    if (best) return best.find((scheme) => scheme.apiKeySecurityScheme?.name)!.apiKeySecurityScheme;
  }
}

/** `an API key in the header X-Key and a client certificate`. */
export function describeWay(way: Demand[]): string {
  return way.map(({ wants }) => wants).join(" and ");
}
