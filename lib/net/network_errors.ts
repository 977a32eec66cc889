import { A2ashError, type ErrorCode } from "../protocol/error.ts";
import { proxyFor } from "./env_proxy.ts";

type Cause = [pattern: RegExp, cause: string, hint: string, code?: ErrorCode];

const PROXY_HINT = "check HTTPS_PROXY and HTTP_PROXY, or put the agent's host in NO_PROXY";
const INSECURE_HINT = "or pass --insecure to go on regardless";

/** Failures to connect. If a proxy is in use, they are failures to connect to the proxy. */
const CONNECT_CAUSES: Cause[] = [
  [
    /dns error|ENOTFOUND|EAI_AGAIN|lookup address/i,
    "the host name does not resolve",
    "check the spelling of the host",
  ],
  [
    /(connection|actively) refused|ECONNREFUSED/i,
    "the connection was refused",
    "check that the agent is running, and on this port",
  ],
  [
    /is unreachable|no route to host|E(HOST|NET)UNREACH|ETIMEDOUT|connection timed out/i,
    "no route leads to the host",
    "check the address, your network and any VPN",
  ],
];

/** The other causes that can be recognised in the runtime's error text, each with a hint. */
const CAUSES: Cause[] = [
  [/bad port|port \d+ are blocked/i, "fetch blocks this port", "run the agent on another port"],
  [
    /proxy authentication required|tunnel \(407/i,
    "the proxy wants credentials, or refused them",
    "write them in the proxy's URL: http://USER:PASSWORD@HOST:PORT",
  ],
  [/unsuccessful tunnel|tunnel error/i, "the proxy would not connect to it", PROXY_HINT],
  [
    /not valid for name|NotValidForName|ALTNAME/,
    "its certificate is for another host name",
    `use the name on the certificate, ${INSECURE_HINT}`,
  ],
  [
    /CertificateRequired|CERTIFICATE_REQUIRED/,
    "it wants a client certificate",
    "pass one with --cert and --key",
    "unauthorized",
  ],
  [
    /alert: (BadCertificate|UnknownCA|Certificate\w+|UnsupportedCertificate|AccessDenied)/,
    "it did not accept the client certificate",
    "pass one that it trusts with --cert and --key",
    "unauthorized",
  ],
  [
    /NoApplicationProtocol/,
    "it does not speak the version of HTTP that this binding needs",
    "gRPC needs HTTP/2 all the way; check the port, and --transport",
  ],
  [
    /fatal alert|_ALERT_/,
    "the server refused the TLS handshake",
    "it must speak TLS 1.2 or 1.3; if it wants a client certificate, pass --cert and --key",
  ],
  [/expired/i, "its certificate has expired", `renew it, ${INSECURE_HINT}`],
  [
    /not.valid.yet|NOT_YET_VALID/i,
    "its certificate is not valid yet",
    `check the clock, ${INSECURE_HINT}`,
  ],
  [
    /CaUsedAsEndEntity|DEPTH_ZERO_SELF_SIGNED/,
    "its certificate is self-signed, and not trusted",
    `pass that certificate as --ca-cert, ${INSECURE_HINT}`,
  ],
  [
    /certificate|UnknownIssuer|SELF_SIGNED/i,
    "its certificate is not trusted",
    `pass its authority with --ca-cert, ${INSECURE_HINT}`,
  ],
  [
    /corrupt message|InvalidContentType|wrong.version/i,
    "it does not speak TLS",
    "write the URL with http://",
  ],
  [
    /handshake eof|before secure TLS/i,
    "it hung up during the TLS handshake",
    "check the port; if it does not speak TLS, write the URL with http://",
  ],
  [
    /invalid HTTP|Parse Error|Protocol error|unexpected message/i,
    "its answer is not in the protocol that was spoken",
    "check the URL's scheme and port, and --transport",
  ],
];

const CONNECTION_LOST =
  /reset|closed|EOF|end of file|EPIPE|broken pipe|reading a body|aborted|hang up|premature|disconnected/i;

/** The words and the code of an error and of each of its causes, without URLs. */
function textsOf(error: unknown): string[] {
  const texts: string[] = [];
  for (let link = error; link instanceof Error; link = link.cause) {
    texts.push(`${link.message} ${"code" in link && link.code || ""}`.replace(/https?:\S+/g, ""));
  }
  return texts;
}

/** Whether what a socket or `fetch` threw says that the connection was closed or reset. */
export function isConnectionLost(error: unknown): boolean {
  return !(error instanceof A2ashError) && CONNECTION_LOST.test(textsOf(error).join(" "));
}

/** Turns what a socket or `fetch` threw into an error that names the URL and the cause. */
export function networkFailure(error: unknown, url: string, answered: boolean): unknown {
  if (error instanceof A2ashError || error instanceof Deno.errors.NotCapable) return error;
  const texts = textsOf(error);
  const [, cause = texts.at(-1)?.trim(), hint, code = "unreachable"] =
    causesAt(URL.parse(url), answered).find(([pattern]) => pattern.test(texts.join(" "))) ?? [];
  const action = answered ? "read the answer from" : "reach";
  return new A2ashError(code, `Cannot ${action} ${url}: ${cause}`, { hint, cause: error });
}

function causesAt(url: URL | null, answered: boolean): Cause[] {
  const proxy = url && proxyFor(url);
  const hops = CONNECT_CAUSES.map(([pattern, cause, hint]): Cause =>
    proxy ? [pattern, `at the proxy ${proxy.host}, ${cause}`, PROXY_HINT] : [pattern, cause, hint]
  );
  // Servers often just hang up when the scheme is wrong or a client certificate is missing.
  const suspect = url?.protocol === "https:"
    ? "it may want a client certificate that it trusts (--cert, --key)"
    : "check the URL's scheme, and --transport";
  const hint = "look at the agent's log; what was sent may have reached it";
  return [...hops, ...CAUSES, [
    CONNECTION_LOST,
    "the connection was lost",
    answered ? hint : `${hint}. If this happens every time, ${suspect}`,
  ]];
}
