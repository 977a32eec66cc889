/** Reads the proxy variables as Deno's `fetch` does, so that every binding takes the same route. */

/** The proxy that the environment names for a URL, if any. */
export function proxyFor({ protocol, hostname }: URL): URL | undefined {
  const given = variable(`${protocol.slice(0, -1)}_proxy`) || variable("all_proxy");
  const host = hostname.replace(/^\[|]$/g, "");
  const exempt = variable("no_proxy").split(",").some((entry) => covers(entry.trim(), host));
  if (!given || exempt) return undefined;
  return URL.parse(given.includes("://") ? given : `http://${given}`) ?? undefined;
}

/** A program that may not read the environment has no proxy, and is not asked for the permission. */
function variable(name: string): string {
  const values = [name.toUpperCase(), name].map((variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted" &&
    Deno.env.get(variable)
  );
  return values.find(Boolean) || "";
}

/** An entry is `*`, an address, a range of IPv4 addresses, or a domain with all below it. */
function covers(entry: string, host: string): boolean {
  const [, network, bits] = /^([\d.]+)\/(\d+)$/.exec(entry) ?? [];
  if (!network) {
    return entry === "*" || `.${host}`.endsWith(entry.toLowerCase().replace(/^\.?/, "."));
  }
  const prefix = (address: string): number => {
    const value = address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
    return Math.floor(value / 2 ** (32 - Number(bits)));
  };
  return prefix(host) === prefix(network);
}
