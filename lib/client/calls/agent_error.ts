/** Explains an error answer: what failed, in the agent's own words, and what to try next. */
import { divergentRootUrl } from "../../checks/card_endpoint.ts";
import { mediaType } from "../../checks/response.ts";
import { traitsOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import { cut } from "../../protocol/secrets.ts";
import { errorInfo } from "../../protocol/wire_errors.ts";
import type { Frame, WireError } from "../../protocol/exchange.ts";
import { excerpt } from "../../protocol/json.ts";
import { methodName, type OperationName, OPERATIONS } from "../../protocol/operations.ts";
import type { Reply } from "../../wire/wire.ts";
import { authenticationHint } from "./auth_hint.ts";
import type { Connection } from "./connection.ts";
import { paymentTerms } from "./payment.ts";

const HINTS: Record<string, string> = {
  TaskNotFoundError: "check the id; a2ash task list shows the tasks that this caller can see",
  VersionNotSupportedError: "pick a version that it speaks with --a2a-version",
  ExtensionSupportRequiredError: "name the extension with --extension URI",
  ContentTypeNotSupportedError: "a2ash card get shows the media types that it accepts",
};

const REFUSAL_STATUSES = new Map<unknown, number>([["UNAUTHENTICATED", 401], [
  "PERMISSION_DENIED",
  403,
]]);

/** The error to throw for a frame that reports one. */
export function refusal(
  connection: Connection,
  operation: OperationName,
  reply: Reply,
  frame: Frame,
): A2ashError {
  const wire = frame.error!;
  const { exchange, headers, secrets } = reply;
  const { url } = exchange.request;
  const { binding, version = "1.0" } = exchange;
  const method = methodName(operation, version, binding);
  const words = frame.json === undefined
    ? `${mediaType(headers) || "no content type"}, ${
      excerpt(secrets.mask(wire.message).trim(), 200)
    }`
    : cut(secrets.mask(wire.message), 2000);

  // JSON-RPC has no code for 401 or 403, so some agents give them as the ErrorInfo's reason.
  const status = REFUSAL_STATUSES.get(errorInfo(wire.details)?.reason) ?? wire.status;
  if (status === 401 || status === 403) {
    const challenge = headers["www-authenticate"] ? ` (${headers["www-authenticate"]})` : "";
    const message = `${method} was refused: ${status} from ${url}${challenge}: ${words}`;
    const hint = authenticationHint(connection, status, headers["www-authenticate"]);
    return new A2ashError("unauthorized", secrets.mask(message), { wire, exchange, hint });
  }
  if (wire.status === 402) {
    const message = `${method} was refused: 402 from ${url}, which wants payment${
      paymentTerms(reply)
    }`;
    const hint =
      "a2ash makes no payments; if you have a proof of payment, send it with --svc-param NAME=VALUE";
    return new A2ashError("agent", secrets.mask(message), { wire, exchange, hint });
  }
  const source = connection.options.endpoint ? url : `the endpoint the card advertises: ${url}`;
  const fromAgent = wire.name !== undefined || wire.code !== wire.status || wire.status < 300;
  // The ErrorInfo detail only repeats the error's name, so it is left out.
  const shownDetails = Array.isArray(wire.details) && wire.name
    ? wire.details.filter((detail) => detail !== errorInfo(wire.details))
    : [wire.details ?? []].flat();
  const details = shownDetails.map((detail) => ` ${excerpt(secrets.maskData(detail), 400)}`).join(
    "",
  );
  const message = fromAgent
    ? `${method} failed: ${
      wire.name ? `${wire.name} (${wire.code})` : wire.code
    }: ${words}${details}`
    : `${method} failed: ${wire.status} from ${source}: ${words}${details}`;
  const hint = hiddenTaskHint(connection, wire) ?? HINTS[wire.name ?? ""] ??
    (fromAgent ? undefined : rootUrlHint(connection)) ??
    hintFor(wire, operation, reply);
  return new A2ashError("agent", secrets.mask(message), { wire, exchange, hint });
}

/** For a call that failed at a card's interface: the other address that the card gives, if any. */
export function rootUrlHint({ site, options }: Connection): string | undefined {
  const url = options.endpoint ? undefined : divergentRootUrl(site.found?.json);
  return url &&
    `the card's root url differs from its interfaces; to call that, pass --endpoint ${
      cut(url, 200)
    }`;
}

/** Explains a task that is not found on SLIM, where a shared secret gives each run a new identity. */
function hiddenTaskHint({ endpoint, site }: Connection, { name }: WireError): string | undefined {
  const { jwt, spire } = site.options.slim ?? {};
  if (name !== "TaskNotFoundError" || !traitsOf(endpoint.binding).relayed || jwt || spire) return;
  return "with --slim-secret each run of a2ash is a new caller, from whom the agent may hide the " +
    "tasks of earlier runs: keep one identity with --slim-jwt-key or SPIRE, or stay in a2ash chat";
}

function hintFor(wire: WireError, operation: OperationName, reply: Reply): string | undefined {
  const { binding, version } = reply.exchange;
  const sends = OPERATIONS[operation].effect === "send";
  if (wire.name === "MethodNotFoundError" && sends) {
    return version === "0.3"
      ? "message/send was not found, so the agent may predate A2A 0.2"
      : "the agent may speak only A2A 0.3: try --a2a-version 0.3";
  }
  if (wire.status >= 300 && wire.status < 400 && reply.headers.location) {
    return `it redirects to ${reply.headers.location}; if that is the agent, pass it as --endpoint`;
  }
  if ([408, 504, 524].includes(wire.status) && sends) {
    return "a proxy gave up, and the task may still be running: look for it, or use --stream";
  }
  if (wire.status === 429 || wire.status === 503) {
    const wait = reply.headers["retry-after"];
    return `the agent is busy: try again later${wait ? ` (Retry-After: ${wait})` : ""}`;
  }
  if (wire.name) return undefined;
  if (operation === "send_message" && /stream/i.test(`${wire.message} ${reply.url}`)) {
    return "this route may serve only streams: try --stream, or name another with --endpoint";
  }
  if (wire.status !== 404 && wire.status !== 405) return undefined;
  return traitsOf(binding).routes && version === "1.0"
    ? "if its routes are under /v1, add that with --endpoint, or try --a2a-version 0.3"
    : "this may be no A2A endpoint: name the right one with --endpoint URL";
}
