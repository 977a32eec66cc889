/** Finds out, with calls that change nothing, whether an agent lets a caller in. */
import { traitsOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import { isSecretName } from "../../protocol/secrets.ts";
import type { AgentCard } from "../../protocol/types.ts";
import { Wire } from "../../wire/wire.ts";
import { Agent } from "../agent.ts";
import { Connection } from "../calls/connection.ts";
import { askForUnknownTask } from "./probe.ts";

/** The statuses that say nothing about the caller. */
const BUSY = [408, 429, 502, 503, 504];

/** How an agent treats a caller that it does not refuse. */
export interface Access {
  /**
   * `accepted`: it refuses a call without the credentials, and answers it with them. `unchecked`: it
   * answers either way. `open`: there are no credentials, and it wants none.
   */
  verdict: "accepted" | "unchecked" | "open";
  /** The reason for the verdict. */
  detail: string;
  extendedCard?: AgentCard;
}

/** Whether an error is the agent's, or its gateway's, refusal of the caller. */
export function isRefusal(error: unknown): error is A2ashError {
  return error instanceof A2ashError && error.code === "unauthorized";
}

/**
 * Makes sure that an A2A agent answers this caller. "No such task" is the answer that is hoped for.
 *
 * @throws {A2ashError} If the answer is a refusal, or does not come from an A2A agent.
 */
export async function probe(agent: Agent): Promise<void> {
  const { signal } = agent.connection.site.options;
  try {
    await askForUnknownTask(agent, signal);
  } catch (error) {
    const { wire, code, exchange } = error instanceof A2ashError ? error : {};
    if (code !== "agent" || !wire) throw error;
    if (wire.name === "VersionNotSupportedError" || wire.name === "MethodNotFoundError") {
      throw error;
    }
    // An A2A error, a JSON-RPC error or a 404 about a task is an agent's. A bare 404 is any server's.
    const rpc = traitsOf(exchange?.binding).envelope && wire.code !== wire.status;
    if (!wire.name && !rpc && !(wire.status === 404 && /\btask\b/i.test(wire.message))) throw error;
  }
}

/**
 * Tells credentials that are accepted from ones that are never checked, by calling without them too.
 *
 * @throws {A2ashError} If they are refused or missing, or the agent cannot be asked.
 */
export async function checkAccess(agent: Agent): Promise<Access> {
  const { credentials, site } = agent.connection;
  const { signal } = site.options;
  await probe(agent);
  if (!credentials.any) {
    // An agent on SLIM answers only callers whose identity it has verified.
    return traitsOf(agent.endpoint.binding).relayed
      ? { verdict: "accepted", detail: "the agent verified our SLIM identity" }
      : { verdict: "open", detail: "the agent answers without credentials" };
  }
  const extendedCard = agent.card.capabilities.extendedAgentCard
    ? await agent.extendedCard({ signal }).catch((error) =>
      isRefusal(error) ? Promise.reject(error) : undefined
    )
    : undefined;

  await using anonymous = withoutCredentials(agent);
  // A server that wants a client certificate may just hang up.
  const shutOut = (error: unknown): boolean =>
    isRefusal(error) ||
    (Boolean(site.options.cert) && error instanceof A2ashError && error.code === "unreachable");
  const refuses = (call: Promise<unknown>): Promise<boolean> => call.then(() => false, shutOut);
  const failure: unknown = await probe(anonymous).catch((error) => error);
  // Some gateways turn a stranger away with another status than 401, such as 404 or 500.
  if (failure instanceof A2ashError && !shutOut(failure)) {
    const status = failure.wire?.status ?? 0;
    // The call also lacked the headers that are no credentials, and a gateway may route by one.
    const lacksMore = Object.entries(site.options.headers ?? {}).some((it) => !isSecretName(...it));
    if (status >= 400 && !BUSY.includes(status) && !lacksMore) {
      const detail = `without them, a call gets HTTP ${status} and no answer from the agent`;
      return { verdict: "accepted", detail, extendedCard };
    }
    failure.message =
      `Cannot tell if the credentials are checked. Without them: ${failure.message}`;
  }
  if (failure && !shutOut(failure)) throw failure;
  const guarded = failure
    ? "a call"
    : extendedCard && await refuses(anonymous.extendedCard({ signal })) && "its extended card";
  return guarded
    ? { verdict: "accepted", detail: `without them, the agent refuses ${guarded}`, extendedCard }
    : { verdict: "unchecked", detail: "the agent answers without them too", extendedCard };
}

function withoutCredentials({ connection, log, session }: Agent): Agent {
  const { site, endpoint } = connection;
  const { caCert, insecure, timeout, extensions, signal, slim } = site.options;
  const maxSize = site.options.maxSize ?? session.limits.responseSize;
  const { url, binding: transport, version, tenant } = endpoint;
  const options = { endpoint: url, transport, version, tenant, timeout, extensions, signal, slim };
  // A plugin or a SLIM node is reached in the same way by every caller.
  if (!url.startsWith("http")) return new Agent(new Connection(site, options, connection));
  const wire = new Wire({ log, maxSize, network: session.network.withTls({ caCert, insecure }) });
  return new Agent(new Connection({ ...site, wire, options }, options));
}
