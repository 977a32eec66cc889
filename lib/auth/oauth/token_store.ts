/** The file of logins: for each agent, its tokens and where and how to renew them. */
import { A2ashError } from "../../protocol/error.ts";
import { isObject, members, parseJson } from "../../protocol/json.ts";
import { readTextIfAny } from "../../store/read.ts";
import { updateFile } from "../../store/update.ts";
import type { TokenSource } from "../credentials.ts";
import type { Route } from "../third_party_fetch.ts";
import type { Login } from "./types.ts";

const VERSION = 1;

/** The logins by their agents' keys. */
export type Logins = Map<string, Login>;

/**
 * Reads the logins, of which there are none if there is no file.
 *
 * @throws {A2ashError} If the file is damaged, or from a later a2ash.
 */
export async function readLogins(path: string): Promise<Logins> {
  return parse(await readTextIfAny(path), path);
}

/** Changes the logins while no other process can, and gives what `change` returns. */
export async function updateLogins<T>(
  path: string,
  change: (logins: Logins) => T | Promise<T>,
): Promise<T> {
  let outcome!: T;
  await updateFile(path, async (text) => {
    const logins = parse(text, path);
    outcome = await change(logins);
    return `${JSON.stringify({ version: VERSION, logins: Object.fromEntries(logins) }, null, 2)}\n`;
  }, { secret: true });
  return outcome;
}

function parse(text: string | undefined, path: string): Logins {
  if (!text?.trim()) return new Map();
  const { version, logins } = members(parseJson(text));
  const complete = (login: unknown): boolean =>
    ["tokenUrl", "clientId", "accessToken"].every((key) => typeof members(login)[key] === "string");
  if (version === VERSION && isObject(logins) && Object.values(logins).every(complete)) {
    return new Map(Object.entries(logins as Record<string, Login>));
  }
  const later = typeof version === "number" && version > VERSION;
  const problem = later ? `a later a2ash wrote it (version ${version})` : "it is damaged";
  throw new A2ashError("usage", `Cannot read the logins in "${path}": ${problem}`, {
    hint: later ? "upgrade a2ash" : "mend or remove the file, and log in again",
  });
}

/** Whether a new access token can be had without the user. */
export function canRenew({ flow, refreshToken }: Login): boolean {
  return flow === "client-credentials" || refreshToken !== undefined;
}

/** Whether a login's token is due for renewal, or is the one that was refused. */
export function isStale({ accessToken, renewAt }: Login, refused?: string): boolean {
  return accessToken === refused || Date.now() >= (renewAt ?? Infinity);
}

/** Gives the token of a stored login, and renews it when it is due or has been refused. */
export function storedToken(path: string, key: string, login: Login, route: Route): TokenSource {
  return async (refused) => {
    if (!isStale(login, refused)) return login.accessToken;
    // A refresh token may work only once, so it is read, spent and replaced under one lock.
    login = await updateLogins(path, async (logins) => {
      const latest = logins.get(key);
      if (!latest) {
        const hint = "log in again with a2ash auth login";
        throw new A2ashError("unauthorized", `Cannot renew the login for ${key}: it is gone`, {
          hint,
        });
      }
      if (!isStale(latest, refused) || !canRenew(latest)) return latest;
      route.secrets.add(latest.clientSecret, latest.refreshToken);
      const { renew }: typeof import("./grants.ts") = await import(
        import.meta.resolve("./grants.ts")
      );
      return logins.set(key, { ...latest, ...await renew(latest, route) }).get(key)!;
    });
    return login.accessToken;
  };
}
