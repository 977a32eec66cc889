/** Reaches an agent one step at a time, to tell which step fails. It starts no task. */
import { bindingOf, BINDINGS, type Endpoint, traitsOf } from "../../protocol/endpoint.ts";
import { A2ashError } from "../../protocol/error.ts";
import { checkPem } from "../../net/pem.ts";
import { contextOf } from "../session/context.ts";
import { checkAccess, isRefusal, probe } from "./access.ts";
import {
  directEndpoint,
  isAddress,
  locate,
  type LocatedAgent,
  type Target,
} from "../discovery/locate.ts";
import { Agent } from "../agent.ts";
import { Connection } from "../calls/connection.ts";
import { reachHost } from "./host.ts";
import { chooseEndpoint, endpointsOf, endpointUrl } from "../discovery/choose_endpoint.ts";
import type { ConnectOptions } from "../options.ts";
import type { DiagnosisStep, RunStep, StepReport } from "./step.ts";
import { startPluginIfNeeded } from "../connect.ts";
import { nodeUrl } from "../../net/slim_address.ts";
import { withSlimTarget } from "../discovery/slim.ts";

/** The default limit on a step. It is short, since no step starts a task. */
const STEP_TIMEOUT = 10_000;

/**
 * Takes the steps in order, as far as failures allow, and calls `report` as each one ends.
 *
 * @throws {A2ashError} Only if the options are wrong.
 */
export async function diagnose(
  target: Target | undefined,
  given: ConnectOptions,
  report: (step: DiagnosisStep) => void,
): Promise<void> {
  const session = contextOf(given);
  const options = {
    ...withSlimTarget(target, given),
    session,
    timeout: given.timeout ?? STEP_TIMEOUT,
  };
  const run: RunStep = async (step, subject, work) => {
    const started = performance.now();
    const outcome = await work().catch((error): Omit<DiagnosisStep, "step" | "duration"> => {
      if (!(error instanceof A2ashError) || error.code === "usage") throw error;
      return { status: "failed", detail: subject, error };
    });
    const told = typeof outcome === "string" ? { status: "ok" as const, detail: outcome } : outcome;
    report({ step, ...told, duration: performance.now() - started });
    return told.status !== "failed";
  };

  checkPem(options);
  const address = isAddress(target) ? String(target).trim() : directEndpoint(options);
  if (address && !await reachHost(session.network, endpointUrl(address), options, run)) return;
  let site: LocatedAgent | undefined;
  await run("card", "", async () => describeCard(site = await locate(target, options)));
  if (!site) return;
  try {
    await reachInterfaces(site, run);
  } finally {
    await site.wire.close();
  }
}

function describeCard({ found }: LocatedAgent): StepReport {
  if (!found) return { status: "skipped", detail: "only an endpoint was given" };
  const { card, exchange, findings } = found;
  const detail = `${card.name || "no name"}${exchange ? `, at ${exchange.request.url}` : ""}`;
  if (findings.length === 0) return detail;
  return { status: "warning", detail: `${detail}; a2ash card validate shows its faults` };
}

async function reachInterfaces(site: LocatedAgent, run: RunStep): Promise<void> {
  const { found, options } = site;
  let chosen: Endpoint | undefined;
  await run("version", "", async () => {
    await startPluginIfNeeded(site);
    chosen = chooseEndpoint(found, options);
    const why = options.version ? "as asked" : found ? "as the card prefers" : "by default";
    return `A2A ${chosen.version} over ${BINDINGS[chosen.binding].label}, ${why}`;
  });
  if (!chosen) return;

  let reached: Agent | undefined;
  let nodeAnswers: boolean | undefined;
  for (const { subject, agent, relayed } of interfacesToTry(site, chosen)) {
    if (agent && relayed && !(nodeAnswers ??= await reachNode(site, run))) continue;
    await run("interface", subject, async () => {
      const obstacle = relayed ? "it needs --slim-endpoint" : "a2ash cannot speak to it";
      if (!agent) return { status: "skipped", detail: `${subject}: ${obstacle}` };
      const caller = agent();
      const { version } = caller.endpoint;
      const refused = await probe(caller).then(() => false, (error) => {
        if (isRefusal(error) && error.wire) return true;
        if (error instanceof A2ashError && error.wire && error.wire.status !== 404) {
          error.hint ??= "this only asked for a task; a2ash send shows whether messages are served";
        }
        throw error;
      });
      reached ??= caller;
      if (caller.endpoint.version === version) {
        return subject + (refused ? ", wants credentials" : "");
      }
      return {
        status: "warning",
        detail: `${subject}, but it speaks only ${caller.endpoint.version}`,
      };
    });
  }
  await run("auth", "", async () => {
    if (!reached) return { status: "skipped", detail: "no interface answered" };
    const { verdict, detail } = await checkAccess(reached);
    if (verdict === "unchecked") return { status: "warning", detail: `never checked: ${detail}` };
    return verdict === "accepted" ? `accepted: ${detail}` : detail;
  });
}

/** The steps up to TLS, for the SLIM node. */
async function reachNode({ session, options }: LocatedAgent, run: RunStep): Promise<boolean> {
  const { endpoint, tlsSkipVerify } = options.slim ?? {};
  if (!endpoint) return true;
  session.require("programs", "use SLIM");
  const tls = { ...options, insecure: options.insecure || tlsSkipVerify };
  const runOnNode: RunStep = (step, subject, work) =>
    run(step, `SLIM node: ${subject}`, async () => {
      const told = await work();
      if (typeof told === "string") return `SLIM node: ${told}`;
      return { ...told, detail: `SLIM node: ${told.detail}` };
    });
  return await reachHost(session.network, nodeUrl(endpoint), tls, runOnNode);
}

/** The interfaces to try. `agent` makes a client for just that interface, if a2ash can speak to it. */
function interfacesToTry(
  site: LocatedAgent,
  chosen: Endpoint,
): { subject: string; relayed: boolean; agent?: () => Agent }[] {
  const { found, options } = site;
  const label = ({ binding, version, url }: Endpoint): string =>
    `${BINDINGS[binding].label} ${version} at ${url}`;
  if (!found || options.endpoint) {
    const { relayed } = BINDINGS[chosen.binding];
    return [{
      subject: label(chosen),
      relayed,
      agent: () => new Agent(new Connection(site, options)),
    }];
  }
  const wanted = [options.transport ?? []].flat();
  return found.card.supportedInterfaces.flatMap((entry) => {
    const alone = { ...found, card: { ...found.card, supportedInterfaces: [entry] } };
    const [endpoint] = endpointsOf(alone, options);
    if (wanted.length > 0 && !wanted.includes(bindingOf(entry.protocolBinding)!)) return [];
    const { relayed } = traitsOf(bindingOf(entry.protocolBinding));
    if (!endpoint) {
      return [{
        subject: `${entry.protocolBinding} ${entry.protocolVersion} at ${entry.url}`,
        relayed,
      }];
    }
    const pinned = { ...endpoint, version: options.version ?? endpoint.version };
    const offered = endpointsOf(found, options).some(({ version }) => version === options.version);
    if (offered && endpoint.version !== options.version) return [];
    return [{
      subject: label(pinned),
      relayed,
      agent: () => new Agent(new Connection({ ...site, found: alone }, options)),
    }];
  });
}
