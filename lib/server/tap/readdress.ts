/** Puts the tap's addresses in a card, and leaves every other character of it as it was. */
import { applyEdits, modify } from "../../deps/jsonc_parser.ts";
import { camelCase, elements, isObject, members, parseJson } from "../../protocol/json.ts";
import type { JsonObject } from "../../protocol/types.ts";

type Path = (string | number)[];

/** An address on a card, in the card's own words. */
export interface DeclaredAddress {
  url: string;
  binding: string;
}

function addressesIn(card: JsonObject): (DeclaredAddress & { path: Path })[] {
  const listed = Object.keys(card)
    .filter((key) => /^(supported|additional)Interfaces$/.test(camelCase(key)))
    .flatMap((key) => elements(card[key]).map((entry, i) => ({ entry, path: [key, i] as Path })));
  return [{ entry: card, path: [] }, ...listed].flatMap(({ entry, path }) => {
    const { url, ...others } = members(entry);
    const [, binding = "JSONRPC"] = Object.entries(others).find(([key]) =>
      /^(protocolBinding|transport|preferredTransport)$/.test(camelCase(key))
    ) ?? [];
    if (typeof url !== "string") {
      return [];
    }
    return [{ url, binding: String(binding ?? "JSONRPC"), path: [...path, "url"] }];
  });
}

/** The card that a text holds, bare or as the result of a JSON-RPC response, if it holds one. */
export function cardIn(text: string): JsonObject | undefined {
  return findCard(text)?.card;
}

function findCard(text: string): { card: JsonObject; root: Path } | undefined {
  const json = members(parseJson(text));
  const [card, root] = isObject(json.result) ? [json.result, ["result"]] : [json, []];
  return (card.name || card.skills) && addressesIn(card).length > 0 ? { card, root } : undefined;
}

/**
 * Replaces each address for which `replace` gives another. If any changes, the card's signatures
 * no longer hold and are removed.
 */
export async function readdress(
  text: string,
  replace: (address: DeclaredAddress) => Promise<string | undefined>,
): Promise<{ text: string; isUnsigned: boolean }> {
  const { card = {}, root = [] } = findCard(text) ?? {};
  const set = (json: string, path: Path, value: unknown): string =>
    applyEdits(json, modify(json, [...root, ...path], value, {}));
  let changed = text;
  for (const { path, ...address } of addressesIn(card)) {
    const url = await replace(address);
    if (url && url !== address.url) changed = set(changed, path, url);
  }
  const isUnsigned = changed !== text && elements(card.signatures).length > 0;
  return { text: isUnsigned ? set(changed, ["signatures"], undefined) : changed, isUnsigned };
}
