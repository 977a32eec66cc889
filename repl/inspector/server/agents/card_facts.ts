import { describeWay, waysIn } from "../../../../lib/auth/schemes.ts";
import type { FoundCard } from "../../../../lib/client/discovery/fetch_card.ts";
import { cut } from "../../../../lib/protocol/secrets.ts";
import { faultsIn } from "../../faults.ts";
import type { AgentView } from "../../topics.ts";

const [MAX_EXAMPLES, MAX_DESCRIPTION] = [8, 600];

type CardFacts = Pick<
  AgentView,
  | "description"
  | "hasCard"
  | "hasExtendedCard"
  | "faults"
  | "canPush"
  | "examples"
  | "wants"
  | "offersLogin"
>;

/** What the page needs to know of a card outside the Card tab. `isBroken` says it is not JSON. */
export function cardFacts(found: FoundCard | undefined, isBroken: boolean): CardFacts {
  const card = found?.card;
  const ways = card ? waysIn(card) : [];
  const skills = card?.skills.filter(({ tags }) => !tags.includes("tck")) ?? [];
  // Each skill's first example comes before any skill's second.
  const examples = [0, 1, 2].flatMap((index) => skills.map(({ examples }) => examples?.[index]));
  return {
    description: cut(card?.description ?? "", MAX_DESCRIPTION),
    hasCard: Boolean(found) || isBroken,
    hasExtendedCard: card?.capabilities.extendedAgentCard === true,
    faults: isBroken ? { error: 1, warning: 0 } : faultsIn(found?.findings ?? []),
    canPush: !card || card.capabilities.pushNotifications === true,
    examples: [...new Set(examples.filter((text) => text !== undefined))].slice(0, MAX_EXAMPLES),
    wants: ways.map(describeWay),
    offersLogin: ways.flat().some(({ flags }) => !flags),
  };
}
