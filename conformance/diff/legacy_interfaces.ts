import { cardFromText, type FoundCard } from "../../lib/client/discovery/fetch_card.ts";
import { versionOf } from "../../lib/protocol/endpoint.ts";
import { camelCase, members } from "../../lib/protocol/json.ts";
import type { CardChange } from "./types.ts";

/**
 * A card with the interfaces that it offers to callers of either version. While an agent moves to
 * A2A 1.0, its card often has both `supportedInterfaces` and the `url` that 0.3 clients read.
 */
export function withLegacyInterfaces(found: FoundCard): FoundCard {
  const fields = Object.entries(members(found.json));
  const legacy = fields.filter(([key]) => camelCase(key) !== "supportedInterfaces");
  if (legacy.length === fields.length || !members(found.json).url) return found;
  const { card } = cardFromText(JSON.stringify(Object.fromEntries(legacy)));
  const supportedInterfaces = [...found.card.supportedInterfaces, ...card.supportedInterfaces];
  return { ...found, card: { ...found.card, supportedInterfaces } };
}

/**
 * A breaking change if the new card still lists an interface of 0.3, but has lost the `url` by
 * which 0.3 clients find it. An agent may give those clients another card, so `askAsLegacy` gets that.
 */
export async function legacyUrlChanges(
  old: FoundCard,
  next: FoundCard,
  askAsLegacy: () => Promise<FoundCard>,
): Promise<CardChange[]> {
  const hasUrl = ({ json }: FoundCard): boolean => Boolean(members(json).url);
  const listsLegacy = next.card.supportedInterfaces
    .some(({ protocolVersion }) => versionOf(protocolVersion) === "0.3");
  if (!listsLegacy || !hasUrl(old) || hasUrl(next) || hasUrl(await askAsLegacy())) return [];
  return [{ subject: "url", change: "is gone, which 0.3 clients need", breaking: true }];
}
