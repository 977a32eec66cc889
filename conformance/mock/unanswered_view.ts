import { codeFrame } from "../../lib/view/code_frame.ts";
import { oneLine, paint } from "../../lib/view/text.ts";
import type { SourcePosition } from "../results.ts";
import type { UnansweredMessage } from "./types.ts";

/** A message that a mock could not answer, with the nearest reply at its line if it has one. */
export function unansweredView(
  { problem, nearest }: UnansweredMessage,
  position?: SourcePosition,
): string {
  const head = `${paint("yellow", "warning:")} ${oneLine(problem)}`;
  if (!nearest) return head;
  const reason = oneLine(nearest.reason);
  const label = nearest.isAtFault ? reason : `the nearest reply: ${reason}`;
  if (!position) return `${head}\n  --> ${oneLine(nearest.where)}, ${label}`;
  return `${head}\n${codeFrame({ ...position, source: position.text, label, style: "yellow" })}`;
}
