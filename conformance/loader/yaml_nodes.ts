/** Makes a parsed YAML document ready to be turned into values. */

import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type Node,
  type Pair,
} from "../../lib/deps/yaml.ts";
import { exactNumber } from "../../lib/protocol/large_integer.ts";

/** The keys of a document that cannot be used. */
export interface BadKeys {
  /** Keys that their map has already. The second would silently replace the first. */
  repeated: Node[];
  /** Keys that are maps, which is how YAML reads an unquoted `{{name}}`. */
  maps: Node[];
}

/**
 * Links aliases, keeps the digits of large integers, and turns numbers and booleans back into text
 * under the keys for which `isText` holds. The package's `visit` would take longer than all of this.
 */
export function prepareNodes(document: Document, isText: (keys: string[]) => boolean): BadKeys {
  const bad: BadKeys = { repeated: [], maps: [] };
  const anchors = new Map<string, Exclude<Node, Alias>>();
  const keys: string[] = [];

  function prepare(node: unknown, isKey = false): void {
    if (isAlias(node)) return link(node, anchors.get(node.source), document);
    if (!isScalar(node) && !isCollection(node)) return;
    if (node.anchor) anchors.set(node.anchor, node);
    if (isCollection(node)) {
      const seen = new Set<string>();
      for (const item of node.items) isPair(item) ? preparePair(item, seen) : prepare(item);
      return;
    }
    const { value } = node;
    if (!["number", "bigint", "boolean"].includes(typeof value)) return;
    if (!isKey && isText(keys)) node.value = node.source;
    else if (typeof value === "bigint") node.value = isKey ? String(value) : exactNumber(value);
  }

  function preparePair({ key, value }: Pair, seen: Set<string>): void {
    if (isMap(key)) bad.maps.push(key);
    prepare(key, true);
    const name = isScalar(key) ? String(key.value) : "";
    // `<<` is parsed as a symbol, and may be repeated.
    if (isScalar(key) && typeof key.value !== "symbol") {
      if (seen.has(name)) bad.repeated.push(key);
      seen.add(name);
    }
    keys.push(name);
    prepare(value);
    keys.pop();
  }

  prepare(document.contents);
  return bad;
}

/** The package would search the whole document for each alias, which takes quadratic time. */
function link(alias: Alias, target: Exclude<Node, Alias> | undefined, document: Document): void {
  const resolve = alias.resolve.bind(alias);
  alias.resolve = (_, context) =>
    target && context
      ? resolve(document, Object.assign(context, { aliasResolveCache: [target] }))
      : target;
}
