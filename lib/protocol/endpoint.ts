import type { Binding, Version } from "./types.ts";

/** One of an agent's interfaces, resolved to what a2ash needs in order to call it. */
export interface Endpoint {
  /**
   * The URL to call. On gRPC, `http:` means plaintext and `https:` TLS. On SLIM it is
   * `slim://NODE/org/group/name`, and behind a transport plugin it begins with `plugin+NAME:`.
   */
  url: string;
  /** How calls are carried. */
  binding: Binding;
  /** The version spoken. */
  version: Version;
  /** The tenant to name in every request. */
  tenant?: string;
}

/** What sets a binding apart. Code asks this table instead of comparing the names of bindings. */
export interface BindingTraits {
  /** Its name on a card. */
  card: string;
  /** Its name for people. */
  label: string;
  /** The column of the operations table that spells its calls. */
  spelling: "jsonrpc" | "rest" | "grpc";
  /** Whether a call is JSON over plain HTTP, as curl could send it. The others use protobuf. */
  http: boolean;
  /** Whether results and errors are wrapped in a JSON-RPC envelope. */
  envelope: boolean;
  /** Whether the HTTP verb and path name the operation, and the HTTP status tells the outcome. */
  routes: boolean;
  /** Whether calls go through a messaging node to a name, and not straight to the agent's host. */
  relayed: boolean;
  /** Whether an A2A error has a status that A2A §5.4 fixes, and is named in its details. */
  statusErrors: boolean;
}

/** The bindings that a2ash speaks. */
export const BINDINGS: Readonly<Record<Binding, BindingTraits>> = {
  jsonrpc: {
    card: "JSONRPC",
    label: "JSON-RPC",
    spelling: "jsonrpc",
    http: true,
    envelope: true,
    routes: false,
    relayed: false,
    statusErrors: false,
  },
  rest: {
    card: "HTTP+JSON",
    label: "HTTP+JSON",
    spelling: "rest",
    http: true,
    envelope: false,
    routes: true,
    relayed: false,
    statusErrors: true,
  },
  grpc: {
    card: "GRPC",
    label: "gRPC",
    spelling: "grpc",
    http: false,
    envelope: false,
    routes: false,
    relayed: false,
    statusErrors: true,
  },
  slim: {
    card: "https://a2a-protocol.org/bindings/experimental-slimrpc/v1",
    label: "SLIM RPC",
    spelling: "grpc",
    http: false,
    envelope: false,
    routes: false,
    relayed: true,
    statusErrors: false,
  },
};

/** The bindings, as `--transport` names them. */
export const BINDING_NAMES = Object.keys(BINDINGS) as readonly Binding[];

/** The traits of an exchange's binding. One without a binding is plain HTTP, like HTTP+JSON. */
export function traitsOf(binding: Binding = "rest"): BindingTraits {
  return BINDINGS[binding];
}

const SPELLINGS = new Map<string, Binding>([
  ["jsonrpc", "jsonrpc"],
  ["httpjson", "rest"],
  ["rest", "rest"],
  ["grpc", "grpc"],
  ["slim", "slim"],
  ["slimrpc", "slim"],
]);

/** The binding that a name means, however it is cased or punctuated. */
export function bindingOf(name: string): Binding | undefined {
  return BINDING_NAMES.find((binding) => BINDINGS[binding].card === name) ??
    SPELLINGS.get(name.toLowerCase().replace(/[^a-z]/g, ""));
}

/**
 * The version to speak, given the one that a card declares. Major.Minor must match (A2A §3.6.2), so
 * 1.1 has none. Agents older than 0.3 are spoken to in 0.3.
 */
export function versionOf(declared: string): Version | undefined {
  if (/^v?1($|\.(0(?!\d)|\D))/.test(declared)) return "1.0";
  return /^v?0\.([0-3](?!\d)|\D)/.test(declared) ? "0.3" : undefined;
}

/** Describes an endpoint for people, as `JSON-RPC · A2A 1.0`. */
export function describeEndpoint({ binding, version }: Endpoint): string {
  return `${BINDINGS[binding].label} · A2A ${version}`;
}
