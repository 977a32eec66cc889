import { decode } from "../protocol/model/decode.ts";
import { BINDINGS, type Endpoint } from "../protocol/endpoint.ts";
import { A2ashError } from "../protocol/error.ts";
import type { Exchange, Finding } from "../protocol/exchange.ts";
import {
  findOperation,
  OPERATION_NAMES,
  type OperationName,
  type OperationResults,
  OPERATIONS,
} from "../protocol/operations.ts";
import type {
  AgentCard,
  JsonObject,
  Message,
  Task,
  TaskPushNotificationConfig,
} from "../protocol/types.ts";
import type { TrafficLog } from "../wire/traffic/log.ts";
import type { SessionContext } from "./session/context.ts";
import { TaskBuilder } from "./tasks/task_builder.ts";
import { Connection } from "./calls/connection.ts";
import {
  callOnTask,
  type ResultEvent,
  send,
  stream,
  subscribe,
  type TurnProgress,
  wait,
  type Watchers,
} from "./tasks/send.ts";
import type { EventStream } from "./event_stream.ts";
import { follow } from "./tasks/resumable_stream.ts";
import { endpointsOf } from "./discovery/choose_endpoint.ts";
import type {
  CallOptions,
  GetTaskOptions,
  InterfaceOptions,
  ListTasksOptions,
  WaitOptions,
} from "./options.ts";
import { type Listing, listTasksParams, paged } from "./calls/paging.ts";
import type { Input } from "./parts.ts";
import { Result, type SendOptions } from "./result.ts";
import { historyOf } from "./tasks/transcript.ts";
import { Turn } from "./tasks/turn.ts";

/** A task's id, or something that has one. */
export type TaskRef = string | Result | Task;

/** A connected agent. Whichever binding and version it speaks, everything here is A2A 1.0. */
export class Agent implements AsyncDisposable {
  /** Its card, in the 1.0 form. With no card, only the name and the interface are filled in. */
  readonly card: AgentCard;
  // Private, so that printing an agent or its JSON does not show the credentials.
  readonly #connection: Connection;
  readonly #watchers: Watchers = { results: new Set(), turns: new Set() };

  /** Agents are made by `connect`. */
  constructor(connection: Connection) {
    const { url, binding, version } = connection.endpoint;
    const only = { url, protocolBinding: BINDINGS[binding].card, protocolVersion: version };
    this.#connection = connection;
    this.card = connection.site.found?.card ??
      decode(
        {
          name: BINDINGS[binding].relayed ? new URL(url).pathname.slice(1) : new URL(url).host,
          supportedInterfaces: [only],
        },
        "AgentCard",
        "1.0",
      );
  }

  /** The low-level connection, which sends requests as written and gives replies undecoded. */
  get connection(): Connection {
    return this.#connection;
  }

  /** The URL, binding and version in use. */
  get endpoint(): Endpoint {
    return this.connection.endpoint;
  }

  /** Every interface on the card that a2ash can speak to. */
  get endpoints(): Endpoint[] {
    const { site: { found }, options } = this.connection;
    return found && !options.endpoint ? endpointsOf(found, options) : [this.endpoint];
  }

  /** Whether streams are real, rather than made by polling. */
  get canStream(): boolean {
    return !this.connection.site.found || this.card.capabilities.streaming === true;
  }

  /** What is wrong with the card. */
  get findings(): Finding[] {
    return this.connection.site.found?.findings ?? [];
  }

  /** The latest exchanges, oldest first, with credentials masked. */
  get traffic(): Exchange[] {
    return this.log.exchanges;
  }

  /** The traffic log, to listen to or to share. */
  get log(): TrafficLog {
    return this.connection.site.wire.log;
  }

  /**
   * The secrets, network and abilities that it shares with the other agents of its session.
   *
   * @internal
   */
  get session(): SessionContext {
    return this.connection.site.session;
  }

  /** Sends a message, and waits until its task has ended or needs input. */
  send(input: Input, options: SendOptions = {}): Promise<Result> {
    return send(this, this.#watchers, input, options);
  }

  /** Sends a message and streams what follows. A stream that drops is resumed. */
  stream(input: Input, options: SendOptions = {}): EventStream {
    return stream(this, this.#watchers, input, options);
  }

  /** Streams what happens to a task until it has ended or needs input. */
  subscribe(task: TaskRef, options: CallOptions = {}): EventStream {
    return subscribe(this, this.#watchers, taskIdOf(task), options);
  }

  /** Reads a task as it stands. */
  async getTask(task: TaskRef, options: GetTaskOptions = {}): Promise<Result> {
    const { historyLength } = options;
    return await callOnTask(
      this,
      this.#watchers,
      "get_task",
      { id: taskIdOf(task), historyLength },
      options,
    );
  }

  /** Polls a task until it has ended or needs input. */
  async wait(task: TaskRef, options: WaitOptions = {}): Promise<Result> {
    if (task instanceof Result && !task.task) return task;
    const before = task instanceof Result ? task.before : undefined;
    return await wait(this, this.#watchers, { id: taskIdOf(task), before }, options);
  }

  /** Asks the agent to cancel a task. */
  async cancel(task: TaskRef, options: CallOptions = {}): Promise<Result> {
    return await callOnTask(this, this.#watchers, "cancel_task", { id: taskIdOf(task) }, options);
  }

  /** Lists tasks, the most recently updated first. */
  listTasks(options: ListTasksOptions = {}): Listing<Task> {
    return paged(this.connection, async (pageToken) => {
      const params = { ...listTasksParams(options), pageToken };
      const { tasks, nextPageToken } = await this.call("list_tasks", params, options);
      return { items: tasks, nextPageToken };
    }, options.limit);
  }

  /** What was said in a conversation, oldest first. It takes a context's id, or a task in it. */
  async history(context: TaskRef, options: CallOptions = {}): Promise<Message[]> {
    if (typeof context === "string") return await historyOf(this, context, context, options);
    const taskId = context instanceof Result ? context.taskId : context.id;
    return await historyOf(this, context.contextId, taskId, options);
  }

  /** Registers a webhook for a task. */
  async createPushConfig(
    task: TaskRef,
    config: TaskPushNotificationConfig,
    options?: CallOptions,
  ): Promise<TaskPushNotificationConfig> {
    return await this.call("create_push_config", { ...config, taskId: taskIdOf(task) }, options);
  }

  /** Reads one of a task's webhooks. */
  async getPushConfig(
    task: TaskRef,
    id: string,
    options?: CallOptions,
  ): Promise<TaskPushNotificationConfig> {
    return await this.call("get_push_config", { taskId: taskIdOf(task), id }, options);
  }

  /** Lists a task's webhooks. */
  listPushConfigs(task: TaskRef, options?: CallOptions): Listing<TaskPushNotificationConfig> {
    return paged(this.connection, async (pageToken) => {
      const params = { taskId: taskIdOf(task), pageToken };
      const { configs = [], nextPageToken } = await this.call("list_push_configs", params, options);
      return { items: configs, nextPageToken };
    });
  }

  /** Removes one of a task's webhooks. */
  async deletePushConfig(task: TaskRef, id: string, options?: CallOptions): Promise<void> {
    await this.call("delete_push_config", { taskId: taskIdOf(task), id }, options);
  }

  /** The fuller card that the agent shows to a caller with credentials. */
  extendedCard(options?: CallOptions): Promise<AgentCard> {
    return this.call("get_extended_agent_card", {}, options);
  }

  /**
   * Makes one call, named as `get_task` or `GetTask`. Its params and result are the protocol's
   * JSON; a streaming operation gives all its events.
   *
   * @throws {A2ashError} If the agent answers with an error or with nonsense.
   */
  call<Name extends OperationName>(
    operation: Name,
    params?: JsonObject,
    options?: CallOptions,
  ): Promise<OperationResults[Name]>;
  /** Makes one call, by the name of its method. */
  call(operation: string, params?: JsonObject, options?: CallOptions): Promise<unknown>;
  async call(name: string, params: JsonObject = {}, options?: CallOptions): Promise<unknown> {
    const operation = findOperation(name);
    if (!operation) {
      const hint = `the operations are ${OPERATION_NAMES.join(", ")}`;
      throw new A2ashError("usage", `Cannot call "${name}": A2A has no such operation`, { hint });
    }
    using deadline = this.connection.deadline(operation, options);
    const turn = new Turn(this.connection, deadline);
    if (!OPERATIONS[operation].streams) return await turn.call(operation, params);
    return (await Array.fromAsync(follow(turn, operation, params, new TaskBuilder()))).flat();
  }

  /** The same agent through another interface or as another caller, sharing the traffic log. */
  using(options: InterfaceOptions): Agent {
    const { site, options: own } = this.connection;
    return new Agent(new Connection(site, { ...own, ...options }, this.connection));
  }

  /** Calls a watcher with every result from now on, until the returned function is called. */
  watch(watcher: (event: ResultEvent) => void): () => void {
    this.#watchers.results.add(watcher);
    return () => this.#watchers.results.delete(watcher);
  }

  /**
   * Tells a watcher whenever a send, a stream or a subscription begins, moves on or ends. The
   * function returned stops that.
   *
   * @internal
   */
  watchTurns(watcher: (turn: TurnProgress) => void): () => void {
    this.#watchers.turns.add(watcher);
    return () => this.#watchers.turns.delete(watcher);
  }

  /** Stops every call that is under way; each throws `reason`. The agent stays usable. */
  abort(reason?: unknown): void {
    this.connection.abort(reason);
  }

  /**
   * Stops its calls and those of the agents made from it by `using`. An agent from `connect` also
   * closes the connections. Tasks go on running.
   */
  close(): Promise<void> {
    return this.connection.close();
  }

  /** Closes the agent at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

/**
 * The id that a reference stands for.
 *
 * @throws {A2ashError} If there is none, as with a direct reply.
 */
export function taskIdOf(task: TaskRef): string {
  const id = typeof task === "string" ? task : task instanceof Result ? task.taskId : task?.id;
  if (id) return id;
  const hint = task instanceof Promise ? "await it first" : "a direct reply has no task";
  throw new A2ashError("usage", "Cannot tell which task is meant: there is no task id", { hint });
}
