import { BINDINGS } from "../protocol/endpoint.ts";
import { errorInfo, ERRORS, nameOfReason } from "../protocol/wire_errors.ts";
import type { WireError } from "../protocol/exchange.ts";
import { excerpt, isObject, members } from "../protocol/json.ts";
import type { Binding, Version } from "../protocol/types.ts";
import type { Report } from "./rules.ts";

/** The call that an error answers. */
export interface FailedCall {
  binding: Binding;
  version: Version;
  /** Whether the error came inside a stream, after the HTTP status had been sent. */
  inStream: boolean;
}

/** Checks the form and the codes of an error. `json` is the body or event that carried it. */
export function checkErrorResponse(
  error: WireError,
  json: unknown,
  call: FailedCall,
  report: Report,
): void {
  const { envelope, routes, statusErrors } = BINDINGS[call.binding];
  const body = members(json).error;
  // A2A 0.3 defines the form of an error only for JSON-RPC.
  if (!envelope && call.version === "0.3") return;
  if (!isObject(body)) {
    const form = envelope ? "a JSON-RPC error" : "a google.rpc.Status";
    const message = `The error is not ${form} under "error": ${excerpt(json ?? error.message)}`;
    return report("error-shape", "$.error", message);
  }
  if (!Number.isInteger(body.code)) {
    report("error-shape", "$.error.code", `error.code is ${excerpt(body.code)}, not an integer`);
  } else if (routes && !call.inStream && body.code !== error.status) {
    const message = `error.code is ${body.code}, but the HTTP status is ${error.status}`;
    report("error-shape", "$.error.code", message);
  }
  if (typeof body.message !== "string" || body.message === "") {
    report("error-shape", "$.error.message", "The error has no message");
  }

  const path = envelope ? "$.error.data" : "$.error.details";
  const { details } = error;
  const typed = (detail: unknown): boolean => typeof members(detail)["@type"] === "string";
  if (details !== undefined && details !== null) {
    if (!Array.isArray(details) || !details.every(typed)) {
      report("error-details", path, `The details are not typed objects: ${excerpt(details)}`);
    }
  }
  if (envelope) checkRpcCode(error, report);
  else if (statusErrors) checkStatus(error, call, report);
}

function checkRpcCode({ code, name, details }: WireError, report: Report): void {
  const meant = nameOfReason(errorInfo(details)?.reason);
  if (meant && meant !== name && ERRORS[meant].http) {
    const message = `${meant} has code ${code}, not ${ERRORS[meant].jsonrpc}`;
    report("error-code", "$.error.code", message);
  } else if (!name && typeof code === "number" && code >= 400 && code < 600) {
    report("error-code-unknown", "$.error.code", `The code ${code} is an HTTP status`);
  }
}

function checkStatus(error: WireError, call: FailedCall, report: Report): void {
  const info = errorInfo(error.details);
  const mapping = ERRORS[error.name ?? ""];
  if (!mapping?.http) {
    // With no ErrorInfo to go by, only a 404 is certain to be an A2A error, which must have one.
    if (error.status === 404 && !info) {
      report("error-info", "$.error.details", "A not-found error has no ErrorInfo to name it");
    }
    return;
  }
  if (info?.domain !== "a2a-protocol.org") {
    const message = `${error.name} has the ErrorInfo domain ${excerpt(info?.domain)}`;
    report("error-info", "$.error.details", message);
  }
  const { http } = BINDINGS[call.binding];
  const wanted = http ? mapping.http : mapping.grpc;
  const given = !http || call.inStream ? error.code : error.status;
  if (given === wanted) return;
  const history = given === mapping.formerly ? " (right in A2A 1.0.0, changed in 1.0.1)" : "";
  report(
    "error-code",
    "$.error.code",
    `${error.name} has status ${given}, not ${wanted}${history}`,
  );
}
