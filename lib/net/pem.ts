import { createPrivateKey, X509Certificate } from "node:crypto";
import { A2ashError } from "../protocol/error.ts";
import type { TlsOptions } from "./tls_options.ts";

/**
 * Checks the certificates and the key. TLS would silently ignore one that it cannot read, and the
 * handshake would then fail as if the server were at fault.
 *
 * @throws {A2ashError} If one cannot be used.
 */
export function checkPem({ caCert, cert, key = "" }: TlsOptions): void {
  if (caCert) readCertificate(caCert, "--ca-cert");
  if (!cert) return;
  const certificate = readCertificate(cert, "--cert");
  if (/ENCRYPTED/.test(key)) {
    throw unusable("--key", "it has a password", "remove it: openssl pkey -in KEY -out PLAIN_KEY");
  }
  const privateKey = attempt(() => createPrivateKey(block(key, "[A-Z ]*PRIVATE KEY")));
  if (!privateKey) {
    throw unusable("--cert", "no private key goes with it", "pass the key's PEM file as --key");
  }
  if (!certificate.checkPrivateKey(privateKey)) {
    throw unusable("--key", "it is not the key of this certificate", "check --cert and --key");
  }
}

function readCertificate(pem: string, flag: string): X509Certificate {
  const certificate = attempt(() => new X509Certificate(block(pem, "CERTIFICATE")));
  if (certificate) return certificate;
  throw unusable(flag, "it holds no certificate", 'it needs a "BEGIN CERTIFICATE" block');
}

/** One file may hold a key and several certificates, in any order. */
function block(pem: string, label: string): string {
  return new RegExp(`-----BEGIN (${label})-----[^]*?-----END \\1-----`).exec(pem)?.[0] ?? "";
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function unusable(flag: string, problem: string, hint: string): A2ashError {
  return new A2ashError("usage", `Cannot use ${flag}: ${problem}`, { hint });
}
