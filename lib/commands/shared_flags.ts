/** The flags that commands share. Each is also a variable and a key of the config file. */
import { bindingOf, versionOf } from "../protocol/endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import type { Binding, Version } from "../protocol/types.ts";
import { parseDuration, parseSize } from "../protocol/units.ts";
import { wholeNumber } from "./flags.ts";
import type { OutputFormat } from "./output.ts";

/** A shared flag. */
export interface SharedFlag<T = unknown> {
  /** As help shows it, such as `-a, --agent-card <agent>`. */
  usage: string;
  help: string;
  /** Reads one value, whatever its source. */
  parse(text: string): T;
  /** Whether it may be given several times, and so is a list. */
  repeats?: true;
  /** Whether its value must never be shown. */
  secret?: true;
  /** Whether only some commands take it, which then declare it themselves. */
  local?: true;
}

function flag<T>(usage: string, help: string, parse: (text: string) => T): SharedFlag<T> {
  return { usage, help, parse };
}

function list<T>(base: SharedFlag<T>): SharedFlag<T> & { repeats: true } {
  return { ...base, help: `${base.help} (repeatable)`, repeats: true };
}

function local<T>(base: SharedFlag<T>): SharedFlag<T> {
  return { ...base, local: true };
}

function secret(usage: string, help: string): SharedFlag<string> {
  return { usage, help, parse: String, secret: true };
}

function choice<T>(wanted: string, read: (text: string) => T | undefined): (text: string) => T {
  return (text) => {
    const value = read(text.trim().toLowerCase());
    if (value !== undefined) return value;
    throw new A2ashError("usage", `Cannot read "${text}": write ${wanted}`);
  };
}

function pair(pattern: RegExp, form: string): (text: string) => [string, string] {
  return (text) => {
    const [, name, value] = pattern.exec(text) ?? [];
    if (name) return [name.trim(), value.trim()];
    throw new A2ashError("usage", `Cannot read the value: write it as ${form}`);
  };
}

const yesOrNo = choice(
  "true or false",
  (text) =>
    /^(1|true|yes|on)$/.test(text) ? true : /^(0|false|no|off)$/.test(text) ? false : undefined,
);
const transport = choice<Binding | "all">(
  "jsonrpc, rest, grpc or all",
  (text) => text === "all" ? text : bindingOf(text),
);
const version = choice<Version>("1.0 or 0.3", versionOf);
const output = choice<OutputFormat>(
  "text, json or yaml",
  (text) => (["text", "json", "yaml"] as const).find((format) => format === text),
);

/** The shared flags, by their names in camelCase. */
export const SHARED_FLAGS = {
  agentCard: flag("-a, --agent-card <agent>", "host, URL, card file, saved name or demo", String),
  endpoint: flag("-e, --endpoint <url>", "call this URL; needs no card", String),
  transport: list(
    flag("--transport <binding>", "jsonrpc, rest, grpc, or all for tests", transport),
  ),
  a2aVersion: flag("--a2a-version <version>", "speak 1.0 or 0.3, whatever the card says", version),
  mapOrigin: list(
    flag(
      "--map-origin <from=to>",
      "replace an origin on the card",
      pair(/^([^=]+)=(.+)$/, "FROM=TO"),
    ),
  ),
  tenant: flag("--tenant <id>", "the tenant to name in every request", String),
  extension: list(flag("--extension <uri>", "ask for an extension", String)),
  bearer: secret("--bearer <token>", "a bearer token"),
  basic: secret("--basic <user:password>", "HTTP Basic credentials"),
  apiKey: secret("--api-key <key>", "an API key, sent where the card says"),
  auth: secret("--auth <value>", "the whole Authorization header"),
  authHeader: flag("--auth-header <name>", "the header for the API key or the token", String),
  svcParam: list(
    flag(
      "--svc-param <name=value>",
      "a header or gRPC metadata",
      pair(/^([^=:]+)[=:](.*)$/, "NAME=VALUE"),
    ),
  ),
  trustHost: list(flag("--trust-host <host>", "let credentials go to this host too", String)),
  caCert: flag("--ca-cert <file>", "trust this certificate authority (PEM)", String),
  cert: flag("--cert <file>", "a client certificate (PEM)", String),
  key: flag("--key <file>", "the client certificate's key (PEM)", String),
  insecure: flag("--insecure", "do not verify TLS certificates", yesOrNo),
  timeout: flag("--timeout <duration>", "the limit on each call, such as 30s or 2m", parseDuration),
  pollInterval: flag(
    "--poll-interval <duration>",
    "the time between polls of a task",
    parseDuration,
  ),
  maxSize: flag(
    "--max-size <size>",
    "the limit on a response or event (default: 64MiB)",
    parseSize,
  ),
  output: flag("-o, --output <format>", "text, json or yaml", output),
  debug: flag("--debug", "show the wire on stderr", yesOrNo),
  har: flag("--har <file>", "save the traffic as HAR", String),
  trace: flag("--trace <file>", "save the traffic as an HTML sequence diagram", String),
  agentsDir: flag("--agents-dir <dir>", "the folder of saved agents", String),
  config: flag("--config <file>", "the config file to use", String),
  history: local(
    flag("--history <n>", "include at most this many messages of history", wholeNumber),
  ),
  async: local(flag("--async", "return at once, without waiting", yesOrNo)),
  background: local(flag("--background", "poll each task rather than stream it", yesOrNo)),
} as const;

type Flags = typeof SHARED_FLAGS;

/** The name of a shared flag, in camelCase. */
export type SettingName = keyof Flags;

/** The value of each shared flag that is set. */
export type Settings = {
  -readonly [Name in SettingName]?: Flags[Name] extends { repeats: true }
    ? ReturnType<Flags[Name]["parse"]>[]
    : ReturnType<Flags[Name]["parse"]>;
};

/** The names of the shared flags, in the order in which help shows them. */
export const SETTING_NAMES = Object.keys(SHARED_FLAGS) as SettingName[];

/** `agentCard` as `agent-card`: the flag without its dashes, and the key in the config file. */
export function keyOf(name: SettingName): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `agentCard` as `A2ACLI_AGENT_CARD`. */
export function variableOf(name: SettingName): string {
  return `A2ACLI_${keyOf(name).toUpperCase().replaceAll("-", "_")}`;
}
