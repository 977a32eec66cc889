/** `auth login` and `auth logout`. */
import { GRANTS } from "../auth/oauth/grants.ts";
import { isInternal } from "../net/hosts.ts";
import {
  chooseFlow,
  flowsOfCard,
  flowsOfIssuer,
  PROVIDER_URLS,
  unpinnedUrl,
  type Vet,
} from "../auth/oauth/provider.ts";
import { describeWay, waysIn } from "../auth/schemes.ts";
import type { Route } from "../auth/third_party_fetch.ts";
import {
  canRenew,
  type Login,
  type Provider,
  readLogins,
  type Registration,
  updateLogins,
} from "../auth/oauth/token_store.ts";
import { endpointUrl, isOutOfReach } from "../client/discovery/choose_endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import { oneLine, paint } from "../view/text.ts";
import type { LoginFlags } from "./auth.ts";
import { findCard } from "./card.ts";
import { printData } from "../terminal/print_data.ts";
import type { CommandSession } from "./runtime/session.ts";
import { loginsPath } from "../settings/folders.ts";
import { loginKey, routeOf } from "../settings/stored_login.ts";
import type { Resolved } from "../settings/resolve_agent.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const NAME_IT = "name the identity provider with --issuer URL or --token-url URL";
/** What opens a page on each system. */
const OPENERS: Record<string, string[]> = {
  darwin: ["open"],
  windows: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** The flows on offer, and how to check the URLs of the one that is chosen. */
interface Offer {
  flows: Provider[];
  vet: Vet;
  namedBy: Registration["namedBy"];
}

/** Gets a token for an agent and stores it. What the flags leave out is as in the last login. */
export async function logIn(
  session: CommandSession,
  agent: Resolved,
  flags: LoginFlags,
): Promise<void> {
  const logins = await readLogins(loginsPath());
  const key = await loginKey(agent);
  const route = { ...routeOf(agent.options, key), signal: session.signal };
  const earlier = logins.get(key);
  const offer: Offer = flags.issuer || flags.tokenUrl
    ? await offerOfFlags(flags, route)
    : earlier?.namedBy === "user"
    ? { flows: [earlier], vet: String, namedBy: "user" }
    : await offerOfCard(agent, route);
  const registration = register(offer, flags, earlier);
  session.secrets.add(registration.clientSecret);
  const { flow, tokenUrl, clientId, scope } = registration;
  const facts = [flow, `client ${clientId}`, scope && `scope ${scope}`].filter(Boolean).join(" · ");
  stderr.line(`Identity provider: ${oneLine(tokenUrl)} ${paint("dim", `(${oneLine(facts)})`)}`);

  const tokens = await GRANTS[flow]({
    registration,
    route,
    redirectUri: flags.redirectUri,
    // A timeout that is set for every call was not meant for a person.
    patience: session.sources.timeout?.startsWith("--") ? route.timeout : undefined,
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

function register(
  { flows, vet, namedBy }: Offer,
  flags: LoginFlags,
  earlier?: Login,
): Registration {
  const same = (flags.clientId ?? earlier?.clientId) === earlier?.clientId ? earlier : undefined;
  const secret = flags.clientSecret || same?.clientSecret;
  const usual = flows.find(({ flow }) => flow === same?.flow)?.flow;
  const provider = { ...chooseFlow(flows, flags.flow ?? usual, Boolean(secret)) };
  for (const name of PROVIDER_URLS) provider[name] &&= vet(provider[name]);

  const stray = earlier && unpinnedUrl(provider, earlier);
  if (stray && namedBy === "card") {
    const change = `the card now names ${stray}, but the login is pinned to ${earlier.tokenUrl}`;
    throw new A2ashError("unauthorized", `Cannot log in: ${change}`, {
      hint: "if the change is expected, run a2ash auth logout and log in again",
    });
  }
  const kept = stray ? undefined : same;
  const clientId = flags.clientId || kept?.clientId;
  if (!clientId) {
    throw new A2ashError("usage", `Cannot log in at ${provider.tokenUrl}: no client is named`, {
      hint: "pass the id that this identity provider gave you as --client-id",
    });
  }
  return {
    ...provider,
    namedBy,
    clientId,
    clientSecret: flags.clientSecret || kept?.clientSecret,
    scope: flags.scope?.join(" ") ?? (kept?.flow === provider.flow ? kept : provider).scope,
    audience: flags.audience ?? kept?.audience,
  };
}

async function offerOfFlags({ issuer, tokenUrl }: LoginFlags, route: Route): Promise<Offer> {
  const [base, token] = [issuer, tokenUrl].map((given) => given ? endpointUrl(given) : undefined);
  const flows: Provider[] = base
    ? await flowsOfIssuer(base, route)
    : [{ flow: "client-credentials", tokenUrl: "" }];
  const typed = [base, token].map((url) => url?.origin);
  return {
    flows: flows.map((flow) => ({ ...flow, tokenUrl: token?.href ?? flow.tokenUrl })),
    vet: (url) => typed.includes(URL.parse(url)?.origin ?? "") ? url : vetted(url, base, {}),
    namedBy: "user",
  };
}

async function offerOfCard(agent: Resolved, route: Route): Promise<Offer> {
  const found = await findCard(agent).catch((error) => {
    if (error instanceof A2ashError && error.exchange?.response) error.hint = NAME_IT;
    throw error;
  });
  const vet: Vet = (url) => vetted(url, found.url, agent.options);
  const flows = await flowsOfCard(found.card, vet, route);
  if (flows.length === 0) {
    const ways = waysIn(found.card).map((way) =>
      `${describeWay(way)} (${way.map((it) => it.flags ?? "in no usable flow").join(", ")})`
    );
    const wants = ways.length > 0 ? `wants ${ways.join(", or ")}` : "names no security scheme";
    throw new A2ashError("usage", `Cannot tell where to log in: the card ${wants}`, {
      hint: NAME_IT,
    });
  }
  return { flows, vet, namedBy: "card" };
}

/** A provider's URL that `source` names, unless a secret would be at risk there. */
function vetted(given: string, source: URL | undefined, options: Resolved["options"]): string {
  const url = URL.parse(given, source);
  const unencrypted = url?.protocol === "http:" &&
    (source?.protocol === "https:" || !isInternal(url.hostname));
  const problem = !url || !/^https?:$/.test(url.protocol)
    ? "it is no HTTP URL"
    : unencrypted
    ? "it is not encrypted"
    : isOutOfReach(url, source, options) && `${source?.host} names a host inside a private network`;
  if (!problem) return url!.href;
  throw new A2ashError("unauthorized", `Cannot log in at ${given}: ${problem}`, {
    hint: `if you trust it, ${NAME_IT}`,
  });
}

function openInBrowser(url: string): void {
  if (!/^https?:\/\//.test(url)) return;
  const [program, ...args] = OPENERS[Deno.build.os] ?? ["xdg-open"];
  try {
    const silent = { stdin: "null", stdout: "null", stderr: "null" } as const;
    new Deno.Command(program, { args: [...args, url], ...silent }).spawn().unref();
  } catch {
    // The URL has been printed.
  }
}
