/** How opencode-a2a streams its thoughts and tool calls. */
import { isObject, members } from "../../../protocol/json.ts";
import type { Part } from "../../../protocol/types.ts";
import {
  type Convention,
  type Marker,
  markText,
  toolCall,
  unwrapJson,
  usageOf,
} from "../convention.ts";

/** Since 1.0, its metadata is sent only if an extension asks for it. These ids are always sent. */
const STEP_ARTIFACT = /:stream:(reasoning|tool)(?::|$)/;

/** The convention of opencode-a2a. */
export const OPENCODE: Convention = {
  name: "opencode-a2a",
  keys: ["shared"],
  artifactIds: STEP_ARTIFACT,
  toolsOnlyInStreams: true,
  readPart(part, { metadata: { shared }, artifact }) {
    const type = members(members(shared).stream).block_type ??
      STEP_ARTIFACT.exec(artifact?.artifactId ?? "")?.[1];
    if (type === "reasoning") return markText("thought", part);
    if (type === "tool_call" || type === "tool") return readTool(part);
  },
  readMetadata: ({ metadata: { shared } }) =>
    isObject(shared)
      ? { usage: usageOf(shared.usage), reportsTools: "stream" in shared }
      : undefined,
  readTask: ({ shared }) => ({ usage: usageOf(members(shared).usage) }),
};

function readTool(part: Part): Marker[] | undefined {
  const payload = part.data ?? unwrapJson(part.text);
  if (!isObject(payload)) return markText("progress", part);
  const { call_id: id, tool, status, input, output, error } = payload;
  const call = { ...toolCall(id, tool, input), ...input === undefined && { args: undefined } };
  const done = status === "completed" || status === "error";
  // A pending call's input is still being written.
  return status === "pending" ? [] : [{ ...call, done, result: output ?? error }];
}
