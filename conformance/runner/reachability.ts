/** Tells an agent that cannot be tested from one that fails its tests. */

import { askForUnknownTask } from "../../lib/client/diagnosis/probe.ts";
import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import type { BindingState } from "./binding_state.ts";

/** Reads a task that does not exist, so that an unreachable interface is one failure, not a hundred. */
export async function probe(target: BindingState): Promise<void> {
  const { signal } = target.run;
  const own = target.callers.get("own");
  try {
    if (own) await askForUnknownTask(own, signal);
    target.answered = true;
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof A2ashError)) throw error;
    // A 403 may only hide whether the task exists. The sends will show if our credentials are bad.
    const refused = error.code === "unauthorized" && error.wire?.status !== 403;
    if (refused || error.code === "unreachable" || error.code === "timeout") target.dead = error;
    if (refused && !error.wire) throw error;
    await checkGateway(target, error);
    target.learn(false, error, true);
  }
  const { binding, version } = target.endpoint;
  if (!target.dead && BINDINGS[binding].routes && version === "1.0") {
    await chooseRequestType(target);
  }
}

/** A 502, 503 or 504 that names no A2A error. With `Retry-After` it may only limit our rate. */
function isGatewayError(error: unknown): boolean {
  if (!(error instanceof A2ashError) || !error.wire || error.wire.name) return false;
  return [502, 503, 504].includes(error.wire.status) &&
    !error.exchange?.response?.headers["retry-after"];
}

/**
 * Marks an interface as dead if it has accepted no message, and a gateway answers for it. A second
 * operation is tried, since an agent that gives such an `error` for only one can be tested.
 */
export async function checkGateway(target: BindingState, error?: A2ashError): Promise<void> {
  if (!error || !isGatewayError(error) || target.accepted || target.dead) return;
  const isDown = await target.callers.get("own")!
    .call("cancel_task", { id: crypto.randomUUID() }, { signal: target.run.options.signal })
    .then(() => false, isGatewayError);
  if (!isDown) return;
  const { message, wire, exchange } = error;
  const hint = "a gateway answers, but not the agent behind it; if it is starting, use --wait-for";
  target.dead = new A2ashError("unreachable", message, { hint, wire, exchange });
}

/**
 * An agent need not take application/a2a+json (A2A §11.1), and many that do not fail in unclear
 * ways. So the tests send plain JSON, unless the agent refuses that.
 */
async function chooseRequestType(target: BindingState): Promise<void> {
  const { connection } = target.callers.get("own")!;
  using deadline = connection.deadline("cancel_task", { signal: target.run.signal });
  const headers = { "content-type": "application/json" };
  const reply = await connection.open("cancel_task", { id: crypto.randomUUID() }, {
    deadline,
    headers,
  })
    .catch(() => undefined);
  reply?.close();
  if (reply?.status !== 415) target.requestType = headers["content-type"];
}

/**
 * Stops a run whose results would say nothing about the agent.
 *
 * @throws {A2ashError} If no interface answered, or the credentials got no message through.
 */
export function checkAccess(tested: readonly BindingState[]): void {
  if (tested.every(({ dead }) => dead)) throw tested[0].dead;
  if (tested.some(({ accepted }) => accepted)) return;
  const refusal = tested.find(({ rejection }) => rejection?.code === "unauthorized")?.rejection;
  if (refusal) throw refusal;
  if (tested.some(({ answered }) => answered)) return;
  const trouble = tested.map(({ firstError }) => firstError)
    .find((error) => error?.code === "unreachable" || error?.code === "unauthorized");
  if (trouble) throw trouble;
}
