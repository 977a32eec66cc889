import { decode } from "../protocol/model/decode.ts";
import { bindingOf, BINDINGS, traitsOf, versionOf } from "../protocol/endpoint.ts";
import { type Finding, MAX_FINDINGS } from "../protocol/exchange.ts";
import { elements, excerpt, formatPath, isObject, members } from "../protocol/json.ts";
import type { AgentCard, JsonObject } from "../protocol/types.ts";
import { divergentRootUrl, strayEndpointKey } from "./card_endpoint.ts";
import { type Report, reportTo } from "./rules.ts";
import { ShapeCheck } from "./shape.ts";

/** The verdict on an agent card. */
export interface CardReport {
  /** The version of A2A that the card is written for. */
  version: "1.0" | "0.3" | "0.2";
  /** Whether it breaks no MUST. */
  valid: boolean;
  /** What is wrong with it. */
  findings: Finding[];
}

/**
 * Checks an agent card against the version of A2A that it is written for.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { checkCard } from "../../mod.ts";
 *
 * const { valid, findings } = checkCard({ name: "Ferry Desk", supportedInterfaces: [] });
 * assert.equal(valid, false);
 * assert.ok(findings.some(({ path }) => path === "$.skills"));
 * ```
 */
export function checkCard(json: unknown): CardReport {
  const card = members(json);
  const version = cardVersion(card);
  const findings: Finding[] = [];
  let valid = true;
  const strayKey = strayEndpointKey(card);
  const report = reportTo((finding) => {
    // The finding about the stray key explains these.
    if (strayKey && ["$.url", "$.supportedInterfaces"].includes(finding.path)) return;
    valid &&= finding.level !== "error";
    if (findings.length < MAX_FINDINGS) findings.push(finding);
  }, version === "1.0" ? "1.0" : "0.3");

  new ShapeCheck(version === "1.0" ? "1.0" : "0.3-json", report)
    .run(json, version === "0.2" ? "AgentCardV02" : "AgentCard");
  if (strayKey) {
    const message = `The card names no endpoint: no version of A2A has the key ${
      excerpt(strayKey)
    }`;
    const fix = 'List it in "supportedInterfaces" (A2A 1.0), or give it as "url" (A2A 0.3)';
    report("field-required", formatPath([strayKey]), message, fix);
  }
  checkInterfaces(card, version, report);
  checkSecurity(card, version, report);
  elements(card.signatures).forEach((signature, index) => checkSignature(signature, index, report));
  if (Array.isArray(card.skills) && card.skills.length === 0) {
    report("card-no-skills", "$.skills", "skills is empty");
  }
  return { version, valid, findings };
}

function cardVersion(card: JsonObject): CardReport["version"] {
  if ("supportedInterfaces" in card || "supported_interfaces" in card) return "1.0";
  const declared = card.protocolVersion ?? card.protocol_version;
  if (typeof declared !== "string" || /^v?0\.[12](\.|$)/.test(declared)) return "0.2";
  return versionOf(declared) ?? "1.0";
}

function checkInterfaces(card: JsonObject, version: string, report: Report): void {
  const [listKey, bindingKey] = version === "1.0"
    ? ["supportedInterfaces", "protocolBinding"]
    : ["additionalInterfaces", "transport"];
  const check = (entry: JsonObject, path: string, key: string): void => {
    const { url, [key]: name, protocolVersion } = entry;
    const binding = typeof name === "string" ? bindingOf(name) : undefined;
    // SLIM's specification gives a URI, but the SDKs for it write and expect "slimrpc".
    const exact = binding ? [BINDINGS[binding].card, "slimrpc"] : [];
    if (typeof name === "string" && name && !exact.includes(name)) {
      const fix = binding && `Write "${BINDINGS[binding].card}"`;
      if (binding || (version === "1.0" && !URL.canParse(name))) {
        report("card-binding", `${path}.${key}`, `The binding is written ${excerpt(name)}`, fix);
      }
    }
    const problem = typeof url === "string" && url && urlProblem(url, traitsOf(binding).http);
    if (problem) report("card-url", `${path}.url`, `The URL ${excerpt(url)} ${problem}`);
    if (typeof protocolVersion === "string" && !/^(\d+\.\d+)?$/.test(protocolVersion)) {
      const message = `The version is written ${excerpt(protocolVersion)}`;
      report("card-version", `${path}.protocolVersion`, message);
    }
  };
  if (version !== "1.0") check(card, "$", "preferredTransport");
  // The text of 0.3 requires it (§5.6.1) and its JSON Schema gives it a default, so it is a
  // warning.
  if (version === "0.3" && !(card.preferredTransport ?? card.preferred_transport)) {
    const message = "preferredTransport is missing, so JSON-RPC is assumed";
    report(
      "card-binding",
      "$.preferredTransport",
      message,
      'Write "preferredTransport": "JSONRPC"',
    );
  }
  const rootUrl = divergentRootUrl(card);
  if (rootUrl) {
    const first = members(elements(card[listKey] ?? card.supported_interfaces)[0]).url;
    const message = `The root url is ${excerpt(rootUrl, 200)}, but supportedInterfaces names ${
      excerpt(first, 200)
    }`;
    report(
      "card-url",
      "$.url",
      message,
      "List the root url among the interfaces, or correct the stale one",
    );
  }
  elements(card[listKey])
    .forEach((entry, index) => check(members(entry), `$.${listKey}[${index}]`, bindingKey));
}

function urlProblem(url: string, mustBeAbsolute: boolean): string | undefined {
  if (/^(\w+:\/\/)?(0\.0\.0\.0|\[::\])([:/]|$)/.test(url)) return "is an address to listen on";
  return !mustBeAbsolute || /^[\w+.-]+:\/\/./.test(url) ? undefined : "is not absolute";
}

function checkSecurity(card: JsonObject, version: string, report: Report): void {
  const unseen = "so strict clients see no authentication at all";
  const key = version === "1.0" ? "securityRequirements" : "security";
  const otherKey = version === "1.0" ? "security" : "securityRequirements";
  if (elements(card[otherKey]).length > 0 && !card[key]) {
    report("card-security", `$.${otherKey}`, `The requirements are not in "${key}", ${unseen}`);
  }
  const { securitySchemes = {}, securityRequirements = [] } = decode<AgentCard>(
    card,
    "AgentCard",
    "1.0",
  );
  elements(card[key]).forEach((entry, index) => {
    const path = formatPath([key, index]);
    if (version === "1.0" && isObject(entry) && !entry.schemes && Object.keys(entry).length > 0) {
      const fix = 'Write { "schemes": { "NAME": { "list": [SCOPES] } } }';
      report("card-security", path, `The requirement has no "schemes", ${unseen}`, fix);
    }
    for (const name of Object.keys(securityRequirements[index]?.schemes ?? {})) {
      if (Object.hasOwn(securitySchemes, name)) continue;
      report("card-security", path, `The scheme ${excerpt(name)} is not in securitySchemes`);
    }
  });
}

/** The protected header of a card's signature; empty if it is not base64url JSON. */
export function protectedHeader(encoded: string): JsonObject {
  try {
    const bytes = Uint8Array.fromBase64(encoded, { alphabet: "base64url" });
    return members(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}

function checkSignature(signature: unknown, index: number, report: Report): void {
  const encoded = members(signature).protected;
  if (typeof encoded !== "string" || !encoded) return;
  const header = protectedHeader(encoded);
  const missing = ["alg", "kid"].filter((name) => typeof header[name] !== "string");
  if (missing.length === 0) return;
  const message = `The protected header has no ${missing.join(" or ")}`;
  report("card-signature", `$.signatures[${index}].protected`, message);
}
