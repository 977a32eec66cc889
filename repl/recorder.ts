/** Turns a conversation into a scenario that passes when it is replayed. */
import { escapeReferences } from "../conformance/variables.ts";
import { mask } from "../lib/auth/secrets.ts";
import type { Result } from "../lib/client/result.ts";
import { stringify } from "../lib/deps/yaml.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { isObject, jsonEquals, jsonType } from "../lib/protocol/json.ts";
import { phaseOf, STATES } from "../lib/protocol/states.ts";
import type { JsonObject, Part, SendMessageRequest } from "../lib/protocol/types.ts";
import { clip, oneLine, plain } from "../lib/view/text.ts";
import type { Deed } from "./conversation.ts";

/** The largest scenario file that can be loaded. */
const MAX_FILE_SIZE = 16 * 2 ** 20;
/** A shorter id is replaced only where it is a whole value, since it could be any text. */
const MIN_ID_LENGTH = 8;
/** Longer text is no use as an exact expectation. */
const MAX_COMMENT = 500;
/** How deeply the shape of data is described. */
const SHAPE_DEPTH = 3;
/** Block scalars lose the blanks of a line that has nothing else. */
const YAML_OPTIONS = {
  lineWidth: 0,
  blockQuote: false,
  doubleQuotedAsJSON: true,
  compat: "yaml-1.1",
};

interface Step {
  fields: JsonObject;
  /** The ids that later steps refer to, each with its path in the answer. */
  captures: Record<string, string>;
  /** The exact text of the answer. */
  text?: string;
}

/**
 * The scenario for what was done, and how many steps it has.
 *
 * @throws {A2ashError} If no message has been sent, or the file would be too large to load.
 */
export function scenarioOf(deeds: readonly Deed[]): { text: string; steps: number } {
  const first = deeds.find(({ request }) => request)?.request;
  if (!first) {
    throw new A2ashError("usage", "Cannot save a conversation in which nothing has been answered", {
      hint: "send a message first",
    });
  }
  const recording = new Recording();
  for (const deed of joinWaits(deeds)) recording.add(deed);
  const name = clip(oneLine(mask(first.message.parts[0].text ?? "")), 60) || "A saved conversation";
  const text = `${yaml({ name })}steps:\n${recording.steps.map(stepText).join("")}`;
  if (new TextEncoder().encode(text).length > MAX_FILE_SIZE) {
    throw new A2ashError("limit", "Cannot save the conversation: a scenario file may be 16 MiB");
  }
  return { text, steps: recording.steps.length };
}

function isRunning({ state, task }: Result): boolean {
  return state !== "message" && phaseOf(task?.status.state) === "running";
}

/** Makes one plain turn of a message that was sent without waiting and then waited for. */
function joinWaits(deeds: readonly Deed[]): Deed[] {
  const joined: Deed[] = [];
  for (const deed of deeds.filter(({ kind, result }) => kind !== "read" || !isRunning(result))) {
    const last = joined.at(-1);
    const ends = deed.kind === "read" && last?.kind === "send" && isRunning(last.result) &&
      last.result.taskId === deed.result.taskId;
    if (ends) joined[joined.length - 1] = { ...last, result: deed.result };
    else joined.push(deed);
  }
  return joined;
}

/** Steps in the making, and what their replay will know at each point. */
class Recording {
  readonly steps: Step[] = [];
  /** For each id that the agent gave, a function that captures it and gives the reference. */
  readonly #references = new Map<string, () => string>();
  /** The state in which the replay leaves each task. */
  readonly #states = new Map<string | undefined, string>();
  /** The result that a `send` step follows on from. */
  #last?: Result;

  add({ kind, result, request, streamed }: Deed): void {
    const { taskId, state } = result;
    if (request) this.#send(request, result, streamed);
    else if (!this.#states.has(taskId)) return;
    else if (kind === "cancel") {
      this.#step({
        operation: "cancel_task",
        params: this.#portable({ id: taskId }),
        expect: { status: 200 },
      });
      // Some agents answer a cancel with the state that the task is about to leave.
      if (phaseOf(result.task?.status.state) === "ended") this.#poll(result);
    } else if (this.#states.get(taskId) !== state) this.#poll(result);
    if (taskId) this.#states.set(taskId, state);
  }

  #send(request: SendMessageRequest, result: Result, streamed?: boolean): void {
    const { message: { messageId: _, ...message }, configuration = {}, metadata } = request;
    const { role, parts, taskId, contextId, ...extras } = message;
    const last = this.#last;
    const waiting = phaseOf(last?.task?.status.state) === "waiting" ? last?.taskId : undefined;
    const follows = last && taskId === waiting &&
      (contextId ?? (taskId && last.contextId)) === last.contextId;
    const isPlain = role === "ROLE_USER" && Object.keys(extras).length === 0 &&
      !isRunning(result) &&
      Object.keys(configuration).every((key) => key === "returnImmediately");

    if (isPlain && (follows || !(taskId ?? contextId))) {
      const content = parts.map((part): Part | string =>
        jsonEquals(part, { text: part.text }) ? part.text! : part
      );
      const step = this.#step({
        send: this.#portable(
          content.length === 1 && typeof content[0] === "string" ? content[0] : content,
        ),
        new: (last && !follows) || undefined,
        stream: streamed,
        metadata: this.#portable(metadata),
        expect: expectations(result),
      }, result.text);
      this.#last = result;
      return this.#offer(step, result, "taskId", "contextId");
    }
    // A webhook of this session will not be there for the replay.
    const { taskPushNotificationConfig: __, ...kept } = configuration;
    const params = {
      message,
      configuration: Object.keys(kept).length > 0 ? kept : undefined,
      metadata,
    };
    const [kind, id] = result.task ? ["task", "id"] : ["message", "taskId"];
    const expect = { body: { [kind]: { type: "object" } } };
    const step = this.#step({ operation: "send_message", params: this.#portable(params), expect });
    this.#offer(step, result, `${kind}.${id}`, `${kind}.contextId`);
    this.#poll(result);
  }

  /** Adds a step that waits for a task to reach the state that it was seen in. */
  #poll(result: Result): void {
    if (!result.task || isRunning(result)) return;
    const { id, status: { state } } = result.task;
    const stops = new Set([state, ...STATES.keys().filter((each) => phaseOf(each) === "ended")]);
    this.#step({
      operation: "get_task",
      params: this.#portable({ id }),
      repeat: {
        until: `status.state in [${[...stops].join(", ")}]`,
        delay_ms: 500,
        max_attempts: 600,
      },
      expect: { body: { status: { state } } },
    });
  }

  #step(fields: JsonObject, text?: string): Step {
    this.steps.push({ fields, captures: {}, text });
    return this.steps.at(-1)!;
  }

  /** Lets later steps refer to the ids in a step's answer. */
  #offer(step: Step, result: Result, taskPath: string, contextPath: string): void {
    const stepId = `step${this.steps.length}`;
    for (const [name, path] of [["taskId", taskPath], ["contextId", contextPath]] as const) {
      const id = result[name];
      if (!id || this.#references.has(id)) continue;
      this.#references.set(id, () => {
        step.captures[name] = path;
        return `{{${stepId}.${name}}}`;
      });
    }
  }

  /** A value for a step: its ids as references, its credentials masked, and all else as text. */
  #portable(value: unknown): unknown {
    return JSON.parse(JSON.stringify([value], (key, each) => {
      if (typeof each !== "string") return each;
      if (/^(id|taskId|contextId)$/.test(key) && this.#references.has(each)) {
        return this.#references.get(each)!();
      }
      let text = escapeReferences(mask(each));
      for (const [id, refer] of this.#references) {
        if (id.length >= MIN_ID_LENGTH) text = text.replaceAll(id, refer);
      }
      return text;
    }))[0] ?? undefined;
  }
}

/** What does not vary between runs. `text` comes last, where its comment goes. */
function expectations({ state, data, files, text }: Result): JsonObject {
  const fileShape = ({ mediaType }: { mediaType?: string }): JsonObject =>
    mediaType ? { mediaType: escapeReferences(mediaType) } : { type: "object" };
  return {
    state,
    data: data === undefined ? undefined : shapeOf(data, SHAPE_DEPTH),
    files: files.length > 0 ? files.map(fileShape) : undefined,
    text: /\S/.test(text) ? { matches: "\\S" } : undefined,
  };
}

function shapeOf(value: unknown, depth: number): JsonObject {
  // These two keys are operators whatever follows them, and an id as a key varies between runs.
  const fields = Object.entries(isObject(value) && depth > 0 ? value : {})
    .filter(([key]) => /^[\p{L}_][\p{L}\d_]*$/u.test(key) && key !== "equals" && key !== "not");
  if (fields.length === 0) return { type: jsonType(value) };
  return Object.fromEntries(fields.map(([key, each]) => [key, shapeOf(each, depth - 1)]));
}

function stepText({ fields, captures, text = "" }: Step, index: number): string {
  const named = Object.keys(captures).length > 0
    ? { id: `step${index + 1}`, capture: captures }
    : {};
  const { expect, ...action } = fields;
  const body = yaml({ steps: [{ ...action, ...named, expect }] }).slice("steps:\n".length);
  const offered = /\S/.test(text) && text.length <= MAX_COMMENT;
  return offered ? `${body}        # equals: ${quoted(escapeReferences(mask(text)))}\n` : body;
}

function yaml(value: JsonObject): string {
  // The library leaves these controls raw, though always in double quotes, where escapes work.
  return stringify(value, YAML_OPTIONS).replace(/[\x7f-\x9f]/g, plain);
}

/** Text in double quotes on one line, with nothing in it that a terminal or YAML would obey. */
function quoted(text: string): string {
  return plain(JSON.stringify(text)).replaceAll("\u2028", "\\L").replaceAll("\u2029", "\\P");
}
