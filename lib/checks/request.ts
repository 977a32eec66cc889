/** What a caller does wrong. These checks run on the calls that a tap or a mock receives. */
import type { Finding, WireRequest } from "../protocol/exchange.ts";
import { BINDINGS } from "../protocol/endpoint.ts";
import { excerpt, isObject, members } from "../protocol/json.ts";
import { dialectOf } from "../protocol/model/dialect.ts";
import { methodName, OPERATIONS } from "../protocol/operations.ts";
import type { AgentCard } from "../protocol/types.ts";
import { cite } from "./citation.ts";
import { type Call, isJsonType, mediaType } from "./response.ts";
import { reportTo, type Rule } from "./rules.ts";
import { ShapeCheck } from "./shape.ts";

/** The rules for callers alone. Those of the data model, such as `field-required`, apply too. */
export const REQUEST_RULES = {
  "request-syntax": { level: "error", spec: "9.1 11.1", legacy: "3.2", fix: "Send a JSON object" },
  "request-content-type": {
    level: "error",
    spec: "9.1 11.1",
    legacy: "3.2",
    fix: "Set Content-Type to application/json",
  },
  "request-envelope": {
    level: "error",
    spec: "9.3",
    legacy: "6.11",
    fix: 'Send "jsonrpc": "2.0", an id, a method, and the params as an object',
  },
  // An extension may add methods, so an unknown one is not always wrong.
  "request-method": {
    level: "warning",
    spec: "9.4",
    legacy: "7",
    fix: "Use a method that A2A defines, such as SendMessage, or message/send in 0.3",
  },
  "request-version": {
    level: "error",
    spec: "3.6.1",
    fix: "Set A2A-Version to the version that the request is written in",
  },
  "request-role": {
    level: "warning",
    spec: "4.1.5",
    legacy: "6.4",
    fix: "Give a message the user's role, even if an agent sends it",
  },
  "request-capability": {
    level: "warning",
    spec: "3.3.4",
    legacy: "5.5.2",
    fix: "Read the card's capabilities before using one",
  },
  "request-extension": {
    level: "warning",
    spec: "3.3.4",
    legacy: "5.5.2.1",
    fix: "List the extension's URI in A2A-Extensions, or X-A2A-Extensions in 0.3",
  },
} as const satisfies Record<string, Rule>;

/** A request to an A2A interface, with what has been read from it. */
export interface ReadRequest {
  request: WireRequest;
  /** The body, parsed. */
  json: unknown;
  /** What it asks for, in the version whose names it uses. */
  call: Call;
  /** Its `A2A-Version`. */
  declaredVersion?: string;
}

type Flag = (rule: keyof typeof REQUEST_RULES, path: string, message: string) => void;

/** Whether `A2A-Version` names the version that the request is written in. None means 0.3. */
export function declaresItsVersion({ call, declaredVersion }: ReadRequest): boolean {
  return call.version === "1.0"
    ? /^1\.\d/.test(declaredVersion ?? "")
    : !declaredVersion?.startsWith("1.");
}

/** The caller's faults in a request. `card` is that of the agent that is called, if it is known. */
export function checkRequest(read: ReadRequest, card?: AgentCard): Finding[] {
  const { request, json, call } = read;
  const findings: Finding[] = [];
  const take = (finding: Finding): void => void findings.push({ ...finding, by: "caller" });
  const flag: Flag = (rule, path, message) => {
    const { level, spec, legacy, fix }: Rule = REQUEST_RULES[rule];
    const section = call.version === "0.3" && legacy
      ? cite(legacy, "0.3", call.binding)
      : cite(spec!, "1.0", call.binding);
    take({ rule, level, path, message, spec: section, fix, count: 1 });
  };

  const { http, envelope } = BINDINGS[call.binding];
  if (http && (request.body || envelope)) {
    if (!isObject(json)) {
      flag("request-syntax", "$", `The request is not a JSON object: ${excerpt(request.body)}`);
      return findings;
    }
    const type = mediaType(request.headers);
    if (!isJsonType(type)) {
      flag("request-content-type", "$", `The request's content type is ${excerpt(type)}`);
    }
    if (envelope) checkEnvelope(read, flag);
  }
  if (!call.operation) return findings;
  if (!declaresItsVersion(read)) {
    const name = methodName(call.operation, call.version, call.binding);
    const declared = read.declaredVersion
      ? `its A2A-Version is ${excerpt(read.declaredVersion)}`
      : "it has no A2A-Version, which means 0.3";
    flag("request-version", "$", `The request is ${name} of A2A ${call.version}, but ${declared}`);
  }

  const { request: type, effect } = OPERATIONS[call.operation];
  const shapes = new ShapeCheck(dialectOf(call), reportTo(take, call.version, call.binding));
  if (call.version === "1.0") shapes.run(call.params, type);
  // The other requests of 0.3 hold little but ids, and have no types in the model.
  else if (effect === "send") shapes.run(members(envelope ? members(json).params : json), type);
  if (members(call.params.message).role === "ROLE_AGENT") {
    flag("request-role", "$.message.role", "The caller's message has the agent's role");
  }
  if (card) checkAgainstCard(read, card, flag);
  return findings;
}

function checkEnvelope({ json, call }: ReadRequest, flag: Flag): void {
  const { jsonrpc, id, method, params } = members(json);
  if (jsonrpc !== "2.0") {
    flag("request-envelope", "$.jsonrpc", `jsonrpc is ${excerpt(jsonrpc)}, not "2.0"`);
  }
  if (id === undefined) {
    flag("request-envelope", "$.id", "The request has no id, so it asks for no answer");
  }
  if (params !== undefined && params !== null && !isObject(params)) {
    flag("request-envelope", "$.params", `params is ${excerpt(params)}, not an object`);
  }
  if (typeof method !== "string") {
    flag("request-envelope", "$.method", `method is ${excerpt(method)}, not a string`);
  } else if (!call.operation) {
    flag("request-method", "$.method", `A2A has no method ${excerpt(method)}`);
  }
}

function checkAgainstCard({ request, call }: ReadRequest, card: AgentCard, flag: Flag): void {
  const operation = call.operation!;
  const { streams, effect } = OPERATIONS[operation];
  const uses = {
    streaming: streams,
    pushNotifications: operation.includes("push_config") ||
      members(call.params.configuration).taskPushNotificationConfig,
    extendedAgentCard: operation === "get_extended_agent_card",
  };
  for (const name of Object.keys(uses) as (keyof typeof uses)[]) {
    if (!uses[name] || card.capabilities[name]) continue;
    flag("request-capability", "$", `The call needs ${name}, which the card does not declare`);
  }
  const { "a2a-extensions": modern = "", "x-a2a-extensions": legacy = "" } = request.headers;
  const declared = `${modern},${legacy}`.split(",").map((uri) => uri.trim());
  for (const { uri = "", required } of effect === "send" && card.capabilities.extensions || []) {
    if (!required || declared.includes(uri)) continue;
    flag("request-extension", "$", `The call lacks the required extension ${excerpt(uri)}`);
  }
}
