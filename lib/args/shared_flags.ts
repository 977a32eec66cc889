/** The flags that commands share. Each is also a variable and a key of the config file. */
import { BINDING_NAMES, bindingOf, versionOf } from "../protocol/endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import type { Binding, Version } from "../protocol/types.ts";
import { parseDuration, parseSize } from "../protocol/units.ts";
import {
  grouped,
  list,
  oneOf,
  type Param,
  param,
  refuse,
  toggle,
  type Values,
  wholeNumber,
} from "./params.ts";
import { findPlugin, PLUGIN_PREFIX } from "../net/plugin_address.ts";

/** A shared flag. */
export interface SharedFlag<T = unknown> extends Param<T> {
  /** Whether its value must never be shown. */
  secret?: true;
  /** Whether only the commands that list the flag among their own params take it. */
  local?: true;
}

function local<T>(base: Param<T>): SharedFlag<T> {
  return { ...base, local: true };
}

function secret(usage: string, help: string): SharedFlag<string> {
  return { usage, help, parse: String, secret: true };
}

function pair(pattern: RegExp, form: string): (text: string) => [string, string] {
  return (text) => {
    const [, name, value] = pattern.exec(text) ?? [];
    if (name) return [name.trim(), value.trim()];
    throw new A2ashError("usage", `Cannot read the value: write it as ${form}`);
  };
}

/** A binding of a2ash's own, all of a card's, or one that a plugin on the PATH serves. */
export type TransportChoice = Binding | "all" | { plugin: string };

function transport(text: string): TransportChoice {
  const word = text.trim().toLowerCase();
  const known = word === "all" ? word : bindingOf(word);
  if (known) return known;
  if (findPlugin(word)) return { plugin: word };
  const message = `Cannot read "${text}": write ${BINDING_NAMES.join(", ")} or all`;
  const hint = `any other binding needs a plugin, as ${PLUGIN_PREFIX}NAME on the PATH`;
  throw new A2ashError("usage", message, { hint });
}

function regionAndService(text: string): { region: string; service: string } {
  const [, region, service] = /^([a-z\d-]+):([a-z\d-]+)$/.exec(text.trim().toLowerCase()) ?? [];
  return region ? { region, service } : refuse(text, "it like us-east-1:bedrock-agentcore");
}

function version(text: string): Version {
  return versionOf(text.trim().toLowerCase()) ?? refuse(text, "1.0 or 0.3");
}

/** The flags with which to join a SLIM network. */
export const SLIM_FLAGS = {
  slimEndpoint: param(
    "--slim-endpoint <url>",
    "the URL of the SLIM node",
  ),
  slimLocalName: param("--slim-local-name <name>", "your own name on SLIM, as org/group/name"),
  slimSecret: secret("--slim-secret <secret>", "the secret that is shared on SLIM"),
  slimJwtKey: param("--slim-jwt-key <file>", "a private key (PEM) for a JWT identity on SLIM"),
  slimJwtTrust: param("--slim-jwt-trust <file>", "the keys that verify agents (JWKS or PEM)"),
  slimJwtAudience: list(param("--slim-jwt-audience <name>", "the audience of those JWTs")),
  slimJwtIssuer: param("--slim-jwt-issuer <name>", "the issuer that your JWTs name"),
  slimTlsSkipVerify: toggle("--slim-tls-skip-verify", "do not verify the node's certificate"),
  spireSocketPath: param("--spire-socket-path <path>", "get a SLIM identity from SPIRE"),
  spireTargetSpiffeId: param("--spire-target-spiffe-id <id>", "the SPIFFE id to ask SPIRE for"),
  spireJwtAudience: list(param("--spire-jwt-audience <name>", "the audience to ask SPIRE for")),
} as const;

/** The shared flags, by their names in camelCase. */
export const SHARED_FLAGS = {
  ...grouped("Agent", {
    agentCard: param("-a, --agent-card <agent>", "host, URL, card file, saved name or demo"),
    endpoint: param("-e, --endpoint <url>", "call this URL; needs no card"),
    transport: list(
      param(
        "--transport <binding>",
        "jsonrpc, rest, grpc, slim, a plugin, or all",
        transport,
      ),
    ),
    a2aVersion: param(
      "--a2a-version <version>",
      "speak 1.0 or 0.3, whatever the card says",
      version,
    ),
    mapOrigin: list(
      param(
        "--map-origin <from=to>",
        "replace an origin on the card",
        pair(/^([^=]+)=(.+)$/, "FROM=TO"),
      ),
    ),
    tenant: param("--tenant <id>", "the tenant to name in every request"),
    extension: list(param("--extension <uri>", "ask the agent to use this extension")),
  }),
  ...grouped("Credentials", {
    bearer: secret("--bearer <token>", "a bearer token"),
    bearerCommand: param("--bearer-command <command>", "a command that prints a bearer token"),
    basic: secret("--basic <user:password>", "HTTP Basic credentials"),
    apiKey: secret("--api-key <key>", "an API key, sent where the card says"),
    auth: secret("--auth <value>", "the whole Authorization header"),
    awsSigv4: param(
      "--aws-sigv4 <region:service>",
      "sign with the AWS_* variables",
      regionAndService,
    ),
    authHeader: param("--auth-header <name>", "the header for the API key or the token"),
    svcParam: list(
      param(
        "--svc-param <name=value>",
        "a header or gRPC metadata",
        pair(/^([^=:]+)[=:](.*)$/, "NAME=VALUE"),
      ),
    ),
    trustHost: list(param("--trust-host <host>", "also send credentials to this host")),
  }),
  ...grouped("TLS", {
    caCert: param("--ca-cert <file>", "trust this certificate authority (PEM)"),
    cert: param("--cert <file>", "a client certificate (PEM)"),
    key: param("--key <file>", "the client certificate's key (PEM)"),
    insecure: toggle("--insecure", "do not verify TLS certificates"),
  }),
  ...grouped("SLIM", SLIM_FLAGS),
  ...grouped("Limits", {
    timeout: param(
      "--timeout <duration>",
      "the limit on each call, such as 30s or 2m",
      parseDuration,
    ),
    pollInterval: param(
      "--poll-interval <duration>",
      "the time between polls of a task",
      parseDuration,
    ),
    maxSize: param(
      "--max-size <size>",
      "the limit on a response or event (default: 64MiB)",
      parseSize,
    ),
  }),
  ...grouped("Output", {
    output: param(
      "-o, --output <format>",
      "text, json, jsonl or yaml",
      oneOf(["text", "json", "jsonl", "yaml"]),
    ),
    debug: toggle("--debug", "print requests and responses on stderr"),
    har: param("--har <file>", "save the traffic as HAR"),
    trace: param("--trace <file>", "save the traffic as an HTML sequence diagram"),
  }),
  ...grouped("Settings", {
    agentsDir: param("--agents-dir <dir>", "the folder of saved agents"),
    config: param("--config <file>", "the config file to use"),
  }),
  history: local(
    param("--history <n>", "include at most this many messages of history", wholeNumber),
  ),
  async: local(toggle("--async", "return at once, without waiting")),
  background: local(toggle("--background", "poll each task rather than stream it")),
} as const;

/** The operand of the commands that are about one agent. */
export const AGENT = param("[agent]", "the agent, in place of -a");

/** The flags of the commands that can receive push notifications. */
export const WEBHOOK_FLAGS = {
  webhookUrl: param("--webhook-url <url>", "where agents reach the webhook, such as a tunnel"),
  webhookBind: param(
    "--webhook-bind <host:port>",
    "where the webhook listens (default: a free loopback port)",
  ),
};

/** The name of a shared flag, in camelCase. */
export type SettingName = keyof typeof SHARED_FLAGS;

/** The value of each shared flag that is set. */
export type Settings = Partial<Values<typeof SHARED_FLAGS>>;

/** The names of the shared flags, in the order in which help shows them. */
export const SETTING_NAMES = Object.keys(SHARED_FLAGS) as SettingName[];
