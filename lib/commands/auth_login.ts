/** `auth login` and `auth logout`. */
import { GRANTS } from "../auth/oauth/grants.ts";
import { type LoginChoices, planLogin } from "../auth/oauth/login.ts";
import { canRenew, readLogins, updateLogins } from "../auth/oauth/token_store.ts";
import { oneLine, paint } from "../view/text.ts";
import { findCard } from "./runtime/find_card.ts";
import { printData } from "../terminal/print_data.ts";
import type { CommandSession } from "./runtime/session.ts";
import { loginsPath } from "../settings/folders.ts";
import { loginKey, routeOf } from "../settings/stored_login.ts";
import type { Resolved } from "../settings/resolve_agent.ts";
import { stderr, stdout } from "../terminal/channels.ts";
import { openInBrowser } from "../terminal/open_browser.ts";

/** Gets a token for an agent and stores it. The last login supplies what the flags leave out. */
export async function logIn(
  session: CommandSession,
  agent: Resolved,
  flags: LoginChoices & { redirectUri?: string; noBrowser?: boolean },
): Promise<void> {
  const logins = await readLogins(loginsPath());
  const key = await loginKey(agent);
  const route = { ...routeOf(agent.options, key), signal: session.signal };
  const registration = await planLogin(flags, {
    route,
    earlier: logins.get(key),
    allowed: agent.options,
    findCard: () => findCard(agent),
  });
  const { flow, tokenUrl, clientId, scope } = registration;
  const facts = [flow, `client ${clientId}`, scope && `scope ${scope}`].filter(Boolean).join(" · ");
  stderr.line(`Identity provider: ${oneLine(tokenUrl)} ${paint("dim", `(${oneLine(facts)})`)}`);

  const tokens = await GRANTS[flow]({
    registration,
    route,
    redirectUri: flags.redirectUri,
    // A timeout from the config file or a variable is for calls, and too short for a person.
    userTimeout: session.sources.timeout?.startsWith("--") ? route.timeout : undefined,
    prompt(url, code) {
      stderr.line(`To log in, open ${oneLine(url)}`);
      if (code) stderr.line(`The code is ${paint("bold", oneLine(code))}`);
      if (!flags.noBrowser && stderr.isTerminal) openInBrowser(url);
    },
  });
  const login = { ...registration, ...tokens };
  await updateLogins(loginsPath(), (stored) => stored.set(key, login));
  const renews = canRenew(login);
  if (session.format !== "text") {
    return await printData({ agent: key, tokenUrl, flow, clientId, scope, renews }, session.format);
  }
  const outlook = renews ? "it is renewed as needed" : "log in again when it expires";
  stdout.line(`Logged in to ${oneLine(key)}. The token is stored; ${outlook}.`);
}

/** Forgets an agent's login. */
export async function logOut(session: CommandSession, agent: Resolved): Promise<void> {
  const logins = await readLogins(loginsPath());
  const key = await loginKey(agent);
  const removed = logins.has(key) && await updateLogins(loginsPath(), (all) => all.delete(key));
  if (session.format !== "text") return await printData({ agent: key, removed }, session.format);
  stdout.line(`${removed ? "Logged out of" : "There was no login for"} ${oneLine(key)}.`);
  if (!removed && logins.size > 0) {
    stderr.line(paint("dim", `There are logins for ${oneLine([...logins.keys()].join(", "))}`));
  }
}
