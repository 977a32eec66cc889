/** Makes X.509 certificates afresh for each run, so that no key is kept in the repository. */
import { Buffer } from "node:buffer";
import { generateKeyPairSync, randomBytes, sign } from "node:crypto";

const DAY = 86_400_000;

export interface Identity {
  name: string;
  cert: string;
  key: string;
}

export interface CertificateOptions {
  /** Who signs it. By default it signs itself. */
  issuer?: Identity;
  /** Whether it may sign others, as every certificate from a plain `openssl req -x509` may. */
  authority?: boolean;
  /** Its host names and IPv4 addresses. */
  hosts?: string[];
  expired?: boolean;
}

function der(tag: number, ...parts: (Uint8Array | string)[]) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const { length } = body;
  const size = length < 128
    ? [length]
    : length < 256
    ? [0x81, length]
    : [0x82, length >> 8, length];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts);
const oid = (hex: string) => der(6, Buffer.from(hex, "hex"));
const commonName = (name: string) => sequence(der(0x31, sequence(oid("550403"), der(12, name))));
const utcTime = (offset: number) =>
  der(0x17, new Date(Date.now() + offset).toISOString().replace(/^..|[-:T]|\.\d+/g, ""));
const TRUE = der(1, Buffer.from([255]));
const ECDSA_SHA256 = sequence(oid("2a8648ce3d040302"));

export function certificate(name: string, options: CertificateOptions = {}): Identity {
  const { issuer, authority, hosts = [], expired } = options;
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = privateKey.export({ type: "pkcs8", format: "pem" }) as string;
  const names = hosts.map((host) =>
    /^\d/.test(host) ? der(0x87, Buffer.from(host.split(".").map(Number))) : der(0x82, host)
  );
  const extensions = sequence(
    sequence(oid("551d13"), TRUE, der(4, sequence(...authority ? [TRUE] : []))),
    ...hosts.length > 0 ? [sequence(oid("551d11"), der(4, sequence(...names)))] : [],
  );
  const content = sequence(
    der(0xa0, der(2, "\x02")),
    der(2, "\x01", randomBytes(8)),
    ECDSA_SHA256,
    commonName(issuer?.name ?? name),
    sequence(utcTime(-2 * DAY), utcTime(expired ? -DAY : DAY)),
    commonName(name),
    publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, extensions),
  );
  const signature = der(3, "\0", sign("sha256", content, issuer?.key ?? key));
  const lines = sequence(content, ECDSA_SHA256, signature).toString("base64").match(/.{1,64}/g)!;
  const cert = `-----BEGIN CERTIFICATE-----\n${lines.join("\n")}\n-----END CERTIFICATE-----\n`;
  return { name, cert, key };
}

export const authority = certificate("Harbour CA", { authority: true });
export const HOSTS = ["localhost", "127.0.0.1", "127.0.0.2"];
export const server = certificate("localhost", { issuer: authority, hosts: HOSTS });
export const client = certificate("passenger", { issuer: authority });
