import { PayloadCheck } from "../checks/payload.ts";
import type { Report } from "../checks/rules.ts";
import { readBody } from "../net/read_body.ts";
import { decode } from "../protocol/model/decode.ts";
import { messageOf } from "../protocol/error.ts";
import type { Exchange, Finding } from "../protocol/exchange.ts";
import { excerpt, members, parseJson } from "../protocol/json.ts";
import type { StreamResponse, TaskPushNotificationConfig, Version } from "../protocol/types.ts";
import { Observer } from "../wire/observer.ts";
import { MAX_SIZE } from "../wire/wire.ts";
import type { SessionContext } from "./session/context.ts";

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

/** Options for a {@linkcode Webhook}. */
export interface WebhookOptions {
  /** The session whose log records the deliveries. */
  session: SessionContext;
  /** The version that the agent speaks. Without it, each notification's shape decides. */
  version?(): Version | undefined;
  /** `false` takes deliveries with any credentials. */
  verify?: boolean;
  /** Told of each delivery that is accepted. `report` adds a finding to it. */
  onDelivery(delivery: Delivery, report: Report): void;
}

/** Logs and checks push notifications. It has a random id and token, and no server of its own. */
export class Webhook {
  /** The last segment of its URL. */
  readonly id: string = crypto.randomUUID();
  /** The config that makes an agent deliver here. */
  readonly config: TaskPushNotificationConfig;
  readonly #token = crypto.randomUUID();
  readonly #options: WebhookOptions;

  /** Makes a webhook whose URL is below `base`. */
  constructor(base: URL, options: WebhookOptions) {
    const url = new URL(base);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${this.id}`;
    const token = this.#token;
    options.session.secrets.add(token);
    this.config = {
      url: url.href,
      token,
      authentication: { scheme: "Bearer", credentials: token },
    };
    this.#options = options;
  }

  /** Answers a request that was made to the webhook's URL, or to one below it. */
  async handle(request: Request): Promise<Response> {
    const { method, url } = request;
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
    const version = this.#options.version?.() ?? (members(json).kind ? "0.3" : "1.0");
    const observer = new Observer(this.#options.session.log, {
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
    this.#options.onDelivery({ ...arrival, event, taskId }, report);
    return 200;
  }
}
