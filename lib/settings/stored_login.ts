/** Which stored login belongs to the agent that the user named. */
import { isTrusted } from "../auth/credentials.ts";
import { contextOf } from "../client/session/context.ts";
import { hostKey } from "../net/hosts.ts";
import type { Route } from "../auth/third_party_fetch.ts";
import { readLogins, storedToken } from "../auth/oauth/token_store.ts";
import { isAddress, locate, type Target } from "../client/discovery/locate.ts";
import { endpointUrl } from "../client/discovery/choose_endpoint.ts";
import type { ConnectOptions } from "../client/options.ts";
import { parseDuration } from "../protocol/units.ts";
import { loginsPath } from "./folders.ts";

/** An agent as `connect` takes it. */
interface NamedAgent {
  target?: Target;
  options: ConnectOptions;
}

/**
 * The key under which an agent's login is stored. It holds every URL that may be sent the token.
 * Otherwise a card file could steal a login by listing that agent's URL beside a URL of its own.
 */
export async function loginKey({ target, options }: NamedAgent): Promise<string> {
  const { endpoint, cardSource, session } = options;
  const address = cardSource ?? (isAddress(target) ? String(target).trim() : undefined);
  const card = target && !address ? await locate(target, { session }) : undefined;
  const typed = [address, endpoint].flatMap((given) => given ? [endpointUrl(given)] : []);
  return [...new Set([...card?.named ?? [], ...typed].map(originAndPath))].join(" ");
}

function originAndPath({ protocol, hostname, port, pathname }: URL): string {
  const path = pathname.replace(/(\/\.well-known\/agent(-card)?\.json|\/+)$/, "");
  return `${protocol}//${hostKey(hostname)}${port && `:${port}`}${path}`;
}

/** How to reach a third party. Given an agent's key, its own hosts get the client certificate. */
export function routeOf(options: ConnectOptions, agentKey?: string): Route {
  const { caCert, cert, key, insecure, timeout, trustHosts } = options;
  const { network, secrets } = contextOf(options);
  const named = agentKey?.split(" ").map((url) => new URL(url));
  return {
    ...{ network, secrets, caCert, cert, key, insecure },
    identifiesTo: named && ((url) => isTrusted(url, named, trustHosts)),
    timeout: timeout === undefined ? undefined : parseDuration(timeout),
  };
}

/**
 * Adds the agent's stored token, unless the user has given the Authorization header another value.
 *
 * @throws {A2ashError} If the file of logins cannot be read.
 */
export async function withStoredLogin<A extends NamedAgent>(agent: A): Promise<A> {
  const { bearer, bearerCommand, basic, auth, awsSigv4, headers = {} } = agent.options;
  const overridden = Object.keys(headers).some((name) => /^authorization$/i.test(name));
  if (bearer || bearerCommand || basic || auth || awsSigv4 || overridden) return agent;
  const path = loginsPath();
  const logins = await readLogins(path);
  // Whatever is wrong with the agent's name or card is for the command to report.
  const key = logins.size > 0 ? await loginKey(agent).catch(() => "") : "";
  if (!logins.has(key)) return agent;
  const source = storedToken(path, key, logins.get(key)!, routeOf(agent.options, key));
  return { ...agent, options: { ...agent.options, bearer: source } };
}
