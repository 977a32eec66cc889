import {
  type AgentCard,
  type CancelTaskRequest,
  DefaultRequestHandler,
  type DeleteTaskPushNotificationConfigRequest,
  type GetTaskPushNotificationConfigRequest,
  type GetTaskRequest,
  type ListTasksRequest,
  type ListTasksResponse,
  type Message,
  PushNotificationNotSupportedError,
  type RequestHeaders,
  type SendMessageRequest,
  type ServerCallContext,
  STATE_HEADERS_KEY,
  type StreamResponse,
  type SubscribeToTaskRequest,
  type Task,
  TaskNotCancelableError,
  type TaskPushNotificationConfig,
  TaskState,
  UnsupportedOperationError,
} from "../../deps/sdk_server.ts";
import { cardAt, extendedCard } from "../demo/card.ts";
import { inputOf, skillFor } from "../demo/skills.ts";
import { intake, TaskRunner } from "./task_runner.ts";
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

/** An accepted message: its direct reply, or its task and the updates to come. */
type Accepted = { reply: Message } | { task: Task; updates: AsyncIterable<StreamResponse> };

/** The SDK's request handler, plus what the specification asks for and the SDK leaves out. */
export class RequestHandler extends DefaultRequestHandler {
  readonly #card: AgentCard;
  readonly #runner: TaskRunner;
  readonly #webhooks: Webhooks;

  constructor(card: AgentCard, webhooks: Webhooks, closed: AbortSignal) {
    const store = new TaskStore();
    const extended = ({ state }: ServerCallContext): Promise<AgentCard> => {
      const { host } = state.get(STATE_HEADERS_KEY) as RequestHeaders;
      return Promise.resolve(cardAt(extendedCard(card), host));
    };
    super(card, store, intake, undefined, webhooks.store, webhooks, extended, undefined, {
      keepBusAliveStates: [],
    });
    this.#card = card;
    this.#runner = new TaskRunner(store, webhooks, closed);
    this.#webhooks = webhooks;
  }

  override async sendMessage(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): Promise<Message | Task> {
    const { returnImmediately, historyLength } = params.configuration ?? {};
    const accepted = await this.#accept(params, context);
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
      return { task, updates: this.#runner.watch(task, context) };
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

  #demandStreaming(): void {
    if (this.#card.capabilities?.streaming) return;
    throw new UnsupportedOperationError("This agent does not stream");
  }

  #validateWebhook(config: TaskPushNotificationConfig): void {
    if (!this.#card.capabilities?.pushNotifications) throw new PushNotificationNotSupportedError();
    this.#webhooks.validate(config);
  }

  /** Lets the SDK take the message in, then starts the skill unless the task is working already. */
  #accept(params: SendMessageRequest, context: ServerCallContext): Promise<Accepted> {
    const { message, configuration } = params;
    validateMessage(message);
    validateHistoryLength(configuration?.historyLength);
    const webhook = configuration?.taskPushNotificationConfig;
    if (webhook) this.#validateWebhook(webhook);

    return this.#runner.exclusively(async () => {
      const task = await super.sendMessage({
        ...params,
        // The skills read no other task, and the SDK logs each one that it cannot find.
        message: { ...message, referenceTaskIds: [] },
        configuration: {
          acceptedOutputModes: [],
          taskPushNotificationConfig: webhook,
          returnImmediately: false,
        },
      }, context);
      for (const uri of context.requestedExtensions ?? []) context.addActivatedExtension(uri);
      if ("messageId" in task) return { reply: task };

      const { start, resume } = skillFor(task.history[0]);
      const turn = message.taskId ? resume : start;
      const isWorking = task.status?.state === TaskState.TASK_STATE_WORKING;
      const updates = this.#runner.watch(task, context);
      if (!isWorking && typeof turn === "function") {
        await this.#runner.start(task, turn(inputOf(message)), context);
      }
      const query = { ...params, id: task.id, historyLength: configuration?.historyLength };
      return { task: await this.getTask(query, context), updates };
    });
  }
}
