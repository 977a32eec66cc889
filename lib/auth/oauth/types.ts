/** What a login is made of. */

/** A way to get a token from an identity provider. */
export type Flow = "client-credentials" | "device-code" | "authorization-code";

/** One flow of an identity provider. A login's stored secrets are only ever sent to these URLs. */
export interface Provider {
  flow: Flow;
  tokenUrl: string;
  /** Where a refresh token goes, if not to `tokenUrl`. */
  refreshUrl?: string;
  authorizationUrl?: string;
  deviceUrl?: string;
  issuer?: string;
  /** The scopes to ask for, with spaces between them. */
  scope?: string;
}

/** Who asks an identity provider for tokens, and for what. */
export interface Registration extends Provider {
  clientId: string;
  clientSecret?: string;
  audience?: string;
  /** Who named the provider. */
  namedBy?: "card" | "user";
}

/** What an identity provider has granted. */
export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  /** When to renew the access token, a little before it expires, in milliseconds since the epoch. */
  renewAt?: number;
}

/** One agent's entry. */
export type Login = Registration & Tokens;
