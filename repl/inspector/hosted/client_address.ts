import { ipaddr } from "../../../lib/deps/ipaddr.ts";
import type { HostedLimits } from "./flags.ts";

/**
 * Who made a request, as far as limits go. Each proxy adds to the end of the header, so an entry
 * before those of the trusted proxies is whatever the client chose to write.
 */
export function clientOf(
  headers: Headers,
  peer: string,
  { clientHeader, trustedProxies }: Pick<HostedLimits, "clientHeader" | "trustedProxies">,
): string {
  const entries = clientHeader ? headers.get(clientHeader)?.split(",") : undefined;
  const entry = entries?.at(-trustedProxies)?.trim() || peer;
  // A proxy may add the port, which changes with every connection.
  const host = /^\[(.+)](?::\d+)?$/.exec(entry)?.[1] ?? entry.replace(/^([\d.]+):\d+$/, "$1");
  if (!ipaddr.isValid(host)) return host;
  const address = ipaddr.process(host);
  // One subscriber usually has a whole /64 of IPv6.
  return address.kind() === "ipv4" ? String(address) : `${address.toByteArray().slice(0, 8)}/64`;
}
