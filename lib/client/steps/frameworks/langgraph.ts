/** How LangGraph's interrupts are read and resumed. */
import { elements, members } from "../../../protocol/json.ts";
import type { JsonObject, Task } from "../../../protocol/types.ts";
import { type ApprovalMarker, type Decision, textOf } from "../convention.ts";

/**
 * The requests in one interrupt. Its value is whatever the graph passed to `interrupt()`; that of
 * LangChain's human-in-the-loop middleware lists the tool calls as `action_requests`.
 */
export function readInterrupt({ id, value }: JsonObject): ApprovalMarker[] {
  const interruptId = textOf(id) ?? "";
  const { action_requests, question, message } = members(value);
  const actions = elements(action_requests).map(members);
  if (actions.length > 0) {
    return actions.map(({ name, args, arguments: formerArgs }, index) => ({
      kind: "approval",
      id: `${interruptId}/${index}`,
      name: textOf(name),
      args: args ?? formerArgs,
      source: interruptId,
      transient: true,
    }));
  }
  return [{
    kind: "approval",
    id: interruptId,
    args: typeof value === "string" ? undefined : value,
    question: textOf(value) ?? textOf(question) ?? textOf(message),
  }];
}

/** LangGraph sends an interrupt once, and GetTask leaves it out. Its task ids are `thread:run`. */
export function assumeInterrupt({ id, status }: Task): ApprovalMarker | undefined {
  const isInterrupted = status.state === "TASK_STATE_INPUT_REQUIRED" &&
    /^[\da-f-]{36}:[\da-f-]{36}$/.test(id);
  return isInterrupted ? { kind: "approval", id: "" } : undefined;
}

/** The value that resumes the graph. Several interrupts are answered by a map of their ids. */
export function resumeValue(requests: ApprovalMarker[], { approved, value }: Decision): unknown {
  const interrupts = Map.groupBy(requests, ({ id, source }) => textOf(source) ?? id);
  const answers = [...interrupts].map(([id, group]): [string, unknown] => {
    const decisions = group.map(() => ({ type: approved ? "approve" : "reject" }));
    return [id, value ?? (group[0].source === undefined ? approved : { decisions })];
  });
  return answers.length === 1 ? answers[0][1] : Object.fromEntries(answers);
}
