/** Which stored login belongs to the agent that the user named. */
import { hostKey } from "../auth/hosts.ts";
import type { Route } from "../auth/third_party.ts";
import { type Logins, readLogins, storedToken } from "../auth/token_store.ts";
import { isAddress } from "../client/address.ts";
import { endpointUrl } from "../client/interfaces.ts";
import type { ConnectOptions } from "../client/options.ts";
import { locate } from "../client/site.ts";
import { parseDuration } from "../protocol/units.ts";
import { loginsPath } from "./folders.ts";
import type { Resolved } from "./target.ts";

/** The key for an agent at these URLs: the origin and path of each, however it was spelled. */
export function keyOfUrls(urls: URL[]): string {
  const keys = urls.map(({ protocol, hostname, port, pathname }) =>
    `${protocol}//${hostKey(hostname)}${port && `:${port}`}` +
    pathname.replace(/(\/\.well-known\/agent(-card)?\.json|\/+)$/, "")
  );
  return [...new Set(keys)].join(" ");
}

/**
 * The key of an agent's login. It holds every URL that the agent was named by, since each may be
 * sent the token: so a card file cannot get at a login by listing its URL beside one of its own.
 */
export async function loginKey({ target, options }: Resolved): Promise<string> {
  const { endpoint, cardSource } = options;
  const card = target && !isAddress(target) ? await locate(target, { cardSource }) : undefined;
  const typed = [isAddress(target) ? String(target).trim() : [], endpoint ?? []].flat();
  return keyOfUrls([...card?.named ?? [], ...typed.map((address) => endpointUrl(address))]);
}

/** The key under which an agent's login is stored, if it has one. */
export async function findLogin(logins: Logins, agent: Resolved): Promise<string | undefined> {
  if (logins.size === 0) return undefined;
  const key = await loginKey(agent);
  if (logins.has(key)) return key;
  if (isAddress(agent.target) || agent.options.endpoint) return undefined;
  return [...logins].find(([, { cardKey }]) => cardKey === key)?.[0];
}

/** How to reach an identity provider. The client certificate is for the agent, and stays behind. */
export function routeOf({ caCert, insecure, timeout }: ConnectOptions): Route {
  return { caCert, insecure, timeout: timeout === undefined ? undefined : parseDuration(timeout) };
}

/**
 * Adds the agent's stored token, unless the user has given the Authorization header another value.
 *
 * @throws {A2ashError} If the file of logins cannot be read.
 */
export async function withStoredLogin(agent: Resolved): Promise<Resolved> {
  const { bearer, basic, auth, headers = {} } = agent.options;
  const overridden = Object.keys(headers).some((name) => /^authorization$/i.test(name));
  if (bearer || basic || auth || overridden) return agent;
  const path = loginsPath();
  const logins = await readLogins(path);
  const key = await findLogin(logins, agent);
  if (key === undefined) return agent;
  const source = storedToken(path, key, logins.get(key)!, routeOf(agent.options));
  return { ...agent, options: { ...agent.options, bearer: source } };
}
