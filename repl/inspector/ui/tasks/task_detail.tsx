/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import { parseState, phaseOf } from "../../../../lib/protocol/states.ts";
import type { AgentView, TaskView } from "../../topics.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { Answer } from "../chat/turn.tsx";
import { topic } from "../feed.ts";
import { Parts } from "../parts/parts.tsx";
import { shownTask, tab } from "../state.ts";
import { Facts, Fold, StateBadge, useFocus } from "../widgets/controls.tsx";
import { ExchangeLink } from "../widgets/exchange_link.tsx";
import { Icon, IconButton } from "../widgets/icon.tsx";
import { AgentProblem } from "../widgets/problem_note.tsx";
import { timeOf } from "../words.ts";
import { Notifications } from "./notifications.tsx";
import { PushConfigs } from "./push_configs.tsx";

/** One task: its state, its artifacts, its history and its push configs. */
export function TaskDetail({ agent, taskId }: { agent: AgentView; taskId: string }): VNode {
  const param = { id: agent.id };
  const json = { taskId };
  const chat = api.chat[":id"];
  const action = useAction();
  const readings = useSignal(0);
  const back = useFocus<HTMLButtonElement>();
  const live = [...topic("turns").value.values()]
    .findLast((turn) =>
      turn.agent === agent.id && turn.taskId === taskId && turn.status === "running"
    );
  const { value: task, problem } = useLoaded(
    () => api.tasks[":id"].task.$get({ param, query: { taskId } }),
    [readings.value, agent.revision, live?.id],
  );
  const phase = task && phaseOf(parseState(task.state));

  const button = (label: string, work: () => Promise<unknown>): VNode => (
    <button
      type="button"
      class="button"
      onClick={() => action.run(work)}
    >
      {label}
    </button>
  );

  return (
    <>
      <div class="top-bar toolbar">
        <button
          ref={back}
          type="button"
          class="button quiet"
          onClick={() => shownTask(agent.id).value = undefined}
        >
          <Icon name="back" />All tasks
        </button>
        <span class="grow" />
        {phase === "running" && !live &&
          button("Subscribe", () => chat.subscription.$post({ param, json }))}
        {phase && phase !== "ended" && !live &&
          button("Cancel task", () =>
            chat.cancel.$post({ param, json }).then(() => readings.value++))}
        {phase && phase !== "running" &&
          button("Continue in chat", () =>
            chat.task.$put({ param, json }).then(() =>
              tab.value = "chat"
            ))}
        <IconButton
          icon="refresh"
          label="Refresh"
          onClick={() =>
            readings.value++}
        />
      </div>
      <div class="scroll" tabIndex={0}>
        <div class="sheet">
          <section class="vstack">
            <h2 class="hstack">
              Task <code>{taskId}</code>
              {task && !live && <StateBadge state={task.state} />}
            </h2>
            <AgentProblem agent={agent} problem={action.problem.value ?? problem} />
            {task && <Overview agent={agent} task={task} />}
          </section>
          {live && (
            <section class="vstack tight">
              <h3>Live</h3>
              <Answer agent={agent} turn={live} />
            </section>
          )}
          {task && <Contents agent={agent} task={task} />}
          {task && agent.canPush && <PushConfigs agent={agent} taskId={taskId} />}
          {task && <Notifications agent={agent} taskId={taskId} />}
        </div>
      </div>
    </>
  );
}

function Overview({ agent, task }: { agent: AgentView; task: TaskView }): VNode {
  const { contextId, updated, status, exchange } = task;
  return (
    <Facts
      rows={{
        Context: contextId && <code>{contextId}</code>,
        Changed: updated && timeOf(updated),
        Status: status.length > 0 && <Parts agent={agent} parts={status} />,
        Exchange: exchange && <ExchangeLink id={exchange} />,
      }}
    />
  );
}

function Contents({ agent, task }: { agent: AgentView; task: TaskView }): VNode {
  const { artifacts, history, omitted, json } = task;
  const row = (label: string, key: number, content: VNode): VNode => (
    <li key={key}>
      <span class="clipped muted" title={label}>{label}</span>
      <div class="vstack tight">{content}</div>
    </li>
  );
  return (
    <>
      {artifacts.length > 0 && (
        <section class="vstack tight">
          <h3>Artifacts</h3>
          <ol class="entries">
            {artifacts.map(({ name, parts }, index) =>
              row(name, index, <Parts agent={agent} parts={parts} />)
            )}
          </ol>
        </section>
      )}
      <section class="vstack tight">
        <h3>History</h3>
        {history.length === 0 && <p class="muted">The agent gave none.</p>}
        <ol class="entries">
          {history.map(({ fromUser, parts }, index) =>
            row(
              fromUser ? "User" : "Agent",
              index,
              <Parts agent={agent} parts={parts} plain={fromUser} />,
            )
          )}
        </ol>
        {omitted > 0 && <p class="muted">{omitted} more artifacts and messages are in the JSON.</p>}
        <Fold summary="The task as JSON">{() => <Parts agent={agent} parts={[json]} />}</Fold>
      </section>
    </>
  );
}
