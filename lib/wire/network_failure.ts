import { A2ashError } from "../protocol/error.ts";

/** Each cause that can be told from a runtime's error text, with the next thing to try. */
const CAUSES: [pattern: RegExp, cause: string, hint: string][] = [
  [/refused/i, "the connection was refused", "check that the agent is running, and on this port"],
  [
    /dns error|ENOTFOUND|EAI_AGAIN|lookup address/i,
    "the host name does not resolve",
    "check the spelling of the host",
  ],
  [/bad port|port \d+ are blocked/i, "fetch blocks this port", "run the agent on another port"],
  [
    /CertificateRequired|certificate.required|BadCertificate|UnknownCA|alert/i,
    "the server refused the TLS handshake",
    "if it wants a client certificate, pass --cert and --key",
  ],
  [/expired/i, "its certificate has expired", "renew it, or pass --insecure to go on regardless"],
  [
    /not valid for name|NotValidForName|ALTNAME/i,
    "its certificate is for another host name",
    "use the name on the certificate, or pass --insecure to go on regardless",
  ],
  [
    /certificate|UnknownIssuer|SELF_SIGNED/i,
    "its certificate is not trusted",
    "pass its authority with --ca-cert, or --insecure to go on regardless",
  ],
  [
    /corrupt message|InvalidContentType|wrong.version/i,
    "it does not speak TLS",
    "write the URL with http://",
  ],
  [
    /invalid HTTP|Parse Error|Protocol error/i,
    "its answer is not in the protocol that was spoken",
    "check the URL's scheme and port, and --transport",
  ],
  [
    /reset|closed|EOF|end of file|EPIPE|broken pipe|reading a body|aborted|hang up|premature/i,
    "the connection was lost",
    "look at the agent's log; what was sent may have reached it",
  ],
];

/** Turns what a socket or `fetch` threw into an error that names the URL and the cause. */
export function networkFailure(error: unknown, url: string, answered: boolean): unknown {
  if (error instanceof A2ashError || error instanceof Deno.errors.NotCapable) return error;
  const texts: string[] = [];
  for (let link = error; link instanceof Error; link = link.cause) {
    texts.push(`${link.message} ${"code" in link ? link.code : ""}`.replace(/https?:\S+/g, ""));
  }
  const [, cause = texts.at(-1)?.trim(), hint] =
    CAUSES.find(([pattern]) => pattern.test(texts.join(" "))) ?? [];
  const action = answered ? "read the answer from" : "reach";
  return new A2ashError("unreachable", `Cannot ${action} ${url}: ${cause}`, { hint, cause: error });
}
