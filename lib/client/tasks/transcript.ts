import { A2ashError } from "../../protocol/error.ts";
import { jsonEquals } from "../../protocol/json.ts";
import type { Artifact, JsonObject, Message, Part, Task } from "../../protocol/types.ts";
import type { Marker } from "../steps/convention.ts";
import { joinTokens } from "../steps/join_tokens.ts";
import { placeOf, readPart } from "../steps/markers.ts";
import { artifactText, isAttachment, messageText } from "./answer.ts";
import type { CallOptions, ListTasksOptions } from "../options.ts";
import { WHOLE_HISTORY } from "../calls/paging.ts";

/** The methods of an `Agent` that read tasks. */
interface TaskReader {
  listTasks(options: ListTasksOptions): PromiseLike<Task[]>;
  call(operation: "get_task", params: JsonObject, options: CallOptions): Promise<unknown>;
}

/**
 * The messages of a context. If the context has no tasks or they cannot be listed, the task is read
 * instead. An id that the user typed is passed as both, since it may be either.
 */
export async function historyOf(
  agent: TaskReader,
  contextId: string | undefined,
  taskId: string | undefined,
  options: CallOptions,
): Promise<Message[]> {
  const query = { ...options, contextId, includeArtifacts: true, historyLength: WHOLE_HISTORY };
  let refusal: A2ashError | undefined;
  const tasks = !contextId ? [] : await agent.listTasks(query).then(null, (error) => {
    if (!(error instanceof A2ashError) || !["agent", "unauthorized"].includes(error.code)) {
      throw error;
    }
    refusal = error;
    return [];
  });
  if (tasks.length > 0 || !taskId) return transcript(tasks);
  const task = await readWithHistory(agent, taskId, options).catch((error) => {
    throw refusal ?? error;
  });
  const elsewhere = !refusal && task.contextId && task.contextId !== contextId;
  return elsewhere ? await historyOf(agent, task.contextId, taskId, options) : transcript([task]);
}

/** Some agents send a history only if they are given a length, and others refuse a long one. */
async function readWithHistory(agent: TaskReader, id: string, options: CallOptions): Promise<Task> {
  try {
    return await agent.call("get_task", { id, historyLength: WHOLE_HISTORY }, options) as Task;
  } catch (error) {
    if (!(error instanceof A2ashError) || error.code !== "agent") throw error;
    if (error.wire?.name === "TaskNotFoundError") throw error;
    return await agent.call("get_task", { id }, options) as Task;
  }
}

/**
 * What was said in some tasks, oldest first. The tasks come latest first, as A2A lists them. Each
 * artifact becomes a message of the agent, since that is where most answers are.
 */
export function transcript(tasks: Task[]): Message[] {
  const seen = new Set<string>();
  return tasks.toReversed().flatMap(({ id: taskId, contextId, history = [], ...task }) => {
    const closing = task.status.message;
    const earlier = history.filter(({ messageId }) =>
      !messageId || messageId !== closing?.messageId
    );
    const answers = (task.artifacts ?? []).map((artifact, index): Message => {
      const parts = partsOf(artifact);
      return { messageId: `${taskId}/${artifact.artifactId || index}`, role: "ROLE_AGENT", parts };
    });
    const repeats = closing?.parts.length === 1 &&
      answers.some((answer) => messageText(answer) === closing.parts[0].text);
    // Google ADK ends a task by copying its last message into an artifact.
    const last = earlier.at(-1);
    if (last?.role === "ROLE_AGENT" && jsonEquals(last.parts, task.artifacts?.at(-1)?.parts)) {
      earlier.pop();
    }
    const ending = [...answers, ...closing && !repeats ? [closing] : []];
    return inOrder(joinTokens(earlier, ending), ending)
      .filter(({ messageId }) => !messageId || (!seen.has(messageId) && seen.add(messageId)))
      .map((message) => ({ taskId, contextId, ...message }));
  });
}

/**
 * A history and then the artifacts, since A2A does not say when each was made. But a request for
 * approval comes after the artifact that has its call, and after those before that one.
 */
function inOrder(history: Message[], ending: Message[]): Message[] {
  const markersOf = (message: Message): Marker[] =>
    message.parts.flatMap((part) => readPart(part, placeOf(message))?.markers ?? []);
  const rest = [...ending];
  const ordered = history.flatMap((message) => {
    const request = markersOf(message).findLast((marker) => marker.kind === "approval");
    if (!request?.callId) return message;
    const isCall = (it: Marker): boolean =>
      it.kind === "tool" && !it.done && it.id === request.callId;
    const index = rest.findIndex((artifact) => {
      const markers = markersOf(artifact);
      return markers.some(isCall) && !markers.some(({ kind }) => kind === "approval");
    });
    return [...rest.splice(0, index + 1), message];
  });
  return ordered.concat(rest);
}

/** An artifact's parts as a message's: its steps, each with its markers, and then its answer. */
function partsOf(artifact: Artifact): Part[] {
  const place = placeOf(artifact);
  const { steps = [], answer = [] } = Object.groupBy(
    artifact.parts,
    (part) => readPart(part, place) ? "steps" : "answer",
  );
  const text = artifactText({ ...artifact, parts: answer });
  return [
    ...steps.map((part) => ({ ...part, metadata: { ...artifact.metadata, ...part.metadata } })),
    ...text ? [{ text }] : [],
    ...answer.filter(isAttachment),
  ];
}
