/** How HTTP+JSON spreads an operation's params over the path, the query and the body, and back. */
import { percentDecoded } from "../protocol/percent.ts";
import { A2ashError } from "../protocol/error.ts";
import type { WireRequest } from "../protocol/exchange.ts";
import { MODELS } from "../protocol/model/dialect.ts";
import type { MessageShape } from "../protocol/model/shape.ts";
import { OPERATION_NAMES, type OperationName, OPERATIONS } from "../protocol/operations.ts";
import { stringifyJson } from "../protocol/json.ts";
import type { JsonObject, Version } from "../protocol/types.ts";

/**
 * Writes a call to a route such as `GET /tasks/{id}`. `ids` fill the path. `params` are in the
 * version's own form, and go in the body or the query. See `prepare` for `variant`.
 */
export function restRequest(
  base: string,
  route: string,
  ids: JsonObject,
  params: JsonObject,
  variant: boolean,
): Omit<WireRequest, "headers"> {
  const [verb, template] = route.split(" ");
  const swap = variant && template.endsWith(":subscribe");
  const method = swap ? verb === "GET" ? "POST" : "GET" : verb;
  // 0.3 names its resources in `name` and `parent`, which the path already holds.
  const { tenant, name: _, parent: __, ...rest } = params;
  const path = template.replace(/\{(\w+)}/g, (_, key: string) => {
    delete rest[key];
    return pathSegment(ids[key] ?? "");
  });
  const [, root, search = ""] = /^(.*?)\/?(?:\?(.*))?$/.exec(base)!;
  const address = root + (tenant ? `/${pathSegment(tenant)}` : "") + path;
  if (method === "POST") {
    const body = rest.config ? variant ? params : rest.config : rest;
    return { method, url: search ? `${address}?${search}` : address, body: stringifyJson(body) };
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

/** What a verb and a path ask for. */
export interface RouteMatch {
  operation: OperationName;
  /** The part of the path before the route: the interface's own path, then any tenant. */
  prefix: string;
  /** The ids that the path holds. */
  ids: Record<string, string>;
}

type Route = { operation: OperationName; pattern: RegExp };

const routes: Partial<Record<Version, Route[]>> = {};

/** A version's routes, the longest first, so that `/tasks/x:subscribe` is not read as a task id. */
function routesOf(version: Version): Route[] {
  return routes[version] ??= OPERATION_NAMES
    .flatMap((operation) => {
      const [verb, template] = OPERATIONS[operation][version]?.rest.split(" ") ?? [];
      return template ? [{ operation, verb, template }] : [];
    })
    .sort((a, b) => b.template.length - a.template.length)
    .map(({ operation, verb, template }) => {
      const verbs = template.endsWith(":subscribe") ? "GET|POST" : verb;
      const path = template.replace(/\{(\w+)}/g, "(?<$1>[^/]+)");
      return { operation, pattern: new RegExp(`^(?:${verbs}) (?<prefix>.*)${path}$`) };
    });
}

/** The route of a version that a verb and a path match, below any prefix. */
export function matchRoute(method: string, path: string, version: Version): RouteMatch | undefined {
  for (const { operation, pattern } of routesOf(version)) {
    const { prefix, ...ids } = pattern.exec(`${method} ${path}`)?.groups ?? {};
    if (prefix === undefined) continue;
    for (const key in ids) ids[key] = percentDecoded(ids[key]);
    return { operation, prefix, ids };
  }
}

/** The params of an operation that a query holds, with numbers and booleans in their own types. */
export function queryParams(query: URLSearchParams, operation: OperationName): JsonObject {
  const { fields } = MODELS["1.0"](OPERATIONS[operation].request) as MessageShape;
  const params: JsonObject = {};
  for (const [key, text] of query) {
    const type = fields.get(key)?.shape.name;
    if (type === "int" && /^-?\d+$/.test(text)) params[key] = Number(text);
    else if (type === "bool" && /^(true|false)$/.test(text)) params[key] = text === "true";
    else if (type) params[key] = text;
  }
  return params;
}
