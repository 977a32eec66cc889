import { bareHost, parseAddress } from "../net/hosts.ts";
import { serve } from "../net/server/serve.ts";
import type { Report } from "../checks/rules.ts";
import { A2ashError } from "../protocol/error.ts";
import { excerpt } from "../protocol/json.ts";
import { phaseOf } from "../protocol/states.ts";
import type { TaskPushNotificationConfig } from "../protocol/types.ts";
import { type Agent, taskIdOf, type TaskRef } from "./agent.ts";
import type { CallOptions } from "./options.ts";
import { contextOf, type SessionContext } from "./session/context.ts";
import { type Delivery, Webhook } from "./webhook.ts";

export type { Delivery };

/** How many deliveries wait for a reader before the oldest are dropped. */
const MAX_BACKLOG = 10_000;

/** Options for {@linkcode listen}. */
export interface ListenOptions extends CallOptions {
  /** The agent whose traffic log and version to use. */
  agent?: Agent;
  /**
   * The session to use when there is no agent.
   *
   * @internal
   */
  session?: SessionContext;
  /** A task of that agent to register for at once. */
  task?: TaskRef;
  /** The address at which the agent reaches the receiver, such as a tunnel's. */
  webhookUrl?: string;
  /** The `host:port` or port to listen on. The default is a free port on loopback. */
  webhookBind?: string;
  /** `false` takes deliveries with any credentials, for configs that bring their own. */
  verify?: boolean;
  /** Told of each delivery as it arrives. */
  onDelivery?(delivery: Delivery): void;
}

/**
 * A webhook with a random path and token. Loop over it for the deliveries; the loop ends when the
 * receiver is closed, or when every task that was registered has ended.
 */
export class Receiver implements AsyncIterable<Delivery>, AsyncDisposable {
  /** The config that makes an agent deliver here, also for a send's `configuration`. */
  readonly config: TaskPushNotificationConfig;
  readonly #options: ListenOptions;
  readonly #webhook: Webhook;
  readonly #stopListening: () => Promise<void>;
  readonly #backlog: Delivery[] = [];
  readonly #unregister: (() => Promise<void>)[] = [];
  /** Whether each task that was registered has ended. */
  readonly #ended = new Map<string | undefined, boolean>();
  #changed = Promise.withResolvers<void>();
  #closing?: Promise<void>;

  /** Receivers are made by {@linkcode listen}. */
  private constructor(options: ListenOptions, url: URL, close: () => Promise<void>) {
    this.#stopListening = close;
    this.#webhook = new Webhook(url, {
      session: contextOf(options.agent ?? options),
      verify: options.verify,
      version: () => options.agent?.endpoint.version,
      onDelivery: (delivery, report) => this.#accept(delivery, report),
    });
    this.config = this.#webhook.config;
    this.#options = options;
  }

  /**
   * Opens a port for a new receiver.
   *
   * @internal
   */
  static async open(options: ListenOptions): Promise<Receiver> {
    const { webhookUrl, webhookBind = "0" } = options;
    contextOf(options.agent ?? options).require("ports", "receive push notifications");
    const bind = parseAddress(webhookBind.replace(/^:?(\d+)$/, "127.0.0.1:$1"));
    const outside = webhookUrl === undefined ? undefined : parseAddress(webhookUrl);
    if (!bind || (webhookUrl !== undefined && !outside)) {
      throw new A2ashError(
        "usage",
        `Cannot read "${bind ? webhookUrl : webhookBind}" as an address`,
      );
    }
    // A URL forgets the ports 80 and 443, so the port is read from what was typed.
    const port = Number(/(?:^|:)(\d+)\/?$/.exec(webhookBind)?.[1] ?? 0);
    const server = await serve(
      { hostname: bareHost(bind), port },
      (request) => receiver.#take(request),
    );
    const url = outside ?? new URL(`http://${bind.hostname}:${server.port}`);
    const receiver: Receiver = new Receiver(options, url, server.close);
    return receiver;
  }

  /** The URL that agents are given. */
  get url(): string {
    return this.config.url;
  }

  /** Asks an agent to deliver a task's updates here, until the receiver is closed. */
  async register(agent: Agent, task: TaskRef, options?: CallOptions): Promise<void> {
    const taskId = taskIdOf(task);
    this.#ended.set(taskId, false);
    const { id } = await agent.createPushConfig(taskId, this.config, options).catch((error) => {
      // The loop over the deliveries must not wait for a task that will send none.
      this.#ended.delete(taskId);
      this.#wake();
      throw error;
    });
    if (id) this.#unregister.push(() => agent.deletePushConfig(taskId, id, { timeout: 2000 }));
    // A task that ended before it was registered will never be heard of.
    const { status } = await agent.call("get_task", { id: taskId, historyLength: 0 }, options);
    if (phaseOf(status.state) === "ended") this.#ended.set(taskId, true);
    this.#wake();
  }

  /** The deliveries, from the first that has not been read. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Delivery> {
    while (true) {
      const done = this.#ended.size > 0 && this.#ended.values().every(Boolean);
      if (this.#backlog.length > 0) yield this.#backlog.shift()!;
      else if (done || this.#closing) return;
      else await this.#changed.promise;
    }
  }

  /** Removes the configs that it registered, and stops listening. */
  close(): Promise<void> {
    this.#closing ??= Promise.allSettled(this.#unregister.map((remove) => remove()))
      .then(this.#stopListening);
    this.#wake();
    return this.#closing;
  }

  /** Closes the receiver at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #wake(): void {
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  async #take(request: Request): Promise<Response> {
    const isOurs = new URL(request.url).pathname.includes(`/${this.#webhook.id}`);
    return isOurs ? await this.#webhook.handle(request) : new Response(null, { status: 404 });
  }

  #accept(delivery: Delivery, report: Report): void {
    const { event: { task, statusUpdate }, taskId } = delivery;
    if (this.#ended.has(taskId)) {
      if (phaseOf((task ?? statusUpdate)?.status.state) === "ended") this.#ended.set(taskId, true);
    } else if (this.#ended.size > 0) {
      report("ids-agree", "$", `The notification is for another task, ${excerpt(taskId)}`);
    }
    if (this.#backlog.push(delivery) > MAX_BACKLOG) this.#backlog.shift();
    this.#options.onDelivery?.(delivery);
    this.#wake();
  }
}

/**
 * Starts a webhook receiver and, given an agent and a task, registers it.
 *
 * @example
 * ```ts
 * import { connect, listen, startDemoAgent } from "../../mod.ts";
 *
 * await using demo = await startDemoAgent();
 * await using agent = await connect(demo.url);
 * const task = await agent.send("slow 0.2", { configuration: { returnImmediately: true } });
 * await using receiver = await listen({ agent, task });
 * for await (const { event } of receiver) console.log(Object.keys(event));
 * ```
 *
 * @throws {A2ashError} If the address cannot be listened on, or the agent refuses the webhook.
 */
export async function listen(options: ListenOptions = {}): Promise<Receiver> {
  const { agent, task } = options;
  const receiver = await Receiver.open(options);
  try {
    if (agent && task) await receiver.register(agent, task, options);
    return receiver;
  } catch (error) {
    await receiver.close();
    throw error;
  }
}
