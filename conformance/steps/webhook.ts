import type { Delivery } from "../../lib/client/webhook_receiver.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { Deadline } from "../../lib/net/deadline.ts";
import type { Location } from "../loader/source.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { attempt, check, fail, holds } from "../assertions/check.ts";
import type { StepContext } from "./context.ts";
import { awaitsMore, checkEvents } from "./events.ts";

/** How long the step waits by default, in milliseconds. */
const DEFAULT_TIMEOUT = 10_000;
/** After this many milliseconds, new notifications no longer extend the wait. */
const MAX_EXTENDED_WAIT = 300_000;

/** Waits for a task's push notifications, counting those that came before the step. */
export async function runWebhook(
  step: StepOf<"expect_webhook"> & { id: string },
  context: StepContext,
  at: Location,
): Promise<void> {
  const place = at.at("expect_webhook");
  const checks = { min_count: 1, ...context.expand(step.expect_webhook, place) };
  const { task_id: taskId, timeout_ms: written, final_event } = checks;
  const { webhooks, profile, timeLimit } = context.target.run;
  // A user's own step may say how long to wait. Any other keeps within the user's `--timeout`.
  const limit = written === undefined || context.builtIn ? timeLimit : Infinity;
  const timeout = Math.min(written ?? DEFAULT_TIMEOUT, limit);
  const urlOf = ({ exchange }: Delivery): string => exchange.request.url;
  const isAtUrl = (delivery: Delivery): boolean =>
    holds(urlOf(delivery), checks.url ?? {}, place.at("url"));
  const wanted = (): Delivery[] => webhooks.about(taskId).filter(isAtUrl);
  const events = (): unknown[] =>
    wanted().map(({ json, event, exchange }) => exchange.version === "0.3" ? event : json);
  // Unlike a stream, a webhook has no end, so wait until the latest event matches `final_event`.
  const incomplete = (): boolean =>
    awaitsMore(events(), checks, place) ||
    Boolean(attempt(() => checkEvents(events(), { min_count: 0, final_event }, place)));

  const { signal } = context.lifetime;
  // An agent may queue its notifications, so in the built-in suite each one restarts the timeout.
  const sliding = profile.waitsForQueuedWebhooks;
  using deadline = new Deadline(timeout, { awaited: "a webhook", signal, sliding });
  const latest = performance.now() + Math.min(MAX_EXTENDED_WAIT, limit - timeout);
  const over = new Promise((resolve) => deadline.signal.addEventListener("abort", resolve));
  while (incomplete() && !deadline.signal.aborted) {
    await Promise.race([webhooks.next(), over]);
    if (performance.now() < latest) deadline.heard();
  }
  signal.throwIfAborted();

  const deliveries = wanted();
  context.exchanges.push(...deliveries.map(({ exchange }) => exchange));
  context.name(step.id, {
    response: events()[0],
    events: events(),
    headers: deliveries[0]?.headers,
    urls: webhooks.about(taskId).map(urlOf),
    taskIds: [...new Set(webhooks.all().filter(isAtUrl).flatMap(({ taskId }) => taskId || []))],
  });
  if (deliveries.length === 0 && incomplete()) {
    const registration = context.exchanges.findLast(({ request }) =>
      request.body?.includes(webhooks.url)
    );
    context.putLast(registration);
    if (context.builtIn) webhooks.skipIfSilent(context.target.endpoint.binding, registration);
    fail(place, `got no notification for the task in ${formatDuration(timeout)}`);
  }
  checkEvents(events(), checks, place);
  for (const { headers, exchange } of deliveries) {
    context.putLast(exchange);
    check(headers, checks.headers, place.at("headers"), ["headers"]);
    check(headers["x-a2a-notification-token"], checks.token, place.at("token"), ["token"]);
  }
}
