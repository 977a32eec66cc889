/** Finds a card's endpoint where clients do not look for it. */
import { elements, members } from "../protocol/json.ts";
import type { JsonObject } from "../protocol/types.ts";

/** Keys that no version of A2A has, under which hand-written cards put their endpoint. */
const STRAY_KEY =
  /^(interfaces?|transports?|(a2a|service)?_?endpoints?|(a2a|agent|base|endpoint|rpc|service)_?(url|uri))$/i;

function listedUrls(card: JsonObject): unknown[] {
  return elements(card.supportedInterfaces ?? card.supported_interfaces)
    .map((entry) => members(entry).url);
}

/** The unknown key that holds the endpoint of a card which names none in the usual places. */
export function strayEndpointKey(json: unknown): string | undefined {
  const card = members(json);
  if (card.url || listedUrls(card).length > 0) return undefined;
  return Object.keys(card).find((key) => STRAY_KEY.test(key) && card[key]);
}

/**
 * The root `url` of a card whose `supportedInterfaces` name only other addresses. A gateway may
 * rewrite one and not the other, and then clients of 0.3 and of 1.0 call different places.
 */
export function divergentRootUrl(json: unknown): string | undefined {
  const card = members(json);
  const [{ url }, listed] = [card, listedUrls(card)];
  if (typeof url !== "string" || url === "" || listed.length === 0) return undefined;
  const bare = (address: unknown): string => String(address).replace(/\/$/, "");
  return listed.some((other) => bare(other) === bare(url)) ? undefined : url;
}
