/** Keeps public web pages from calling a local server through their visitor's browser. */
import { isIP } from "node:net";
import { isInternal } from "../net/hosts.ts";

function isPublic(url: URL | null): boolean {
  return !url || !isInternal(url.hostname);
}

/** Why a request with this `Origin` is refused, if it is. A browser sends one with every POST. */
export function originRefusal(origin: string | undefined): string | undefined {
  if (!origin || !isPublic(URL.parse(origin))) return undefined;
  return `Refused a request from the web page at ${origin}`;
}

/** Why a server on loopback refuses this `Host`, if it does: the name may be DNS rebinding. */
export function hostRefusal(host: string | undefined): string | undefined {
  const called = URL.parse(`http://${host}`);
  if (!isPublic(called) || isIP(called?.hostname ?? "")) return undefined;
  return `Refused a request for the host ${host}; to serve other hosts, listen on 0.0.0.0`;
}
