import { hostKey, isInternal, isLoopback, parseAddress } from "./hosts.ts";

/** The hosts that the user has allowed, with `--trust-host` or as the target of `--map-origin`. */
export interface AllowedHosts {
  trustHosts?: string[];
  mapOrigin?: Record<string, string>;
}

/**
 * Whether a URL that the server at `source` gave us points into our own machine or network. Such an
 * address means something else here than it did there, and following it would let a remote server
 * reach our internal services.
 */
export function isOutOfReach(url: URL, source: URL | undefined, allowed: AllowedHosts): boolean {
  const home = source?.hostname;
  if (!home || !isInternal(url.hostname) || hostKey(url.hostname) === hostKey(home)) return false;
  if (isLoopback(home) && isLoopback(url.hostname)) return false;
  return ![...allowed.trustHosts ?? [], ...Object.values(allowed.mapOrigin ?? {})]
    .some((address) => parseAddress(address)?.hostname === url.hostname);
}
