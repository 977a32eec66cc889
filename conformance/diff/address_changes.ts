/** Finds interfaces that a new card has moved to where its callers cannot follow. */
import { endpointsOf } from "../../lib/client/discovery/choose_endpoint.ts";
import type { FoundCard } from "../../lib/client/discovery/fetch_card.ts";
import { isAnyAddress, isInternal, isLoopback } from "../../lib/net/hosts.ts";
import { BINDINGS, type Endpoint } from "../../lib/protocol/endpoint.ts";
import type { CardChange } from "./types.ts";

/**
 * A breaking change for each interface that callers could reach, and that now has only addresses
 * such as `localhost` on a card that is served from elsewhere. A card file is not judged.
 */
export function addressChanges(old: FoundCard, next: FoundCard): CardChange[] {
  const [before, after] = [old, next].map((found) =>
    // Without the card's URL, an address such as 0.0.0.0 stays as other clients would read it.
    Map.groupBy(endpointsOf({ ...found, url: undefined }), nameOf)
  );
  return [...after].flatMap(([name, endpoints]) => {
    const worked = before.get(name)?.some((it) => isReachable(it, old.url));
    if (!worked || endpoints.some((it) => isReachable(it, next.url))) return [];
    const change = `is now at ${new URL(endpoints[0].url).host}, which callers cannot reach`;
    return { subject: `interface ${name}`, change, breaking: true };
  });
}

function nameOf({ binding, version }: Endpoint): string {
  return `${BINDINGS[binding].label} ${version}`;
}

/** Whether a caller that can get the card from `source` can also reach an endpoint. */
function isReachable({ url }: Endpoint, source: URL | undefined): boolean {
  if (!source || isLoopback(source.hostname)) return true;
  const { hostname } = new URL(url);
  if (isLoopback(hostname) || isAnyAddress(hostname)) return false;
  return !isInternal(hostname) || isInternal(source.hostname);
}
