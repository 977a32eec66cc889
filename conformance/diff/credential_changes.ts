/** Whether the credentials that let a caller into the old agent still let it into the new one. */
import { demandOf } from "../../lib/auth/schemes.ts";
import { excerpt, members } from "../../lib/protocol/json.ts";
import type {
  AgentCard,
  AgentSkill,
  SecurityRequirement,
  SecurityScheme,
} from "../../lib/protocol/types.ts";
import { compareKeyed, edits, lost } from "./keyed_changes.ts";
import type { CardChange } from "./types.ts";

/** An agent, or one of its skills. */
export type Guard = [card: AgentCard, skill?: AgentSkill];

/** One way in: everything that a caller must have, in words. */
type Way = Set<string>;

/** An OAuth flow of one scheme. */
type Flow = [name: string, definition: unknown];

/** OAuth 2 and OpenID Connect are two ways to get the same token, which is sent as a bearer token. */
const ISSUED_TOKENS = [
  { oauth2SecurityScheme: { flows: {} } },
  { openIdConnectSecurityScheme: { openIdConnectUrl: "" } },
].map(wantsOf);
const BEARER_TOKEN = wantsOf({ httpAuthSecurityScheme: { scheme: "bearer" } });

/** Compares what two cards, or two skills, require. `owner` is the skill, or else empty. */
export function credentialChanges(owner: string, old: Guard, next: Guard): CardChange[] {
  const [before, after] = [old, next].map(waysOf);
  const subject = owner ? `${owner}: credentials` : "credentials";
  // A caller that has all of one way gets in by any way that asks for no more.
  const shutOut = (ways: Way[], others: Way[]): Way[] =>
    ways.filter((way) => !others.some((other) => other.isSubsetOf(heldWith(way))));
  const wanted = after.map(describe).join(", or ");
  const losses = shutOut(before, after).map((way) =>
    way.size === 0
      ? `are now required: ${wanted}`
      : `must now be ${wanted}; ${describe(way)} is no longer enough`
  );
  const gains = shutOut(after, before)
    .map((way) => way.size === 0 ? "are no longer required" : `may now be ${describe(way)}`);
  const breaking = losses.length > 0;
  return (breaking ? losses : gains).map((change) => ({ subject, change, breaking }));
}

/** Compares the schemes that two cards define, apart from whether they are required. */
export function schemeChanges(old: AgentCard, next: AgentCard): CardChange[] {
  const [before, after] = [old, next].map(({ securitySchemes = {} }) =>
    new Map(Object.entries(securitySchemes))
  );
  const schemes = compareKeyed(before, after, (name) => `security scheme ${excerpt(name)}`, {
    // It may only have been renamed. If a caller is shut out, the requirements show that.
    removed: (subject) => ({ ...lost(subject), breaking: false }),
    kept: (subject, a, b) => edits(subject, { definition: a }, { definition: b }, ["definition"]),
  });
  const [oldFlows, newFlows] = [old, next].map(flowsOf);
  // If OAuth has gone altogether, the requirements show whether that shuts anyone out.
  if (newFlows.size === 0) return schemes;
  const flows = [...oldFlows].flatMap(([name, before]) => {
    const [subject, after] = [`OAuth flow ${name}`, newFlows.get(name)];
    if (!after) return lost(subject);
    const needsPkce = !before.every(requiresPkce) && after.every(requiresPkce);
    return needsPkce ? { subject, change: "now requires PKCE", breaking: true } : [];
  });
  return [...flows, ...schemes];
}

/** The OAuth flows of the schemes that a card requires or, if it requires none, that it defines. */
function flowsOf(
  { securitySchemes = {}, securityRequirements = [], skills }: AgentCard,
): Map<string, Flow[]> {
  const required = [securityRequirements, ...skills.map((it) => it.securityRequirements ?? [])]
    .flat().flatMap(({ schemes = {} }) => Object.keys(schemes));
  const flows = Object.entries(securitySchemes)
    .filter(([name]) => required.length === 0 || required.includes(name))
    .flatMap(([, scheme]) => Object.entries(scheme.oauth2SecurityScheme?.flows ?? {}));
  return Map.groupBy(flows, ([name]) => name);
}

function requiresPkce([, definition]: Flow): boolean {
  return members(definition).pkceRequired === true;
}

/** Everything that a caller has who gets in by one way. */
function heldWith(way: Way): Way {
  const hasToken = ISSUED_TOKENS.some((token) => way.has(token));
  return hasToken ? new Set([...way, ...ISSUED_TOKENS, BEARER_TOKEN]) : way;
}

/** The card's requirements apply to every call, so those of a skill come on top of them. */
function waysOf([card, skill]: Guard): Way[] {
  const [ofCard, ofSkill] = [card, skill].map((it) => waysBy(card, it?.securityRequirements));
  return ofCard.flatMap((way) => ofSkill.map((more) => way.union(more)));
}

function waysBy(
  { securitySchemes = {} }: AgentCard,
  requirements: SecurityRequirement[] = [],
): Way[] {
  if (requirements.length === 0) return [new Set()];
  return requirements.map(({ schemes = {} }) =>
    new Set(
      Object.entries(schemes).flatMap(([name, { list = [] }]) => [
        Object.hasOwn(securitySchemes, name) ? wantsOf(securitySchemes[name]) : excerpt(name),
        ...list.map((scope) => `the scope ${scope}`),
      ]),
    )
  );
}

/** What a scheme asks of a caller, in words that do not depend on its name or on letter case. */
function wantsOf(scheme: SecurityScheme): string {
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http } = scheme;
  const location = key?.location.toLowerCase() ?? "";
  return demandOf({
    ...scheme,
    httpAuthSecurityScheme: http && { scheme: http.scheme.toLowerCase() },
    apiKeySecurityScheme: key &&
      { location, name: location === "header" ? key.name.toLowerCase() : key.name },
  }).wants;
}

function describe(way: Way): string {
  return [...way].join(" and ");
}
