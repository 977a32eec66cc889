import { networkFailure } from "../../net/network_errors.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Failure, Identity, Setup } from "./messages.ts";

/** The node drops such a reply without telling either side. */
export const LARGE_REPLY_HINT = "on SLIM, a reply of over 4 MB never arrives";

/** What to check when an agent may have ignored us for our identity. */
const IDENTITY_HINTS: Record<Identity["kind"], [problem: string, flags: string]> = {
  secret: ["it has another secret", "--slim-secret"],
  jwt: ["our keys do not verify each other", "the --slim-jwt flags"],
  spire: ["it does not accept our SPIRE identity", "--spire-jwt-audience"],
};

/** The error for a call to `agent` that got no answer, with its cause and what to try. */
export function failureError({ at, detail }: Failure, agent: string[], setup: Setup): A2ashError {
  // The library gives a chain of causes, one on each line, the most specific last.
  const cause = detail.trim().split("\n").at(-1)!.replace(/^\s*-> /, "");
  const where = `${agent.join("/")} through the SLIM node ${setup.node}`;
  const [problem, flags] = IDENTITY_HINTS[setup.identity.kind];
  switch (at) {
    case "library":
      return new A2ashError("usage", `Cannot load SLIM's library: ${cause}`, {
        hint: "on Linux it needs glibc; elsewhere, try the plugin a2a-transport-slimrpc",
      });
    case "identity":
      return new A2ashError("unauthorized", `Cannot get a SLIM identity: ${cause}`, {
        hint: setup.identity.kind === "spire" ? "check --spire-socket-path" : `check ${flags}`,
      });
    case "node":
      return nodeError(detail, cause, setup);
    case "absent":
      // An agent ignores a caller that it cannot verify, so these two cannot be told apart.
      return new A2ashError(
        "unreachable",
        `Cannot reach ${where}: no agent there has that name, or ${problem}`,
        { hint: `check the name, that the agent is connected to this node, and ${flags}` },
      );
    case "gone":
      return new A2ashError("unreachable", `Cannot reach ${where}: it has stopped answering`, {
        hint: "look at the agent's log; what was sent may have reached it",
      });
    case "session":
      return new A2ashError("unreachable", `Cannot finish the call to ${where}: ${cause}`, {
        hint: /handshake/.test(cause)
          ? `the agent is there, so perhaps ${problem}: check ${flags}`
          : `the agent is there, but may have restarted; ${LARGE_REPLY_HINT}`,
      });
  }
}

function nodeError(detail: string, cause: string, { node }: Setup): A2ashError {
  const subject = `the SLIM node ${node}`;
  if (/negotiation/.test(detail)) {
    return new A2ashError("unreachable", `Cannot reach ${subject}: it does not speak SLIM 2`, {
      hint: "check the scheme and port of --slim-endpoint. A node of SLIM 1 must be upgraded",
    });
  }
  const known = networkFailure(new Error(detail, { cause: new Error(cause) }), subject, false);
  const error = known as A2ashError;
  error.hint = error.hint?.replace("the agent", "the node") ?? "check --slim-endpoint";
  return error;
}
