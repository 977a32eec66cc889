/**
 * How each framework marks thoughts, tool calls and approvals. A2A defines no such markers, so each
 * row follows its framework's source; docs/frameworks.md gives the versions. The first row that
 * recognises a part decides what it is.
 */
import { elements, isObject, members } from "../../protocol/json.ts";
import type { JsonObject } from "../../protocol/types.ts";
import { adkReaders, functionResponse } from "./frameworks/adk.ts";
import {
  type Convention,
  type Marker,
  markText,
  pendingCall,
  textOf,
  toolCall,
  toolResult,
  unreported,
  unwrapJson,
  usageOf,
} from "./convention.ts";
import { assumeInterrupt, readInterrupt, resumeValue } from "./frameworks/langgraph.ts";
import { OPENCODE } from "./frameworks/opencode.ts";
import { readTypedPart } from "./frameworks/typed_parts.ts";

const KAGENT_EXTENSION = "https://kagent.dev/extensions/hitl/v1";
/** How LangGraph describes its artifacts. Their names are too common to tell it by. */
const LANGGRAPH_ARTIFACT = /^(Response from assistant |Agent requires input to continue$)/;
const MASTRA_WAITING = "Mastra reports its tool calls only when the task ends";

/** Every convention that a2ash knows. */
export const CONVENTIONS: readonly Convention[] = [
  {
    name: "kagent",
    ...adkReaders("kagent"),
    decide: (_, { approved }) => ({
      parts: [{ data: { decision_type: approved ? "approve" : "reject" } }],
    }),
  },
  {
    name: "kagent's approval extension",
    keys: [KAGENT_EXTENSION],
    readMetadata({ metadata }) {
      if (!metadata[KAGENT_EXTENSION]) return;
      const { hint, tools } = members(metadata[KAGENT_EXTENSION]);
      const markers = objects(tools).flatMap(({ id, call_id, name, args }) =>
        pendingCall(toolCall(call_id, name, args), { id: String(id), question: textOf(hint) })
      );
      return { markers };
    },
    decide(requests, { approved }) {
      const approvals = requests.map(({ id }) => ({ id, approved }));
      return {
        parts: [{ text: approved ? "Approved" : "Rejected" }],
        extensions: [KAGENT_EXTENSION],
        metadata: { [KAGENT_EXTENSION]: { type: "tool_approval_response", approvals } },
      };
    },
  },
  {
    name: "Google ADK",
    ...adkReaders("adk"),
    decide: (requests, decision) => ({
      parts: requests.map((request) => functionResponse(request, decision)),
    }),
  },
  {
    name: "LangGraph",
    readPart({ data }, { artifact }) {
      if (!isObject(data)) return;
      if (artifact?.name === "Interrupt" && "value" in data) return readInterrupt(data);
      // LangGraph reports a tool when it returns, and never sends its arguments.
      return listIn(data, "tool_results", "toolCallId")?.map(({ toolCallId, name, content }) =>
        toolResult(toolCallId, name, unwrapJson(content))
      );
    },
    readMetadata: ({ artifact }) =>
      LANGGRAPH_ARTIFACT.test(artifact?.description ?? "") ? { reportsTools: true } : undefined,
    assumeRequest: assumeInterrupt,
    decide: (requests, decision) => ({
      parts: [{ data: { resume: resumeValue(requests, decision) } }],
    }),
  },
  {
    name: "Strands",
    readPart: ({ data }) =>
      listIn(data, "interrupts", "interruptId")?.map(({ interruptId, name, reason }) => ({
        kind: "approval",
        id: String(interruptId),
        name: textOf(name),
        args: reason ?? undefined,
      })),
    decide: (requests, { approved, value }) => ({
      parts: requests.map(({ id }) => ({
        data: { interruptResponse: { interruptId: id, response: value ?? approved } },
      })),
    }),
  },
  {
    name: "Agno",
    keys: ["agno_content_category", "agno_event_type", "metrics"],
    readPart(part, { metadata }) {
      if (metadata.agno_content_category === "reasoning") return markText("thought", part);
      const requirements = listIn(part.data, "requirements", "tool_execution");
      // Other pauses ask for input that a yes or a no cannot give, so they stay in the answer.
      if (!requirements?.every((it) => members(it.tool_execution).requires_confirmation)) return;
      return requirements.flatMap((source) => {
        const tool = members(source.tool_execution);
        if (typeof tool.confirmed === "boolean") return [];
        return pendingCall(toolCall(tool.tool_call_id, tool.tool_name, tool.tool_args), { source });
      });
    },
    readMetadata({ metadata }) {
      if (!(metadata.agno_event_type ?? metadata.agno_content_category ?? metadata.metrics)) return;
      const reportsTools = Boolean(metadata.agno_event_type ?? metadata.agno_content_category);
      return { markers: agnoTool(metadata), usage: usageOf(metadata.metrics), reportsTools };
    },
    readTask: (metadata) => ({
      markers: metadata.agno_event_type
        ? [
          ...agnoTool(metadata) ?? [],
          unreported("Agno reports only its last tool call unless the message is streamed"),
        ]
        : [],
      usage: usageOf(metadata.metrics),
    }),
    unreportedAfterDecision: "Agno does not report tool calls after an approval or a denial",
    decide(requests, { approved }) {
      const requirements = requests.map(({ source }) => ({
        ...members(source),
        confirmation: approved,
        tool_execution: { ...members(members(source).tool_execution), confirmed: approved },
      }));
      return { parts: [{ data: { requirements } }] };
    },
  },
  {
    name: "Mastra",
    readPart({ data }) {
      if (!isObject(data)) return;
      const { toolCallId, toolName, args, suspendPayload } = members(data.suspendPayload);
      // With a payload of its own, the tool is asking for input and not for approval.
      if (!toolCallId || suspendPayload !== undefined) return;
      return [
        ...pendingCall(toolCall(toolCallId, toolName, args)),
        unreported(MASTRA_WAITING),
      ];
    },
    readMetadata: ({ artifact }) =>
      artifact?.name === "response.txt" && artifact.artifactId.endsWith(":response:text")
        ? { markers: [unreported("Mastra does not report its tool calls in a stream")] }
        : undefined,
    readTask({ execution, suspendedRunId }) {
      if (suspendedRunId) return { markers: [unreported(MASTRA_WAITING)] };
      const { toolCalls, toolResults, usage } = members(execution);
      if (!Array.isArray(toolCalls)) return;
      const payloads = (list: unknown): JsonObject[] =>
        objects(list).map((it) => members(it.payload ?? it));
      const markers = [
        ...payloads(toolCalls).map((it) => toolCall(it.toolCallId, it.toolName, it.args)),
        ...payloads(toolResults).map((it) => toolResult(it.toolCallId, it.toolName, it.result)),
      ];
      return { markers, usage: usageOf(usage), reportsTools: true };
    },
    decide: (_, { approved, value }) => ({ parts: [{ data: value ?? { approved } }] }),
  },
  {
    name: "AgentScope",
    keys: ["_agentscope_block_type"],
    authorKey: "_agentscope_msg_source",
    readPart(part, { metadata }) {
      const type = metadata._agentscope_block_type;
      if (type === "thinking") return markText("thought", part);
      const { _agentscope_tool_call_id: id, _agentscope_tool_name: name } = metadata;
      if (type === "tool_use") {
        // The model's later chunks of a streamed call come under this name.
        return name === "__fragment__" ? [] : [toolCall(id, name, part.data ?? part.text)];
      }
      if (type !== "tool_result") return;
      const output = members(part.data)._agentscope_tool_output ?? part.data ?? part.text;
      return [toolResult(id, name, output)];
    },
  },
  {
    name: "Gemini CLI",
    keys: ["coderAgent"],
    readPart(part, { metadata, artifact, taskMetadata }) {
      const kind = metadata.coderAgent && members(metadata.coderAgent).kind;
      const isGemini = taskMetadata?.__persistedState ?? taskMetadata?.coderAgent;
      // A running tool's output is streamed as an artifact.
      const isOutput = isGemini && /^tool-.+-output$/.test(artifact?.artifactId ?? "");
      if (isOutput || kind === "citation") return markText("progress", part);
      if (!isObject(part.data)) return kind === "thought" ? markText("thought", part) : undefined;
      const { subject, description, request } = part.data;
      if (members(request).callId && part.data.status) return geminiTool(part.data);
      // The history keeps a thought's data, but not the event that marked it.
      const inHistory = !artifact && isGemini;
      if (kind !== "thought" && !(inHistory && typeof subject === "string")) return;
      return [{ kind: "thought", text: [subject, description].filter(textOf).join(": ") }];
    },
    readMetadata: ({ metadata: { coderAgent, usageMetadata } }) =>
      coderAgent ? { usage: usageOf(usageMetadata), reportsTools: true } : undefined,
    decide: (requests, { approved, value }) => ({
      parts: requests.map(({ id }) => ({
        data: { callId: id, outcome: value ?? (approved ? "proceed_once" : "cancel") },
      })),
    }),
  },
  OPENCODE,
  {
    name: "BeeAI",
    // Its calls are the model's own content blocks, in messages with no metadata.
    readPart({ data }, { artifact }) {
      const { type, tool_name: name, id, args, tool_call_id: callId, result } = members(data);
      if (artifact || !textOf(name)) return;
      if (type === "tool-call" && id) return [toolCall(id, name, args)];
      if (type === "tool-result" && callId) return [toolResult(callId, name, unwrapJson(result))];
    },
  },
  { name: "hand-written agents", keys: ["thought", "type", "block_type"], readPart: readTypedPart },
];

function objects(list: unknown): JsonObject[] {
  return elements(list).map(members);
}

/** The items of `{ [key]: [...] }`, if the data has no other key and every item has `itemKey`. */
function listIn(data: unknown, key: string, itemKey: string): JsonObject[] | undefined {
  if (!isObject(data) || !data[key] || Object.keys(data).length > 1) return undefined;
  const items = objects(data[key]);
  return items.length > 0 && items.every((item) => item[itemKey]) ? items : undefined;
}

function agnoTool(metadata: JsonObject): Marker[] | undefined {
  const { agno_event_type: type, tool_call_id: id, tool_name: name, tool_args: args } = metadata;
  if (!textOf(type)?.startsWith("tool_call_")) return undefined;
  const result = metadata.error === undefined ? undefined : { error: metadata.error };
  return [{ ...toolCall(id, name, args), done: type !== "tool_call_started", result }];
}

function geminiTool({ request, status, response }: JsonObject): Marker[] {
  const { callId, name, args } = members(request);
  const call = toolCall(callId, name, args);
  if (status === "awaiting_approval") return pendingCall(call);
  const done = status === "success" || status === "error" || status === "cancelled";
  const result = members(response).resultDisplay ?? response;
  return [
    { ...call, done, result, denied: status === "cancelled" },
    { kind: "decided", id: String(callId) },
  ];
}
