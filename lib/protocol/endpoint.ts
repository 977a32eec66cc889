import type { Binding, Version } from "./types.ts";

/** One of an agent's interfaces, resolved to what a2ash needs in order to call it. */
export interface Endpoint {
  /** The URL to dial. On gRPC, `http:` means plaintext and `https:` TLS. */
  url: string;
  /** How calls are carried. */
  binding: Binding;
  /** The version spoken. */
  version: Version;
  /** The tenant to name in every request. */
  tenant?: string;
}

/** Each binding's name on a card, and its name for people. */
export const BINDINGS: Readonly<Record<Binding, { card: string; label: string }>> = {
  jsonrpc: { card: "JSONRPC", label: "JSON-RPC" },
  rest: { card: "HTTP+JSON", label: "HTTP+JSON" },
  grpc: { card: "GRPC", label: "gRPC" },
};

const SPELLINGS = new Map<string, Binding>([
  ["jsonrpc", "jsonrpc"],
  ["httpjson", "rest"],
  ["rest", "rest"],
  ["grpc", "grpc"],
]);

/** The binding that a name means, however it is cased or punctuated. */
export function bindingOf(name: string): Binding | undefined {
  return SPELLINGS.get(name.toLowerCase().replace(/[^a-z]/g, ""));
}

/** The version to speak, given the one that a card declares. Agents of 0.2 are spoken to in 0.3. */
export function versionOf(declared: string): Version | undefined {
  if (/^v?1(\.|$)/.test(declared)) return "1.0";
  return /^v?0\./.test(declared) ? "0.3" : undefined;
}

/** Describes an endpoint for people, as `JSON-RPC · A2A 1.0`. */
export function describeEndpoint({ binding, version }: Endpoint): string {
  return `${BINDINGS[binding].label} · A2A ${version}`;
}
