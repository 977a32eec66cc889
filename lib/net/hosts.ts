/** The one classifier of host names. An IPv6 address may be in brackets, as a URL writes it. */

/** The private, shared and link-local ranges of IPv4, and the unique-local and link-local of IPv6. */
const PRIVATE_ADDRESS =
  /^(10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+$|^(f[c-e]..:|::)/;

function bare(hostname: string): string {
  return hostname.replace(/^\[|[\].]$/g, "");
}

/** A URL's host name as a socket takes it: without the brackets of an IPv6 address. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|]$/g, "");
}

/** Whether a host name is this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|::1)$/.test(bare(hostname));
}

/** Whether a host is the address with which a server listens everywhere. */
export function isAnyAddress(hostname: string): boolean {
  return /^(0(\.\d+){3}|::)$/.test(bare(hostname));
}

/** Whether a host is surely not on the internet: by its address, or by a suffix kept for that. */
export function isPrivate(hostname: string): boolean {
  return isLoopback(hostname) || isAnyAddress(hostname) || PRIVATE_ADDRESS.test(bare(hostname)) ||
    /\.(local|internal|svc|lan)$/.test(bare(hostname));
}

/** Whether a host means something only inside one network: it is private, or has no domain. */
export function isInternal(hostname: string): boolean {
  return isPrivate(hostname) || !/[.:]/.test(bare(hostname));
}

/** A host name in the form in which hosts are compared: the names of loopback are one host. */
export function hostKey(hostname: string): string {
  return ["127.0.0.1", "[::1]"].includes(hostname) ? "localhost" : hostname;
}

/**
 * An address as people type it, as a URL. With no scheme it is `https:`, unless the host is an
 * internal one on a port other than 443.
 */
export function parseAddress(address: string): URL | undefined {
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(address);
  const url = URL.parse(
    hasScheme ? address : `http://${address.replace(/^:(?=\d)/, "localhost:")}`,
  );
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const plain = /^[^/]*:80(\/|$)/.test(address) || (isInternal(url.hostname) && url.port !== "443");
  if (!hasScheme && !plain) url.protocol = "https:";
  return url;
}
