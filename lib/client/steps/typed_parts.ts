/**
 * The convention of agents with no framework's help: a `type` in the metadata that names a step.
 */
import { members } from "../../protocol/json.ts";
import type { Part } from "../../protocol/types.ts";
import {
  type Marker,
  markText,
  type Place,
  textOf,
  toolCall,
  toolResult,
  unreported,
  unwrapJson,
} from "./convention.ts";

const THOUGHT = /^(thought|thinking|reasoning)$/i;
const CALL = /^(tool|function)[-_]?(call|use)$/i;
const RESULT = /^(tool|function)[-_]?(response|result)$/i;

/** Reads a part whose `type` is, for example, `thinking`, `toolCall` or `tool_result`. */
export function readTypedPart(part: Part, { metadata }: Place): Marker[] | undefined {
  if (metadata.thought === true) return markText("thought", part);
  const type = textOf(metadata.type ?? metadata.block_type);
  if (!type) return undefined;
  if (THOUGHT.test(type)) return markText("thought", part);
  const isCall = CALL.test(type);
  if (!(isCall || RESULT.test(type)) || (part.text ?? part.data) === undefined) return undefined;

  const payload = part.data ?? unwrapJson(part.text);
  const fields = { ...metadata, ...members(payload) };
  const id = fields.toolCallId ?? fields.tool_call_id ?? fields.call_id ?? fields.id;
  const name = fields.toolName ?? fields.tool_name ?? fields.tool ?? fields.name;
  if (!textOf(name) && (isCall || !textOf(id))) {
    // A sentence about a call cannot be taken apart reliably, so it is shown as it is.
    return [
      { kind: "progress", text: part.text ?? JSON.stringify(part.data) },
      unreported("the agent describes a tool call without giving the tool's name as data"),
    ];
  }
  if (isCall) return [toolCall(id, name, fields.args ?? fields.arguments ?? fields.input)];
  return [toolResult(id, name, fields.result ?? fields.response ?? fields.output ?? payload)];
}
