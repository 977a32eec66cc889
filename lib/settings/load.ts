import { parseAddress } from "../net/hosts.ts";
import { isSecretName } from "../protocol/secrets.ts";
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
import { A2ashError } from "../protocol/error.ts";

/**
 * The settings that fill the Authorization header. They are taken from one layer together, so that
 * `--basic` overrides a `bearer` in the config file instead of clashing with it.
 */
const AUTHORIZATION: SettingName[] = ["bearer", "bearerCommand", "basic", "auth", "awsSigv4"];
/** The settings that can prove who the caller is. */
export const CREDENTIALS: SettingName[] = [...AUTHORIZATION, "apiKey", "svcParam", "cert", "key"];
/** The settings of a config file that apply only to the agent that the file names. */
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
  /** Whether the user chose the config file, with `--config` or its variable. */
  fileIsNamed: boolean;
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
  const authorizationLayer = [0, 1, 2].find((layer) =>
    AUTHORIZATION.some((name) => isSet(layersOf(name)[layer]))
  );

  const fileIsNamed = configFileOf(line).named;
  const loaded: LoadedSettings = { settings: {}, sources: {}, written: {}, file, fileIsNamed };
  for (const name of SETTING_NAMES) {
    const [source, given] = layersOf(name)
      .find((entry, layer) =>
        AUTHORIZATION.includes(name) ? layer === authorizationLayer : isSet(entry)
      ) ?? [];
    if (source === undefined || given === undefined) continue;
    const written = [given].flat().map(String);
    Object.assign(loaded.settings, { [name]: valueOf(SHARED_FLAGS[name], written, source) });
    loaded.sources[name] = source;
    loaded.written[name] = written;
  }
  // With --endpoint on another server, the config file's card describes a different agent.
  if (isFromFile(loaded, "agentCard") && hasForeignEndpoint(loaded)) {
    delete loaded.settings.agentCard;
  }
  return loaded;
}

/** The settings for an agent, without those that the config file has for a different agent. */
export function settingsFor(loaded: LoadedSettings, agent: string | undefined): Settings {
  const own = addressesIn(loaded.file);
  const isOwn = !hasForeignEndpoint(loaded) &&
    (agent === undefined || own.some((address) => identity(address) === identity(agent)));
  const settings = { ...loaded.settings };
  if (own.length === 0) {
    const hasAgent = agent !== undefined || settings.endpoint !== undefined;
    for (const name of hasAgent ? unaddressedCredentials(loaded) : []) {
      if (name !== "svcParam") delete settings[name];
      else settings[name] = settings[name]!.filter((header) => !isSecretName(...header));
    }
  }
  if (own.length === 0 || isOwn) return settings;
  for (const name of PER_AGENT) if (isFromFile(loaded, name)) delete settings[name];
  return settings;
}

/**
 * The credentials in force that come from the default config file, if that file names no agent.
 * They are never sent: they would otherwise go to every host that the user ever tries.
 */
function unaddressedCredentials(loaded: LoadedSettings): SettingName[] {
  if (loaded.fileIsNamed || addressesIn(loaded.file).length > 0) return [];
  const hasSecretHeader = loaded.settings.svcParam?.some((header) => isSecretName(...header));
  return CREDENTIALS.filter((name) =>
    isFromFile(loaded, name) && (name !== "svcParam" || hasSecretHeader)
  );
}

/** Says which credentials of the config file are not sent, and how to have them sent. */
export function unaddressedNote(loaded: LoadedSettings): string | undefined {
  const keys = unaddressedCredentials(loaded).map(keyOf);
  if (keys.length === 0) return undefined;
  const subject = `${keys.join(" and ")} ${keys.length > 1 ? "are" : "is"}`;
  return `the config file's ${subject} not sent, since the file names no agent; ` +
    "name one with a2ash config set agent-card URL";
}

/** The config file to use, and whether the user named it. */
export function configFileOf(line: CommandLine): { path: string; named: boolean } {
  const named = textsOf(line, "config", SHARED_FLAGS.config)?.[0] ??
    (Deno.env.get(variableOf("config")) || undefined);
  return { path: named ?? ownConfig(), named: named !== undefined };
}

async function readFileIfAny(line: CommandLine): Promise<ConfigEntries> {
  const { path, named } = configFileOf(line);
  if (!named && !await Deno.lstat(path).catch(() => false)) return {};
  const { readConfig }: typeof import("./config_file.ts") = await import(
    import.meta.resolve("./config_file.ts")
  );
  const entries = await readConfig(path);
  // A file that is named may have come with a repository, and must not run programs.
  if (entries.bearerCommand && named && !await isOwnConfig(path)) {
    const message = "Cannot take bearer-command from a file that is named with --config";
    throw new A2ashError("usage", `${entries.bearerCommand.source}: ${message}`, {
      hint: `pass --bearer-command, set A2ACLI_BEARER_COMMAND, or put it in ${ownConfig()}`,
    });
  }
  return entries;
}

function ownConfig(): string {
  return configPath("config.yaml");
}

async function isOwnConfig(path: string): Promise<boolean> {
  return await Deno.realPath(path) === await Deno.realPath(ownConfig()).catch(() => {});
}

function isFromFile({ file, sources }: LoadedSettings, name: SettingName): boolean {
  return name in file && file[name]?.source === sources[name];
}

function addressesIn({ agentCard, endpoint }: ConfigEntries): string[] {
  return [...agentCard?.values ?? [], ...endpoint?.values ?? []];
}

/** Whether the endpoint is on a server that the config file does not name. */
function hasForeignEndpoint({ file, settings: { endpoint } }: LoadedSettings): boolean {
  const origin = (address: string): string => parseAddress(address)?.origin ?? address;
  return endpoint !== undefined && !addressesIn(file).map(origin).includes(origin(endpoint));
}

/** Normalises an agent's name, so that its host, its URL and its card's URL compare equal. */
function identity(agent: string): string {
  const url = /^[./\\]/.test(agent) ? undefined : parseAddress(agent);
  return url ? url.origin + url.pathname.replace(/\/(\.well-known\/[^/]*)?$/, "") : agent;
}
