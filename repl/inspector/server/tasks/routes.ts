/** Reading an agent's tasks, and managing their push configs. None of it joins the conversation. */
import { listTasksParams } from "../../../../lib/client/calls/paging.ts";
import type { ListTasksOptions } from "../../../../lib/client/options.ts";
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import { MASKED } from "../../../../lib/protocol/secrets.ts";
import { stateName } from "../../../../lib/protocol/states.ts";
import type { Task, TaskPushNotificationConfig } from "../../../../lib/protocol/types.ts";
import { formatSize } from "../../../../lib/protocol/units.ts";
import { weightOf } from "../../../../lib/protocol/weight.ts";
import type { TaskPage } from "../../topics.ts";
import type { AgentEntry } from "../agents/agent_entry.ts";
import { PartViewer } from "../part_views.ts";
import { entryOf, type Env, jsonBody, query } from "../route.ts";
import { taskRow, taskView } from "./task_views.ts";

const PAGE_SIZE = 25;
/** A form sends a field that was left empty as empty text. */
const TEXT = v.optional(v.pipe(v.string(), v.transform((text) => text.trim() || undefined)));
const FILTER = v.object({ state: TEXT, contextId: TEXT, since: TEXT, pageToken: TEXT });
const TASK = v.object({ taskId: v.string() });
const CONFIG = v.object({ ...TASK.entries, configId: v.string() });
/** With no URL, the config is for the inspector's own webhook. */
const NEW_CONFIG = v.object({
  ...TASK.entries,
  url: TEXT,
  configId: TEXT,
  token: TEXT,
  bearer: TEXT,
});

/** The routes under `/api/tasks`. */
export const taskRoutes = new Hono<Env>()
  .get("/:id", query(FILTER), async (c) => c.json(await list(entryOf(c), c.req.valid("query"))))
  .get("/:id/task", query(TASK), async (c) => {
    const { files, session } = c.var.workbench;
    const { agent, conversation, transcript } = entryOf(c);
    const task = await agent.call("get_task", { id: c.req.valid("query").taskId });
    const exchange = agent.traffic.findLast(({ operation }) => operation === "get_task")?.id;
    conversation!.note(task);
    transcript.noteState(task.id, task.status.state);
    return c.json({ ...taskView(task, new PartViewer(files, session.secrets)), exchange });
  })
  .get("/:id/configs", query(TASK), async (c) => {
    const { keptSize } = c.var.workbench.session.limits;
    const configs: TaskPushNotificationConfig[] = [];
    let size = 0;
    for await (const config of entryOf(c).agent.listPushConfigs(c.req.valid("query").taskId)) {
      if ((size += weightOf(config)) > keptSize) {
        throw new A2ashError("limit", `Cannot list more than ${formatSize(keptSize)} of configs`);
      }
      configs.push(config);
    }
    return c.json(configs.map(withoutSecrets));
  })
  .post("/:id/configs", jsonBody(NEW_CONFIG), async (c) => {
    const entry = entryOf(c);
    const { taskId, url, configId: id, token, bearer: credentials } = c.req.valid("json");
    const authentication = credentials ? { scheme: "Bearer", credentials } : undefined;
    const config = url ? { url, id, token, authentication } : c.var.workbench.webhooks.open(entry);
    return c.json(withoutSecrets(await entry.agent.createPushConfig(taskId, config)));
  })
  .get("/:id/config", query(CONFIG), async (c) => {
    const { taskId, configId } = c.req.valid("query");
    return c.json(withoutSecrets(await entryOf(c).agent.getPushConfig(taskId, configId)));
  })
  .delete("/:id/config", query(CONFIG), async (c) => {
    const { taskId, configId } = c.req.valid("query");
    await entryOf(c).agent.deletePushConfig(taskId, configId);
    return c.json({});
  });

/** A page of tasks. Many agents cannot list theirs; then it has the tasks that were seen here. */
async function list(
  { agent, conversation, transcript }: AgentEntry,
  { pageToken, ...filter }: v.InferOutput<typeof FILTER>,
): Promise<TaskPage> {
  const options = { ...filter as ListTasksOptions, includeArtifacts: false, limit: PAGE_SIZE };
  const params = { ...listTasksParams(options), pageToken };
  try {
    const { tasks, nextPageToken, totalSize } = await agent.call("list_tasks", params);
    return { tasks: tasks.map(taskRow), nextPageToken, total: totalSize };
  } catch (error) {
    if (!(error instanceof A2ashError) || !cannotList(error)) throw error;
    const { state, contextId, since } = filter;
    const fits = ({ status, ...task }: Task): boolean =>
      (!state || stateName(status.state) === state) &&
      (!contextId || task.contextId === contextId) &&
      (!since || !(Date.parse(status.timestamp ?? "") < Date.parse(since)));
    for (const task of transcript.liveTasks) conversation!.note(task);
    const seen = [...conversation!.tasks.values()].filter(fits).reverse();
    const start = Number(pageToken) || 0;
    const end = start + PAGE_SIZE;
    return {
      tasks: seen.slice(start, end).map(taskRow),
      nextPageToken: end < seen.length ? String(end) : "",
      total: seen.length,
      unlisted: error.message,
    };
  }
}

function cannotList({ code, wire, exchange }: A2ashError): boolean {
  // A2A 0.3 has no such call, so none was made.
  if (code === "agent" && !exchange) return true;
  return ["UnsupportedOperationError", "MethodNotFoundError"].includes(wire?.name ?? "") ||
    [404, 405, 501].includes(wire?.status ?? 0);
}

/** A config may hold credentials that another client gave the agent. */
function withoutSecrets(config: TaskPushNotificationConfig): TaskPushNotificationConfig {
  const { token, authentication } = config;
  return {
    ...config,
    token: token && MASKED,
    authentication: authentication &&
      { ...authentication, credentials: authentication.credentials && MASKED },
  };
}
