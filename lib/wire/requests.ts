/** How each binding writes an operation as an HTTP request, and wraps what comes back. */
import type { Call } from "../checks/response.ts";
import { dialectOf } from "../protocol/model/dialect.ts";
import { downgrade } from "../protocol/model/downgrade.ts";
import { BINDINGS, type Endpoint, traitsOf } from "../protocol/endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import { readError } from "../protocol/wire_errors.ts";
import type { Frame, WireRequest } from "../protocol/exchange.ts";
import { isObject, members, parseJson } from "../protocol/json.ts";
import {
  GRPC_SERVICES,
  OPERATION_NAMES,
  type OperationName,
  OPERATIONS,
} from "../protocol/operations.ts";
import type { Binding, JsonObject, Version } from "../protocol/types.ts";
import type { RawFrame } from "./transport.ts";

/** A request, with what it asks for. */
export interface Prepared {
  request: WireRequest;
  call: Call;
}

let lastRpcId = 0;

/**
 * Writes an operation as a request. On HTTP+JSON, `variant` picks the other form of the two routes
 * on which the SDKs disagree: the verb of a subscription, and the body of a 0.3 push config.
 *
 * @throws {A2ashError} If the version has no such operation.
 */
export function prepare(
  endpoint: Endpoint,
  operation: OperationName,
  params: JsonObject,
  variant = false,
): Prepared {
  const { binding, version, tenant, url } = endpoint;
  const { [version]: spellings, streams, "1.0": modern } = OPERATIONS[operation];
  if (!spellings) {
    throw new A2ashError("agent", `Cannot call ${modern.jsonrpc}: A2A ${version} does not have it`);
  }
  const dialect = dialectOf(endpoint);
  const whole = dialect !== "1.0"
    ? downgrade(operation, params, dialect)
    : tenant
    ? { tenant, ...params }
    : params;
  const call: Call = { binding, version, operation, params };
  const headers: Record<string, string> = { "a2a-version": version };
  const { http, envelope, routes, spelling: column } = BINDINGS[binding];
  const spelling = spellings[column];

  if (!http) {
    Object.assign(headers, { "content-type": "application/grpc", te: "trailers" });
    const rpc = `${new URL(url).origin}/${GRPC_SERVICES[version]}/${spelling}`;
    return { call, request: { method: "POST", url: rpc, headers, body: JSON.stringify(whole) } };
  }
  const modernRest = routes && version === "1.0";
  const type = modernRest ? "application/a2a+json" : "application/json";
  headers.accept = streams ? "text/event-stream" : modernRest ? `${type}, application/json` : type;
  let request: Omit<WireRequest, "headers">;
  if (envelope) {
    call.id = ++lastRpcId;
    const body = { jsonrpc: "2.0", id: call.id, method: spelling, params: whole };
    request = { method: "POST", url, body: JSON.stringify(body) };
  } else request = restRequest(url, spelling, params, whole, variant);
  if (request.body !== undefined) headers["content-type"] = type;
  return { call, request: { ...request, headers } };
}

function restRequest(
  base: string,
  route: string,
  ids: JsonObject,
  whole: JsonObject,
  variant: boolean,
): Omit<WireRequest, "headers"> {
  const [verb, template] = route.split(" ");
  const swap = variant && template.endsWith(":subscribe");
  const method = swap ? verb === "GET" ? "POST" : "GET" : verb;
  // 0.3 names its resources in `name` and `parent`, which the path already holds.
  const { tenant, name: _, parent: __, ...rest } = whole;
  const path = template.replace(/\{(\w+)}/g, (_, key: string) => {
    delete rest[key];
    return pathSegment(ids[key] ?? "");
  });
  const [, root, search = ""] = /^(.*?)\/?(?:\?(.*))?$/.exec(base)!;
  const address = root + (tenant ? `/${pathSegment(tenant)}` : "") + path;
  if (method === "POST") {
    const body = rest.config ? variant ? whole : rest.config : rest;
    return { method, url: search ? `${address}?${search}` : address, body: JSON.stringify(body) };
  }
  const query = Object.entries(rest).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${encodeURIComponent(key)}=${encodeURIComponent(String(value))}`);
  const pairs = [search, ...query].filter(Boolean).join("&");
  return { method, url: pairs ? `${address}?${pairs}` : address };
}

function pathSegment(id: unknown): string {
  // URLs resolve dot segments even when they are escaped, so the call would go elsewhere.
  if (id === "." || id === "..") {
    throw new A2ashError("usage", `Cannot put the id "${id}" in a URL`);
  }
  return encodeURIComponent(String(id));
}

/** The operation and version that a gRPC path names. */
export function identifyRpc(
  path: string,
): { operation: OperationName; version: Version } | undefined {
  const [, service, method] = path.split("/");
  const version = service === GRPC_SERVICES["0.3"] ? "0.3" : "1.0";
  const operation = OPERATION_NAMES.find((name) => OPERATIONS[name][version]?.grpc === method);
  return operation && { operation, version };
}

/** What a request that was written by hand asks for, as far as that can be told. */
export function identify({ method, url, headers, body }: WireRequest, binding: Binding): Call {
  const { pathname } = new URL(url);
  const json = members(parseJson(body ?? ""));
  const { http, envelope, routes, spelling: column } = BINDINGS[binding];
  if (!http) {
    return { binding, version: "1.0", params: json, ...identifyRpc(pathname) };
  }
  // With no version, or one that it does not know, the agent may lawfully answer in either shape.
  const declared = headers["a2a-version"];
  const version = declared?.startsWith("1.") ? "1.0" : "0.3";
  const operation = OPERATION_NAMES.find((name) => {
    const spelling = OPERATIONS[name][version]?.[column];
    if (!spelling || envelope) return spelling && spelling === json.method;
    const pattern = spelling.replace(" ", " .*").replace(/\{\w+}/g, "[^/:]+");
    return new RegExp(`^${pattern}$`).test(`${method} ${pathname}`);
  });
  const params = version === "0.3" ? {} : routes ? json : members(json.params);
  const id = ["string", "number"].includes(typeof json.id) ? json.id : undefined;
  return { binding, version, operation, params, id: envelope ? id : undefined };
}

/** Takes a body or an event out of its binding's envelope. `status` is the response's. */
export function unwrap(piece: RawFrame, binding: Binding | undefined, status: number): Frame {
  const { text, name, json = parseJson(text) } = piece;
  const frame: Frame = { text, json, name, result: undefined, error: undefined, plain: false };
  const object = members(json);
  const failed = status >= 300 || name === "error";
  // JSON-RPC bodies count on any HTTP status, and a stream may carry a bare status or string.
  if (traitsOf(binding).envelope && ("result" in object || "jsonrpc" in object)) {
    frame.result = object.result ?? undefined;
  } else if (!failed && !isError(json)) frame.result = json;
  if (object.error || (frame.result === undefined && (failed || isError(json)))) {
    frame.error = readError(json ?? text, binding ?? "rest", status);
  }
  return frame;
}

function isError(json: unknown): boolean {
  if (!isObject(json)) return typeof json === "string";
  return Boolean(json.error) || (typeof json.code === "number" && typeof json.message === "string");
}
