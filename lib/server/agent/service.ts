/** What the three bindings share. */
import type { ServerResponse } from "node:http";
import type { A2ARequestHandler, User } from "../../deps/sdk_server.ts";
import { members } from "../../protocol/json.ts";

/** Why a caller is turned away, in terms that each binding can render (A2A §3.3.2, §7.4). */
export interface Refusal {
  code: 401 | 403;
  status: "UNAUTHENTICATED" | "PERMISSION_DENIED";
  message: string;
  /** The value of `WWW-Authenticate` (RFC 6750 §3). */
  challenge: string;
}

/** Who may call an agent. Both functions are given the call's `Authorization` header. */
export interface Access {
  /** Why the call is refused, if it is. */
  refusalOf(authorization: string | undefined, isForExtendedCard: boolean): Refusal | undefined;
  /** The caller. Callers see each other's tasks only if they have the same `userName`. */
  userOf(authorization: string | undefined): User;
}

/** Lets everyone in, as one and the same user. */
export const OPEN_ACCESS: Access = {
  refusalOf: () => undefined,
  userOf: () => ({ isAuthenticated: false, userName: "anyone" }),
};

/** What each binding serves. */
export interface Service extends Access {
  requestHandler: A2ARequestHandler;
}

/** The largest request that any binding reads. */
export const MAX_REQUEST_BYTES: number = 32 * 1024 * 1024;

/** Answers with JSON, as `application/json` unless the response has a type already. */
export function writeJson(response: ServerResponse, status: number, body: unknown): void {
  if (!response.hasHeader("Content-Type")) response.setHeader("Content-Type", "application/json");
  response.writeHead(status).end(JSON.stringify(body));
}

/** The version that an `A2A-Version` value asks for. A patch number is ignored (A2A §3.6). */
export function negotiatedVersion(requested: string | undefined): string {
  return requested?.replace(/^(\d+\.\d+)\.\d+$/, "$1") || "0.3";
}

/**
 * Removes all but the first authentication scheme from a 0.3 push config in a request. The SDK
 * would do the same, but would also print a warning.
 */
export function keepFirstScheme(params: unknown): void {
  const { configuration, config } = members(params);
  const { pushNotificationConfig, pushNotification } = members(configuration ?? config ?? params);
  const { schemes } = members(members(pushNotificationConfig ?? pushNotification).authentication);
  if (Array.isArray(schemes)) schemes.splice(1);
}

/** The `historyLength` in the configuration of a send request, unless it is 0 or missing. */
export function limitOnHistory(request: unknown): number | undefined {
  const { historyLength } = members(members(request).configuration);
  return typeof historyLength === "number" && historyLength !== 0 ? historyLength : undefined;
}
