/** Changes the config file, and keeps its comments and its layout. */
import { keyOf } from "../args/params.ts";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  type Node,
  type Pair,
  parseDocument,
  visit,
} from "../deps/yaml.ts";
import { updateFile } from "../store/update.ts";
import { findSetting, KEYS, parseConfig, settingOf } from "./config_file.ts";

/** Sets a key, under the spelling that the file has for it, if any. */
export async function setConfig(path: string, key: string, values: string[]): Promise<void> {
  const name = settingOf(key);
  await edit(path, (document, pairs) => {
    const [first, ...repeated] = entriesIn(pairs).filter(({ key }) => findSetting(key) === name);
    const node = document.createNode(values.length === 1 ? values[0] : values);
    if (isNode(first?.pair.value)) node.comment = commentsOf(first.pair.value) || undefined;
    if (first) first.pair.value = node;
    else document.set(KEYS.has(key) ? key : keyOf(name), node);
    for (const entry of repeated) remove(document, entry);
    return true;
  });
}

/** Removes a key, even a misspelt one, and tells whether it was there. */
export async function unsetConfig(path: string, key: string): Promise<boolean> {
  let found: Entry[] = [];
  await edit(path, (document, pairs) => {
    found = entriesIn(pairs).filter((entry) => entry.key === key && !findSetting(key));
    const name = found.length === 0 && settingOf(key);
    if (name) found = entriesIn(pairs).filter((entry) => findSetting(entry.key) === name);
    for (const entry of found) remove(document, entry);
    return found.length > 0;
  });
  return found.length > 0;
}

/** A setting as it is written in a file. */
interface Entry {
  /** Its key, joined to those of the sections that it is in. */
  key: string;
  pair: Pair;
  /** The pairs of the map that holds it. */
  siblings: Pair[];
}

/** The settings in a map. a2acli nests some under `slim:` and `spire:`, which become prefixes. */
function entriesIn(siblings: Pair[], prefix = ""): Entry[] {
  return siblings.flatMap((pair) => {
    const key = String(pair.key);
    if (!/^(slim|spire)$/i.test(key)) return [{ key: prefix + key, pair, siblings }];
    if (isMap(pair.value)) return entriesIn(pair.value.items, `${key}-`);
    // A section whose lines are all commented out is empty.
    return isScalar(pair.value) && !pair.value.value ? [] : [{ key, pair, siblings }];
  });
}

function parse(text: string, path: string): { document: Document; pairs: Pair[] } {
  // This reports a file that is not a map in YAML, in the same words as every other command.
  parseConfig(text, path);
  const document: Document = parseDocument(text.replaceAll("\r", "\n"), {
    schema: "failsafe",
    customTags: ["null"],
    uniqueKeys: false,
  });
  // An alias becomes a copy, so that changing one setting neither changes nor breaks another.
  visit(document, {
    Alias: (_, alias) =>
      Object.assign(alias.resolve(document)!.clone(), {
        anchor: undefined,
        commentBefore: alias.commentBefore,
        comment: alias.comment,
      }) as Node,
  });
  const { contents } = document;
  if (isMap(contents)) return { document, pairs: contents.items };
  const comments = [isScalar(contents) && commentsOf(contents), document.comment];
  document.comment = comments.filter(Boolean).join("\n") || null;
  document.contents = null;
  return { document, pairs: [] };
}

async function edit(
  path: string,
  change: (document: Document, pairs: Pair[]) => boolean,
): Promise<void> {
  await updateFile(path, (text = "") => {
    const { document, pairs } = parse(text.replaceAll("\r\n", "\n"), path);
    if (!change(document, pairs)) return text;
    // An empty map would be written as {}, and every later key inside the braces.
    const edited = document.toString({ lineWidth: 0 }).replace(/^\{}\n+/m, "");
    return text.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited;
  }, { secret: true });
}

/** Removes a key and its value. Their comments move to the next key, so that none is lost. */
function remove(document: Document, { pair, siblings: pairs }: Entry): void {
  const index = pairs.indexOf(pair);
  pairs.splice(index, 1);
  const next = pairs[index]?.key;
  const following = isNode(next) ? next.commentBefore : document.comment;
  const comments = [commentsOf(pair.key), commentsOf(pair.value), following].filter(Boolean);
  if (isNode(next)) next.commentBefore = comments.join("\n") || null;
  else document.comment = comments.join("\n") || null;
}

function commentsOf(node: unknown): string {
  if (!isNode(node)) return "";
  const inner = "items" in node ? node.items.map(commentsOf) : [];
  return [node.commentBefore, ...inner, node.comment].filter(Boolean).join("\n");
}
