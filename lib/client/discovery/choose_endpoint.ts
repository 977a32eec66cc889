/** Turns the interfaces that a card declares into endpoints that can be dialled, and picks one. */
import { strayEndpointKey } from "../../checks/card_endpoint.ts";
import { hostKey, parseAddress } from "../../net/hosts.ts";
import { isOutOfReach } from "../../net/out_of_reach.ts";
import { bindingOf, BINDINGS, type Endpoint, versionOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Binding } from "../../protocol/types.ts";
import type { FoundCard } from "./fetch_card.ts";
import type { InterfaceOptions } from "../options.ts";

/** The interfaces on a card that a2ash can speak to, in the card's order. */
export function endpointsOf(found: FoundCard, options: InterfaceOptions = {}): Endpoint[] {
  const { supportedInterfaces } = found.card;
  // `version` overrides the card, but an interface of a known version is always preferred.
  const forced =
    supportedInterfaces.some(({ protocolVersion }) => versionOf(protocolVersion || "1.0"))
      ? undefined
      : options.version;
  return supportedInterfaces.flatMap((entry) => {
    const binding = bindingOf(entry.protocolBinding);
    const version = versionOf(entry.protocolVersion || "1.0") ?? forced;
    const url = binding && resolve(entry.url, binding, found.url);
    if (!url || !version) return [];
    const tenant = options.tenant ?? (entry.tenant || undefined);
    return [{ url: dialled(url, binding, found.url, options.mapOrigin), binding, version, tenant }];
  });
}

/**
 * The endpoint to use: the first that fits the options (A2A §8.3.2).
 *
 * @throws {A2ashError} If none does, or the card names a host that only the agent's network knows.
 */
export function chooseEndpoint(found: FoundCard | undefined, options: InterfaceOptions): Endpoint {
  const wanted = [options.transport ?? []].flat();
  const all = found ? endpointsOf(found, options) : [];
  const fitting = wanted.length === 0
    ? all
    : wanted.flatMap((binding) => all.filter((endpoint) => endpoint.binding === binding));
  const pinned = fitting.filter(({ version }) => version === options.version);
  const choices = pinned.length > 0 ? pinned : fitting;

  if (options.endpoint) {
    const implied = /^(grpcs?|dns):/.test(options.endpoint) ? "grpc" : undefined;
    const binding = wanted[0] ?? implied ?? choices[0]?.binding ?? "jsonrpc";
    const { version = "1.0", tenant = options.tenant } = choices[0] ?? {};
    const url = endpointUrl(options.endpoint, binding).href;
    return { url, binding, version: options.version ?? version, tenant };
  }
  if (choices.length === 0) throw noEndpoint(found!, all, wanted);
  const chosen = choices.find(({ url }) => !isOutOfReach(new URL(url), found!.url, options));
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
  const grpc = binding === "grpc" || /^(grpcs?|dns):/.test(address);
  const url = grpc ? grpcUrl(address) : parseAddress(address);
  if (url) return url;
  throw new A2ashError("usage", `Cannot read "${address}" as the address of an agent`, {
    hint: "write it like localhost:9999 or https://agent.example.com",
  });
}

function resolve(declared: string, binding: Binding, base?: URL): URL | undefined {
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
  if (!base || !["0.0.0.0", "[::]"].includes(url.hostname)) return url.href;
  // gRPC nearly always has a port of its own.
  const origin = binding === "grpc" ? `${url.protocol}//${base.hostname}:${url.port}` : base.origin;
  return origin + url.pathname + url.search;
}

function noEndpoint(found: FoundCard, all: Endpoint[], wanted: Binding[]): A2ashError {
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
  const source = found.exchange ? ` at ${found.exchange.request.url}` : "";
  const isTooNew = found.card.supportedInterfaces
    .some(({ protocolBinding, protocolVersion }) =>
      bindingOf(protocolBinding) && !versionOf(protocolVersion || "1.0")
    );
  return new A2ashError("unreachable", `Cannot use the card${source}: ${problem}`, {
    hint: isTooNew
      ? "a2ash speaks A2A 1.0 and 0.3; to try one all the same, pass --a2a-version 1.0"
      : "see what is wrong with a2ash card validate, or name the address with --endpoint",
  });
}
