import { parseAddress } from "../net/hosts.ts";
import { textsOf } from "../args/parse.ts";
import type { CommandLine } from "../args/command.ts";
import type { ConfigEntries } from "./config_file.ts";
import { configPath } from "./folders.ts";
import { keyOf, valueOf, variableOf } from "../args/params.ts";
import {
  SETTING_NAMES,
  type SettingName,
  type Settings,
  SHARED_FLAGS,
} from "../args/shared_flags.ts";

/** Each of these fills the Authorization header, so one in a higher layer hides the others. */
const RIVALS: SettingName[] = ["bearer", "basic", "auth"];
/** The settings that can prove who the caller is. */
export const CREDENTIALS: SettingName[] = [...RIVALS, "apiKey", "svcParam", "cert", "key"];
/** What a config file that names an agent says about that agent alone. */
const PER_AGENT: SettingName[] = [
  ...CREDENTIALS,
  ...["authHeader", "endpoint", "tenant", "mapOrigin", "trustHost", "insecure"] as const,
];

/** The flag, the variable or the file and line that gave each value. */
export type Sources = Partial<Record<SettingName, string>>;

/** The settings in force, and where each came from. */
export interface LoadedSettings {
  settings: Settings;
  sources: Sources;
  /** Each value as it was written. */
  written: Partial<Record<SettingName, string[]>>;
  /** What the config file says, whether or not it is in force. */
  file: ConfigEntries;
}

/**
 * Takes each setting from its flag, or else from its variable, or else from the config file.
 *
 * @throws {A2ashError} If a value is wrong; the message names its source.
 */
export async function loadSettings(line: CommandLine): Promise<LoadedSettings> {
  const file = await readFileIfAny(line);
  const layersOf = (name: SettingName): [source: string | undefined, given: unknown][] => [
    [`--${keyOf(name)}`, textsOf(line, name, SHARED_FLAGS[name])],
    [variableOf(name), Deno.env.get(variableOf(name)) || undefined],
    [file[name]?.source, file[name]?.values],
  ];
  const isSet = ([, given]: unknown[]): boolean => given !== undefined;
  const rivalLayer = [0, 1, 2].find((layer) => RIVALS.some((name) => isSet(layersOf(name)[layer])));

  const loaded: LoadedSettings = { settings: {}, sources: {}, written: {}, file };
  for (const name of SETTING_NAMES) {
    const [source, given] = layersOf(name)
      .find((entry, layer) => RIVALS.includes(name) ? layer === rivalLayer : isSet(entry)) ?? [];
    if (source === undefined || given === undefined) continue;
    const written = [given].flat().map(String);
    Object.assign(loaded.settings, { [name]: valueOf(SHARED_FLAGS[name], written, source) });
    loaded.sources[name] = source;
    loaded.written[name] = written;
  }
  // An endpoint that is given needs no card, and the file's may be another agent's.
  if (isFromFile(loaded, "agentCard") && leavesFile(loaded)) delete loaded.settings.agentCard;
  return loaded;
}

/** The settings for an agent, without what the config file says of another one. */
export function settingsFor(loaded: LoadedSettings, agent: string | undefined): Settings {
  const own = addressesIn(loaded.file);
  const isOwn = !leavesFile(loaded) &&
    (agent === undefined || own.some((address) => identity(address) === identity(agent)));
  if (own.length === 0 || isOwn) return loaded.settings;
  const settings = { ...loaded.settings };
  for (const name of PER_AGENT) if (isFromFile(loaded, name)) delete settings[name];
  return settings;
}

/** The config file to use, and whether the user named it. */
export function configFileOf(line: CommandLine): { path: string; named: boolean } {
  const named = textsOf(line, "config", SHARED_FLAGS.config)?.[0] ??
    (Deno.env.get(variableOf("config")) || undefined);
  return { path: named ?? configPath("config.yaml"), named: named !== undefined };
}

async function readFileIfAny(line: CommandLine): Promise<ConfigEntries> {
  const { path, named } = configFileOf(line);
  if (!named && !await Deno.lstat(path).catch(() => false)) return {};
  const { readConfig }: typeof import("./config_file.ts") = await import(
    import.meta.resolve("./config_file.ts")
  );
  return await readConfig(path);
}

function isFromFile({ file, sources }: LoadedSettings, name: SettingName): boolean {
  return name in file && file[name]?.source === sources[name];
}

function addressesIn({ agentCard, endpoint }: ConfigEntries): string[] {
  return [...agentCard?.values ?? [], ...endpoint?.values ?? []];
}

/** Whether the endpoint is on a server that the config file does not name. */
function leavesFile({ file, settings: { endpoint } }: LoadedSettings): boolean {
  const origin = (address: string): string => parseAddress(address)?.origin ?? address;
  return endpoint !== undefined && !addressesIn(file).map(origin).includes(origin(endpoint));
}

/** The same text for a host, its URL and its card's URL. */
function identity(agent: string): string {
  const url = /^[./\\]/.test(agent) ? undefined : parseAddress(agent);
  return url ? url.origin + url.pathname.replace(/\/(\.well-known\/[^/]*)?$/, "") : agent;
}
