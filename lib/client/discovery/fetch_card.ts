import type { Credentials } from "../../auth/credentials.ts";
import { checkCard } from "../../checks/card.ts";
import { reportTo } from "../../checks/rules.ts";
import { TooLarge } from "../../net/read_body.ts";
import { decode } from "../../protocol/model/decode.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Exchange, Finding, WireRequest } from "../../protocol/exchange.ts";
import { excerpt, isObject, parseJson } from "../../protocol/json.ts";
import type { AgentCard, Version } from "../../protocol/types.ts";
import { formatSize } from "../../protocol/units.ts";
import { fileError, readText } from "../../store/read.ts";
import { abortable, type Deadline } from "../../net/deadline.ts";
import type { Reply, Wire } from "../../wire/wire.ts";
import { paymentTerms } from "../calls/payment.ts";
import { whileBusy } from "../calls/retry.ts";

/** The limit on the size of a card. */
export const MAX_CARD_SIZE = 4 * 2 ** 20;
/** Where an agent publishes its card (A2A §8.2). */
const CARD_PATH = "/.well-known/agent-card.json";
const LEGACY_CARD_PATH = "/.well-known/agent.json";
/** What a request with no credentials may get. A gateway may fail instead: LiteLLM gives 500. */
const MAY_WANT_CREDENTIALS = [401, 403, 500];

/** A card, with where and how it was found. */
export interface FoundCard {
  /** The card in its 1.0 form, with anything missing filled in. */
  card: AgentCard;
  /** The card as it was written. */
  json: unknown;
  /** The text of the card. */
  text: string;
  /** What is wrong with the card, or with where it is. */
  findings: Finding[];
  /** The URL that served it, unless it was given as a file or a value. */
  url?: URL;
  /** The exchange that fetched it. */
  exchange?: Exchange;
}

/** What is needed to fetch a card. */
export interface CardSearch {
  wire: Wire;
  credentials: Credentials;
  deadline: Deadline;
  version: Version;
}

/**
 * Reads the text of a card. `url` is where it was served.
 *
 * @throws {SyntaxError} If it is not JSON.
 */
export function cardFromText(text: string, url?: URL): FoundCard {
  const json: unknown = parseJson(text) ?? JSON.parse(text);
  const card = decode<AgentCard>(json, "AgentCard", "1.0");
  const { findings } = checkCard(json);
  const exposed = url?.protocol === "https:" &&
    card.supportedInterfaces.find((entry) => entry.url.startsWith("http:"));
  if (exposed) {
    const message = `The card is served over TLS, but names the unencrypted ${exposed.url}`;
    reportTo((finding) => findings.push(finding), "1.0")("card-url", "$", message);
  }
  return { card, json, text, findings, url };
}

/**
 * Reads a card file.
 *
 * @throws {A2ashError} If it cannot be read, is too large, or is not JSON.
 */
export async function readCard(path: string | URL): Promise<FoundCard> {
  try {
    if ((await Deno.stat(path)).size > MAX_CARD_SIZE) throw cardTooLarge(path);
    return cardFromText(await readText(path));
  } catch (cause) {
    throw fileError("read", `the card "${path}"`, cause);
  }
}

/**
 * Finds the card of the agent at a URL. Failing that, it gives the first JSON object that a
 * well-known path served, so that what is wrong with it can be shown.
 *
 * @throws {A2ashError} If there is none; the message lists each URL tried.
 */
export async function fetchCard(target: URL, search: CardSearch): Promise<FoundCard> {
  const misses: Reply[] = [];
  let unusable: FoundCard | undefined;
  for (const url of candidates(target)) {
    // The card at the root may be another agent's, so it is tried only if the path surely has none.
    const isAtRoot = !url.pathname.startsWith(target.pathname.replace(/\/$/, ""));
    if (isAtRoot && (unusable || misses.some(isInconclusive))) break;
    const again = (): Promise<Reply> => requestCard(url, search);
    const first = await again();
    const reply = first.headers["retry-after"]
      ? await whileBusy(first, again, search.deadline)
      : first;
    const { json, text = "" } = reply.body ?? {};
    if (reply.status === 200 && isObject(json)) {
      const found = { ...cardFromText(text, new URL(reply.url)), exchange: reply.exchange };
      // Off the well-known paths, JSON with a URL in it may be anything, such as a health check.
      const plausible = url.pathname.endsWith(".json") || json.name || json.skills;
      if (plausible && found.card.supportedInterfaces.length > 0) {
        return withFindingsLogged(found, target, isAtRoot, search);
      }
      if (url.pathname.endsWith(".json") || json.skills) unusable ??= found;
    }
    misses.push(reply);
  }
  const refusal = misses.find(({ status }) => status === 401 || status === 403);
  if (unusable && !refusal) return withFindingsLogged(unusable, target, false, search);
  throw refusal ? refused(refusal, search.credentials) : noCard(target, misses);
}

function candidates(target: URL): URL[] {
  const prefix = target.pathname.replace(/\/$/, "");
  const paths = prefix.endsWith(".json") ? [target.pathname] : [
    prefix + CARD_PATH,
    ...prefix ? [target.pathname] : [],
    prefix + LEGACY_CARD_PATH,
    ...prefix ? [CARD_PATH, LEGACY_CARD_PATH] : ["/"],
  ];
  return paths.map((pathname) => Object.assign(new URL(target), { pathname, hash: "" }));
}

/** Whether an answer leaves it open that there is a card at its URL. */
function isInconclusive({ status, url }: Reply): boolean {
  return [401, 402, 403, 429].includes(status) || (status >= 500 && url.includes("/.well-known/"));
}

/**
 * Asks one URL for the card. The card is public, so credentials are sent only once the agent has
 * turned away a request without them. `headers` replaces the usual headers.
 */
export async function requestCard(
  url: URL,
  { wire, credentials, deadline, version }: CardSearch,
  headers: Record<string, string> = cardHeaders(version),
): Promise<Reply> {
  const ask = async (authorize: (request: WireRequest) => WireRequest | Promise<WireRequest>) => {
    const reply = await wire.send({ method: "GET", url: url.href, headers }, {
      call: "get_agent_card",
      deadline,
      authorize,
      maxSize: MAX_CARD_SIZE,
    }).catch((error) => {
      throw error instanceof TooLarge ? cardTooLarge(error.exchange?.request.url) : error;
    });
    reply.close();
    return reply;
  };
  const reply = await ask((request) => credentials.introduce(request));
  if (!credentials.any || !MAY_WANT_CREDENTIALS.includes(reply.status)) return reply;
  const signed = (): Promise<Reply> => ask((request) => credentials.sign(request));
  const second = await signed();
  const renewed = second.status === 401 &&
    await abortable(credentials.renew(second.exchange), deadline.signal);
  return renewed ? await signed() : second;
}

/** The usual headers of a request for the card. */
export function cardHeaders(version: Version): Record<string, string> {
  return { accept: "application/json", "a2a-version": version };
}

/** Adds the findings about where the card was found, and records all its findings in the log. */
function withFindingsLogged(
  found: FoundCard,
  target: URL,
  isAtRoot: boolean,
  { wire }: CardSearch,
): FoundCard {
  const exchange = found.exchange!;
  const { findings } = found;
  const report = reportTo((finding) => findings.unshift(finding), "1.0");
  const named = found.card.supportedInterfaces.some(({ url }) => url.includes(target.pathname));
  if (found.url!.pathname.endsWith(LEGACY_CARD_PATH) && !target.pathname.endsWith(".json")) {
    report("card-path", "$", `The card is only at the old path ${LEGACY_CARD_PATH}`);
  } else if (isAtRoot && !named) {
    report("card-path", "$", `There is no card under ${target.pathname}, so the root's is used`);
  }
  for (const finding of findings) wire.log.find(exchange, { ...finding });
  return found;
}

/**
 * What the body of an error says, as `: "reason"`. A web page, or a bare "Not Found", says nothing.
 */
function reasonOf(reply: Reply): string {
  const { status, body, secrets } = reply;
  if (status === 402) return `, which wants payment${paymentTerms(reply).replaceAll("\n", "\n  ")}`;
  const reason = status >= 400 && status !== 404 ? body?.error?.message.trim() : "";
  return reason && !/^(<|\{\}$)/.test(reason) ? `: ${excerpt(secrets.mask(reason), 300)}` : "";
}

function refused(reply: Reply, credentials: Credentials): A2ashError {
  const { status, headers, exchange } = reply;
  const challenge = headers["www-authenticate"] ? ` (${headers["www-authenticate"]})` : "";
  const advice = credentials.any ? "check the credentials" : "pass credentials";
  const message = `Cannot get the card: ${status} from ${exchange.request.url}${challenge}${
    reasonOf(reply)
  }`;
  const hint = `${advice} or check the path; use --bearer, --api-key, --basic, ` +
    "or a2ash auth login --issuer URL --client-id ID";
  return new A2ashError("unauthorized", message, { hint: credentials.awsHint ?? hint, exchange });
}

function noCard(target: URL, misses: Reply[]): A2ashError {
  const lines = misses.map((reply) => {
    const { exchange, status, body, secrets } = reply;
    const what = body?.json === undefined
      ? `, not JSON: ${excerpt(secrets.mask(body?.text ?? "a stream"), 40)}`
      : ", JSON, but names no A2A endpoint";
    return `\n  ${exchange.request.url}: ${status}${status === 200 ? what : reasonOf(reply)}`;
  });
  const message = `Cannot find an agent card at ${target.origin}${target.pathname}${
    lines.join("")
  }`;
  const where = target.pathname === "/"
    ? "add the agent's path if it has one, or give the card's own URL"
    : "give the card's own URL";
  const hint = misses[0].status === 407
    ? "a proxy wants credentials: put them in its URL, or add the host to NO_PROXY"
    : misses[0].status === 500
    ? "the server failed, so read its log; a gateway may do that when it lacks credentials"
    : `${where}; to call an agent that has no card, use --endpoint URL`;
  const { exchange } = misses.find(isInconclusive) ?? misses[0];
  return new A2ashError("unreachable", message, { hint, exchange });
}

function cardTooLarge(source: unknown): A2ashError {
  const limit = formatSize(MAX_CARD_SIZE);
  return new A2ashError("limit", `Cannot read the card "${source}": it is larger than ${limit}`);
}
