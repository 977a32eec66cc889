import type { User } from "../../deps/sdk_server.ts";

/** The name of each token's owner; `null` for a token that is known but allows nothing. */
const TOKENS = new Map([
  ["itk-valid-token", "first"],
  ["itk-other-token", "second"],
  ["itk-insufficient-token", null],
]);

/** Why a caller is turned away, in terms that each binding can render (A2A §3.3.2, §7.4). */
export interface Refusal {
  code: 401 | 403;
  status: "UNAUTHENTICATED" | "PERMISSION_DENIED";
  message: string;
  /** The value of `WWW-Authenticate` (RFC 6750 §3). */
  challenge: string;
}

function tokenOf(authorization: string | undefined): string {
  return authorization?.match(/^Bearer +(\S+)$/i)?.[1] ?? "";
}

/** Checks the `Authorization` header of a guarded call. */
export function refusalOf(authorization: string | undefined): Refusal | undefined {
  const token = tokenOf(authorization);
  const owner = TOKENS.get(token);
  if (owner) return undefined;
  const challenge = 'Bearer realm="demo"';
  if (owner === null) {
    return {
      code: 403,
      status: "PERMISSION_DENIED",
      message: 'The token lacks the scope "agent"',
      challenge: `${challenge}, error="insufficient_scope", scope="agent"`,
    };
  }
  return {
    code: 401,
    status: "UNAUTHENTICATED",
    message: token ? "The bearer token is not valid" : "A bearer token is required",
    challenge: token ? `${challenge}, error="invalid_token"` : challenge,
  };
}

/** The caller. The SDK keeps tasks apart by `userName`, so an open agent gives all the same one. */
export function userOf(authorization: string | undefined, requireAuth: boolean): User {
  const owner = TOKENS.get(tokenOf(authorization));
  return { isAuthenticated: Boolean(owner), userName: (requireAuth && owner) || "anyone" };
}
