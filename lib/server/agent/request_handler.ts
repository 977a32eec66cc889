import {
  type AgentCard,
  AgentEvent,
  type AgentExecutor,
  type CancelTaskRequest,
  DefaultRequestHandler,
  type DeleteTaskPushNotificationConfigRequest,
  type GetTaskPushNotificationConfigRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  Part,
  PushNotificationNotSupportedError,
  type RequestHeaders,
  type SendMessageRequest,
  type ServerCallContext,
  STATE_HEADERS_KEY,
  type StreamResponse,
  type SubscribeToTaskRequest,
  Task,
  TaskNotCancelableError,
  type TaskPushNotificationConfig,
  TaskState,
  UnsupportedOperationError,
} from "../../deps/sdk_server.ts";
import type { Part as PartJson } from "../../protocol/types.ts";
import { cardAt, inputModesOf } from "./card.ts";
import { type Caller, inflict } from "./faults.ts";
import { markIntegers, withIntegers } from "./large_integers.ts";
import type { Input, Plan, Skill } from "./skill.ts";
import { agentMessage, TaskRunner, type Update } from "./task_runner.ts";
import { TaskStore } from "./task_store.ts";
import { demand, validateHistoryLength, validateMessage } from "./validation.ts";
import type { Webhooks } from "./webhooks.ts";

/** The states of a task that has not ended. */
const OPEN_STATES = [
  TaskState.TASK_STATE_SUBMITTED,
  TaskState.TASK_STATE_WORKING,
  TaskState.TASK_STATE_INPUT_REQUIRED,
  TaskState.TASK_STATE_AUTH_REQUIRED,
];

function isOpen({ status }: Task): boolean {
  return OPEN_STATES.some((state) => state === status?.state);
}

function awaitsAuth({ payload }: StreamResponse): boolean {
  return payload?.$case === "statusUpdate" &&
    payload.value.status?.state === TaskState.TASK_STATE_AUTH_REQUIRED;
}

function headersOf({ state }: ServerCallContext): RequestHeaders {
  return state.get(STATE_HEADERS_KEY) as RequestHeaders;
}

function inputOf({ messageId, parts }: Message, context: ServerCallContext): Input {
  const all = parts.map((part) => Part.toJSON(part) as PartJson);
  return {
    messageId,
    text: all.flatMap(({ text }) => text ?? []).join("\n"),
    attachments: all.filter(({ text }) => text === undefined)
      .map((part) => part.data === undefined ? part : withIntegers(part)),
    headers: headersOf(context),
  };
}

/** Asks a skill what to do, and makes its answer fit for the SDK. */
async function planOf(
  skill: Skill | undefined,
  input: Input,
): Promise<Plan | undefined> {
  const plan = await skill?.(input);
  if (plan && "steps" in plan) return { ...plan, steps: markIntegers(plan.steps) };
  return plan && markIntegers(plan);
}

/** The key, in a call's `state`, of the parts of a direct reply. */
const REPLY_KEY = "reply";

/**
 * The SDK's executor, which only acknowledges a message: with the direct reply, or with the task as
 * it stands. `TaskRunner` does the work afterwards.
 */
const ACKNOWLEDGER: AgentExecutor = {
  execute({ context, task, taskId: id, contextId }, bus): Promise<void> {
    const reply = context.state.get(REPLY_KEY) as PartJson[] | undefined;
    const status = { state: "TASK_STATE_SUBMITTED", timestamp: new Date().toISOString() };
    bus.publish(
      reply
        ? AgentEvent.message(agentMessage(reply, { contextId }))
        : AgentEvent.task(task ?? Task.fromJSON({ id, contextId, status })),
    );
    return Promise.resolve();
  },
  cancelTask: () => Promise.resolve(),
};

/** Options for a {@linkcode RequestHandler}. */
export interface RequestHandlerOptions {
  card: AgentCard;
  extendedCard: AgentCard;
  skill: Skill;
  webhooks: Webhooks;
  /** Aborted when the server closes. */
  closed: AbortSignal;
}

/** An accepted message: its direct reply, or its task and the updates to come. */
type Accepted = { reply: Message } | {
  task: Task;
  updates: AsyncIterable<StreamResponse> | never[];
};

/** The SDK's request handler, plus what the specification asks for and the SDK leaves out. */
export class RequestHandler extends DefaultRequestHandler {
  readonly #card: AgentCard;
  readonly #skill: Skill;
  readonly #runner: TaskRunner;
  readonly #webhooks: Webhooks;

  constructor({ card, extendedCard, skill, webhooks, closed }: RequestHandlerOptions) {
    const store = new TaskStore();
    const extended = (context: ServerCallContext): Promise<AgentCard> =>
      Promise.resolve(cardAt(extendedCard, headersOf(context).host));
    super(card, store, ACKNOWLEDGER, undefined, webhooks.store, webhooks, extended, undefined, {
      keepBusAliveStates: [],
    });
    this.#card = card;
    this.#skill = skill;
    this.#runner = new TaskRunner(store, webhooks, closed);
    this.#webhooks = webhooks;
  }

  override async sendMessage(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): Promise<Message | Task> {
    const accepted = await this.#accept(params, context);
    const { returnImmediately, historyLength } = params.configuration ?? {};
    if ("reply" in accepted) return accepted.reply;
    if (returnImmediately) return accepted.task;
    for await (const update of accepted.updates) if (awaitsAuth(update)) break;
    return this.getTask({ ...params, id: accepted.task.id, historyLength }, context);
  }

  override async *sendMessageStream(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): AsyncGenerator<StreamResponse, void, undefined> {
    this.#demandStreaming();
    const accepted = await this.#accept(params, context);
    if ("reply" in accepted) {
      yield { payload: { $case: "message", value: accepted.reply } };
      return;
    }
    yield { payload: { $case: "task", value: accepted.task } };
    yield* accepted.updates;
  }

  override async *resubscribe(
    params: SubscribeToTaskRequest,
    context: ServerCallContext,
  ): AsyncGenerator<StreamResponse, void, undefined> {
    this.#demandStreaming();
    const { task, updates } = await this.#runner.exclusively(async () => {
      const task = await this.getTask(params, context);
      if (!isOpen(task)) throw new UnsupportedOperationError(`Task ${task.id} has already ended`);
      return { task, updates: this.#watch(task, context) };
    });
    yield { payload: { $case: "task", value: task } };
    yield* updates;
  }

  override cancelTask(params: CancelTaskRequest, context: ServerCallContext): Promise<Task> {
    return this.#runner.exclusively(async () => {
      const task = await this.getTask(params, context);
      // Cancelling twice has the same effect as once (A2A §3.3.1).
      if (task.status?.state === TaskState.TASK_STATE_CANCELED) return task;
      if (!isOpen(task)) throw new TaskNotCancelableError(`Task ${task.id} has already ended`);
      await this.#runner.cancel(task, context);
      return this.getTask(params, context);
    });
  }

  override async getTask(params: GetTaskRequest, context: ServerCallContext): Promise<Task> {
    validateHistoryLength(params.historyLength);
    return await super.getTask(params, context);
  }

  override async listTasks(
    params: ListTasksRequest,
    context: ServerCallContext,
  ): Promise<ListTasksResponse> {
    validateHistoryLength(params.historyLength);
    demand(
      params.status !== TaskState.UNRECOGNIZED,
      "status must be a state such as TASK_STATE_WORKING",
    );
    return await super.listTasks(params, context);
  }

  override async createTaskPushNotificationConfig(
    params: TaskPushNotificationConfig,
    context: ServerCallContext,
  ): Promise<TaskPushNotificationConfig> {
    this.#validateWebhook(params);
    return await super.createTaskPushNotificationConfig(params, context);
  }

  override async getTaskPushNotificationConfig(
    params: GetTaskPushNotificationConfigRequest,
    context: ServerCallContext,
  ): Promise<TaskPushNotificationConfig> {
    // 0.3 lets a client leave out the config's id.
    const [first] = await this.#webhooks.store.load(params.taskId, context);
    const id = params.id || (context.requestedVersion === "0.3" && first?.id) || "";
    return super.getTaskPushNotificationConfig({ ...params, id }, context);
  }

  override async deleteTaskPushNotificationConfig(
    params: DeleteTaskPushNotificationConfigRequest,
    context: ServerCallContext,
  ): Promise<void> {
    await super.deleteTaskPushNotificationConfig(params, context);
    demand(params.id, "id is required");
  }

  #watch(task: Task, context: ServerCallContext): AsyncIterable<StreamResponse> {
    const updates: AsyncIterable<Update> = this.#runner.watch(task);
    return (async function* (): AsyncGenerator<StreamResponse> {
      for await (const update of updates) {
        yield update === "cut" ? await inflict({ kind: "cut" }, context) : update;
      }
    })();
  }

  #demandStreaming(): void {
    if (this.#card.capabilities?.streaming) return;
    throw new UnsupportedOperationError("This agent does not stream");
  }

  #validateWebhook(config: TaskPushNotificationConfig): void {
    if (!this.#card.capabilities?.pushNotifications) throw new PushNotificationNotSupportedError();
    this.#webhooks.validate(config);
  }

  /**
   * Asks the skill for a plan, lets the SDK store the message, and starts the plan. A message to a
   * task that is working is only stored.
   */
  async #accept(params: SendMessageRequest, context: ServerCallContext): Promise<Accepted> {
    const { message, configuration } = params;
    validateMessage(message, inputModesOf(this.#card));
    if (configuration) configuration.historyLength ??= (context.user as Caller).legacyHistoryLength;
    validateHistoryLength(configuration?.historyLength);
    const webhook = configuration?.taskPushNotificationConfig;
    if (webhook) this.#validateWebhook(webhook);

    const skill = message.taskId ? this.#runner.nextSkillOf(message.taskId) : this.#skill;
    const plan = await planOf(skill, inputOf(message, context));
    if (plan && "fault" in plan) await inflict(plan.fault, context);
    if (plan && "reply" in plan) context.state.set(REPLY_KEY, plan.reply);

    return await this.#runner.exclusively(async () => {
      const task = await super.sendMessage({
        ...params,
        // Skills do not read referenced tasks, and the SDK prints each id that it cannot find.
        message: { ...message, referenceTaskIds: [] },
        configuration: {
          acceptedOutputModes: [],
          taskPushNotificationConfig: webhook,
          returnImmediately: false,
        },
      }, context);
      for (const uri of context.requestedExtensions ?? []) context.addActivatedExtension(uri);
      if ("messageId" in task) return { reply: task };

      const isWorking = task.status?.state === TaskState.TASK_STATE_WORKING;
      const starts = !isWorking && plan && "steps" in plan;
      // The task may have stopped to ask a question while this message was in the queue.
      const updates = isWorking || starts ? this.#watch(task, context) : [];
      if (starts) await this.#runner.start(task, plan, context);
      const query = { ...params, id: task.id, historyLength: configuration?.historyLength };
      return { task: await this.getTask(query, context), updates };
    });
  }
}
