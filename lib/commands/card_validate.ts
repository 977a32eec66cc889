import type { FoundCard } from "../client/discovery/fetch_card.ts";
import type { ConnectOptions } from "../client/options.ts";
import type { SignatureReport } from "../client/discovery/signature.ts";
import { brokenCardIn, validateFound, validateNonJson } from "../client/discovery/validate_card.ts";
import { A2ashError } from "../protocol/error.ts";
import { members } from "../protocol/json.ts";
import { readText } from "../store/read.ts";
import { type Validation, validationView } from "../view/card_report.ts";
import { findCard } from "./runtime/find_card.ts";
import { printData } from "../terminal/print_data.ts";
import type { CommandSession } from "./runtime/session.ts";
import { routeOf } from "../settings/stored_login.ts";
import type { Resolved } from "../settings/resolve_agent.ts";
import { stdout } from "../terminal/channels.ts";

/** The flags of `card validate`. */
export interface ValidateFlags {
  strict?: boolean;
  verifyKey?: string;
}

/** A text that was meant to be a card, and its file or URL. */
interface Written {
  text: string;
  source: string;
}

/** Prints the verdict on a card, and gives the exit status. */
export async function validateCard(
  session: CommandSession,
  name: string | undefined,
  { strict, verifyKey }: ValidateFlags,
): Promise<number> {
  session.warnings = false;
  const agent = await session.resolve(name);
  const found = await findCard(agent).catch((error) => brokenText(error, agent, session));
  const validation: Validation = "json" in found
    ? {
      ...validateFound(found),
      signature: await signatureOf(found, agent.options, verifyKey),
      source: found.exchange?.request.url ?? sourceOf(agent, name ?? session.settings.agentCard),
    }
    : { ...validateNonJson(found.text), signature: { status: "absent" }, source: found.source };
  if (session.format === "text") stdout.line(validationView(validation, found.text));
  else await printData(validation, session.format);

  const { valid, findings, signature: { status } } = validation;
  const blemished = findings.length > 0 || status === "unverifiable";
  return !valid || (strict && blemished) || (verifyKey && status !== "verified") ? 1 : 0;
}

function sourceOf({ target }: Resolved, name = "card"): string {
  return typeof target === "string" ? target : name;
}

/** The text behind a failure to find a card, if the cause is only that its JSON is broken. */
async function brokenText(
  error: unknown,
  agent: Resolved,
  { log }: CommandSession,
): Promise<Written> {
  if (!(error instanceof A2ashError)) throw error;
  if (error.cause instanceof SyntaxError) {
    const source = sourceOf(agent);
    return { text: await readText(source.startsWith("file:") ? new URL(source) : source), source };
  }
  const broken = error.code === "unreachable" && brokenCardIn(log.exchanges);
  if (!broken) throw error;
  return { text: broken.response!.body!, source: broken.request.url };
}

async function signatureOf(
  found: FoundCard,
  options: ConnectOptions,
  keySource?: string,
): Promise<SignatureReport> {
  if (!members(found.json).signatures && !keySource) return { status: "absent" };
  const { readKeys, verifySignatures }: typeof import("../client/discovery/signature.ts") =
    await import(
      import.meta.resolve("../client/discovery/signature.ts")
    );
  const route = { ...routeOf(options), signal: options.signal };
  const trusted = keySource ? await readKeys(keySource, route) : undefined;
  return await verifySignatures(found, { trusted, trustHosts: options.trustHosts, route });
}
