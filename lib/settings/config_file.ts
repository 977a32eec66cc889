/** Reads the config file: a YAML map whose keys are the names of flags. */
import { FLAG_ALIASES } from "../args/aliases.ts";
import { keyOf } from "../args/params.ts";
import { SETTING_NAMES, type SettingName, SHARED_FLAGS } from "../args/shared_flags.ts";
import { isCardFile } from "../client/discovery/locate.ts";
import {
  constructFromEvents,
  type Event,
  EVENT_ID,
  FAILSAFE_SCHEMA,
  getScalarValue,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from "../deps/js_yaml.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt, isObject } from "../protocol/json.ts";
import type { JsonObject } from "../protocol/types.ts";
import { readText } from "../store/read.ts";
import { suggest } from "../view/suggest.ts";
import { homeFolder } from "./folders.ts";

/** Every value stays text, as a flag's does, so the token 007 does not become 7. */
const SCHEMA = FAILSAFE_SCHEMA.withTags(nullCoreTag);

/** The settings that a config file may hold. */
export const CONFIG_NAMES: SettingName[] = SETTING_NAMES.filter((name) => name !== "config");

/** Each way to write a key, with its setting. */
export const KEYS: Map<string, SettingName> = new Map(
  CONFIG_NAMES.map((name) => [keyOf(name), name]),
);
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
  const hint = meant
    ? `did you mean "${meant}"?`
    : "the keys are the flags in a2ash --help, from Agent to Output";
  throw new A2ashError("usage", message, { hint });
}

/** Like {@linkcode settingOf}, but gives `undefined` for an unknown key. */
export function findSetting(key: string): SettingName | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");
  return KEYS.entries().find(([known]) => bare(known) === bare(key))?.[1];
}

/**
 * Reads a config file. Relative paths in it are relative to the file's folder.
 *
 * @throws {A2ashError} If it cannot be read, or is not a map of settings.
 */
export async function readConfig(path: string): Promise<ConfigEntries> {
  const entries: ConfigEntries = {};
  for (const { key, value, source } of parseConfig(await readText(path), path)) {
    const name = settingOf(key, source);
    const texts = textsOf(value, name, source);
    if (texts.length === 0) continue;
    if (entries[name]) {
      const message = `${source}: "${key}" repeats the setting at ${entries[name].source}`;
      throw new A2ashError("usage", message);
    }
    const values = await Promise.all(texts.map((text) => anchored(name, text, `${path}/..`)));
    entries[name] = { source, values };
  }
  return entries;
}

/** A value with any path in it made absolute, so that it means the same in every folder. */
export async function anchored(name: SettingName, text: string, folder: string): Promise<string> {
  const isPath = name === "agentCard"
    ? isCardFile(text) && !text.startsWith("file:")
    : /<(file|dir)>/.test(SHARED_FLAGS[name].usage);
  if (!isPath) return text;
  // It is loaded only now, since it would add to the start of every command.
  const { resolve }: typeof import("node:path") = await import(import.meta.resolve("node:path"));
  return resolve(folder, text.replace(/^~(?=[\\/])/, homeFolder));
}

/**
 * The keys of a config file's text, each with its value and its `file:line`.
 *
 * @throws {A2ashError} If the text is not a map in YAML. The error quotes no value, which may be a
 * credential.
 */
export function parseConfig(
  text: string,
  path: string,
): { key: string; value: unknown; source: string }[] {
  const unreadable = (line: number, reason: string, hint?: string): A2ashError =>
    new A2ashError("usage", `${path}:${line}: Cannot read ${reason}`, { hint });
  let events: Event[], documents: unknown[];
  try {
    ({ events, text } = parseLeniently(text));
    // With `json`, a repeated key is let through, for `readConfig` to report.
    documents = constructFromEvents(events, { source: text, schema: SCHEMA, json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const reason = error.reason.replace(/:? ["!].*|: .*/s, "");
    const hint = /alias|tag/.test(reason) ? "put the value in quotes" : undefined;
    throw unreadable((error.mark?.line ?? 0) + 1, `the YAML: ${reason}`, hint);
  }
  if (documents.length > 1) throw unreadable(1, "the YAML: it holds more than one document");
  if (!documents[0]) return [];
  if (!isObject(documents[0])) {
    const hint = "write a setting a line, such as timeout: 30s";
    throw unreadable(1, "the config file: it is not a map", hint);
  }
  const map: JsonObject = documents[0];
  return topLevelKeys(events).flatMap((event) => {
    if (event.type !== EVENT_ID.SCALAR) throw unreadable(1, "the config file: a key is not text");
    const key = getScalarValue(text, event);
    const line = text.slice(0, event.valueStart).split(/\r\n?|\n/).length;
    return flattened(key, map[key]).map((entry) => ({ ...entry, source: `${path}:${line}` }));
  });
}

/**
 * The events of a text, and the text that they refer to. js-yaml refuses a closing bracket that is
 * not indented past its key, which other parsers accept, so such a bracket is moved in by a space.
 */
function parseLeniently(text: string): { events: Event[]; text: string } {
  try {
    return { events: parseEvents(text, {}), text };
  } catch (error) {
    const isIndent = error instanceof YAMLException && error.reason === "deficient indentation";
    const at = isIndent ? error.mark?.position : undefined;
    if (at === undefined || !/[\r\n] *[\]}]$/.test(text.slice(0, at + 1))) throw error;
    return parseLeniently(`${text.slice(0, at)} ${text.slice(at)}`);
  }
}

/** a2acli nests settings under `slim:` and `spire:`. Each becomes a key such as `slim-endpoint`. */
function flattened(key: string, value: unknown, prefix = ""): { key: string; value: unknown }[] {
  const isSection = /^(slim|spire)$/i.test(key) && (isObject(value) || !value);
  if (!isSection) return [{ key: prefix + key, value }];
  return Object.entries(value || {}).flatMap(([inner, it]) => flattened(inner, it, `${key}-`));
}

/** The children of the document's map alternate between keys and values. */
function topLevelKeys(events: Event[]): Event[] {
  let depth = 0;
  const children = events.filter(({ type }) => {
    const isChild = depth === 2 && type !== EVENT_ID.POP;
    if (type === EVENT_ID.POP) depth--;
    else if (type !== EVENT_ID.SCALAR && type !== EVENT_ID.ALIAS) depth++;
    return isChild;
  });
  return children.filter((_, index) => index % 2 === 0);
}

function textsOf(value: unknown, name: SettingName, source: string): string[] {
  const takesPairs = SHARED_FLAGS[name].usage.includes("=");
  const texts = [value].flat().flatMap((item) =>
    takesPairs && isObject(item)
      ? Object.entries(item).map(([key, value]) => typeof value === "string" && `${key}=${value}`)
      : [item]
  ).filter((text) => text !== null && text !== "");
  if (texts.every((text) => typeof text === "string")) return texts;
  throw new A2ashError("usage", `${source}: Cannot read the value of "${keyOf(name)}" as text`, {
    hint: "put it in quotes",
  });
}
