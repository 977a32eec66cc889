import { isLoopback, parseAddress } from "../../lib/net/hosts.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { type Delivery, listen } from "../../lib/client/webhook_receiver.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { Exchange } from "../../lib/protocol/exchange.ts";
import type { Binding } from "../../lib/protocol/types.ts";
import type { RunOptions, ServedWebhook } from "../options.ts";
import { skip } from "../assertions/check.ts";

/** The URL used when there is no receiver. `.invalid` is reserved, so nothing can be delivered there. */
const NOWHERE = "https://webhook.invalid/a2ash";

const URL_HINT =
  "Give a --webhook-url that the agent may call, and --webhook-bind for the address " +
  "on this machine that it leads to.";

/**
 * The address to listen on for a `--webhook-url`. A random port would receive nothing, and the agent
 * would be blamed for it.
 */
function bindFor(webhookUrl: string): string {
  const url = parseAddress(webhookUrl);
  if (url?.port && url.protocol === "http:" && isLoopback(url.hostname)) return url.host;
  throw new A2ashError("usage", "Cannot tell where to listen for --webhook-url", {
    hint: "name the address that it leads to, as in --webhook-bind 0.0.0.0:8080",
  });
}

/** A SLIM node or a plugin on this machine says nothing of where the agent is, but its card may. */
function isOnThisMachine({ endpoint: { url }, connection: { site } }: Agent): boolean {
  const home = url.startsWith("http") ? new URL(url) : site.found?.url;
  return home !== undefined && isLoopback(home.hostname);
}

/** A run's webhook receiver, started when a test first needs it. */
export class Webhooks {
  /** What `{{webhookUrl}}` stands for, once `open` has returned. */
  url: string = NOWHERE;
  /** The client whose version the notifications are in. Without one, each is judged by its shape. */
  sender?: Agent;
  /** The bindings on which a test waited while the receiver was silent, each with its webhook's call. */
  readonly awaited = new Map<Binding, { exchange?: Exchange }>();
  readonly #agent: Agent;
  readonly #options: RunOptions;
  readonly #reachable: boolean;
  readonly #deliveries = new Map<unknown, Delivery[]>();
  #receiver?: Promise<ServedWebhook>;
  #arrival = Promise.withResolvers<void>();

  constructor(agent: Agent, options: RunOptions) {
    this.#agent = agent;
    this.#options = options;
    this.#reachable = agent.session.can("ports") &&
      (Boolean(options.webhookUrl) || isOnThisMachine(agent));
  }

  /** Skips the test if the agent may be unable to reach the receiver. */
  mustBeReachable(): void {
    if (!this.#agent.session.can("ports")) {
      skip("this a2ash may not open a port for a webhook", false, "Run a2ash on your own machine.");
    }
    if (!this.#reachable) {
      skip("the agent is not on loopback, and there is no --webhook-url", false, URL_HINT);
    }
  }

  /** Whether nothing has come to the default receiver, which an agent may refuse to call (A2A §13.2). */
  get silent(): boolean {
    return !this.#options.webhookUrl && this.#deliveries.size === 0;
  }

  /** Skips a test that has waited in vain, if the receiver is silent. The run reports that once. */
  skipIfSilent(binding: Binding, exchange?: Exchange): void {
    if (!this.silent) return;
    this.awaited.set(binding, { exchange });
    skip("no notification at all reached the receiver on loopback", false, URL_HINT);
  }

  /** Starts listening, unless nothing could arrive. */
  async open(): Promise<void> {
    if (!this.#reachable) return;
    this.#receiver ??= this.#serve();
    this.url = (await this.#receiver).url;
  }

  /** What has been delivered about a task. A payload of 0.3 may have any form, and name it anywhere. */
  about(taskId: string): Delivery[] {
    const others = (this.#deliveries.get(undefined) ?? [])
      .filter(({ exchange }) => exchange.request.body?.includes(taskId));
    return [...this.#deliveries.get(taskId) ?? [], ...others];
  }

  /** Every delivery so far, about any task or none. */
  all(): Delivery[] {
    return [...this.#deliveries.values()].flat();
  }

  /** Resolves at the next delivery. */
  next(): Promise<void> {
    return this.#arrival.promise;
  }

  /** Stops listening. */
  async close(): Promise<void> {
    await this.#receiver?.then((receiver) => receiver.close(), () => {});
  }

  async #serve(): Promise<ServedWebhook> {
    const { webhookUrl, serveWebhook } = this.#options;
    const [agent, { session }] = [this.sender, this.#agent];
    const options = { session, verify: false, onDelivery: this.#keep.bind(this) };
    if (serveWebhook) return serveWebhook({ ...options, version: () => agent?.endpoint.version });
    const { webhookBind = webhookUrl && bindFor(webhookUrl) } = this.#options;
    return await listen({ ...options, agent, webhookUrl, webhookBind });
  }

  #keep(delivery: Delivery): void {
    const earlier = this.#deliveries.get(delivery.taskId) ?? [];
    earlier.push(delivery);
    this.#deliveries.set(delivery.taskId, earlier);
    this.#arrival.resolve();
    this.#arrival = Promise.withResolvers();
  }
}
