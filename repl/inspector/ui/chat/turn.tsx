/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { counted } from "../../../../lib/view/browser/dom.ts";
import { useMemo, useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import { formatDuration } from "../../../../lib/protocol/units.ts";
import { faultsIn } from "../../faults.ts";
import type { AgentView, TurnView } from "../../topics.ts";
import { api, useAction } from "../api.ts";
import { Parts } from "../parts/parts.tsx";
import { showExchange, showTask } from "../state.ts";
import { StateBadge } from "../widgets/controls.tsx";
import { ExchangeLink } from "../widgets/exchange_link.tsx";
import { FaultCount, FindingNote } from "../widgets/findings.tsx";
import { AgentProblem, ProblemNote } from "../widgets/problem_note.tsx";
import { shortId } from "../words.ts";
import { answerFormsOf, draftOf, focusComposer } from "./draft.ts";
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
  const { status, state, answer, note, steps, approvals, findings, problem, taskId, latest } = turn;
  const action = useAction();
  const toggled = useSignal<boolean>();
  const routes = api.chat[":id"];
  const param = { id: agent.id };
  const button = (label: string, work: () => Promise<unknown>): VNode => (
    <button
      type="button"
      class="button small-button"
      onClick={() => action.run(work)}
    >
      {label}
    </button>
  );

  const typed = turn.sent?.[0];
  function reuse(text: string): void {
    draftOf(agent).text.value += text;
    focusComposer();
  }

  const running = status === "running";
  const working = latest && (state === "submitted" || state === "working");
  const waiting = latest && (state === "input-required" || state === "auth-required");
  const isNext = state === "message"
    ? turn.contextId === agent.contextId
    : taskId === agent.waitingTaskId;
  const answerable = latest && !running && isNext;
  const isEmpty = status === "done" && !turn.outdated && answer.length === 0 && !note &&
    (state === "completed" || state === "message") && approvals.length === 0;
  // A fault that repeats in every answer is spelled out once.
  const showsFindings = toggled.value ?? turn.hasNewFault ?? false;
  return (
    <div class="answer vstack tight">
      <Parts
        agent={agent}
        parts={answer}
        formKey={answerable ? answerFormsOf(agent) + turn.id : undefined}
      />
      {isEmpty && <p class="muted">The answer is empty.</p>}
      {note && <p class="prose muted">{note}</p>}
      {approvals.length > 0 && <Approval agent={agent} turn={turn} open={answerable} />}
      {steps.length > 0 && <Steps turn={turn} />}
      <AgentProblem agent={agent} problem={action.problem.value ?? problem} />
      <div class="hstack meta small muted">
        {running && <span class="dot busy pulse" />}
        {state ? <StateBadge state={state} /> : running && "Waiting for the agent"}
        {status === "stopped" && <span>Stopped</span>}
        {findings.length > 0 && (
          <button
            type="button"
            class="link"
            aria-expanded={showsFindings}
            onClick={() => toggled.value = !showsFindings}
          >
            <FaultCount {...faultsIn(findings)} />
          </button>
        )}
        <Details turn={turn} />
        {running && button("Stop", () => routes.stop.$post({ param, json: { turn: turn.id } }))}
        {taskId && working && !running &&
          button("Follow", () => routes.subscription.$post({ param, json: { taskId } }))}
        {taskId && latest && turn.outdated && !working && state !== "canceled" &&
          button("Get the answer", () => routes.task.$put({ param, json: { taskId } }))}
        {problem && typed?.kind === "text" && !typed.whole && (
          <button
            type="button"
            class="button small-button"
            onClick={() => reuse(typed.text)}
          >
            Reuse the text
          </button>
        )}
        {taskId && (working || waiting) &&
          button("Cancel task", () => routes.cancel.$post({ param, json: { taskId } }))}
      </div>
      {showsFindings && findings.map(({ exchange, ...finding }, index) => (
        <FindingNote
          key={index}
          finding={finding}
          link={exchange ? [`Exchange #${exchange}`, () => showExchange(exchange)] : undefined}
        />
      ))}
    </div>
  );
}

/** What the agent wants approved and, while the question is open, the two answers. */
function Approval(
  { agent, turn: { approvals, streamed }, open }: Props & { open: boolean },
): VNode {
  const action = useAction();
  function decide(approved: boolean): void {
    const json = { id: approvals[0].id, approved, stream: streamed };
    action.run(() => api.chat[":id"].approval.$post({ param: { id: agent.id }, json }));
    focusComposer();
  }
  return (
    <div class={`note approval vstack tight ${open ? "warn" : "muted"}`}>
      {approvals.map(({ id, name, args, question }) => (
        <div key={id}>
          <p>
            Approve <strong>{name ?? "this"}</strong> <code>{args}</code>?
          </p>
          {question && <p class="prose small muted">{question}</p>}
        </div>
      ))}
      {open && (
        <div class="hstack">
          <button type="button" class="button primary" onClick={() => decide(true)}>Approve</button>
          <button type="button" class="button" onClick={() => decide(false)}>Deny</button>
        </div>
      )}
      <ProblemNote problem={action.problem.value} />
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
      <span class="via">{via}</span>
      {exchanges.map((id) => <ExchangeLink key={id} id={id} />)}
    </>
  );
}
