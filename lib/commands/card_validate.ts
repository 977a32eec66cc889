import { checkCard } from "../checks/card.ts";
import { placeFinder, syntaxErrorIn } from "../checks/json_positions.ts";
import { reportTo } from "../checks/rules.ts";
import type { FoundCard } from "../client/discovery/fetch_card.ts";
import type { ConnectOptions } from "../client/options.ts";
import type { SignatureReport } from "../client/discovery/signature.ts";
import { A2ashError } from "../protocol/error.ts";
import { members, parseJson } from "../protocol/json.ts";
import { readText } from "../store/read.ts";
import { type Validation, validationView } from "../view/card_report.ts";
import { findCard } from "./card.ts";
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
  const validation = "json" in found
    ? {
      ...check(found),
      signature: await signatureOf(found, agent.options, verifyKey),
      source: found.exchange?.request.url ?? sourceOf(agent, name ?? session.settings.agentCard),
    }
    : notJson(found);
  if (session.format === "text") stdout.line(validationView(validation, found.text));
  else await printData(validation, session.format);

  const { valid, findings, signature: { status } } = validation;
  const blemished = findings.length > 0 || status === "unverifiable";
  return !valid || (strict && blemished) || (verifyKey && status !== "verified") ? 1 : 0;
}

function sourceOf({ target }: Resolved, name = "card"): string {
  return typeof target === "string" ? target : name;
}

function check({ json, text, findings }: FoundCard): Omit<Validation, "signature" | "source"> {
  const { version, valid } = checkCard(json);
  const placeOf = placeFinder(text);
  const placed = findings.map((finding) => ({ ...finding, ...placeOf(finding.path) }));
  return {
    version,
    valid,
    findings: placed.sort((a, b) => a.line - b.line || a.column - b.column),
  };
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
  for (const { request, response } of error.code === "unreachable" ? log.exchanges : []) {
    const text = response?.status === 200 && response.body || "";
    if (/^\s*\{/.test(text) && parseJson(text) === undefined) return { text, source: request.url };
  }
  throw error;
}

function notJson({ text, source }: Written): Validation {
  const { problem, ...place } = syntaxErrorIn(text);
  const findings: Validation["findings"] = [];
  const report = reportTo((it) => findings.push({ ...it, spec: "RFC 8259", ...place }), "1.0");
  const fix = "Write strict JSON: double quotes, no comments, no comma before a closing bracket";
  report("json-syntax", "$", `The card is not JSON: ${problem}`, fix);
  return { version: null, valid: false, findings, signature: { status: "absent" }, source };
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
