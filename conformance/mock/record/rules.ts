/** Writes recorded turns as replies that a person can read and edit. */

import type { TaskBuilder } from "../../../lib/client/tasks/task_builder.ts";
import type { WireError } from "../../../lib/protocol/exchange.ts";
import { jsonEquals } from "../../../lib/protocol/json.ts";
import { stateName } from "../../../lib/protocol/states.ts";
import type { JsonObject, Message, Part, Task } from "../../../lib/protocol/types.ts";
import { ERROR_NAMES } from "../../../lib/server/agent/skill.ts";
import type { MockContent, MockRule, MockStep } from "../types.ts";

/** More progress notes than this are most likely tokens, and are left out if there is an answer. */
const MAX_NOTES = 20;
/** For each state that ends a turn: its key, and what to say if the agent said nothing. */
const ENDINGS: Record<string, [keyof MockStep, string?] | undefined> = {
  "completed": ["done"],
  "input-required": ["ask", ""],
  "auth-required": ["ask_auth", ""],
  "failed": ["fail", ""],
  "rejected": ["reject", ""],
};

/** One message to an agent, and what came of it. */
export interface RecordedTurn {
  when: JsonObject;
  messageId: string;
  /** The task as it was, if the message continued one. */
  before?: Task;
  builder: TaskBuilder;
  /** The messages that answered this turn's question. */
  followUps: RecordedTurn[];
  error?: WireError;
  /** Whether the caller gave up before the agent had sent any event. */
  isUnanswered: boolean;
  isStreamed?: boolean;
  /** Whether the connection broke during the answer. */
  isCut?: boolean;
}

/** The replies for some turns. A message that got different answers gets them again, in order. */
export function rulesOf(turns: RecordedTurn[]): MockRule[] {
  const groups = [...Map.groupBy(turns, ({ when }) => JSON.stringify(when)).values()];
  // A reply that asks for text alone would also take a message that has data beside that text.
  // Likewise, one that asks for data alone would take a message that has text too.
  const rank = ([{ when }]: RecordedTurn[]): number => !when.data ? 2 : !when.text ? 1 : 0;
  groups.sort((a, b) => rank(a) - rank(b));
  return groups.flatMap((same) => {
    const runs: { steps: MockStep[]; turns: RecordedTurn[] }[] = [];
    for (const turn of same) {
      const steps = stepsOf(turn);
      const last = runs.at(-1);
      if (last && JSON.stringify(last.steps) === JSON.stringify(steps)) last.turns.push(turn);
      else runs.push({ steps, turns: [turn] });
    }
    return runs.map(({ steps, turns }, index) => {
      const asks = steps.some((step) => "ask" in step || "ask_auth" in step);
      const replies = asks ? rulesOf(turns.flatMap(({ followUps }) => followUps)) : [];
      return {
        when: turns[0].when,
        ...index < runs.length - 1 && { times: turns.length },
        ...steps.length === 1 ? steps[0] : { steps },
        ...replies.length > 0 && { replies },
      };
    });
  });
}

function stepsOf(turn: RecordedTurn): MockStep[] {
  const { builder: { task, message }, error, isCut, isUnanswered } = turn;
  if (isUnanswered) return [{ hang: true }];
  if (!task) {
    if (error) return [refusalOf(error)];
    return [message ? { direct: contentOf(message.parts) } : { cut: true }];
  }
  const chunks = chunksOf(task, turn);
  const notes = notesOf(task, turn).map(({ parts }) => ({ progress: contentOf(parts) }))
    // ADK sends its answer as a note too. Whoever edits the answer should find it in one place.
    .filter(({ progress }) => !chunks.some(({ say }) => jsonEquals(say, progress)));
  const state = stateName(task.status.state);
  const [key, silence] = ENDINGS[state] ?? [];
  const words = task.status.message ?? message;
  const hasAnswer = chunks.length > 0 || (key && words);
  const steps: MockStep[] = [...hasAnswer && notes.length > MAX_NOTES ? [] : notes, ...chunks];
  if (error) return [...steps, { fail: error.message }];
  const said = words?.parts.length ? contentOf(words.parts) : silence;
  if (!key) {
    if (said !== undefined || steps.length === 0) steps.push({ progress: said ?? "" });
    return [...steps, ...isCut ? [{ cut: true } as const] : [], { hang: true }];
  }
  if (isCut && steps.length > 0) steps.push({ cut: true });
  return said === undefined && steps.length > 0 ? steps : [...steps, { [key]: said ?? "" }];
}

function refusalOf({ name, status, message, code }: WireError): MockStep {
  const known = ERROR_NAMES.find((it) => it === name);
  if (known || status < 400) return { error: { name: known ?? "InternalError", message } };
  return { http: message && code === status ? { status, body: message } : status };
}

/** What this turn added to the task's artifacts. */
function chunksOf({ artifacts = [] }: Task, { before, isStreamed }: RecordedTurn): MockStep[] {
  const added = artifacts.flatMap(({ artifactId, name, parts }) => {
    const old = before?.artifacts?.find((it) => it.artifactId === artifactId)?.parts ?? [];
    const fresh = jsonEquals(parts.slice(0, old.length), old) ? parts.slice(old.length) : parts;
    return fresh.length > 0 ? [{ name, parts: isStreamed ? joined(fresh) : fresh }] : [];
  });
  return added.map(({ name, parts }, index) => {
    const isShared = added.some((other, at) => at < index && other.name === name);
    const artifact = isShared ? `${name ?? "result"} ${index + 1}` : name;
    return { say: contentOf(parts), ...artifact && { artifact } };
  });
}

/** What the agent said in this turn before its last word. */
function notesOf({ history = [], status }: Task, { messageId, before }: RecordedTurn): Message[] {
  const earlier = [...before?.history ?? [], before?.status.message, status.message];
  return history.slice(history.findLastIndex((it) => it.messageId === messageId) + 1)
    .filter((it) => it.role === "ROLE_AGENT" && it.parts.length > 0)
    .filter((it) => !earlier.some((other) => jsonEquals(other?.parts, it.parts)));
}

/** The chunks of a streamed text as one part. */
function joined(parts: Part[]): Part[] {
  const whole: Part[] = [];
  for (const part of parts) {
    const last = whole.at(-1);
    const continues = last?.text !== undefined && part.text !== undefined &&
      jsonEquals({ ...last, text: "" }, { ...part, text: "" });
    if (continues) last.text += part.text!;
    else whole.push({ ...part });
  }
  return whole;
}

function contentOf(parts: Part[]): MockContent {
  const written = parts.map(({ text, data, raw, url, filename, mediaType, metadata }) => {
    const content = Object.entries({ text, raw, url, data }).find(([, it]) => it !== undefined);
    const extras = {
      ...filename && { filename },
      ...mediaType && mediaType !== "text/plain" && { mediaType },
      ...metadata && Object.keys(metadata).length > 0 && { metadata },
    };
    const [key, value] = content ?? ["text", ""];
    return key === "text" && jsonEquals(extras, {}) ? value as string : { [key]: value, ...extras };
  });
  return written.length === 1 ? written[0] : written.length > 0 ? written : "";
}
