import { setTimeout as sleep } from "node:timers/promises";
import {
  InMemoryPushNotificationStore,
  type PushNotificationSender,
  type ServerCallContext,
  type StoredPushNotificationConfig,
  type StreamResponse,
  type Task,
  type TaskPushNotificationConfig,
  V03PushNotificationSerializer,
  V1PushNotificationSerializer,
} from "../../deps/sdk_server.ts";
import { isAnyAddress, isLoopback, isPrivate } from "../../net/hosts.ts";
import { Network } from "../../net/network.ts";
import { unmarkIntegers } from "./large_integers.ts";
import { demand } from "./validation.ts";

const RETRY_DELAYS_MS = [0, 100, 400];
const TIMEOUT_MS = 10_000;

function headersOf({ authentication, token }: TaskPushNotificationConfig): Record<string, string> {
  return {
    ...(authentication?.credentials &&
      { "Authorization": `${authentication.scheme} ${authentication.credentials}` }),
    ...(token && { "X-A2A-Notification-Token": token }),
  };
}

/**
 * Delivers push notifications. The SDK's own sender prints each one, never retries, and leaves out
 * the token when there are credentials too.
 */
export class Webhooks implements PushNotificationSender {
  readonly store: InMemoryPushNotificationStore = new InMemoryPushNotificationStore();
  /** For each config, the delivery that the next one must wait for, so that they arrive in order. */
  readonly #queues = new Map<string, Promise<void>>();
  readonly #closed: AbortSignal;
  /** Whether the agent may post to this machine, which it may if it listens there. */
  readonly #local: boolean;
  readonly #network = new Network();

  constructor(isLocal: boolean, closed: AbortSignal) {
    this.#local = isLocal;
    this.#closed = closed;
    closed.addEventListener("abort", () => this.#network.close());
  }

  /** Refuses a config that cannot be used, or that points into a private network (A2A §13.2). */
  validate(config: TaskPushNotificationConfig): void {
    const url = URL.parse(config.url);
    demand(url && /^https?:$/.test(url.protocol), "url must be an absolute http or https URL");
    demand(
      isLoopback(url.hostname) || isAnyAddress(url.hostname)
        ? this.#local
        : !isPrivate(url.hostname),
      "url must not point into a private network",
    );
    demand(config.authentication?.scheme !== "", "authentication.scheme is required");
    demand(
      Object.values(headersOf(config)).every((value) => /^[ -~]+$/.test(value)),
      "token and authentication must be printable ASCII",
    );
  }

  /** Queues `event` for each webhook of `task`. */
  async send(event: StreamResponse, context: ServerCallContext, task?: Task): Promise<void> {
    if (!task) return;
    for (const stored of await this.store.loadWithMetadata(task.id, context)) {
      const { id } = stored.config;
      const isWanted = async (): Promise<boolean> =>
        (await this.store.load(task.id, context)).some((config) => config.id === id);
      const key = `${task.id}/${id}`;
      const request = requestFor(stored, event, task);
      const previous = this.#queues.get(key) ?? Promise.resolve();
      const delivery: Promise<void> = previous.then(() => this.#deliver(request, isWanted)).then(
        () => {
          if (this.#queues.get(key) === delivery) this.#queues.delete(key);
        },
      );
      this.#queues.set(key, delivery);
    }
  }

  /** Removes the webhooks of a task. */
  async forget(taskId: string, context: ServerCallContext): Promise<void> {
    for (const { id } of await this.store.load(taskId, context)) {
      await this.store.delete(taskId, context, id);
    }
  }

  /** Resolves when no delivery is under way. */
  async settled(): Promise<void> {
    await Promise.all(this.#queues.values());
  }

  async #deliver({ url, ...init }: Delivery, isWanted: () => Promise<boolean>): Promise<void> {
    for (const delay of RETRY_DELAYS_MS) {
      const attempt = new AbortController();
      const timer = setTimeout(() => attempt.abort(), delay + TIMEOUT_MS);
      const signal = AbortSignal.any([attempt.signal, this.#closed]);
      try {
        if (delay) await sleep(delay, undefined, { signal });
        if (!await isWanted()) return;
        const response = await this.#network.fetch(url, { ...init, method: "POST", signal });
        await response.body?.cancel();
        if (response.status < 500) return;
      } catch {
        // An unreachable webhook is tried again, then given up on (A2A §4.3.3).
      } finally {
        clearTimeout(timer);
      }
    }
  }
}

interface Delivery {
  url: string;
  headers: Record<string, string>;
  body: string;
}

function requestFor(
  { config, wireVersion }: StoredPushNotificationConfig,
  event: StreamResponse,
  task: Task,
): Delivery {
  const serializer = wireVersion === "0.3"
    ? new V03PushNotificationSerializer()
    : new V1PushNotificationSerializer();
  const { body, contentType } = serializer.serialize(event, task);
  const headers = { "Content-Type": contentType, ...headersOf(config) };
  return { url: config.url, headers, body: unmarkIntegers(body) };
}
