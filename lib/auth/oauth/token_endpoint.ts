import { oauth } from "../../deps/oauth4webapi.ts";
import { A2ashError, messageOf } from "../../protocol/error.ts";
import { excerpt, isObject, members, parseJson } from "../../protocol/json.ts";
import { cut } from "../../protocol/secrets.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { ask, type Route } from "../third_party_fetch.ts";
import type { Registration, Tokens } from "./types.ts";

/** A token is renewed when a tenth of its life is left, or this many milliseconds if that is less. */
const MAX_MARGIN = 60_000;

const OTHER_FLOW = "the client may not use this flow: pick another with --flow";
/** What to try after each error of OAuth 2 (RFC 6749 §5.2). */
const HINTS = new Map([
  ["invalid_client", "check --client-id and --client-secret"],
  ["invalid_grant", "log in again with a2ash auth login"],
  ["invalid_scope", "name other scopes with --scope"],
  ["invalid_target", "check --audience"],
  ["unauthorized_client", OTHER_FLOW],
  ["unsupported_grant_type", OTHER_FLOW],
  ["expired_token", "the code has expired: log in again"],
]);

/** Sends one request of a flow, with one way of proving who the client is. */
type Send = (
  proof: oauth.ClientAuth,
  options: oauth.TokenEndpointRequestOptions,
) => Promise<Response>;

/**
 * Sends a request as the client. Providers differ in where they take its secret, and few say where,
 * so the body is tried when the header is refused (RFC 6749 §2.3.1).
 */
export async function asClient(
  { clientSecret }: Registration,
  route: Route,
  send: Send,
): Promise<Response> {
  const options: oauth.TokenEndpointRequestOptions = {
    // planLogin has already refused the unencrypted URLs that are unsafe.
    [oauth.allowInsecureRequests]: true,
    [oauth.customFetch]: (url, { method, headers, body }) =>
      ask({ url, method, headers, body: String(body) }, route),
  };
  if (!clientSecret) return await send(oauth.None(), options);
  const first = await send(oauth.ClientSecretBasic(clientSecret), options);
  const { error } = members(parseJson(await first.clone().text()));
  const refused = first.status === 401 || error === "invalid_client" || error === "invalid_request";
  return refused ? await send(oauth.ClientSecretPost(clientSecret), options) : first;
}

/**
 * Reads a provider's answer with one of the library's readers.
 *
 * @throws {A2ashError} If it is a refusal, whose code is the error's `cause`, or is not OAuth 2.
 */
export async function readAnswer<T>(
  url: string,
  response: Response,
  { secrets }: Route,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const text = await response.text();
  const json = parseJson(text);
  const fields = repaired(members(json));
  if (typeof fields.error === "string") {
    throw refusedBy(url, fields.error, secrets.maskData(fields.error_description));
  }
  if (!response.ok || !isObject(json)) {
    const what = response.ok ? "with no JSON object" : excerpt(secrets.mask(text), 120);
    const code = [401, 403].includes(response.status)
      ? "unauthorized"
      : [502, 503, 504].includes(response.status)
      ? "unreachable"
      : "protocol";
    throw new A2ashError(code, `Cannot get a token from ${url}: ${response.status} ${what}`, {
      hint: "check the identity provider's URL, or name another with --issuer or --token-url",
    });
  }
  try {
    return await read(Response.json(fields));
  } catch (error) {
    throw new A2ashError("protocol", `Cannot read the answer from ${url}: ${messageOf(error)}`);
  }
}

/** Repairs the harmless deviations for which the library would refuse a provider's whole answer. */
function repaired(answer: JsonObject): JsonObject {
  // a2ash uses neither of these, and without an issuer an ID token cannot be validated.
  const { id_token: _, scope: __, ...used } = answer;
  const given = Object.entries(used).filter(([, value]) => value !== null && value !== "");
  const fields = Object.fromEntries(given);
  return {
    token_type: "Bearer",
    // Google spells it this way.
    verification_uri: fields.verification_url,
    ...fields,
    interval: Number(fields.interval) > 0 ? Number(fields.interval) : undefined,
  };
}

/** The error for a provider's refusal. */
export function refusedBy(url: string, code: string, description: unknown): A2ashError {
  const words = typeof description === "string" ? `: ${cut(description, 400)}` : "";
  return new A2ashError("unauthorized", `Cannot get a token from ${url}: ${code}${words}`, {
    hint: HINTS.get(code),
    cause: code,
  });
}

/**
 * Makes a grant at a token endpoint.
 *
 * @throws {A2ashError} If it gives no bearer token.
 */
export async function grant(
  registration: Registration,
  route: Route,
  { grant_type: type, ...parameters }: Record<string, string>,
): Promise<Tokens> {
  const url = (type === "refresh_token" && registration.refreshUrl) || registration.tokenUrl;
  const server = { issuer: url, token_endpoint: url };
  const client = { client_id: registration.clientId };
  const response = await asClient(
    registration,
    route,
    (proof, options) =>
      oauth.genericTokenEndpointRequest(server, client, proof, type, parameters, options),
  );
  const { access_token, refresh_token, expires_in } = await readAnswer(
    url,
    response,
    route,
    (answer) => oauth.processGenericTokenEndpointResponse(server, client, answer),
  );
  route.secrets.add(access_token, refresh_token);
  const life = expires_in && expires_in * 1000;
  return {
    accessToken: access_token,
    refreshToken: refresh_token,
    renewAt: life ? Date.now() + life - Math.min(life / 10, MAX_MARGIN) : undefined,
  };
}
