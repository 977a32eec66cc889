/** Writes a {@linkcode Setup} in the native library's own types. */
import type { SlimLibrary } from "../../../deps/slim.ts";
import type { JwtKey, Setup } from "../messages.ts";

/** How long a token that we sign is valid, in milliseconds. The library renews it. */
const TOKEN_LIFE = 3_600_000;

/** How to connect to the node. */
export function clientConfig(slim: SlimLibrary, { node, tls }: Setup): object {
  // By default the library tries again for ever, so that an absent node would hang.
  const backoff = new slim.BackoffConfig.FixedInterval({
    config: { interval: 0, maxAttempts: 1n },
  });
  if (node.startsWith("http:")) return { ...slim.newInsecureClientConfig(node), backoff };
  const { caCert, cert, key, insecure = false } = tls;
  const config = slim.newSecureClientConfig(node);
  Object.assign(config.tls, {
    insecureSkipVerify: insecure,
    ...caCert && { caSource: new slim.CaSource.Pem({ data: caCert }) },
    ...cert && { source: new slim.TlsSource.Pem({ cert, key }) },
  });
  return { ...config, backoff };
}

/** How we prove who we are, and how we verify agents. */
export function identityConfig(
  slim: SlimLibrary,
  { identity, localName }: Setup,
): [provider: object, verifier: object] {
  const { IdentityProviderConfig: Provider, IdentityVerifierConfig: Verifier, JwtKeyType } = slim;
  const subject = localName.join("/");
  if (identity.kind === "secret") {
    const fields = { id: subject, data: identity.secret };
    return [new Provider.SharedSecret(fields), new Verifier.SharedSecret(fields)];
  }
  if (identity.kind === "spire") {
    const { socketPath, targetSpiffeId, audiences: jwtAudiences } = identity;
    const config = { socketPath, targetSpiffeId, jwtAudiences, trustDomains: [] };
    return [new Provider.Spire({ config }), new Verifier.Spire({ config })];
  }
  const { key, trust, audiences: audience } = identity;
  // SLIM drops a token that names no issuer.
  const { issuer = localName[0] } = identity;
  const shared = { audience, duration: TOKEN_LIFE };
  const signing = new JwtKeyType.Encoding({ key: keyConfig(slim, key, "Pem") });
  const verifying = new JwtKeyType.Decoding({ key: keyConfig(slim, trust, "Jwks") });
  return [
    new Provider.Jwt({ config: { ...shared, key: signing, issuer, subject } }),
    new Verifier.Jwt({ config: { ...shared, key: verifying } }),
  ];
}

function keyConfig(slim: SlimLibrary, { algorithm, text }: JwtKey, format: "Pem" | "Jwks"): object {
  // The library writes EdDSA as EdDsa.
  const name = Object.keys(slim.JwtAlgorithm).find((it) =>
    it.toLowerCase() === algorithm.toLowerCase()
  );
  return {
    algorithm: slim.JwtAlgorithm[name!],
    format: slim.JwtKeyFormat[format],
    key: new slim.JwtKeyData.Data({ value: text }),
  };
}
