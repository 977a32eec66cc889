import { Credentials, isTrusted, type TokenSource } from "../../auth/credentials.ts";
import { A2ashError } from "../../protocol/error.ts";
import { isSecretName, type Secrets } from "../../protocol/secrets.ts";
import { parseDuration } from "../../protocol/units.ts";
import { Deadline } from "../../net/deadline.ts";
import { percentDecoded } from "../../protocol/percent.ts";
import { Wire } from "../../wire/wire.ts";
import { contextOf, type SessionContext } from "../session/context.ts";
import { cardFromText, fetchCard, type FoundCard, readCard } from "./fetch_card.ts";
import { bindingOfEndpoint, endpointsOf, endpointUrl } from "./choose_endpoint.ts";
import type { ConnectOptions } from "../options.ts";
import { isSlimTarget, slimTransport, withSlimTarget } from "./slim.ts";

/** The default limit on a call that makes the agent do no work. */
export const CALL_TIMEOUT = 30_000;

/** An agent's host, its URL, its card's URL, the path of a card file, or the card itself. */
export type Target = string | URL | object;

/** What is known of an agent before an interface is chosen. All its connections share it. */
export interface LocatedAgent {
  session: SessionContext;
  wire: Wire;
  /** Its card, unless only an endpoint was given. */
  found?: FoundCard;
  /** The URLs that the user gave, and so the hosts that may be sent credentials. */
  named: URL[];
  options: ConnectOptions;
  /** If a plugin was started: the options before they were pointed at it, for connecting again. */
  beforePlugin?: ConnectOptions;
}

/** Whether a target names a file rather than a host. */
export function isCardFile(target: string | URL): boolean {
  if (target instanceof URL) return target.protocol === "file:";
  if (/^(\.{0,2}[\\/]|[a-z]:\\|file:)/i.test(target)) return true;
  if (!/\.json$/i.test(target) || /:\/\/|:\d+\//.test(target)) return false;
  return !/^(localhost|[\w-]+(\.[\w-]+)+)\//.test(target);
}

/**
 * Finds an agent's card, without choosing an interface or calling it.
 *
 * @throws {A2ashError} If there is no card, or the options are wrong.
 */
export async function locate(
  target: Target | undefined,
  given: ConnectOptions,
): Promise<LocatedAgent> {
  if (!target && !given.endpoint) {
    throw new A2ashError("usage", "Cannot connect: no agent is named");
  }
  const session = contextOf(given);
  const { log, secrets } = session;
  const options = { ...withSlimTarget(target, given), session };
  secrets.add(options.slim?.secret);
  const { caCert, cert, key, insecure, maxSize = session.limits.responseSize } = options;
  const direct = directEndpoint(options);
  const addresses = [direct ?? [], Object.values(options.mapOrigin ?? {})].flat();
  const named = addresses.map((address) => endpointUrl(address));
  const identifiesTo = (url: URL): boolean => isTrusted(url, named, options.trustHosts);
  const network = session.network.withTls({ caCert, cert, key, insecure, identifiesTo });
  const wire = new Wire({ log, maxSize, network, slim: () => slimTransport(options) });
  if (options.bearerCommand) options.bearer = await commandBearer(options, wire);
  delete options.bearerCommand;
  if (direct) options.endpoint = takeSecrets(direct, options, secrets);
  const site: LocatedAgent = { session, wire, named, options };
  if (!target || isSlimTarget(target)) return site;

  if (!isText(target) || isCardFile(target)) {
    const isFile = isText(target);
    if (isFile) session.require("files", `read the card "${target}"`);
    const found = isFile
      ? await readCard(String(target).startsWith("file:") ? new URL(target) : target)
      : cardFromText(JSON.stringify(target));
    if (options.cardSource) named.unshift(found.url = endpointUrl(options.cardSource));
    else {
      const endpoints = endpointsOf(found, { ...options, slim: undefined });
      named.push(...endpoints.map(({ url }) => new URL(url)));
    }
    return { ...site, found };
  }

  const url = endpointUrl(takeSecrets(String(target).trim(), options, secrets));
  named.unshift(url);
  using deadline = new Deadline(parseDuration(options.timeout ?? CALL_TIMEOUT), {
    awaited: `the card of ${url.origin}`,
    signal: options.signal,
  });
  try {
    const credentials = new Credentials(options, named, secrets);
    const version = options.version ?? "1.0";
    const found = await fetchCard(url, { wire, credentials, deadline, version });
    return { ...site, found };
  } catch (error) {
    await wire.close();
    throw error;
  }
}

/** The endpoint that the user typed, if it is a host to dial, and not for SLIM or a plugin. */
export function directEndpoint(options: ConnectOptions): string | undefined {
  return options.plugin || bindingOfEndpoint(options) === "slim" ? undefined : options.endpoint;
}

async function commandBearer(options: ConnectOptions, wire: Wire): Promise<TokenSource> {
  contextOf(options).require("programs", "run a bearer command");
  if (options.bearer) {
    throw new A2ashError("usage", "Cannot use both --bearer and --bearer-command");
  }
  const { BearerCommand }: typeof import("../../auth/bearer_command.ts") = await import(
    import.meta.resolve("../../auth/bearer_command.ts")
  );
  const command = new BearerCommand(options.bearerCommand!);
  wire.onClose(() => command.stop());
  return command.token;
}

/** Moves `user:password@` from an address into the options, and masks keys in its query. */
function takeSecrets(address: string, options: ConnectOptions, secrets: Secrets): string {
  const url = endpointUrl(address);
  maskSecretsOf(url, secrets);
  if (!url.username && !url.password) return address;
  const login = [url.username, url.password].map(percentDecoded);
  // With no password, the name is a token.
  if (!url.password) secrets.add(login[0]);
  options.basic ??= login.join(":");
  return address.replace(/[^/]*@/, "");
}

/** Masks, from now on, the password in a URL and the keys in its query. */
export function maskSecretsOf({ password, searchParams }: URL, secrets: Secrets): void {
  for (const [name, value] of searchParams) if (isSecretName(name, value)) secrets.add(value);
  secrets.add(password, percentDecoded(password));
}

/** Whether a target is an address with a card at it, and not a card, a file or a name on SLIM. */
export function isAddress(target: Target | undefined): target is string | URL {
  return isText(target) && target !== "" &&
    !isCardFile(target) && !isSlimTarget(target);
}

function isText(target: Target | undefined): target is string | URL {
  return typeof target === "string" || target instanceof URL;
}
