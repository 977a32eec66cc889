import type { RunOptions } from "../../../../conformance/options.ts";
import { type Delivery, Webhook, type WebhookOptions } from "../../../../lib/client/webhook.ts";
import { parseAddress } from "../../../../lib/net/hosts.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { TaskPushNotificationConfig } from "../../../../lib/protocol/types.ts";
import { eventLine } from "../../../../lib/view/tasks.ts";
import { unpainted } from "../../../../lib/view/text.ts";
import type { AgentEntry } from "../agents/agent_entry.ts";
import { faultsIn } from "../../faults.ts";
import type { Feed } from "../feed.ts";

/** How many webhooks stay open, and how many notifications are listed. */
const [MAX_WEBHOOKS, MAX_NOTIFICATIONS] = [1000, 200];
const SUMMARY_WIDTH = 200;

/** The webhooks under the inspector's own `/hooks/`. Each has a random id and token. */
export class Webhooks {
  readonly #origin?: string;
  /** The address that the user gave for this server, such as a tunnel's. */
  #given?: string;
  readonly #feed: Feed;
  readonly #open = new Map<string, Webhook>();
  /** The keys of the notifications in the feed, the oldest first. */
  readonly #listed: string[] = [];

  constructor(feed: Feed, { origin, webhookUrl }: { origin?: string; webhookUrl?: string }) {
    [this.#feed, this.#origin] = [feed, origin];
    this.#given = webhookUrl && checked(webhookUrl);
  }

  /** Where agents reach this server. Without it, nothing is received. */
  get baseUrl(): string | undefined {
    return this.#given ?? this.#origin;
  }

  /**
   * Changes the address in the configs that are made from now on.
   *
   * @throws {A2ashError} If it is not an address, or the receiver is off.
   */
  moveTo(url: string): void {
    this.#requireBase();
    this.#given = checked(url);
  }

  /**
   * Opens a webhook for an agent, and gives the config that makes the agent call it.
   *
   * @throws {A2ashError} If the receiver is off.
   */
  open(entry: AgentEntry): TaskPushNotificationConfig {
    const { session, endpoint: { version } } = entry.agent;
    return this.#add({
      session,
      version: () => version,
      onDelivery: (delivery) => this.#list(entry, delivery),
    }).config;
  }

  /**
   * The options that bring a test run's notifications here. There are none until the user has given
   * an address, since only then may an agent be blamed for not calling it.
   */
  forTestRun(): Pick<RunOptions, "webhookUrl" | "serveWebhook"> {
    if (!this.#given) return {};
    return {
      webhookUrl: this.#given,
      serveWebhook: (options) => {
        const { id, config: { url } } = this.#add(options);
        return { url, close: () => void this.#open.delete(id) };
      },
    };
  }

  /** Answers a request to `/hooks/ID`. */
  async receive(id: string, request: Request): Promise<Response> {
    return await this.#open.get(id)?.handle(request) ?? new Response(null, { status: 404 });
  }

  #add(options: WebhookOptions): Webhook {
    const webhook = new Webhook(new URL(`${this.#requireBase()}/hooks`), options);
    this.#open.set(webhook.id, webhook);
    if (this.#open.size > MAX_WEBHOOKS) this.#open.delete(this.#open.keys().next().value!);
    return webhook;
  }

  #requireBase(): string {
    if (this.baseUrl) return this.baseUrl;
    throw new A2ashError("usage", "Cannot receive push notifications: this inspector has that off");
  }

  #list(entry: AgentEntry, { event, taskId, exchange, findings }: Delivery): void {
    const view = {
      agent: entry.id,
      taskId,
      at: exchange.startedAt,
      summary: unpainted(eventLine(event, SUMMARY_WIDTH)),
      exchange: exchange.id,
      faults: faultsIn(findings),
    };
    this.#feed.put("notifications", String(exchange.id), () => view);
    if (this.#listed.push(String(exchange.id)) > MAX_NOTIFICATIONS) {
      this.#feed.remove("notifications", this.#listed.shift()!);
    }
    const status = (event.task ?? event.statusUpdate)?.status;
    if (taskId && status) entry.transcript.noteState(taskId, status.state);
  }
}

function checked(address: string): string {
  const url = parseAddress(address.trim());
  if (url) return url.origin + url.pathname.replace(/\/$/, "");
  throw new A2ashError("usage", `Cannot read "${address}" as the address of the webhook`, {
    hint: "write it like https://tunnel.example.com",
  });
}
