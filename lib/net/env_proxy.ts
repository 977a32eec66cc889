/** Reads the proxy variables as Deno's `fetch` does, so that every binding takes the same route. */
import { bareHost } from "./hosts.ts";

/** The proxy that the environment names for a URL, if any. */
export function proxyFor(url: URL): URL | undefined {
  const given = variable(`${url.protocol.slice(0, -1)}_proxy`) || variable("all_proxy");
  const host = bareHost(url);
  const exempt = variable("no_proxy").split(",").some((entry) => covers(entry.trim(), host));
  if (!given || exempt) return undefined;
  return URL.parse(given.includes("://") ? given : `http://${given}`) ?? undefined;
}

/** Reads a variable in either case. Without `--allow-env` it is empty, and Deno shows no prompt. */
function variable(name: string): string {
  const values = [name.toUpperCase(), name].map((variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted" &&
    Deno.env.get(variable)
  );
  return values.find(Boolean) || "";
}

/** Whether a NO_PROXY entry matches: `*`, an address, an IPv4 range, or a domain with subdomains. */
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
