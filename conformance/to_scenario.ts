/** Turns a conversation into a scenario that passes when it is replayed. */
import type { Secrets } from "../lib/protocol/secrets.ts";
import { stringify } from "../lib/deps/yaml.ts";
import { decisionIn } from "../lib/client/steps/decision.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { elements, jsonEquals, parseJson } from "../lib/protocol/json.ts";
import { largeAsBigint, LargeInteger } from "../lib/protocol/large_integer.ts";
import { phaseOf, STATES } from "../lib/protocol/states.ts";
import type { JsonObject, Part, SendMessageRequest } from "../lib/protocol/types.ts";
import { clip, oneLine, plain } from "../lib/view/text.ts";
import type { RecordedTurn, TurnSummary } from "../lib/client/session/recorded_turn.ts";
import { escapeReferences } from "./assertions/variables.ts";
import { MAX_FILE_SIZE } from "./loader/files.ts";

/** A shorter id is replaced only where it is a whole value, since it could be any text. */
const MIN_ID_LENGTH = 8;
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
  /** The exact text of the answer, if that is short. */
  text?: string;
}

/**
 * The scenario for what was done, and how many steps it has.
 *
 * @throws {A2ashError} If no message has been sent, or the file would be too large to load.
 */
export function scenarioOf(
  turns: readonly RecordedTurn[],
  { forAnswers: secrets }: Secrets,
): { text: string; steps: number } {
  const first = turns.find(({ request }) => request)?.request;
  if (!first) {
    throw new A2ashError("usage", "Cannot save a conversation in which nothing has been answered", {
      hint: "send a message first",
    });
  }
  const recording = new Recording(secrets);
  for (const turn of joinWaits(turns)) recording.add(turn);
  const name = clip(oneLine(secrets.mask(first.message.parts[0].text ?? "")), 60) ||
    "A saved conversation";
  const text = `${yaml({ name })}steps:\n${
    recording.steps.map((step, index) => stepText(step, index, secrets)).join("")
  }`;
  if (new TextEncoder().encode(text).length > MAX_FILE_SIZE) {
    throw new A2ashError("limit", "Cannot save the conversation: a scenario file may be 16 MiB");
  }
  return { text, steps: recording.steps.length };
}

function isRunning({ state, taskState }: TurnSummary): boolean {
  return state !== "message" && phaseOf(taskState) === "running";
}

/** Makes one plain turn of a message that was sent without waiting and then waited for. */
function joinWaits(turns: readonly RecordedTurn[]): RecordedTurn[] {
  const joined: RecordedTurn[] = [];
  // A stream reports its task once before it ends, which is not a read of its own.
  const sends = new Set(turns.flatMap(({ request, outcome }) => request ? outcome.exchanges : []));
  const isNews = ({ outcome }: RecordedTurn): boolean =>
    !isRunning(outcome) && !sends.has(outcome.exchanges[0]);
  for (const turn of turns.filter((turn) => turn.kind !== "read" || isNews(turn))) {
    const last = joined.at(-1);
    const ends = turn.kind === "read" && last?.kind === "send" && isRunning(last.outcome) &&
      last.outcome.taskId === turn.outcome.taskId;
    if (ends) joined[joined.length - 1] = { ...last, outcome: turn.outcome };
    else joined.push(turn);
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
  /** The outcome that a `send` step follows on from. */
  #last?: TurnSummary;
  readonly #secrets: Secrets;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  add({ kind, outcome, request, streamed }: RecordedTurn): void {
    const { taskId, state } = outcome;
    if (request) this.#send(request, outcome, streamed);
    else if (!this.#states.has(taskId)) return;
    else if (kind === "cancel") {
      this.#step({
        operation: "cancel_task",
        params: this.#portable({ id: taskId }),
        expect: { status: 200 },
      });
      // Some agents answer a cancel with the state that the task is about to leave.
      if (phaseOf(outcome.taskState) === "ended") this.#poll(outcome);
    } else if (this.#states.get(taskId) !== state) this.#poll(outcome);
    if (taskId) this.#states.set(taskId, state);
  }

  #send(request: SendMessageRequest, outcome: TurnSummary, streamed?: boolean): void {
    const { message: { messageId: _, ...message }, configuration = {}, metadata } = request;
    const { role, parts, taskId, contextId, metadata: messageMetadata, ...extras } = message;
    const decision = decisionIn(request.message);
    const last = this.#last;
    const waiting = phaseOf(last?.taskState) === "waiting" ? last?.taskId : undefined;
    const follows = last && taskId === waiting &&
      (contextId ?? (taskId && last.contextId)) === last.contextId;
    const isPlain = role === "ROLE_USER" && (decision || Object.keys(extras).length === 0) &&
      !isRunning(outcome) &&
      Object.keys(configuration).every((key) => key === "returnImmediately");

    if (isPlain && (follows || !(taskId ?? contextId))) {
      const content = parts.map((part): Part | string =>
        jsonEquals(part, { text: part.text }) ? part.text! : part
      );
      // A decision names the ids of this run's tool calls, so the replay must make its own.
      const action = decision
        ? { approve: decision.approved, value: this.#portable(decision.value) }
        : {
          send: this.#portable(
            content.length === 1 && typeof content[0] === "string" ? content[0] : content,
          ),
          message_metadata: this.#portable(messageMetadata),
        };
      const step = this.#step({
        ...action,
        new: (last && !follows) || undefined,
        stream: streamed,
        metadata: this.#portable(metadata),
        expect: expectations(outcome),
      }, outcome.text);
      this.#last = outcome;
      return this.#offer(step, outcome, "taskId", "contextId");
    }
    // A webhook of this session will not be there for the replay.
    const { taskPushNotificationConfig: __, ...kept } = configuration;
    const params = {
      message,
      configuration: Object.keys(kept).length > 0 ? kept : undefined,
      metadata,
    };
    const [kind, id] = outcome.taskState ? ["task", "id"] : ["message", "taskId"];
    const expect = { body: { [kind]: { type: "object" } } };
    const step = this.#step({ operation: "send_message", params: this.#portable(params), expect });
    this.#offer(step, outcome, `${kind}.${id}`, `${kind}.contextId`);
    this.#poll(outcome);
  }

  /** Adds a step that waits for a task to reach the state that it was seen in. */
  #poll(outcome: TurnSummary): void {
    const { taskId: id, taskState: state } = outcome;
    if (!state || isRunning(outcome)) return;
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
  #offer(step: Step, outcome: TurnSummary, taskPath: string, contextPath: string): void {
    const stepId = `step${this.steps.length}`;
    for (const [name, path] of [["taskId", taskPath], ["contextId", contextPath]] as const) {
      const id = outcome[name];
      if (!id || this.#references.has(id)) continue;
      this.#references.set(id, () => {
        step.captures[name] = path;
        return `{{${stepId}.${name}}}`;
      });
    }
  }

  /** A value for a step: its ids as references, its credentials masked, and all else as text. */
  #portable(value: unknown): unknown {
    const json = JSON.stringify([value], (key, each) => {
      if (typeof each === "bigint") return new LargeInteger(each).toJSON();
      if (typeof each !== "string") return each;
      if (/^(id|taskId|contextId)$/.test(key) && this.#references.has(each)) {
        return this.#references.get(each)!();
      }
      let text = escapeReferences(this.#secrets.mask(each));
      for (const [id, refer] of this.#references) {
        if (id.length >= MIN_ID_LENGTH) text = text.replaceAll(id, refer);
      }
      return text;
    });
    return elements(parseJson(json))[0] ?? undefined;
  }
}

/** What does not vary between runs. `text` comes last, where its comment goes. */
function expectations({ state, dataShape, mediaTypes, tools, hasText }: TurnSummary): JsonObject {
  const fileShape = (mediaType?: string): JsonObject =>
    mediaType ? { mediaType: escapeReferences(mediaType) } : { type: "object" };
  return {
    state,
    called: tools.length > 0 ? tools.map((name) => ({ name: escapeReferences(name) })) : undefined,
    data: dataShape,
    files: mediaTypes.length > 0 ? mediaTypes.map(fileShape) : undefined,
    text: hasText ? { matches: "\\S" } : undefined,
  };
}

function stepText({ fields, captures, text }: Step, index: number, secrets: Secrets): string {
  const named = Object.keys(captures).length > 0
    ? { id: `step${index + 1}`, capture: captures }
    : {};
  const { expect, ...action } = fields;
  const body = yaml({ steps: [{ ...action, ...named, expect }] }).slice("steps:\n".length);
  return text ? `${body}        # equals: ${quoted(escapeReferences(secrets.mask(text)))}\n` : body;
}

function yaml(value: JsonObject): string {
  // The library leaves these controls raw, though always in double quotes, where escapes work.
  return stringify(value, largeAsBigint, YAML_OPTIONS).replace(/[\x7f-\x9f]/g, plain);
}

/** Text in double quotes on one line, with nothing in it that a terminal or YAML would obey. */
function quoted(text: string): string {
  return plain(JSON.stringify(text)).replaceAll("\u2028", "\\L").replaceAll("\u2029", "\\P");
}
