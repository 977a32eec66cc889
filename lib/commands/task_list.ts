import type { Agent } from "../client/agent.ts";
import { listTasksParams, paged, WHOLE_HISTORY } from "../client/calls/paging.ts";
import { transcript } from "../client/tasks/transcript.ts";
import { type State, stateName } from "../protocol/states.ts";
import type { JsonObject, ListTasksResponse, Task } from "../protocol/types.ts";
import { parseDuration } from "../protocol/units.ts";
import { stateView } from "../view/result.ts";
import { taskRecord, taskTable, transcriptView } from "../view/tasks.ts";
import { count, oneLine, paint } from "../view/text.ts";
import type { Command } from "../args/command.ts";
import { printData } from "../terminal/print_data.ts";
import {
  byDefault,
  id,
  orVariable,
  param,
  refuse,
  toggle,
  type Values,
  wholeNumber,
} from "../args/params.ts";
import { type CommandSession, sessionCommand } from "./runtime/session.ts";
import { SHARED_FLAGS } from "../args/shared_flags.ts";
import { stderr, stdout } from "../terminal/channels.ts";

const FLAGS = {
  state: param("--state <state>", "only tasks in this state, such as input-required", id),
  contextId: orVariable(param("--context-id <id>", "only this conversation's tasks", id)),
  since: param(
    "--since <time>",
    "only tasks changed since then: 2026-01-31, or 2h for two hours ago",
    time,
  ),
  limit: byDefault("50", param("--limit <n>", "the most tasks to list; 0 lists all", wholeNumber)),
  offset: byDefault("0", param("--offset <n>", "skip this many tasks", wholeNumber)),
  pageToken: param("--page-token <token>", "go on from a nextPageToken"),
  includeHistory: toggle("--include-history", "include each task's messages"),
  history: SHARED_FLAGS.history,
  includeArtifacts: toggle("--include-artifacts", "include each task's artifacts"),
};

/** `task list`. */
export const taskList: Command = sessionCommand({
  summary: "List tasks, the latest first",
  params: FLAGS,
  examples: [
    "task list -a localhost:9999",
    "task list -a localhost:9999 --state input-required --since 2h -o json",
  ],
  run: list,
});

function time(text: string): Date {
  const day = /^\d{4}-\d\d-\d\d/.exec(text)?.[0];
  const date = day
    // `Date` would take 31 February for 3 March.
    ? new Date(day).toJSON()?.startsWith(day) && new Date(text)
    : /^(\d+(\.\d+)?[smhd])+$/.test(text) && new Date(Date.now() - parseDuration(text));
  return date && date.toJSON()
    ? date
    : refuse(text, "it like 2026-01-31, 2026-01-31T09:00:00Z or 2h");
}

async function list(session: CommandSession, flags: Values<typeof FLAGS>): Promise<void> {
  const { format, settings } = session;
  const { offset, includeArtifacts } = flags;
  const withHistory = flags.includeHistory || flags.history !== undefined;
  const brief = format === "text" && !withHistory && !includeArtifacts;
  // The table shows each task's first message, so it leaves the history to the agent's default.
  const historyLength = withHistory ? settings.history ?? WHOLE_HISTORY : brief ? undefined : 0;
  const end = offset + (flags.limit || Infinity);
  const params = listTasksParams({
    ...flags,
    state: flags.state as State,
    historyLength,
    limit: end,
  });
  const { response, more } = await read(await session.connect(), params, end, flags.pageToken);

  const tasks = response.tasks.slice(offset).map((task): Task =>
    brief ? task : {
      ...task,
      history: withHistory ? task.history : undefined,
      artifacts: includeArtifacts ? task.artifacts : undefined,
    }
  );
  if (format !== "text") await printData({ ...response, tasks, pageSize: tasks.length }, format);
  else if (tasks.length === 0) stderr.line("No tasks");
  else if (!brief) stdout.line(tasks.map(inFull).join("\n\n"));
  else if (!stdout.isTerminal) stdout.line(tasks.map(taskRecord).join("\n"));
  else stdout.line(taskTable(tasks, { width: stdout.width, wholeIds: true }));
  if (!more) return;
  const total = response.totalSize > end ? ` of ${response.totalSize}` : "";
  const shown = `${count(tasks.length, "task")}${total} shown`;
  stderr.line(paint("dim", `${shown}; there are more: add --offset ${end}, or --limit 0 for all`));
}

/** The first `limit` tasks as one page, however many pages the agent gives them in. */
async function read(
  agent: Agent,
  params: JsonObject,
  limit: number,
  firstToken?: string,
): Promise<{ response: ListTasksResponse; more: boolean }> {
  let [received, nextPageToken, totalSize] = [0, "", 0];
  const tasks = await paged(agent.connection, async (pageToken = firstToken) => {
    const page = await agent.call("list_tasks", { ...params, pageToken });
    received += page.tasks.length;
    nextPageToken = page.nextPageToken;
    totalSize = Math.max(totalSize, page.totalSize);
    return { items: page.tasks, nextPageToken };
  }, limit);
  const cut = received > tasks.length;
  // The token of a page that was cut short would skip the rest of that page.
  const response = { tasks, nextPageToken: cut ? "" : nextPageToken, pageSize: 0, totalSize };
  return { response, more: cut || nextPageToken !== "" };
}

function inFull(task: Task): string {
  const { id, contextId = "none", status } = task;
  const head = `task ${oneLine(id)} · ${stateView(stateName(status.state))} · context ${
    oneLine(contextId)
  }`;
  const messages = transcript([task]).map((message) => ({ ...message, taskId: undefined }));
  return `${head}\n${transcriptView(messages)}`.trimEnd();
}
