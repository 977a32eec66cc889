/** Turns the interfaces that a card declares into endpoints that can be dialled, and picks one. */
import { strayEndpointKey } from "../../checks/card_endpoint.ts";
import { hostKey, isAnyAddress, parseAddress } from "../../net/hosts.ts";
import { isOutOfReach } from "../../net/out_of_reach.ts";
import { bindingOf, BINDINGS, type Endpoint, versionOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Binding } from "../../protocol/types.ts";
import type { FoundCard } from "./fetch_card.ts";
import type { ConnectOptions, InterfaceOptions } from "../options.ts";
import { isPluginUrl } from "../../net/plugin_address.ts";
import { isSlimUrl, nodeUrl, parseSlimAddress, slimUrl } from "../../net/slim_address.ts";
import { noNode, typedSlimUrl } from "./slim.ts";

const GRPC_SCHEME = /^(grpcs?|dns):/;

/** The options that decide which interfaces can be used. */
type Choice = InterfaceOptions & Pick<ConnectOptions, "slim">;

/**
 * The interfaces on a card that a2ash can speak to, in the card's order. One on SLIM counts only if
 * the user has named a node, since our identity must not go to a node that the card chose.
 */
export function endpointsOf(found: FoundCard, options: Choice = {}): Endpoint[] {
  const { supportedInterfaces } = found.card;
  // `version` overrides the card, but an interface of a known version is always preferred.
  const forced =
    supportedInterfaces.some(({ protocolVersion }) => versionOf(protocolVersion || "1.0"))
      ? undefined
      : options.version;
  return supportedInterfaces.flatMap((entry) => {
    const binding = bindingOf(entry.protocolBinding);
    const version = versionOf(entry.protocolVersion || "1.0") ?? forced;
    const url = binding && urlOf(entry.url, binding, found.url, options);
    if (!url || !version) return [];
    const tenant = options.tenant ?? (entry.tenant || undefined);
    return [{ url, binding, version, tenant }];
  });
}

/** The card's endpoints that have a wanted binding, the most wanted first. */
export function wantedEndpoints(found: FoundCard | undefined, options: Choice): Endpoint[] {
  const wanted = [options.transport ?? []].flat();
  const all = found ? endpointsOf(found, options) : [];
  if (wanted.length === 0) return all;
  return wanted.flatMap((binding) => all.filter((endpoint) => endpoint.binding === binding));
}

/** The binding of the endpoint that the user typed, if `transport` or its scheme tells. */
export function bindingOfEndpoint({ endpoint = "", transport = [] }: Choice): Binding | undefined {
  if (isSlimUrl(endpoint)) return "slim";
  return [transport].flat()[0] ?? (GRPC_SCHEME.test(endpoint) ? "grpc" : undefined);
}

/**
 * The endpoint to use: the first that fits the options (A2A §8.3.2).
 *
 * @throws {A2ashError} If none does, or the card names a host that only the agent's network knows.
 */
export function chooseEndpoint(found: FoundCard | undefined, options: Choice): Endpoint {
  const fitting = wantedEndpoints(found, options);
  const pinned = fitting.filter(({ version }) => version === options.version);
  const choices = pinned.length > 0 ? pinned : fitting;

  if (options.endpoint) {
    const binding = bindingOfEndpoint(options) ?? choices.find(isDirect)?.binding ?? "jsonrpc";
    const { version = "1.0", tenant = options.tenant } = choices[0] ?? {};
    const url = typedUrl(options.endpoint, binding, options);
    return { url, binding, version: options.version ?? version, tenant };
  }
  if (choices.length === 0) throw noEndpoint(found!, options);
  const chosen = choices.find((it) =>
    !isDirect(it) || !isOutOfReach(new URL(it.url), found!.url, options)
  );
  if (chosen) return { ...chosen, version: options.version ?? chosen.version };
  const [there, here] = [new URL(choices[0].url).origin, found!.url!.origin];
  const message = `Cannot call ${there}: the card at ${here} names a host inside its own network`;
  throw new A2ashError("unreachable", message, { hint: mapOriginHint(there, here) });
}

/** The advice for a card whose interface is at another origin than the card itself. */
export function mapOriginHint(there: string, here: string): string {
  return `if the agent is really at ${here}, pass --map-origin ${there}=${here}`;
}

/**
 * The URL of an endpoint that the user typed.
 *
 * @throws {A2ashError} If it is not an address.
 */
export function endpointUrl(address: string, binding?: Binding): URL {
  const grpc = binding === "grpc" || GRPC_SCHEME.test(address);
  const url = grpc ? grpcUrl(address) : parseAddress(address);
  if (url) return url;
  throw new A2ashError("usage", `Cannot read "${address}" as the address of an agent`, {
    hint: "write it like localhost:9999 or https://agent.example.com",
  });
}

function isDirect({ binding }: Endpoint): boolean {
  return !BINDINGS[binding].relayed;
}

/** The URL to call for an address on a card, if it can be called. */
function urlOf(
  declared: string,
  binding: Binding,
  base: URL | undefined,
  options: Choice,
): string | undefined {
  if (BINDINGS[binding].relayed) {
    const [node, address] = [options.slim?.endpoint, parseSlimAddress(declared)];
    return node && address && slimUrl(nodeUrl(node), address.name).href;
  }
  const url = resolveAddress(declared, binding, base);
  return url && dialled(url, binding, base, options.mapOrigin);
}

/** The URL to call for an address that the user typed. */
function typedUrl(typed: string, binding: Binding, options: Choice): string {
  if (isPluginUrl(typed)) return typed;
  return BINDINGS[binding].relayed
    ? typedSlimUrl(typed, options)
    : endpointUrl(typed, binding).href;
}

/** An address on a card as a URL, if it is one that the binding can use. */
export function resolveAddress(declared: string, binding: Binding, base?: URL): URL | undefined {
  if (binding === "grpc") return grpcUrl(declared, base);
  if (/^[\w.-]+:\d+(\/|$)/.test(declared)) return parseAddress(declared);
  const url = URL.parse(declared, base);
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** A gRPC target as a URL. A bare `host:port` uses TLS if the card that names it came over TLS. */
function grpcUrl(target: string, base?: URL): URL | undefined {
  const address = target.replace(/^dns:\/*/, "").replace(/^grpc(s?):/, "http$1:");
  const inherits = base && !address.includes("://") && !address.endsWith(":443");
  return parseAddress(inherits ? `${base.protocol}//${address}` : address);
}

/**
 * The address to dial, after `--map-origin`. A wildcard such as 0.0.0.0 becomes the card's host.
 */
function dialled(
  url: URL,
  binding: Binding,
  base: URL | undefined,
  map: Record<string, string> = {},
): string {
  for (const [from, to] of Object.entries(map)) {
    const source = endpointUrl(from);
    const sameHost = hostKey(source.hostname) === hostKey(url.hostname) && source.port === url.port;
    if (!sameHost || (from.includes("://") && source.protocol !== url.protocol)) continue;
    return endpointUrl(to).origin + url.pathname + url.search;
  }
  if (!base || !isAnyAddress(url.hostname)) return url.href;
  // gRPC nearly always has a port of its own.
  const origin = binding === "grpc" ? `${url.protocol}//${base.hostname}:${url.port}` : base.origin;
  return origin + url.pathname + url.search;
}

function noEndpoint(found: FoundCard, options: Choice): A2ashError {
  const [all, wanted] = [endpointsOf(found, options), [options.transport ?? []].flat()];
  const onSlim = found.card.supportedInterfaces.find(({ protocolBinding, url }) =>
    bindingOf(protocolBinding) === "slim" && parseSlimAddress(url)
  );
  const needsNode = onSlim && !options.slim?.endpoint && (!all.length || wanted.includes("slim"));
  if (needsNode) return noNode(onSlim.url);
  if (all.length > 0) {
    const offered = [...new Set(all.map(({ binding }) => binding))].join(", ");
    const names = wanted.map((binding) => BINDINGS[binding].label).join(" or ");
    return new A2ashError("usage", `Cannot use ${names}: the card offers only ${offered}`, {
      hint: "pick one of those with --transport, or name the address with --endpoint",
    });
  }
  const declared = found.card.supportedInterfaces
    .map(({ protocolBinding, protocolVersion, url }) =>
      `${protocolBinding} ${protocolVersion} at ${url}`
    );
  const strayKey = strayEndpointKey(found.json);
  const problem = strayKey
    ? `its endpoint is under "${strayKey}", where A2A has "supportedInterfaces" (1.0) or "url" (0.3)`
    : declared.length === 0
    ? "it is JSON, but names no A2A endpoint"
    : `it offers only ${declared.join(", ")}`;
  const custom = found.card.supportedInterfaces.some((it) => !bindingOf(it.protocolBinding));
  const source = found.exchange ? ` at ${found.exchange.request.url}` : "";
  const isTooNew = found.card.supportedInterfaces
    .some(({ protocolBinding, protocolVersion }) =>
      bindingOf(protocolBinding) && !versionOf(protocolVersion || "1.0")
    );
  return new A2ashError("unreachable", `Cannot use the card${source}: ${problem}`, {
    hint: isTooNew
      ? "a2ash speaks A2A 1.0 and 0.3; to try one all the same, pass --a2a-version 1.0"
      : custom
      ? "install a transport plugin for it, as a2a-transport-NAME on the PATH"
      : "see what is wrong with a2ash card validate, or name the address with --endpoint",
  });
}
