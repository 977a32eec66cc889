import type { FoundCard } from "../../client/discovery/fetch_card.ts";
import { locate } from "../../client/discovery/locate.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Resolved } from "../../settings/resolve_agent.ts";

/** An agent's card, whether or not it names an interface that can be used. */
export async function findCard({ target, options }: Resolved): Promise<FoundCard> {
  const { wire, found } = await locate(target || options.endpoint, options);
  await wire.close();
  if (found) return found;
  throw new A2ashError("usage", "Cannot get a card from a SLIM name or through a plugin", {
    hint: "give the card's URL or file; card get --extended asks the agent itself",
  });
}
