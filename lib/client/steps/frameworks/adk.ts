/**
 * Google ADK's convention, in Python and Go. kagent uses it too, with its own prefix on the keys.
 */
import { isObject, members } from "../../../protocol/json.ts";
import type { JsonObject, Part } from "../../../protocol/types.ts";
import {
  type ApprovalMarker,
  type Convention,
  type Decision,
  type Facts,
  type Marker,
  markText,
  markThought,
  pendingCall,
  textOf,
  toolCall,
  toolResult,
  usageOf,
} from "../convention.ts";

/** ADK asks for approval, and for a login, by calling tools of these names. */
const [CONFIRM, LOG_IN] = ["adk_request_confirmation", "adk_request_credential"];
/** The hint that ADK writes when the developer gave none. It is addressed to programs. */
const DEFAULT_HINT = /^Please approve or reject the tool call/;
/** The errors that ADK gives as a tool's result while it awaits approval, and after a denial. */
const [AWAITING, DENIED] = [/requires confirmation, please approve/, /call is rejected/];
/** The name under which code that the model ran is listed among the tools. */
const RUN_CODE = "code_execution";

/** The readers for metadata keys that begin with `adk` or `kagent`. */
export function adkReaders(prefix: string): Omit<Convention, "name" | "decide"> {
  const [type, thought, longRunning, usage, author, app] = [
    "type",
    "thought",
    "is_long_running",
    "usage_metadata",
    "author",
    "app_name",
  ].map((key) => `${prefix}_${key}`);
  const partial = prefix === "adk" ? "adk_partial" : `${prefix}_adk_partial`;
  const facts = (metadata: JsonObject): Facts | undefined =>
    metadata[author] ?? metadata[app] ?? metadata[usage]
      ? { usage: usageOf(metadata[usage]), reportsTools: true }
      : undefined;
  return {
    keys: [thought, partial, usage],
    authorKey: author,
    readPart(part, { metadata }): Marker[] | undefined {
      const isToolData = part.text === undefined && metadata[type] !== undefined;
      if (metadata[thought] === true && !isToolData) return markThought(part);
      // ADK for Go clears its draft by sending `{}`, also marked as partial.
      if (metadata[partial] === true) return markText("draft", part) ?? [];
      if (!isObject(part.data)) return undefined;
      return readData(metadata[type], part.data, metadata[longRunning] === true);
    },
    readMetadata: ({ metadata }) => facts(metadata),
    readTask: facts,
  };
}

function readData(type: unknown, data: JsonObject, longRunning: boolean): Marker[] | undefined {
  switch (type) {
    case "function_call":
      return readCall(data, longRunning);
    case "function_response":
      return readResponse(data);
    case "tool_call":
      return [toolCall(data.id, data.toolType, data.args)];
    case "tool_response":
      return [toolResult(data.id, data.toolType, data.response)];
    case "executable_code":
      return [toolCall(data.id, RUN_CODE, data)];
    case "code_execution_result":
      return [toolResult(data.id, RUN_CODE, data)];
  }
}

function readCall({ id, name, args }: JsonObject, longRunning: boolean): Marker[] | undefined {
  // The user needs the login's URL, so this request stays in the answer.
  if (name === LOG_IN) return undefined;
  if (name !== CONFIRM) {
    const call = toolCall(id, name, args);
    const question = name === "adk_request_input" ? textOf(call.args?.message) : undefined;
    return longRunning ? pendingCall(call, { question, source: name }) : [call];
  }
  const { originalFunctionCall, toolConfirmation } = members(args);
  const original = members(originalFunctionCall);
  const hint = textOf(members(toolConfirmation).hint);
  return pendingCall(toolCall(original.id, original.name, original.args), {
    id: textOf(id) ?? "",
    question: hint && !DEFAULT_HINT.test(hint) ? hint : undefined,
    source: CONFIRM,
  });
}

function readResponse({ id, name, response }: JsonObject): Marker[] {
  const error = textOf(members(response).error) ?? "";
  if (name === CONFIRM || AWAITING.test(error)) return [];
  return [{ ...toolResult(id, name, response), denied: DENIED.test(error) }];
}

/** The function response that answers a confirmation, or ends a long-running tool. */
export function functionResponse({ id, source: name }: ApprovalMarker, decision: Decision): Part {
  const { approved, value } = decision;
  const status = { status: approved ? "approved" : "rejected" };
  const response = name === CONFIRM
    ? { confirmed: approved, payload: value }
    : value === undefined
    ? status
    : isObject(value)
    ? value
    : { result: value };
  return { data: { id, name, response }, metadata: { adk_type: "function_response" } };
}
