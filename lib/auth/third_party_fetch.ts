/** Requests to servers other than the agent: identity providers, and those that publish keys. */
import type { Network } from "../net/network.ts";
import { readBody } from "../net/read_body.ts";
import type { TlsOptions } from "../net/tls_options.ts";
import { A2ashError } from "../protocol/error.ts";
import type { WireRequest } from "../protocol/exchange.ts";
import { isObject, parseJson } from "../protocol/json.ts";
import type { Secrets } from "../protocol/secrets.ts";
import type { JsonObject } from "../protocol/types.ts";
import { formatSize } from "../protocol/units.ts";
import { Deadline } from "../net/deadline.ts";
import { networkFailure } from "../net/network_errors.ts";

const MAX_SIZE = 2 ** 20;
const TIMEOUT = 30_000;

/** How to reach a third party. */
export interface Route extends TlsOptions {
  network: Network;
  /** Gains the tokens that are sent or received. */
  secrets: Secrets;
  /** Whether a host may be shown the client certificate. By default none may. */
  identifiesTo?(url: URL): boolean;
  /** The limit on each request, in milliseconds. */
  timeout?: number;
  signal?: AbortSignal;
}

/**
 * Sends a request and reads the whole answer. It follows no redirect, and stays out of the traffic
 * log, since an answer may hold a token that is not yet known to be one.
 *
 * @throws {A2ashError} If no answer comes in time, or it is too large.
 */
export async function ask({ url, ...request }: WireRequest, route: Route): Promise<Response> {
  using deadline = new Deadline(route.timeout ?? TIMEOUT, { awaited: url, signal: route.signal });
  const { caCert, cert, key, insecure } = route;
  const identity = route.identifiesTo?.(new URL(url)) && { cert, key };
  using network = route.network.withTls({ caCert, insecure, ...identity });
  try {
    // A refresh token or an authorization code may work only once.
    const isOnceOnly = request.method === "POST";
    const response = await network.fetch(url, { ...request, isOnceOnly, signal: deadline.signal });
    const bytes = await readBody(response, MAX_SIZE);
    return new Response(bytes.length > 0 ? bytes as BodyInit : null, response);
  } catch (error) {
    if (deadline.signal.aborted) throw deadline.signal.reason;
    if (!(error instanceof A2ashError && error.code === "limit")) {
      throw networkFailure(error, url, false);
    }
    throw new A2ashError("limit", `Cannot read ${url}: it is larger than ${formatSize(MAX_SIZE)}`);
  }
}

/**
 * Gets a JSON object.
 *
 * @throws {A2ashError} If the URL serves anything else.
 */
export async function getJson(url: string, route: Route): Promise<JsonObject> {
  const response = await ask(
    { method: "GET", url, headers: { accept: "application/json" } },
    route,
  );
  const json = parseJson(await response.text());
  if (response.ok && isObject(json)) return json;
  const location = response.headers.get("location");
  const problem = response.ok
    ? "it is no JSON object"
    : `it answers ${response.status}${location ? `, and points to ${location}` : ""}`;
  throw new A2ashError("unreachable", `Cannot read ${url}: ${problem}`);
}
