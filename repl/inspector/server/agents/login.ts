/** An OAuth login that was begun in the page. Its tokens are kept in memory, and nowhere else. */
import type { TokenSource } from "../../../../lib/auth/credentials.ts";
import { GRANTS, renew } from "../../../../lib/auth/oauth/grants.ts";
import { planLogin } from "../../../../lib/auth/oauth/login.ts";
import { canRenew, isStale } from "../../../../lib/auth/oauth/token_store.ts";
import type { Login } from "../../../../lib/auth/oauth/types.ts";
import type { Route } from "../../../../lib/auth/third_party_fetch.ts";
import type { Session } from "../../../../lib/client/session/session.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { loginKey, routeOf } from "../../../../lib/settings/stored_login.ts";
import { problemOf } from "../problem.ts";
import type { AgentEntry } from "./agent_entry.ts";
import type { LoginRequest } from "./login_request.ts";

/** Logs in, and connects with the token. Progress and failure are shown on the entry. */
export async function logIn(
  entry: AgentEntry,
  { scope, redirectUri, ...choices }: LoginRequest,
  session: Session,
): Promise<void> {
  entry.login?.stop.abort();
  const attempt: NonNullable<AgentEntry["login"]> = entry.login = { stop: new AbortController() };
  entry.publish();
  const { plan } = entry;
  const options = { ...plan.options, session };
  const signal = AbortSignal.any([attempt.stop.signal, entry.signal]);
  try {
    const route = routeOf(options, await loginKey({ target: plan.target, options }));
    const registration = await planLogin({ ...choices, scope: scope ? [scope] : undefined }, {
      route: { ...route, signal },
      allowed: options,
      findCard: () => entry.card ? Promise.resolve(entry.card) : Promise.reject(noCard()),
    });
    if (registration.flow === "authorization-code") {
      session.require("ports", "log in with an authorization code");
    }
    const tokens = await GRANTS[registration.flow]({
      registration,
      route: { ...route, signal },
      redirectUri,
      prompt(url, code): void {
        Object.assign(attempt, { url, code });
        entry.publish();
      },
    });
    signal.throwIfAborted();
    const value = tokenSource({ ...registration, ...tokens }, { ...route, signal: entry.signal });
    const source = `from ${new URL(registration.tokenUrl).host}, as ${registration.clientId}`;
    plan.addCredential({ kind: "bearer", value, source }, session.secrets);
    await entry.connect();
  } catch (error) {
    if (!signal.aborted) attempt.problem = problemOf(error);
  }
  if (entry.login === attempt && !attempt.problem) entry.login = undefined;
  entry.publish();
}

function noCard(): A2ashError {
  return new A2ashError("usage", "Cannot tell where to log in: there is no card", {
    hint: "name the issuer or the token URL",
  });
}

/** Gives a login's token, and renews it when it is due or has been refused. */
function tokenSource(login: Login, route: Route): TokenSource {
  let renewal: Promise<unknown> | undefined;
  return async (refused) => {
    route.secrets.add(login.refreshToken);
    if (isStale(login, refused) && canRenew(login)) {
      // A refresh token may work only once, so calls that overlap share one renewal.
      await (renewal ??= renew(login, route).then((tokens) => login = { ...login, ...tokens })
        .finally(() => renewal = undefined));
    }
    return login.accessToken;
  };
}
