/** Decides where and as whom to log in. It prints nothing and stores nothing. */
import { isInternal, parseAddress } from "../../net/hosts.ts";
import { type AllowedHosts, isOutOfReach } from "../../net/out_of_reach.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { AgentCard } from "../../protocol/types.ts";
import { describeWay, waysIn } from "../schemes.ts";
import type { Route } from "../third_party_fetch.ts";
import {
  type CheckUrl,
  chooseFlow,
  flowsOfCard,
  flowsOfIssuer,
  type OfferedFlow,
  PROVIDER_URLS,
  unpinnedUrl,
} from "./provider.ts";
import type { Flow, Registration } from "./types.ts";

const NAME_PROVIDER = "name the identity provider with --issuer URL or --token-url URL";

/** What the user has said about a login. */
export interface LoginChoices {
  clientId?: string;
  clientSecret?: string;
  issuer?: string;
  tokenUrl?: string;
  scope?: string[];
  audience?: string;
  flow?: Flow;
}

/** What else a login depends on. */
export interface LoginContext {
  route: Route;
  /** The agent's last login. It supplies what the choices leave out, and pins the provider. */
  earlier?: Registration;
  /** Internal hosts that a card or a provider may name. */
  allowed?: AllowedHosts;
  /** Gets the agent's card and the URL that served it. It is called only if no provider is named. */
  findCard(): Promise<{ card: AgentCard; url?: URL }>;
}

/** The flows on offer, and how to check the URLs of the one that is chosen. */
interface Offer {
  flows: OfferedFlow[];
  checkUrl: CheckUrl;
  namedBy: Registration["namedBy"];
}

/**
 * Chooses the identity provider, the flow and the client. `GRANTS[registration.flow]` then gets the
 * tokens.
 *
 * @throws {A2ashError} If something is missing, or a secret would be at risk at the provider.
 */
export async function planLogin(
  choices: LoginChoices,
  context: LoginContext,
): Promise<Registration> {
  const { earlier, route } = context;
  const offer: Offer = choices.issuer || choices.tokenUrl
    ? await offerOfUser(choices, context)
    : earlier?.namedBy === "user"
    ? { flows: [earlier], checkUrl: String, namedBy: "user" }
    : await offerOfCard(context);
  const registration = register(offer, choices, earlier);
  route.secrets.add(registration.clientSecret);
  return registration;
}

function register(offer: Offer, choices: LoginChoices, earlier?: Registration): Registration {
  const { flows, checkUrl, namedBy } = offer;
  const isSameClient = (choices.clientId ?? earlier?.clientId) === earlier?.clientId;
  const sameClient = isSameClient ? earlier : undefined;
  const hasSecret = Boolean(choices.clientSecret || sameClient?.clientSecret);
  const lastFlow = flows.find(({ flow }) => flow === sameClient?.flow)?.flow;
  const provider = chooseFlow(flows, choices.flow ?? lastFlow, hasSecret);
  for (const name of PROVIDER_URLS) provider[name] &&= checkUrl(provider[name]);

  const newUrl = earlier && unpinnedUrl(provider, earlier);
  if (newUrl && namedBy === "card") {
    const change = `the card now names ${newUrl}, but the login is pinned to ${earlier.tokenUrl}`;
    throw new A2ashError("unauthorized", `Cannot log in: ${change}`, {
      hint: "if the change is expected, run a2ash auth logout and log in again",
    });
  }
  // A stored client secret is never sent to a new provider.
  const reused = newUrl ? undefined : sameClient;
  const clientId = choices.clientId || reused?.clientId;
  if (!clientId) {
    throw new A2ashError("usage", `Cannot log in at ${provider.tokenUrl}: no client is named`, {
      hint: "pass the id that this identity provider gave you as --client-id",
    });
  }
  return {
    ...provider,
    namedBy,
    clientId,
    clientSecret: choices.clientSecret || reused?.clientSecret,
    scope: choices.scope?.join(" ") ?? (reused?.flow === provider.flow ? reused : provider).scope,
    audience: choices.audience ?? reused?.audience,
  };
}

async function offerOfUser(
  choices: LoginChoices,
  { route, allowed }: LoginContext,
): Promise<Offer> {
  const [issuer, token] = [choices.issuer, choices.tokenUrl].map(typedUrl);
  const flows: OfferedFlow[] = issuer
    ? await flowsOfIssuer(issuer, route)
    : [{ flow: "client-credentials", tokenUrl: "" }];
  const typed = [issuer?.origin, token?.origin];
  return {
    flows: flows.map((flow) => ({ ...flow, tokenUrl: token?.href ?? flow.tokenUrl })),
    checkUrl: (url) =>
      typed.includes(URL.parse(url)?.origin ?? "") ? url : safeUrl(url, issuer, allowed),
    namedBy: "user",
  };
}

function typedUrl(address: string | undefined): URL | undefined {
  const url = address ? parseAddress(address) : undefined;
  if (url || !address) return url;
  throw new A2ashError("usage", `Cannot read "${address}" as the address of an identity provider`, {
    hint: "write it like https://id.example.com",
  });
}

async function offerOfCard({ findCard, allowed, route }: LoginContext): Promise<Offer> {
  const { card, url: cardUrl } = await findCard().catch((error) => {
    if (error instanceof A2ashError && error.exchange?.response) error.hint = NAME_PROVIDER;
    throw error;
  });
  const checkUrl: CheckUrl = (url) => safeUrl(url, cardUrl, allowed);
  const flows = await flowsOfCard(card, checkUrl, route);
  if (flows.length > 0) return { flows, checkUrl, namedBy: "card" };
  const ways = waysIn(card).map((way) =>
    `${describeWay(way)} (${way.map((it) => it.flags ?? "in no usable flow").join(", ")})`
  );
  const wants = ways.length > 0 ? `wants ${ways.join(", or ")}` : "names no security scheme";
  throw new A2ashError("usage", `Cannot tell where to log in: the card ${wants}`, {
    hint: NAME_PROVIDER,
  });
}

/** Resolves a provider's URL that the server at `source` gave. Throws if it is unsafe for a secret. */
function safeUrl(given: string, source: URL | undefined, allowed: AllowedHosts = {}): string {
  const refuse = (problem: string): never => {
    throw new A2ashError("unauthorized", `Cannot log in at ${given}: ${problem}`, {
      hint: `if you trust it, ${NAME_PROVIDER}`,
    });
  };
  const url = URL.parse(given, source);
  if (!url || !/^https?:$/.test(url.protocol)) return refuse("it is not an HTTP URL");
  if (url.protocol === "http:" && (source?.protocol === "https:" || !isInternal(url.hostname))) {
    refuse("it is not encrypted");
  }
  if (isOutOfReach(url, source, allowed)) {
    refuse(`${source?.host} names a host inside a private network`);
  }
  return url.href;
}
