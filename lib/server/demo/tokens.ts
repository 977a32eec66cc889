/** The demo agent's bearer tokens. They are public, and are there to test clients with. */
import type { Access, Refusal } from "../agent/service.ts";
import type { DemoOptions } from "./options.ts";

/** The name of each token's owner; `null` for a token that is known but allows nothing. */
const TOKENS = new Map([
  ["itk-valid-token", "first"],
  ["itk-other-token", "second"],
  ["itk-insufficient-token", null],
]);

function tokenOf(authorization: string | undefined): string {
  return authorization?.match(/^Bearer +(\S+)$/i)?.[1] ?? "";
}

/** Why a call that needs a token is refused, if it is. */
function refusalOf(authorization: string | undefined): Refusal | undefined {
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

/** Demands a token for the extended card and, with `requireAuth`, for every call. */
export function tokenAccess({ requireAuth, without = [] }: DemoOptions): Access {
  const hasExtendedCard = !without.includes("extendedAgentCard");
  return {
    refusalOf: (authorization, isForExtendedCard) =>
      requireAuth || (isForExtendedCard && hasExtendedCard) ? refusalOf(authorization) : undefined,
    userOf(authorization) {
      const owner = TOKENS.get(tokenOf(authorization));
      // Without `requireAuth`, all callers have one name, so that they share their tasks.
      return { isAuthenticated: Boolean(owner), userName: (requireAuth && owner) || "anyone" };
    },
  };
}
