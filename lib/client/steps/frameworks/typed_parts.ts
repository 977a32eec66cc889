/**
 * The convention of agents with no framework's help: a `type` in the metadata that names a step.
 */
import { isObject, members } from "../../../protocol/json.ts";
import type { JsonObject, Part } from "../../../protocol/types.ts";
import {
  type Marker,
  markThought,
  type Place,
  textOf,
  toolCall,
  toolResult,
  unreported,
  unwrapJson,
} from "../convention.ts";

const THOUGHT = /^(thought|thinking|reasoning)$/i;
const CALL = /^(tool|function)[-_]?(call|use)$/i;
const RESULT = /^(tool|function)[-_]?(response|result)$/i;
const ARGUMENT_KEYS = ["args", "arguments", "input", "parameters"];
const RESULT_KEYS = ["result", "response", "output"];

/** Reads a part whose `type` is, for example, `thinking`, `toolCall` or `tool_result`. */
export function readTypedPart(part: Part, { metadata }: Place): Marker[] | undefined {
  if (metadata.thought === true) return markThought(part);
  const type = textOf(metadata.type ?? metadata.block_type);
  if (!type) return undefined;
  if (THOUGHT.test(type)) return markThought(part);
  const isCall = CALL.test(type);
  if (!(isCall || RESULT.test(type)) || (part.text ?? part.data) === undefined) return undefined;

  const payload = part.data ?? unwrapJson(part.text);
  const [inside, outside] = [fieldsOf(payload), fieldsOf(metadata)];
  const keys = isCall ? ARGUMENT_KEYS : RESULT_KEYS;
  const content = keys.map((key) => ({ ...outside, ...inside })[key]).find((it) =>
    it !== undefined
  );
  // If the metadata names the call, the part may be just its arguments or its result. An `id` or a
  // `name` in those is the tool's data.
  const isBare = content === undefined && outside.name !== undefined &&
    inside.name !== outside.name;
  const id = outside.id ?? (isBare ? undefined : inside.id);
  const name = outside.name ?? (isBare ? undefined : inside.name);
  if (!textOf(name) && (isCall || id === undefined)) {
    // A sentence about a call cannot be taken apart reliably, so it is shown as it is.
    return [
      { kind: "progress", text: part.text ?? JSON.stringify(part.data) },
      unreported("the agent describes a tool call without giving the tool's name as data"),
    ];
  }
  if (!isCall) return [toolResult(id, name, content === undefined ? payload : content)];
  return [toolCall(id, name, isBare && isObject(payload) ? payload : content)];
}

/** The members of a call or a result, with its `id` and `name` under whichever keys they came. */
function fieldsOf(value: unknown): JsonObject {
  // OpenAI's form has the name and the arguments under `function`.
  const fields = { ...members(value), ...members(members(value).function) };
  const id = fields.toolCallId ?? fields.tool_call_id ?? fields.tool_use_id ?? fields.call_id;
  const name = fields.toolName ?? fields.tool_name ?? fields.tool;
  return { ...fields, id: id ?? fields.id, name: name ?? fields.name };
}
