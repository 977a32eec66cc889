/** How each binding writes an operation as a request, and how requests and responses are read. */
import type { Call } from "../checks/response.ts";
import { dialectOf } from "../protocol/model/dialect.ts";
import { downgrade } from "../protocol/model/downgrade.ts";
import { upgradeParams } from "../protocol/model/upgrade_params.ts";
import { percentDecoded } from "../protocol/percent.ts";
import { BINDINGS, type Endpoint, traitsOf } from "../protocol/endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import { readError } from "../protocol/wire_errors.ts";
import type { Frame, WireRequest } from "../protocol/exchange.ts";
import { isObject, jsonType, members, parseJson, stringifyJson } from "../protocol/json.ts";
import {
  GRPC_SERVICES,
  OPERATION_NAMES,
  type OperationName,
  OPERATIONS,
} from "../protocol/operations.ts";
import type { Binding, JsonObject, Version } from "../protocol/types.ts";
import { matchRoute, queryParams, restRequest } from "./routes.ts";
import type { RawFrame } from "./transport.ts";

/** A request, with what it asks for. */
export interface Prepared {
  request: WireRequest;
  call: Call;
}

let lastRpcId = 0;

/**
 * Writes an operation as a request. The SDKs disagree about two routes of HTTP+JSON: whether to
 * subscribe with GET or POST, and what the body of a 0.3 push config holds. `variant` picks the
 * form that is not the default.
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
  const written = dialect !== "1.0"
    ? downgrade(operation, params, dialect)
    : tenant
    ? { tenant, ...params }
    : params;
  const call: Call = { binding, version, operation, params };
  const headers: Record<string, string> = { "a2a-version": version };
  const { http, envelope, routes, relayed, spelling: column } = BINDINGS[binding];
  const spelling = spellings[column];

  if (!http) {
    if (!relayed) Object.assign(headers, { "content-type": "application/grpc", te: "trailers" });
    // gRPC has no paths of its own. In a SLIM or a plugin's URL, the path is the agent's name.
    const base = url.startsWith("http") ? new URL(url).origin : url;
    const rpc = `${base}/${GRPC_SERVICES[version]}/${spelling}`;
    return { call, request: { method: "POST", url: rpc, headers, body: stringifyJson(written) } };
  }
  const modernRest = routes && version === "1.0";
  const type = modernRest ? "application/a2a+json" : "application/json";
  headers.accept = streams ? "text/event-stream" : modernRest ? `${type}, application/json` : type;
  let request: Omit<WireRequest, "headers">;
  if (envelope) {
    call.id = ++lastRpcId;
    const body = { jsonrpc: "2.0", id: call.id, method: spelling, params: written };
    request = { method: "POST", url, body: stringifyJson(body) };
  } else request = restRequest(url, spelling, params, written, variant);
  if (request.body !== undefined) headers["content-type"] = type;
  return { call, request: { ...request, headers } };
}

/** The operation and version that a path ending in `/SERVICE/METHOD` names. */
export function identifyRpc(
  path: string,
): { operation: OperationName; version: Version } | undefined {
  const [service, method] = path.split("/").slice(-2);
  const version = service === GRPC_SERVICES["0.3"] ? "0.3" : "1.0";
  const operation = OPERATION_NAMES.find((name) => OPERATIONS[name][version]?.grpc === method);
  return operation && { operation, version };
}

/** The `A2A-Version` of a request, which may be a header or in the query (A2A §3.6.1). */
export function declaredVersion({ url, headers }: WireRequest): string | undefined {
  return headers["a2a-version"] ?? new URL(url).searchParams.get("A2A-Version") ?? undefined;
}

/**
 * Reads what a request asks for: the inverse of {@linkcode prepare}. The operation is absent if the
 * request is none of the version that it declares. `base` is the URL of the interface, without
 * which a tenant in the path cannot be told from the rest of the path.
 */
export function identify(request: WireRequest, binding: Binding, base?: string): Call {
  const { http, envelope } = BINDINGS[binding];
  const url = new URL(request.url);
  const json = members(parseJson(request.body ?? ""));
  const rpc = http ? undefined : identifyRpc(url.pathname);
  // A request with no version is one of 0.3 (A2A §3.6.2).
  const isModern = !http || declaredVersion(request)?.startsWith("1.");
  const call: Call = { binding, version: isModern ? "1.0" : "0.3", params: {}, ...rpc };
  const { version } = call;
  const dialect = dialectOf(call);
  const upgraded = (params: JsonObject): JsonObject =>
    dialect === "1.0"
      ? params
      : call.operation
      ? upgradeParams(call.operation, params, dialect)
      : {};

  if (!http) return { ...call, params: upgraded(json) };
  if (envelope) {
    call.operation = OPERATION_NAMES.find((name) =>
      json.method !== undefined && OPERATIONS[name][version]?.jsonrpc === json.method
    );
    if (["string", "number"].includes(jsonType(json.id))) call.id = json.id;
    return { ...call, params: upgraded(members(json.params)) };
  }
  const route = matchRoute(request.method, url.pathname, version);
  if (!route) return { ...call, params: upgraded(json) };
  call.operation = route.operation;
  const written = upgraded({ ...queryParams(url.searchParams, route.operation), ...json });
  const root = base && new URL(base).pathname.replace(/\/?$/, "/");
  const tenant = root && route.prefix.startsWith(root) && route.prefix.slice(root.length);
  const scope = tenant && dialect === "1.0" && { tenant: percentDecoded(tenant) };
  return { ...call, params: { ...written, ...scope, ...route.ids } };
}

/** Takes a body or an event out of its binding's envelope. `status` is the HTTP status. */
export function unwrap(raw: RawFrame, binding: Binding | undefined, status: number): Frame {
  const { text, name, json = parseJson(text) } = raw;
  const frame: Frame = { text, json, name, result: undefined, error: undefined, plain: false };
  const object = members(json);
  const failed = status >= 300 || name === "error";
  // A JSON-RPC envelope is believed whatever the HTTP status. Without one, a stream may report an
  // error as a bare google.rpc.Status or a string.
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
