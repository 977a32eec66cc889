import { MASKED } from "../../lib/protocol/secrets.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { variableOf } from "../../lib/args/params.ts";
import type { Settings } from "../../lib/args/shared_flags.ts";
import { traitsOf } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import { plain, shellWord } from "../../lib/view/text.ts";
import { isPluginUrl } from "../../lib/net/plugin_address.ts";

/** Headers that curl works out for itself. */
const AUTOMATIC = /^(host|content-length|connection|accept-encoding|transfer-encoding)$/;

/**
 * An exchange's request as a command for a POSIX shell. Each credential is a variable: the one that
 * a2ash itself reads, or else one named after its header.
 *
 * @throws {A2ashError} If the exchange was not plain HTTP, or curl could not repeat it.
 */
export function curlCommand(
  { binding, request }: Exchange,
  owner: Agent | undefined,
  settings: Settings,
): string {
  const { http, label } = traitsOf(binding);
  if (!http) {
    throw new A2ashError("usage", `Cannot write a ${label} call as a curl command`, {
      hint: "switch with .transport jsonrpc, and make the call again",
    });
  }
  const { method, url, headers, body } = request;
  const obstacle = isPluginUrl(url)
    ? "it went through a transport plugin"
    : "x-amz-date" in headers && "its AWS signature is masked, and soon expires";
  if (obstacle) {
    throw new A2ashError("usage", `Cannot write this call as a curl command: ${obstacle}`);
  }
  const variables = new Set<string>();
  function variable(name: string): string {
    variables.add(name);
    return `"$${name}"`;
  }
  function header([name, value]: [string, string]): string {
    if (!value.includes(MASKED)) return `-H ${shellWord(`${name}: ${value}`)}`;
    if (value === `Basic ${MASKED}`) return `--user ${variable(variableOf("basic"))}`;
    const [scheme] = value.split(MASKED);
    const [prefix, setting] = secretIn(name, scheme, owner);
    return `-H ${shellWord(`${name}: ${prefix}`)}${variable(setting)}`;
  }

  const { caCert, cert, key, insecure } = url.startsWith("https:") ? settings : {} as Settings;
  const target = url.split(MASKED).map((piece, index, { length }) => {
    const name = /([^?&]*)=$/.exec(piece)?.[1] ?? "secret";
    return (piece && shellWord(piece)) +
      (index < length - 1 ? variable(secretIn(name, "", owner)[1]) : "");
  });
  const lines = [
    `curl -sS --no-buffer --globoff -X ${shellWord(method)} ${target.join("")}`,
    ...Object.entries(headers).filter(([name]) => !AUTOMATIC.test(name)).map(header),
    ...Object.entries({ cacert: caCert, cert, key }).flatMap(([flag, path]) =>
      path ? `--${flag} ${shellWord(path)}` : []
    ),
    ...insecure ? ["--insecure"] : [],
    ...body === undefined ? [] : [`--data-raw ${shellWord(withoutControls(body))}`],
  ];
  const note = variables.size > 0 ? `# Set ${[...variables].join(" and ")} first\n` : "";
  return plain(note + lines.join(" \\\n  "));
}

/**
 * For a masked header or parameter: the text before the credential (`Bearer `), and the name of the
 * variable that holds the credential.
 */
function secretIn(name: string, scheme: string, agent?: Agent): [prefix: string, variable: string] {
  if (scheme === "Bearer ") return [scheme, variableOf("bearer")];
  if (name === "authorization") return ["", variableOf("auth")];
  const { apiKey, authHeader } = agent?.connection.options ?? {};
  const declared = Object.values(agent?.card.securitySchemes ?? {})
    .find((each) => each.apiKeySecurityScheme?.name)?.apiKeySecurityScheme?.name;
  const carrier = authHeader ?? declared ?? "x-api-key";
  if (apiKey && name === "cookie" && declared) return [`${declared}=`, variableOf("apiKey")];
  if (name.toLowerCase() === carrier.toLowerCase()) {
    return ["", variableOf(authHeader && !apiKey ? "bearer" : "apiKey")];
  }
  return ["", `A2A_${name.toUpperCase().replace(/\W/g, "_")}`];
}

/** Writes control characters as `\u` escapes, which mean the same in JSON and are safe to print. */
function withoutControls(json: string): string {
  return json.replace(
    /[^\n -~]/g,
    (char) =>
      plain(char) === char ? char : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
