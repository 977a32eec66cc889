/** Reads and edits the config file: a YAML map whose keys are the names of flags. */
import { dirname, resolve } from "node:path";
import { isCardFile } from "../client/discovery/locate.ts";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  type Pair,
  parseDocument,
} from "../deps/yaml.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt, isObject } from "../protocol/json.ts";
import { readText } from "../store/read.ts";
import { updateFile } from "../store/update.ts";
import { suggest } from "../view/suggest.ts";
import { FLAG_ALIASES } from "../args/aliases.ts";
import { homeFolder } from "./folders.ts";
import { keyOf } from "../args/params.ts";
import { SETTING_NAMES, type SettingName, SHARED_FLAGS } from "../args/shared_flags.ts";

/** The settings that a config file may hold. */
export const CONFIG_NAMES: SettingName[] = SETTING_NAMES.filter((name) => name !== "config");

const KEYS = new Map(CONFIG_NAMES.map((name) => [keyOf(name), name]));
for (const [alias, flag] of Object.entries(FLAG_ALIASES)) {
  if (KEYS.has(flag.slice(2))) KEYS.set(alias.replace(/^-+/, ""), KEYS.get(flag.slice(2))!);
}

/** Each setting in a file, as text, with the `file:line` at which it stands. */
export type ConfigEntries = Partial<Record<SettingName, { values: string[]; source: string }>>;

/**
 * The setting that a key stands for, in any tool's spelling and any letter case.
 *
 * @throws {A2ashError} If there is none.
 */
export function settingOf(key: string, place?: string): SettingName {
  const name = findSetting(key);
  if (name) return name;
  const meant = suggest(key, KEYS.keys());
  const message = `${place ? `${place}: ` : ""}Unknown setting ${excerpt(key, 30)}`;
  const hint = meant ? `did you mean "${meant}"?` : "the keys are the flags in a2ash --help";
  throw new A2ashError("usage", message, { hint });
}

/**
 * Reads a config file. Relative paths in it are relative to the file's folder.
 *
 * @throws {A2ashError} If it cannot be read, or is not a map of settings.
 */
export async function readConfig(path: string): Promise<ConfigEntries> {
  const { document, pairs, placeOf } = parse(await readText(path), path);
  const entries: ConfigEntries = {};
  for (const { key, pair: { key: node, value } } of entriesIn(pairs)) {
    const source = placeOf(isNode(node) ? node.range?.[0] : 0);
    const name = settingOf(key, source);
    const values = textsOf(() => isNode(value) ? value.toJS(document) : null, name, source);
    if (values.length === 0) continue;
    if (entries[name]) {
      const message = `${source}: "${key}" repeats the setting at ${entries[name].source}`;
      throw new A2ashError("usage", message);
    }
    entries[name] = { source, values: values.map((text) => anchored(name, text, dirname(path))) };
  }
  return entries;
}

/** A value with any path in it made absolute, so that it means the same in every folder. */
export function anchored(name: SettingName, text: string, folder: string): string {
  const isPath = name === "agentCard"
    ? isCardFile(text) && !text.startsWith("file:")
    : /<(file|dir)>/.test(SHARED_FLAGS[name].usage);
  return isPath ? resolve(folder, text.replace(/^~(?=[\\/])/, homeFolder)) : text;
}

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

function findSetting(key: string): SettingName | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  return KEYS.entries().find(([known]) => bare(known) === bare(key))?.[1];
}

interface Parsed {
  document: Document;
  pairs: Pair[];
  placeOf(offset?: number): string;
}

function parse(text: string, path: string): Parsed {
  const lineCounter = new LineCounter();
  const placeOf = (offset = 0): string => `${path}:${lineCounter.linePos(offset).line}`;
  // The failsafe schema keeps every value as text, so the token 007 does not become 7. Pretty
  // errors are off because they quote the line, which may hold a credential.
  const options = { schema: "failsafe", lineCounter, prettyErrors: false };
  const document: Document = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    ...options,
    customTags: ["null"],
  });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const reason = problem.code === "MULTIPLE_DOCS"
      ? "it holds more than one document"
      : problem.message.replace(/: .*/s, "");
    throw new A2ashError("usage", `${placeOf(problem.pos[0])}: Cannot read the YAML: ${reason}`);
  }
  const { contents } = document;
  if (isMap(contents)) return { document, pairs: contents.items, placeOf };
  if (contents === null || (isScalar(contents) && !contents.value)) {
    document.comment =
      [contents && commentsOf(contents), document.comment].filter(Boolean).join("\n") || null;
    document.contents = null;
    return { document, pairs: [], placeOf };
  }
  throw new A2ashError("usage", `${placeOf()}: Cannot read the config file: it is not a map`, {
    hint: "write a setting a line, such as timeout: 30s",
  });
}

function textsOf(read: () => unknown, name: SettingName, source: string): string[] {
  const takesPairs = SHARED_FLAGS[name].usage.includes("=");
  try {
    const texts = [read()].flat().flatMap((item) =>
      takesPairs && isObject(item)
        ? Object.entries(item).map(([key, value]) => typeof value === "string" && `${key}=${value}`)
        : [item]
    ).filter((text) => text !== null && text !== "");
    if (texts.every((text) => typeof text === "string")) return texts;
  } catch {
    // The value begins with "*", which YAML reads as an alias. The error below says to quote it.
  }
  throw new A2ashError("usage", `${source}: Cannot read the value of "${keyOf(name)}" as text`, {
    hint: "put it in quotes",
  });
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
