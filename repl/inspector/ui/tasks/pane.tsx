/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { counted } from "../../../../lib/view/browser/dom.ts";
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import { STATES } from "../../../../lib/protocol/states.ts";
import type { AgentView, TaskRow } from "../../topics.ts";
import { api, useLoaded } from "../api.ts";
import { persistent, shownTask, showTask } from "../state.ts";
import { StateBadge } from "../widgets/controls.tsx";
import { submitting } from "../widgets/forms.ts";
import { IconButton } from "../widgets/icon.tsx";
import { AgentProblem } from "../widgets/problem_note.tsx";
import { shortId, timeOf } from "../words.ts";
import { Notifications } from "./notifications.tsx";
import { TaskDetail } from "./task_detail.tsx";

const STATE_NAMES = [...STATES.values()].slice(1).map(({ name }) => name);
/** The choices of how recently a task has changed, in minutes. */
const AGES = { 5: "Last 5 minutes", 60: "Last hour", 1440: "Last day" };

/** The agent's tasks: the list, or one of them in full. */
export function TasksPane({ agent }: { agent: AgentView }): VNode {
  const taskId = shownTask(agent.id).value;
  return taskId
    ? <TaskDetail key={taskId} agent={agent} taskId={taskId} />
    : <TaskList agent={agent} />;
}

function TaskList({ agent }: { agent: AgentView }): VNode {
  const filter = persistent(`${agent.id}/filter`, { state: "", contextId: "", age: "" });
  /** The token of each page up to the one that is shown. The first page has none. */
  const pages = useSignal([""]);
  const { state, contextId, age } = filter.value;
  const { value: page, problem, loading } = useLoaded(() => {
    const since = age && new Date(Date.now() - Number(age) * 60_000).toISOString();
    const query = { state, contextId, since, pageToken: pages.value.at(-1)! };
    return api.tasks[":id"].$get({ param: { id: agent.id }, query });
  }, [pages.value, agent.revision]);

  const change = (name: string) => ({ currentTarget }: Event): void => {
    filter.value = { ...filter.value, [name]: (currentTarget as HTMLInputElement).value.trim() };
    pages.value = [""];
  };

  return (
    <>
      <div class="top-bar toolbar">
        <select class="field" aria-label="State" value={state} onChange={change("state")}>
          <option value="">Any state</option>
          {STATE_NAMES.map((name) => <option key={name}>{name}</option>)}
        </select>
        <select class="field" aria-label="Changed" value={age} onChange={change("age")}>
          <option value="">Any time</option>
          {Object.entries(AGES).map(([key, label]) => <option key={key} value={key}>{label}
          </option>)}
        </select>
        <input
          class="field grow"
          type="text"
          aria-label="Context id"
          placeholder="Context id"
          defaultValue={contextId}
          onChange={change("contextId")}
        />
        <form class="grow" onSubmit={submitting(({ taskId }) => showTask(taskId.trim()))}>
          <input
            class="field"
            type="text"
            name="taskId"
            aria-label="Get a task by its id"
            placeholder="Get a task by id"
          />
        </form>
        <IconButton icon="refresh" label="Refresh" onClick={() => pages.value = [...pages.value]} />
      </div>
      <div class="scroll" aria-busy={loading}>
        {(problem || page?.unlisted) && (
          <div class="padded">
            <AgentProblem agent={agent} problem={problem} />
            {page?.unlisted && (
              <p class="note">
                These are the tasks seen here, since the agent does not list its own.{" "}
                <span class="muted">{page.unlisted}</span>
              </p>
            )}
          </div>
        )}
        {page && (page.tasks.length > 0 ? <Table tasks={page.tasks} /> : (
          <p class="empty">
            <b>No tasks</b>
            {state || contextId || age
              ? "None fits these filters."
              : "Send a message to start one."}
          </p>
        ))}
        {page && (page.tasks.length > 0 || page.nextPageToken || pages.value.length > 1) && (
          <div class="hstack padded">
            <span class="grow muted">
              {counted(page.total || page.tasks.length, "task")}
              {(page.nextPageToken || pages.value.length > 1) && ` · page ${pages.value.length}`}
            </span>
            {pages.value.length > 1 && (
              <button
                type="button"
                class="button"
                onClick={() => pages.value = pages.value.slice(0, -1)}
              >
                Previous
              </button>
            )}
            {page.nextPageToken && (
              <button
                type="button"
                class="button"
                onClick={() => loading || (pages.value = [...pages.value, page.nextPageToken!])}
              >
                Next
              </button>
            )}
          </div>
        )}
        <div class="sheet">
          <Notifications agent={agent} />
        </div>
      </div>
    </>
  );
}

function Table({ tasks }: { tasks: TaskRow[] }): VNode {
  return (
    <table class="task-table">
      <thead>
        <tr>
          <th>Task</th>
          <th>State</th>
          <th>About</th>
          <th>Context</th>
          <th>Changed</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map(({ id, state, gist, contextId, updated }) => (
          <tr
            key={id}
            onClick={() => showTask(id)}
          >
            <td>
              <button type="button" class="link" title={id}>{shortId(id)}</button>
            </td>
            <td>
              <StateBadge state={state} />
            </td>
            <td>{gist}</td>
            <td class="muted" title={contextId}>{shortId(contextId ?? "")}</td>
            <td class="muted">{updated && timeOf(updated)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
