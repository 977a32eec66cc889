import { excerpt, members } from "../protocol/json.ts";
import type { Dialect } from "../protocol/model/dialect.ts";
import type { OperationName } from "../protocol/operations.ts";
import { type Phase, phaseOf, stateName } from "../protocol/states.ts";
import type {
  JsonObject,
  Message,
  StreamResponse,
  Task,
  TaskArtifactUpdateEvent,
  TaskState,
  TaskStatus,
} from "../protocol/types.ts";
import { LocalTimeCheck } from "./local_time.ts";
import type { Report } from "./rules.ts";

/** Checks that what an agent says fits what it was asked and what it has said before. */
export class LifecycleCheck {
  readonly #operation: OperationName;
  readonly #params: JsonObject;
  readonly #legacy: boolean;
  readonly #report: Report;
  readonly #artifacts = new Set<string>();
  /** The artifacts whose last chunk has come. */
  readonly #complete = new Set<string>();
  #taskId: unknown;
  #contextId: unknown;
  #state?: TaskState;
  #phase?: Phase;
  #first?: keyof StreamResponse;
  #localTime?: LocalTimeCheck;

  /** `params` are those of the request, in their 1.0 form. */
  constructor(operation: OperationName, params: JsonObject, dialect: Dialect, report: Report) {
    this.#operation = operation;
    this.#params = params;
    this.#report = report;
    this.#legacy = dialect !== "1.0";
    // In A2A 0.3 the agent makes every id, and nothing obliges it to keep those of a message.
    const message = this.#legacy ? {} : members(params.message);
    this.#taskId = message.taskId ?? params.id;
    this.#contextId = message.contextId;
  }

  /** Takes the response's `Date` header. */
  dated(date: string | undefined): void {
    const { message } = this.#params;
    const startsTask = message !== undefined && !members(message).taskId;
    if (date) this.#localTime = new LocalTimeCheck(date, startsTask, this.#report);
  }

  /** Checks the decoded result of a call that does not stream. */
  result(result: unknown): void {
    if (this.#operation === "get_task" || this.#operation === "cancel_task") {
      return this.#task(result as Task, "$", this.#params.historyLength);
    }
    if (this.#operation !== "send_message") return;
    const { task, message } = result as StreamResponse;
    const { historyLength, returnImmediately } = members(this.#params.configuration);
    if (message) this.#reply(message);
    if (!task) return;
    this.#task(task, "$.task", historyLength);
    if (!returnImmediately && phaseOf(task.status.state) === "running") {
      const text = `A blocking send returned a task that is ${stateName(task.status.state)}`;
      this.#report("send-blocking", "$.task.status.state", text);
    }
  }

  /** Checks the next decoded event of a stream. */
  event(event: StreamResponse): void {
    const { task, message, statusUpdate, artifactUpdate } = event;
    const update = statusUpdate ?? artifactUpdate;
    if (!task && !message && !update) return;
    const kind = update
      ? statusUpdate ? "statusUpdate" : "artifactUpdate"
      : task
      ? "task"
      : "message";
    const state = (task ?? statusUpdate)?.status.state;
    this.#order(kind, state);
    if (update) {
      const path = statusUpdate ? "$.statusUpdate" : "$.artifactUpdate";
      this.#ids(update.taskId, update.contextId, path);
    }
    if (statusUpdate) this.#status(statusUpdate.status, "$.statusUpdate");
    if (artifactUpdate) this.#chunk(artifactUpdate);
    if (message) this.#reply(message);
    if (task) this.#task(task, "$.task", members(this.#params.configuration).historyLength);
    task?.artifacts?.forEach(({ artifactId }) => this.#artifacts.add(artifactId));
    if (state && state !== this.#state) [this.#state, this.#phase] = [state, phaseOf(state)];
  }

  /** Checks a stream that the agent has closed without an error. */
  closed(): void {
    // A resubscription in 0.3 gets only later updates, and there may be none (A2A 0.3 §7.9).
    if (!this.#first && this.#legacy && this.#operation === "subscribe_to_task") return;
    if (!this.#first) this.#report("stream-empty", "$", "The stream ended with no events");
    else if (this.#phase === "running") {
      const text = `The stream ended while the task was ${stateName(this.#state!)}`;
      this.#report("stream-cut", "$", text);
    }
  }

  #order(kind: keyof StreamResponse, state: TaskState | undefined): void {
    if (!this.#first) {
      this.#first = kind;
      const lawful = kind === "task" ||
        (kind === "message" && this.#operation === "send_streaming_message");
      if (!lawful) {
        this.#report("stream-first-event", "$", `The stream begins with ${kind}, not the Task`);
      }
    } else if (this.#first === "message" || kind === "message") {
      this.#report("stream-message", "$", `The stream has ${kind} after ${this.#first}`);
    }
    // A final snapshot of the task is allowed (A2A §11.7), and a repeated state says nothing new.
    // A2A 0.3 only forbids another state, and leaves the rest to its `final` flag.
    if (this.#phase === "ended" && state !== this.#state && (state || !this.#legacy)) {
      const what = state ? stateName(state) : kind;
      const text = `The stream has ${what} after the task was ${stateName(this.#state!)}`;
      this.#report("stream-after-end", "$", text);
    }
  }

  #chunk({ artifact: { artifactId, parts }, append, lastChunk }: TaskArtifactUpdateEvent): void {
    if (lastChunk && parts.length === 1 && parts[0].text === "") {
      const text = `The last chunk of artifact ${excerpt(artifactId)} is empty`;
      this.#report("chunk-empty", "$.artifactUpdate.artifact.parts", text);
    }
    if (this.#complete.size > 0 && this.#complete.delete(artifactId) && append) {
      const text = `A chunk is appended to artifact ${excerpt(artifactId)} after its last chunk`;
      this.#report("chunk-after-last", "$.artifactUpdate.append", text);
    }
    if (lastChunk && artifactId) this.#complete.add(artifactId);
    if (this.#artifacts.has(artifactId)) return;
    this.#artifacts.add(artifactId);
    // On a task that had begun before this stream, the first chunk may have come earlier.
    if (append && !members(this.#params.message).taskId && this.#params.id === undefined) {
      const text = `The first chunk of artifact ${excerpt(artifactId)} has append set`;
      this.#report("append-first", "$.artifactUpdate.append", text);
    }
  }

  #reply(message: Message, path = "$.message"): void {
    if (message.role === "ROLE_USER") {
      this.#report("message-role", `${path}.role`, "The agent's reply has the user's role");
    }
    this.#ids(message.taskId, message.contextId, path);
  }

  #status({ state, message, timestamp }: TaskStatus, path: string): void {
    // Once for each state is enough, and costs a long stream of statuses nothing.
    if (state !== this.#state) this.#localTime?.check(timestamp, path);
    // The status of a task that is under way may hold the user's message that started it.
    const phase = state === this.#state ? this.#phase : phaseOf(state);
    if (message && phase !== "running") this.#reply(message, `${path}.status.message`);
  }

  #task(task: Task, path: string, historyLength?: unknown): void {
    this.#ids(task.id, task.contextId, path);
    this.#status(task.status, path);
    const seen = new Set<string>();
    const twice = task.artifacts?.find(({ artifactId: id }) =>
      id && seen.size === seen.add(id).size
    );
    if (twice) {
      const text = `Two artifacts have the id ${excerpt(twice.artifactId)}`;
      this.#report("artifact-id", `${path}.artifacts`, text);
    }
    const count = task.history?.length ?? 0;
    // The proto of A2A 0.3 takes 0 to mean no limit.
    const least = this.#legacy ? 1 : 0;
    if (typeof historyLength === "number" && historyLength >= least && count > historyLength) {
      const text = `The history has ${count} messages, though historyLength was ${historyLength}`;
      this.#report("history-length", `${path}.history`, text);
    }
  }

  #ids(taskId: string | undefined, contextId: string | undefined, path: string): void {
    this.#taskId ||= taskId;
    this.#contextId ||= contextId;
    if (taskId && taskId !== this.#taskId) this.#differs("task", taskId, this.#taskId, path);
    if (contextId && contextId !== this.#contextId) {
      this.#differs("context", contextId, this.#contextId, path);
    }
  }

  #differs(what: string, given: string, wanted: unknown, path: string): void {
    this.#report("ids-agree", path, `The ${what} id is ${excerpt(given)}, not ${excerpt(wanted)}`);
  }
}
