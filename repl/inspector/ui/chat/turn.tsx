/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { counted } from "../../../../lib/view/browser/dom.ts";
import { useMemo, type VNode } from "../../../../lib/deps/preact.ts";
import { formatDuration } from "../../../../lib/protocol/units.ts";
import type { AgentView, TurnView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { Parts } from "../parts/parts.tsx";
import { showExchange, showTask } from "../state.ts";
import { StateBadge } from "../widgets/controls.tsx";
import { FindingNote } from "../widgets/findings.tsx";
import { AgentProblem } from "../widgets/problem_note.tsx";
import { shortId } from "../words.ts";
import { Steps } from "./steps.tsx";

interface Props {
  agent: AgentView;
  turn: TurnView;
}

/** A message and its answer. It is drawn again only when it or its agent has changed. */
export function Turn({ agent, turn }: Props): VNode {
  return useMemo(() => (
    <article class="turn" aria-busy={turn.status === "running"}>
      {turn.sent && (
        <div class="sent vstack tight">
          <Parts agent={agent} parts={turn.sent} plain />
        </div>
      )}
      <Answer agent={agent} turn={turn} />
    </article>
  ), [agent, turn]);
}

/** What came of a message: the answer, the steps that led to it, and what can be done next. */
export function Answer({ agent, turn }: Props): VNode {
  const { status, state, answer, note, steps, approvals, findings, problem, taskId } = turn;
  const action = useAction();
  const routes = api.chat[":id"];
  const param = { id: agent.id };
  const button = (label: string, work: () => Promise<unknown>, kind = "small-button"): VNode => (
    <button type="button" class={`button ${kind}`} onClick={() => action.run(work)}>{label}</button>
  );
  const decide = (approved: boolean) => (): Promise<unknown> =>
    routes.approval.$post({ param, json: { approved, stream: turn.streamed } });

  const running = status === "running";
  const working = turn.latest && (state === "submitted" || state === "working");
  const waiting = turn.latest && (state === "input-required" || state === "auth-required");
  const asking = waiting && !running && taskId === agent.waitingTaskId;
  return (
    <div class="answer vstack tight">
      <Parts agent={agent} parts={answer} forms={asking || (turn.latest && !taskId)} />
      {note && <p class="prose muted">{note}</p>}
      {approvals.map(({ name, args }, index) => (
        <p key={index} class="note warn">
          It asks to run <b>{name}</b> <code>{args}</code>
        </p>
      ))}
      {asking && approvals.length > 0 && (
        <div class="hstack">
          {button("Approve", decide(true), "primary")}
          {button("Deny", decide(false), "")}
        </div>
      )}
      {steps.length > 0 && <Steps steps={steps} live={running} />}
      <AgentProblem agent={agent} problem={action.problem.value ?? problem} />
      {findings.map((finding, index) => (
        <FindingNote
          key={index}
          finding={finding}
          link={finding.exchange
            ? [`Exchange #${finding.exchange}`, () => showExchange(finding.exchange!)]
            : undefined}
        />
      ))}
      <div class="hstack meta small muted">
        {running && <span class="dot busy pulse" />}
        {state ? <StateBadge state={state} /> : running && "Waiting for the agent"}
        {status === "stopped" && <span>Stopped</span>}
        <Details turn={turn} />
        {running && button("Stop", () => routes.stop.$post({ param, json: { turn: turn.id } }))}
        {taskId && working && !running &&
          button("Follow", () => routes.subscription.$post({ param, json: { taskId } }))}
        {taskId && (working || waiting) &&
          button("Cancel task", () => routes.cancel.$post({ param, json: { taskId } }))}
      </div>
    </div>
  );
}

function Details({ turn }: { turn: TurnView }): VNode {
  const { taskId, duration, tokens, via, exchanges, status } = turn;
  return (
    <>
      {taskId && (
        <button type="button" class="link" title={taskId} onClick={() => showTask(taskId)}>
          task {shortId(taskId)}
        </button>
      )}
      {status !== "running" && duration !== undefined && <span>{formatDuration(duration)}</span>}
      {tokens !== undefined && <span>{counted(tokens, "token")}</span>}
      <span>{via}</span>
      {exchanges.map((id) => (
        <button
          key={id}
          type="button"
          class="link"
          title={`Show exchange #${id} in the traffic`}
          onClick={() => showExchange(id)}
        >
          #{id}
        </button>
      ))}
    </>
  );
}
