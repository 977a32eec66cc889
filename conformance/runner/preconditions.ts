/** Why a test does not apply to an agent. */

import type { Agent } from "../../lib/client/agent.ts";
import { endpointsOf } from "../../lib/client/discovery/choose_endpoint.ts";
import { bindingOf, type Endpoint } from "../../lib/protocol/endpoint.ts";
import { members, stringifyJson } from "../../lib/protocol/json.ts";
import type { AgentCard } from "../../lib/protocol/types.ts";
import { holds } from "../assertions/check.ts";
import type { Procedure } from "../loader/types.ts";

/** The capabilities that a card can declare. */
export const CAPABILITIES: string[] = [
  "streaming",
  "pushNotifications",
  "extendedAgentCard",
  "extensions",
];

/** The `runner_requirements` that this runner meets. */
export const RUNNER_ABILITIES: string[] = [
  "webhook_endpoint",
  "concurrent_streams",
  "stream_disconnect",
  "auth_credentials",
  "header_inspection",
  "concurrent_requests",
];

/** What a test of authentication needs of the card. */
export const DECLARE_AUTH =
  "The card must declare a security scheme, and require it of every call.";
const NO_AUTH = "the card requires no authentication";
const NO_CARD = "no card was given, so what the agent declares is unknown";

/** How to make a test run that an unmet condition skips. Most only say that it does not apply. */
export function hintFor(unmet: string): string | undefined {
  if (unmet === NO_AUTH) return `${DECLARE_AUTH} Then give credentials, such as --bearer.`;
  if (unmet === NO_CARD) return "Name the agent or its card, beside or in place of --endpoint.";
}

/**
 * Why a built-in test cannot judge an agent that is known only by its endpoint, if it cannot. Such
 * an agent has an empty card, which would seem to deny all that the agent can do.
 */
export function needOfCard({ builtIn, preconditions, steps }: Procedure): string | undefined {
  if (!builtIn) return undefined;
  if (preconditions?.capabilities || stringifyJson(steps).includes("{{card")) return NO_CARD;
}

/** The first precondition or behaviour that an agent does not meet, as a reason to skip. */
export function unmetCondition(
  { preconditions = {}, requires_behaviors: needed = [], steps, place }: Procedure,
  card: AgentCard,
  behaviors: ReadonlySet<string>,
): string | undefined {
  const { capabilities = {}, authentication, skills = [], transport, extensions } = preconditions;
  for (const [name, wanted] of Object.entries(capabilities)) {
    if (!CAPABILITIES.includes(name)) return `unsatisfiable: no card has the capability ${name}`;
    const value = members(card.capabilities)[name];
    if ((Array.isArray(value) ? value.length > 0 : value === true) === wanted) continue;
    return `the card ${wanted ? "does not declare" : "declares"} ${name}`;
  }
  const guarded = Object.keys(card.securitySchemes ?? {}).length > 0;
  const required = Boolean(card.securityRequirements?.length);
  if (authentication && !(guarded && required)) return NO_AUTH;
  if (authentication === false && (guarded || required)) return "the card declares authentication";
  if (!holds(card, preconditions.card ?? {}, place.at("preconditions", "card"))) {
    return `the card does not meet the precondition ${preconditions.description ?? ""}`.trim();
  }

  const parses = steps.some((step) => "client_response" in step) ? ["tck-client-parse"] : [];
  const lists: [string, readonly string[] | undefined, readonly unknown[] | undefined][] = [
    ["skill", skills.map(({ id }) => id), card.skills.map(({ id }) => id)],
    ["binding", transport, card.supportedInterfaces.map((i) => bindingOf(i.protocolBinding))],
    ["extension", extensions, card.capabilities.extensions?.map(({ uri }) => uri)],
    ["behaviour", [...needed, ...parses], [...behaviors]],
  ];
  for (const [what, wanted, present] of lists) {
    const missing = wanted?.find((each) => !present?.includes(each));
    if (missing) return `the agent does not declare the ${what} ${missing}`;
  }
}

/** The card's interfaces that share an endpoint's URL. `--endpoint` stands for the first of its kind. */
export function interfacesBeside({ url, binding, version }: Endpoint, agent: Agent): Endpoint[] {
  const { site: { found }, options } = agent.connection;
  const all = found ? endpointsOf(found, options) : [];
  const alike = all.filter((it) => it.binding === binding && it.version === version);
  const home = alike.find((it) => it.url === url) ?? alike.at(0);
  const bare = (it?: Endpoint): string | undefined => it?.url.replace(/\/$/, "");
  return all.filter((it) => bare(it) === bare(home));
}
