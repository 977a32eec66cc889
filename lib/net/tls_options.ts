/** How to make and check TLS connections. Certificates and keys are PEM text. */
export interface TlsOptions {
  /** Certificate authorities to trust beside the usual ones. */
  caCert?: string;
  /** A client certificate. */
  cert?: string;
  /** The client certificate's private key. */
  key?: string;
  /** Accept any server certificate. */
  insecure?: boolean;
}

/** TLS options, with the hosts that the client certificate is meant for. */
export interface TlsSettings extends TlsOptions {
  /** Whether a host may be shown the client certificate. By default any may. */
  identifiesTo?(url: URL): boolean;
}
