/** Checks the SLIM options, before anything is downloaded or started. */
import { Buffer } from "node:buffer";
import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { resolve } from "node:path";
import { slimPackage } from "../../deps/slim.ts";
import { checkPem } from "../../net/pem.ts";
import { nodeUrl, parseSlimAddress } from "../../net/slim_address.ts";
import type { TlsOptions } from "../../net/tls_options.ts";
import { A2ashError } from "../../protocol/error.ts";
import { elements, members, parseJson } from "../../protocol/json.ts";
import type { Identity, JwtKey, Setup } from "./messages.ts";
import type { SlimOptions } from "./options.ts";

/** The same as a2acli's, so that agents that let it in by name let a2ash in too. */
const DEFAULT_NAME = "agntcy/cli/a2acli";
const AS_JWK = { format: "jwk" } as const;
const TRUST_FLAG = "--slim-jwt-trust";
const MIN_SECRET_BYTES = 32;
/** The JWT algorithm for each curve or type of key, as a JWK names those. */
const ALGORITHMS: Partial<Record<string, string>> = {
  "Ed25519": "EdDSA",
  "P-256": "ES256",
  "P-384": "ES384",
  "RSA": "RS256",
};

/**
 * What the SLIM process needs to know. `platform` is as `Deno.build.target` names it.
 *
 * @throws {A2ashError} If an option is missing or wrong, or the platform has no native library.
 */
export function setupOf(
  options: SlimOptions,
  { caCert, cert, key, insecure }: TlsOptions,
  platform: string = Deno.build.target,
): Setup {
  const library = slimPackage(platform);
  if (!library) {
    throw new A2ashError("usage", `Cannot use SLIM on ${platform}: it has no library for it`, {
      hint: "install the plugin a2a-transport-slimrpc, and leave out --slim-endpoint",
    });
  }
  const { endpoint = "", localName = DEFAULT_NAME, tlsSkipVerify } = options;
  const local = parseSlimAddress(localName);
  if (!local) {
    throw new A2ashError("usage", `Cannot read "${localName}" as a SLIM name`, {
      hint: "write --slim-local-name as org/group/name",
    });
  }
  const tls = { caCert, cert, key, insecure: insecure || tlsSkipVerify };
  checkPem(tls);
  const identity = identityOf(options);
  return { library, node: nodeUrl(endpoint).origin, localName: local.name, identity, tls };
}

function identityOf({ spire, jwt, secret }: SlimOptions): Identity {
  if (spire) {
    const { socketPath: path, targetSpiffeId, audiences = ["slim"] } = spire;
    const socketPath = /^(unix|tcp):/.test(path) ? path : resolve(path);
    return { kind: "spire", socketPath, targetSpiffeId, audiences };
  }
  if (jwt) {
    const { audiences = ["slim"], issuer } = jwt;
    const key = signingKey(jwt.key);
    // The library verifies our own tokens too. Without our public key, every call would time out.
    const own = createPublicKey(key.text).export(AS_JWK);
    return { kind: "jwt", key, trust: jwksOf([...trustedKeys(jwt.trust), own]), audiences, issuer };
  }
  if (!secret) {
    throw new A2ashError("usage", "Cannot join SLIM without an identity", {
      hint: "pass --slim-secret, --slim-jwt-key or --spire-socket-path, whichever the agent uses",
    });
  }
  if (Buffer.byteLength(secret) >= MIN_SECRET_BYTES) return { kind: "secret", secret };
  const problem = `SLIM needs at least ${MIN_SECRET_BYTES} bytes`;
  throw new A2ashError("usage", `Cannot use --slim-secret: ${problem}`);
}

function signingKey(pem: string): JwtKey {
  const key = readKey(() => createPrivateKey(pem), "--slim-jwt-key", "a PEM private key");
  const algorithm = algorithmOf(key.export(AS_JWK), "--slim-jwt-key");
  return { algorithm, text: String(key.export({ format: "pem", type: "pkcs8" })) };
}

/** The keys in a JWKS or a PEM file, as JWKs. */
function trustedKeys(text: string | undefined): unknown[] {
  if (!text) {
    throw new A2ashError("usage", `Cannot use --slim-jwt-key without ${TRUST_FLAG}`, {
      hint: "pass the JWKS file or the public key with which to verify the agent",
    });
  }
  const keys = elements(members(parseJson(text)).keys);
  if (keys.length > 0) return keys;
  const wanted = "a JWKS or a PEM public key";
  return [readKey(() => createPublicKey(text), TRUST_FLAG, wanted).export(AS_JWK)];
}

function jwksOf(jwks: unknown[]): JwtKey {
  const keys = jwks.map(members).map((jwk) => ({
    ...jwk,
    alg: jwk.alg ?? algorithmOf(jwk, TRUST_FLAG),
  }));
  return { algorithm: algorithmOf(keys.at(-1), TRUST_FLAG), text: JSON.stringify({ keys }) };
}

function readKey(read: () => KeyObject, flag: string, wanted: string): KeyObject {
  try {
    return read();
  } catch (cause) {
    throw new A2ashError("usage", `Cannot use ${flag}: it is not ${wanted}`, { cause });
  }
}

function algorithmOf(jwk: unknown, flag: string): string {
  const { kty, crv = kty } = members(jwk);
  const algorithm = ALGORITHMS[String(crv)];
  if (algorithm) return algorithm;
  throw new A2ashError("usage", `Cannot use ${flag}: SLIM cannot use a key of type ${crv}`, {
    hint: `use one of ${Object.keys(ALGORITHMS).join(", ")}`,
  });
}
