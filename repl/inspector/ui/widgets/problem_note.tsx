/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { ComponentChildren, VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView, Problem } from "../../topics.ts";
import { api } from "../api.ts";
import { tab } from "../state.ts";
import { ExchangeLink } from "./exchange_link.tsx";

interface Props {
  problem: Problem | undefined;
  /** Buttons that may put it right. */
  children?: ComponentChildren;
}

/** An error, with the next thing to try and a link to its exchange. */
export function ProblemNote({ problem, children }: Props): VNode | null {
  if (!problem) return null;
  const { message, hint, exchange } = problem;
  return (
    <div class="note bad problem-note" role="alert">
      <p class="problem-message">{message}</p>
      {hint && (
        <p class="muted">{hint.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())}</p>
      )}
      <div class="hstack">
        {children}
        {exchange !== undefined && <ExchangeLink id={exchange} words="Show exchange" />}
      </div>
    </div>
  );
}

/** An error from an agent, with a button for the usual next step. */
export function AgentProblem({ agent, problem }: { agent: AgentView; problem?: Problem }): VNode {
  function diagnose(): void {
    tab.value = "connection";
    // If this fails, the Connection tab's own button says why.
    api.agents[":id"].diagnosis.$post({ param: { id: agent.id } }).catch(() => {});
  }
  return (
    <ProblemNote problem={problem}>
      {problem?.code === "unauthorized" && (
        <button
          type="button"
          class="link"
          onClick={() => tab.value = "connection"}
        >
          Set credentials
        </button>
      )}
      {problem?.code === "unreachable" && (
        <button type="button" class="link" onClick={diagnose}>Diagnose</button>
      )}
    </ProblemNote>
  );
}
