import { cardFromText, type FoundCard } from "../../lib/client/discovery/fetch_card.ts";
import { camelCase, members } from "../../lib/protocol/json.ts";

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
