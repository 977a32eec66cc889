/** How to join a SLIM network. Give one identity: `spire`, else `jwt`, else `secret`, is used. */
export interface SlimOptions {
  /** The node to connect to, such as `localhost:46357`. A node that a card names is never used. */
  endpoint?: string;
  /** Our own name, as `org/group/name`. The default is `agntcy/cli/a2acli`. */
  localName?: string;
  /** The secret that all participants share, of at least 32 bytes. */
  secret?: string;
  /** An identity that signs its own tokens, with `localName` as their subject. */
  jwt?: {
    /** The private key, as PEM text: Ed25519, P-256, P-384 or RSA. */
    key: string;
    /** The keys that verify agents' tokens, as the text of a JWKS or of one PEM public key. */
    trust?: string;
    /** The audiences of our tokens, and of those that we accept. The default is `slim`. */
    audiences?: string[];
    /** The issuer that our tokens name. The default is the first part of `localName`. */
    issuer?: string;
  };
  /** An identity from a SPIRE agent. */
  spire?: {
    /** The socket of SPIRE's Workload API. */
    socketPath: string;
    /** The SPIFFE id to ask for, if the workload has several. */
    targetSpiffeId?: string;
    /** The audiences of the tokens. */
    audiences?: string[];
  };
  /** Accept any certificate from the node. */
  tlsSkipVerify?: boolean;
}
