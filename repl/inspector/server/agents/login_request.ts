import * as v from "../../../../lib/deps/valibot.ts";

const TEXT = v.optional(v.pipe(v.string(), v.trim()));

/** What the page's login form sends. */
export const LOGIN_REQUEST = v.object({
  clientId: v.pipe(v.string(), v.trim()),
  clientSecret: TEXT,
  issuer: TEXT,
  tokenUrl: TEXT,
  scope: TEXT,
  audience: TEXT,
  redirectUri: TEXT,
  flow: v.optional(v.picklist(["client-credentials", "device-code", "authorization-code"])),
});

/** That request, once it has been checked. */
export type LoginRequest = v.InferOutput<typeof LOGIN_REQUEST>;
