/** What a2ash and its SLIM process say to each other, as one line of JSON each. */

/** Our signing key as PEM, or the keys that we trust as a JWKS. */
export interface JwtKey {
  /** As a JWT names it, such as `EdDSA`. */
  algorithm: string;
  text: string;
}

/** Who we are on SLIM, and how we verify others. */
export type Identity =
  | { kind: "secret"; secret: string }
  | { kind: "jwt"; key: JwtKey; trust: JwtKey; audiences: string[]; issuer?: string }
  | { kind: "spire"; socketPath: string; targetSpiffeId?: string; audiences: string[] };

/** The first line that the process reads. It is no argument, which other users could see. */
export interface Setup {
  /** The specifier of the native library. */
  library: string;
  /** The node's origin. */
  node: string;
  localName: string[];
  identity: Identity;
  tls: { caCert?: string; cert?: string; key?: string; insecure?: boolean };
}

/** A call to make. */
export interface SlimCall {
  agent: string[];
  service: string;
  method: string;
  /** The request's protobuf, as base64. */
  body: string;
  metadata: Record<string, string>;
  streams: boolean;
  /** Whether the method may answer with a message in which no field is set. */
  mayBeEmpty: boolean;
}

/** Each later line that the process reads: a call, or, without one, the order to drop a call. */
export interface Order {
  id: number;
  call?: SlimCall;
}

/** Why a call got no answer. */
export interface Failure {
  /** The part that failed. An agent is `absent` if it never answered, and `gone` if it once did. */
  at: "library" | "identity" | "node" | "absent" | "gone" | "session";
  /** The native library's own words. */
  detail: string;
}

/** What becomes of a call: any number of messages as base64, and then one of the others. */
export type Outcome =
  | { data: string }
  | { status: { code: number; message: string } }
  | { failure: Failure };
