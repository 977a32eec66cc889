import { parseAddress } from "../net/hosts.ts";
import { PayloadCheck } from "../checks/payload.ts";
import type { Report } from "../checks/rules.ts";
import { readBody } from "../net/read_body.ts";
import { decode } from "../protocol/model/decode.ts";
import { A2ashError, messageOf } from "../protocol/error.ts";
import type { Exchange, Finding } from "../protocol/exchange.ts";
import { excerpt, members, parseJson } from "../protocol/json.ts";
import { phaseOf } from "../protocol/states.ts";
import type { StreamResponse, TaskPushNotificationConfig, Version } from "../protocol/types.ts";
import { Observer } from "../wire/observer.ts";
import type { TrafficLog } from "../wire/traffic/log.ts";
import { MAX_SIZE } from "../wire/wire.ts";
import { type Agent, taskIdOf, type TaskRef } from "./agent.ts";
import type { CallOptions } from "./options.ts";
import { contextOf, type SessionContext } from "./session/context.ts";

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

/** One push notification. */
export interface Delivery {
  /** The notification in its 1.0 form. */
  event: StreamResponse;
  /** The task that it is about. */
  taskId?: string;
  /** The URL that was called: the receiver's, or one below it. */
  url: string;
  /** The body as it came. */
  json: unknown;
  /** The headers as they came, by their names in lower case. */
  headers: Record<string, string>;
  /** What is wrong with it. */
  findings: Finding[];
  /** Its record in the traffic log. */
  exchange: Exchange;
}

/**
 * A webhook with a random path and token. Loop over it for the deliveries; the loop ends when the
 * receiver is closed, or when every task that was registered has ended.
 */
export class Receiver implements AsyncIterable<Delivery>, AsyncDisposable {
  /** The config that makes an agent deliver here, also for a send's `configuration`. */
  readonly config: TaskPushNotificationConfig;
  readonly #options: ListenOptions;
  readonly #log: TrafficLog;
  readonly #path = `/${crypto.randomUUID()}`;
  readonly #token = crypto.randomUUID();
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  readonly #backlog: Delivery[] = [];
  readonly #unregister: (() => Promise<void>)[] = [];
  /** Whether each task that was registered has ended. */
  readonly #ended = new Map<string | undefined, boolean>();
  #changed = Promise.withResolvers<void>();
  #closing?: Promise<void>;

  /** Receivers are made by {@linkcode listen}. */
  constructor(options: ListenOptions) {
    const { webhookUrl, webhookBind = "0" } = options;
    const session = contextOf(options.agent ?? options);
    session.require("ports", "receive push notifications");
    const bind = parseAddress(webhookBind.replace(/^:?(\d+)$/, "127.0.0.1:$1"));
    const outside = webhookUrl === undefined ? undefined : parseAddress(webhookUrl);
    if (!bind || (webhookUrl !== undefined && !outside)) {
      throw new A2ashError(
        "usage",
        `Cannot read "${bind ? webhookUrl : webhookBind}" as an address`,
      );
    }
    try {
      const address = { hostname: bind.hostname.replace(/^\[|]$/g, ""), port: Number(bind.port) };
      this.#server = Deno.serve({ ...address, onListen() {} }, (request) => this.#take(request));
    } catch (cause) {
      throw new A2ashError("usage", `Cannot listen on ${bind.host}: ${messageOf(cause)}`, {
        cause,
      });
    }
    const url = outside ?? new URL(`http://${bind.hostname}:${this.#server.addr.port}`);
    url.pathname = url.pathname.replace(/\/$/, "") + this.#path;
    const token = this.#token;
    session.secrets.add(token);
    this.config = {
      url: url.href,
      token,
      authentication: { scheme: "Bearer", credentials: token },
    };
    this.#options = options;
    this.#log = session.log;
  }

  /** The URL that agents are given. */
  get url(): string {
    return this.config.url;
  }

  /** Asks an agent to deliver a task's updates here, until the receiver is closed. */
  async register(agent: Agent, task: TaskRef, options?: CallOptions): Promise<void> {
    const taskId = taskIdOf(task);
    this.#ended.set(taskId, false);
    const { id } = await agent.createPushConfig(taskId, this.config, options);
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
      .then(() => this.#server.shutdown());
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
    const { method, url } = request;
    if (!new URL(url).pathname.includes(this.#path)) return new Response(null, { status: 404 });
    // Some agents probe a webhook with GET before they use it.
    if (method !== "POST") return new Response(new URL(url).searchParams.get("validationToken"));
    const headers = Object.fromEntries(request.headers);
    let body: string, json: unknown;
    try {
      body = new TextDecoder().decode(await readBody(request, MAX_SIZE));
      json = parseJson(body);
    } catch (error) {
      return new Response(messageOf(error), { status: 413 });
    }
    const version = this.#options.agent?.endpoint.version ?? (members(json).kind ? "0.3" : "1.0");
    const observer = new Observer(this.#log, {
      operation: "push",
      version,
      request: { method, url, headers, body },
    });
    const { exchange, report } = observer;
    const arrival = { url, json, headers, exchange, findings: exchange.findings };
    const status = this.#accept(arrival, version, report);
    observer.head(status, {});
    observer.end();
    return new Response(null, { status });
  }

  /** Checks a delivery and passes it on, and gives the status to answer with. */
  #accept(arrival: Omit<Delivery, "event">, version: Version, report: Report): number {
    const { json, headers, exchange } = arrival;
    if (this.#options.verify !== false) {
      const proofs = [
        headers.authorization?.replace(/^bearer /i, ""),
        headers["x-a2a-notification-token"],
      ];
      if (proofs[0] !== this.#token) {
        report("push-credentials", "$", "The notification lacks the config's Authorization header");
      }
      // The path is a secret too, so a delivery with no proof is let in; one with a wrong one is not.
      if (proofs.some(Boolean) && !proofs.includes(this.#token)) return 401;
    }
    if (json === undefined) {
      report("json-syntax", "$", `The notification is not JSON: ${excerpt(exchange.request.body)}`);
      return 400;
    }
    const dialect = version === "1.0" ? "1.0" : "0.3-json";
    new PayloadCheck(dialect, report).run(json, "StreamResponse");
    const event = decode<StreamResponse>(json, "StreamResponse", dialect);
    const { task, message, statusUpdate, artifactUpdate } = event;
    const taskId = task?.id ?? (statusUpdate ?? artifactUpdate ?? message)?.taskId;
    if (this.#ended.has(taskId)) {
      if (phaseOf((task ?? statusUpdate)?.status.state) === "ended") this.#ended.set(taskId, true);
    } else if (this.#ended.size > 0) {
      report("ids-agree", "$", `The notification is for another task, ${excerpt(taskId)}`);
    }
    const delivery = { ...arrival, event, taskId };
    if (this.#backlog.push(delivery) > MAX_BACKLOG) this.#backlog.shift();
    this.#options.onDelivery?.(delivery);
    this.#wake();
    return 200;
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
  const receiver = new Receiver(options);
  try {
    if (agent && task) await receiver.register(agent, task, options);
    return receiver;
  } catch (error) {
    await receiver.close();
    throw error;
  }
}
