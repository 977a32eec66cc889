/** Verifies the signatures on a card (A2A §8.4.3). */
import { createPublicKey } from "node:crypto";
import { isInternal } from "../../net/hosts.ts";
import { isOutOfReach } from "../../net/out_of_reach.ts";
import { getJson, type Route } from "../../auth/third_party_fetch.ts";
import { type SignedForm, signedForms } from "../../checks/signed_forms.ts";
import { protectedHeader } from "../../checks/card.ts";
import { flattenedVerify } from "../../deps/jose.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { elements, excerpt, isObject, members, parseJson } from "../../protocol/json.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { readText } from "../../store/read.ts";
import type { FoundCard } from "./fetch_card.ts";

/** Each signature may cost a request, so a card cannot ask for more than this. */
const MAX_SIGNATURES = 8;

/**
 * What is known of a card's signatures. SDKs write a card differently before they sign it, so a
 * signature that does not verify may still be genuine.
 */
export type SignatureReport =
  | { status: "absent" }
  | { status: "unverifiable"; reason: string; formsTried: SignedForm["name"][] }
  | {
    status: "verified";
    kid?: string;
    /** The URL or file that gave the key. */
    keys: string;
    form: SignedForm["name"];
    unsigned: string[];
  };

/** Public keys as JWKs, and where they are from. */
export interface KeySet {
  source: string;
  keys: JsonObject[];
}

/** Options for {@linkcode verifySignatures}. */
export interface VerifyOptions {
  /** The only keys to believe. Without them, each signature's `jku` is fetched. */
  trusted?: KeySet;
  /** Internal hosts that a remote card may name. */
  trustHosts?: string[];
  route: Route;
}

/**
 * Reads a JWK set, a JWK, or a PEM key or certificate from a file, or JSON from a URL.
 *
 * @throws {A2ashError} If there is no key.
 */
export async function readKeys(source: string, route: Route): Promise<KeySet> {
  const json = /^https?:\/\//i.test(source)
    ? await getJson(source, route)
    : keyInText(await readText(source));
  const keys = [members(json).keys ?? json].flat().filter(isObject).filter(({ kty }) => kty);
  if (keys.length > 0) return { source, keys };
  throw new A2ashError(
    "usage",
    `Cannot read a key in "${source}": it has no JWK or PEM public key`,
  );
}

function keyInText(text: string): unknown {
  try {
    return parseJson(text) ?? createPublicKey(text).export({ format: "jwk" });
  } catch {
    return undefined;
  }
}

/** Tries each signature of a card, in each form, until one verifies. */
export async function verifySignatures(
  found: FoundCard,
  options: VerifyOptions,
): Promise<SignatureReport> {
  const card = members(found.json);
  const signatures = elements(card.signatures).slice(0, MAX_SIGNATURES).map(members);
  if (signatures.length === 0) return { status: "absent" };
  const forms = signedForms(card);
  const reasons = new Set<string>();
  let formsTried: SignedForm["name"][] = [];
  for (const signature of signatures) {
    const header = protectedHeader(String(signature.protected));
    try {
      const { source, keys } = await keysFor(header, found.url, options);
      const kid = typeof header.kid === "string" ? header.kid : undefined;
      for (const form of forms) {
        if (!await verifies(signature, form, keys)) continue;
        return { status: "verified", kid, keys: source, form: form.name, unsigned: form.unsigned };
      }
      formsTried = forms.map(({ name }) => name);
      reasons.add(`it does not match the key ${excerpt(kid)} from ${source}`);
    } catch (error) {
      options.route.signal?.throwIfAborted();
      reasons.add(messageOf(error).replace(/^Cannot/, "cannot"));
    }
  }
  return { status: "unverifiable", reason: [...reasons].join("; "), formsTried };
}

async function keysFor(
  { alg, kid, jku }: JsonObject,
  cardUrl: URL | undefined,
  { trusted, trustHosts, route }: VerifyOptions,
): Promise<KeySet> {
  if (!/^([EPR]S\d{3}|EdDSA|Ed25519)$/.test(String(alg))) {
    throw new Error(`its algorithm is ${excerpt(alg)}, which has no public key`);
  }
  const { source, keys } = trusted ?? await readKeys(keyUrl(jku, cardUrl, trustHosts), route);
  const named = keys.filter((key) => key.kid === undefined || kid === undefined || key.kid === kid);
  if (named.length === 0) throw new Error(`${source} has no key ${excerpt(kid)}`);
  return { source, keys: named.slice(0, MAX_SIGNATURES) };
}

function keyUrl(jku: unknown, cardUrl: URL | undefined, trustHosts?: string[]): string {
  const url = typeof jku === "string" ? URL.parse(jku) : null;
  if (!url) throw new Error("it names no URL for its key (jku); pass the key with --verify-key");
  if (isOutOfReach(url, cardUrl, { trustHosts })) {
    const allow = `to fetch it, pass --trust-host ${url.hostname}`;
    throw new Error(`its key is at ${url.href}, on an internal host; ${allow}`);
  }
  if (url.protocol === "https:" || (url.protocol === "http:" && isInternal(url.hostname))) {
    return url.href;
  }
  throw new Error(`its key is at ${url.href}, which is not HTTPS; pass the key with --verify-key`);
}

async function verifies(entry: JsonObject, form: SignedForm, keys: JsonObject[]): Promise<boolean> {
  const payload = new TextEncoder().encode(form.text)
    .toBase64({ alphabet: "base64url", omitPadding: true });
  const jws = { payload, protected: String(entry.protected), signature: String(entry.signature) };
  const attempts = await Promise.allSettled(keys.map((key) => flattenedVerify(jws, key)));
  return attempts.some(({ status }) => status === "fulfilled");
}
