/** Whether a host name is this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1])$/.test(hostname);
}

/** Whether a host name means something only inside one machine, network or cluster. */
export function isInternal(hostname: string): boolean {
  return isLoopback(hostname) || /^[^.[]+$|\.(local|internal|svc|lan)$/.test(hostname) ||
    /^(0|10|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|^\[(f[c-e]|::)/.test(hostname);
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
