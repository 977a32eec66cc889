/** Explains HTTP 402, with which an agent or its gateway asks to be paid. */
import { excerpt, isObject, parseJson } from "../../protocol/json.ts";
import type { Reply } from "../../wire/wire.ts";

/** The headers that carry the terms: those of x402, and the challenge of L402 and its like. */
const TERMS_HEADERS = ["payment-required", "x-payment-required", "www-authenticate"];
const MAX_TERMS = 1000;

/** The terms of payment in a reply's headers and body, a line for each. */
export function paymentTerms({ headers, body, secrets }: Reply): string {
  const sources: [string, unknown][] = TERMS_HEADERS.filter((name) => headers[name])
    .map((name) => [`the ${name} header`, decoded(headers[name])]);
  const content = body?.json ?? body?.text.trim();
  if (isObject(content) ? Object.keys(content).length > 0 : content) {
    sources.push(["the body", content]);
  }
  return sources.map(([where, terms]) =>
    `\n  terms in ${where}: ${excerpt(secrets.maskData(terms), MAX_TERMS)}`
  ).join("");
}

/** x402 writes its terms as JSON in base64. */
function decoded(header: string): unknown {
  try {
    return parseJson(new TextDecoder().decode(Uint8Array.fromBase64(header))) ?? header;
  } catch {
    return header;
  }
}
