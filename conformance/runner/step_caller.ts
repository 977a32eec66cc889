/** Which binding a step goes over, and as whom. */

import type { CredentialOptions } from "../../lib/auth/credentials.ts";
import { isSecretName } from "../../lib/protocol/secrets.ts";
import type { Agent } from "../../lib/client/agent.ts";
import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import { members } from "../../lib/protocol/json.ts";
import { OPERATIONS } from "../../lib/protocol/operations.ts";
import type { StepOf } from "../loader/step_schema.ts";
import { skip } from "../assertions/check.ts";
import { DECLARE_AUTH } from "./preconditions.ts";
import { BindingState } from "./binding_state.ts";
import { isPluginUrl } from "../../lib/net/plugin_address.ts";

type Calling = StepOf<"send" | "operation" | "raw">;

/** Who makes a step's call. */
export interface Caller {
  target: BindingState;
  agent: Agent;
  /** Whether the step could start work. */
  sends: boolean;
  /** Whether it carries the run's own credentials. */
  own: boolean;
}

const WRONG = "not-a-valid-credential";
const FLAGS = { other: "--other-bearer or --other-api-key", limited: "--limited-bearer" };
/** Everything that a test with a second caller needs, since the flag alone is not enough. */
const HINTS = {
  other:
    `Give one caller's credentials (such as --bearer) and another's (${FLAGS.other}). ${DECLARE_AUTH}`,
  limited:
    `Give your own credentials (such as --bearer), and a valid token with no rights (${FLAGS.limited}). ${DECLARE_AUTH}`,
};

/** Whether a step could start work. A raw request counts if any send method's name appears in it. */
function couldStartWork(step: Calling): boolean {
  if ("send" in step) return true;
  if ("raw" in step) {
    return /message[:/%]|Send\w*Message|tasks\/send/i.test(JSON.stringify(step.raw));
  }
  return step.operation !== "get_agent_card" && OPERATIONS[step.operation].effect === "send";
}

/** Who makes a step's call, in a test that runs on `home`. Skips the test if the step cannot run. */
export function callerFor(step: Calling, home: BindingState): Caller {
  const target = targetFor(step.transport, home);
  const sends = couldStartWork(step);
  const { http, label, relayed } = BINDINGS[target.endpoint.binding];
  if (target.dead) {
    skip(`${label} cannot be reached`, false, "Serve it at the address on the card.");
  }
  if (sends && home.run.options.readOnly) {
    skip("--read-only sends no messages", false, "Leave out --read-only.");
  }
  if ("raw" in step && !http) skip(`${label} has no raw requests`);
  if ("raw" in step && isPluginUrl(target.endpoint.url)) skip("a plugin passes on no raw requests");
  const { credentials = "own" } = step;
  if (relayed && credentials !== "own") {
    skip("every call over SLIM carries our SLIM identity, by which the agent may let it in");
  }
  const agent = target.callers.get(credentials) ??
    target.callers.get("own")!.using(credentialsFor(credentials, target));
  target.callers.set(credentials, agent);
  const overridden = "headers" in step &&
    Object.keys(step.headers ?? {}).some((name) => isSecretName(name));
  const own = "raw" in step ? step.credentials === "own" : credentials === "own" && !overridden;
  return { target, agent, sends, own };
}

function targetFor(transport: Calling["transport"], home: BindingState): BindingState {
  const { run, bindings } = home;
  if (!transport) return home;
  if (transport === "other") {
    // On SLIM we are another caller, from whom the agent may rightly hide our other tasks.
    const { relayed } = BINDINGS[home.endpoint.binding];
    const peers = bindings.tested.filter(({ dead, endpoint: { version, binding } }) =>
      !dead && version === home.endpoint.version && BINDINGS[binding].relayed === relayed
    );
    if (peers.length < 2 && bindings.tested.some((it) => BINDINGS[it.endpoint.binding].relayed)) {
      skip("a caller on SLIM has another identity than on the other bindings");
    }
    if (peers.length < 2) {
      skip(
        "the run has no second binding",
        false,
        offersSeveral(run.agent) ? "Leave out --transport." : undefined,
      );
    }
    return peers[(peers.indexOf(home) + 1) % peers.length];
  }
  if (!run.agent.endpoints.some(({ binding }) => binding === transport)) {
    skip(`the card does not offer ${BINDINGS[transport].label}`);
  }
  return bindings.all.get(transport) ?? new BindingState(run, transport, bindings);
}

function offersSeveral({ endpoints }: Agent): boolean {
  return new Set(endpoints.map(({ binding }) => binding)).size > 1;
}

function credentialsFor(who: Calling["credentials"], { run }: BindingState): CredentialOptions {
  const { options: own, site } = run.agent.connection;
  const headers = Object.entries(own.headers ?? {});
  const secret = headers.filter(([name]) => isSecretName(name));
  const recognised = own.bearer || own.basic || own.apiKey || own.auth || own.awsSigv4 ||
    secret.length > 0;
  // With no recognised credential, any custom header may be the secret, so all are left out.
  const harmless = Object.fromEntries(
    headers.filter(([name]) => recognised && !isSecretName(name)),
  );
  const nobody = {
    bearer: undefined,
    basic: undefined,
    apiKey: undefined,
    auth: undefined,
    awsSigv4: undefined,
  };
  if (who === "other" || who === "limited") {
    const theirs = run.options[who] ??
      skip(`no ${who} caller was given by ${FLAGS[who]}`, false, HINTS[who]);
    const isOurs = Object.values(theirs).some(Boolean) &&
      Object.entries(theirs).every(([key, value]) => !value || value === members(own)[key]);
    if (isOurs) skip(`the ${who} caller's credentials are your own`, false, HINTS[who]);
    return { ...nobody, headers: harmless, ...theirs };
  }
  if (site.options.cert) skip("the client certificate cannot be left out of a single call");
  if (who === "none") return { ...nobody, headers: harmless };
  return {
    ...nobody,
    headers: { ...harmless, ...Object.fromEntries(secret.map(([name]) => [name, WRONG])) },
    basic: own.basic && `nobody:${WRONG}`,
    apiKey: own.apiKey && WRONG,
    bearer: own.bearer || own.auth || !recognised ? WRONG : undefined,
    awsSigv4: own.awsSigv4 && { ...own.awsSigv4, secretAccessKey: WRONG },
  };
}
