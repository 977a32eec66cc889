/** Tells what a request that somebody else wrote is: a call, a request for the card, or neither. */
import type { ReadRequest } from "../../checks/request.ts";
import type { WireRequest } from "../../protocol/exchange.ts";
import { members, parseJson } from "../../protocol/json.ts";
import type { Binding, Version } from "../../protocol/types.ts";
import { declaredVersion, identify } from "../../wire/requests.ts";
import { matchRoute } from "../../wire/routes.ts";
import type { TappedAgent } from "./route.ts";

function withoutFinalSlash(path: string): string {
  return path.replace(/\/$/, "");
}

/** Whether a request may be for the agent's card. Only the answer can tell for sure. */
export function mayAskForCard(method: string, path: string, agent: TappedAgent): boolean {
  if (method !== "GET") return false;
  const places = [agent.known?.path, agent.target.pathname, "/"];
  return /\/\.well-known\/agent[\w-]*\.json$/.test(path) ||
    places.some((place) => place && withoutFinalSlash(place) === withoutFinalSlash(path));
}

/** Reads a gRPC call, whose message is given as JSON. */
export function recognizeRpc(request: WireRequest): ReadRequest {
  const [json, call] = [parseJson(request.body ?? ""), identify(request, "grpc")];
  return { request, json, call, declaredVersion: declaredVersion(request) };
}

/**
 * Reads a request to one of the agent's HTTP interfaces. It gives `undefined` for a request to any
 * other part of the same server, which the rules of A2A do not apply to.
 */
export function recognizeHttp(
  request: WireRequest,
  pathname: string,
  agent: TappedAgent,
): ReadRequest | undefined {
  const { method, headers } = request;
  const json = parseJson(request.body ?? "");
  const declared = declaredVersion(request);
  // A caller that forgets `A2A-Version` still shows its version by the names that it uses.
  const versions: Version[] = declared?.startsWith("1.") ? ["1.0", "0.3"] : ["0.3", "1.0"];
  const readAs = (binding: Binding, version: Version, base?: string): ReadRequest => {
    const versioned = { ...request, headers: { ...headers, "a2a-version": version } };
    return { request, json, call: identify(versioned, binding, base), declaredVersion: declared };
  };
  const basesOf = (binding: Binding): URL[] | undefined =>
    agent.known?.endpoints.filter((it) => it.binding === binding).map(({ url }) => new URL(url));

  for (const version of versions) {
    const route = matchRoute(method, pathname, version);
    const base = route && (basesOf("rest") ?? [new URL("/", request.url)])
      .find((url) => route.prefix.startsWith(withoutFinalSlash(url.pathname)));
    if (base) return readAs("rest", version, base.href);
  }
  if (method !== "POST") return undefined;
  const isAtInterface = basesOf("jsonrpc")
    ?.some((url) => withoutFinalSlash(url.pathname) === withoutFinalSlash(pathname));
  if (!isAtInterface && !("method" in members(json))) return undefined;
  for (const version of versions) {
    const read = readAs("jsonrpc", version);
    if (read.call.operation) return read;
  }
  return isAtInterface ? readAs("jsonrpc", versions[0]) : undefined;
}
