import { type Delivery, Webhook } from "../../../../lib/client/webhook.ts";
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
  /** Where agents reach this server. Without it, nothing is received. */
  baseUrl?: string;
  readonly #feed: Feed;
  readonly #open = new Map<string, Webhook>();
  /** The keys of the notifications in the feed, the oldest first. */
  readonly #listed: string[] = [];

  constructor(feed: Feed, baseUrl: string | undefined) {
    this.#feed = feed;
    this.baseUrl = baseUrl && checked(baseUrl);
  }

  /**
   * Changes the address in the configs that are made from now on.
   *
   * @throws {A2ashError} If it is not an address, or the receiver is off.
   */
  moveTo(url: string): void {
    this.#requireBase();
    this.baseUrl = checked(url);
  }

  /**
   * Opens a webhook for an agent, and gives the config that makes the agent call it.
   *
   * @throws {A2ashError} If the receiver is off.
   */
  open(entry: AgentEntry): TaskPushNotificationConfig {
    const { session, endpoint: { version } } = entry.agent;
    const webhook = new Webhook(new URL(`${this.#requireBase()}/hooks`), {
      session,
      version: () => version,
      onDelivery: (delivery) => this.#list(entry, delivery),
    });
    this.#open.set(webhook.id, webhook);
    if (this.#open.size > MAX_WEBHOOKS) this.#open.delete(this.#open.keys().next().value!);
    return webhook.config;
  }

  /** Answers a request to `/hooks/ID`. */
  async receive(id: string, request: Request): Promise<Response> {
    return await this.#open.get(id)?.handle(request) ?? new Response(null, { status: 404 });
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
