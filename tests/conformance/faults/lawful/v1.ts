/** Conduct that is odd, but that A2A 1.0 allows or contradicts itself about. */
import type { Binding } from "../../../../mod.ts";
import { ignoring, onTask, recoding, refusing, type SETUPS, shifting } from "../fault.ts";
import type { Call, Json, Tampering } from "../proxy.ts";

/** An agent that the suite must pass. */
export interface Variant extends Tampering {
  setup?: keyof typeof SETUPS;
  binding?: Binding;
  /** Every warning that it may get. */
  warns?: string;
  /** Tests that must still pass, since the oddity must not hide their faults. */
  keeps: string;
  /** Why its run is inconclusive, if the oddity keeps too many tests from running. */
  inconclusive?: RegExp;
}

const no = (code: number) => refusing(code).request();
const configIds = new Set<string>();
const LISTS =
  "list-context list-order list-counts list-paging list-last-page list-status list-after";
const WATCHING = "subscribe-first-event subscribe-broadcast subscribe-same-events";
const unsupportedType = (type: string) => ({
  route: ({ headers }: Request) =>
    headers.get("content-type") === type ? new Response(null, { status: 415 }) : undefined,
});

/** Refuses a context id that the agent did not make itself. */
function ownContextsOnly() {
  const made = new Set<string>();
  return {
    request: ({ params: { message } }: Call) =>
      message?.contextId && !made.has(message.contextId) && no(-32602),
    result: ({ task }: Json) => made.add(task?.contextId),
  };
}

/** Writes `task_` before every id, and refuses a task id without it. */
const prefixedIds: Tampering = {
  request({ params, operation, body }) {
    if (!operation || body.jsonrpc !== "2.0") return;
    const holder = params.message ?? params;
    const key = params.message || operation?.includes("push") ? "taskId" : "id";
    if (holder[key] && !holder[key].startsWith("task_")) return no(-32602);
    for (const key of ["id", "taskId"]) holder[key] &&= holder[key].replace("task_", "");
  },
  text: (it) => it.replace(/(?<="(id|taskId)":")(?=[\da-f-]{36}")/g, "task_"),
  webhook: (it) => it.body = JSON.parse(prefixedIds.text!(JSON.stringify(it.body)) as string),
};

const escaped = (json: string) =>
  json.replace(/(?<=Echo: [^"]*)é✓𝄞/g, "\\\\xe9\\\\u2713\\\\U0001d11e");

function deletingOnce() {
  const deleted = new Set<string>();
  return ({ params }: Call) => deleted.size === deleted.add(params.id).size && no(-32001);
}

/** Adds an artifact to each completed task: in another place on GetTask, or with a new link. */
const withSecondArtifact = (part: () => Json, moves: boolean) => ({
  on: ["send_message", "get_task"] as Tampering["on"],
  ...onTask(({ artifacts }, { operation }) =>
    artifacts?.[moves && operation === "get_task" ? "unshift" : "push"](
      { artifactId: "second", parts: [part()] },
    )
  ),
});

export const LAWFUL_IN_10: Record<string, Variant> = {
  "a webhook on loopback is accepted and never called": {
    setup: "question",
    webhook: () => false,
    warns: "rule/webhook-silent",
    keeps: "push-create push-get push-list push-delete",
  },
  "a webhook on loopback is refused": {
    setup: "question",
    request: ({ params }) =>
      (params.url ?? params.configuration?.taskPushNotificationConfig?.url)?.includes("127.") &&
      no(-32602),
    keeps: `push-create push-get push-list push-delete stream-answer ${WATCHING}`,
  },
  "A2A-Version: 1.0.1 is refused": {
    request: ({ headers }) => headers.get("a2a-version") === "1.0.1" && no(-32009),
    warns: "version-patch",
    keeps: "version-unsupported",
  },
  "HTTP+JSON takes only application/json": {
    binding: "rest",
    ...unsupportedType("application/a2a+json"),
    warns: "rest-request-type",
    keeps: "send-result stream-complete cancel-ended push-create",
  },
  "HTTP+JSON takes only application/a2a+json": {
    binding: "rest",
    ...unsupportedType("application/json"),
    keeps: "send-result stream-complete cancel-ended push-create",
  },
  "HTTP+JSON subscribes only with GET": {
    setup: "question",
    binding: "rest",
    route: ({ method, url }) =>
      method === "POST" && url.endsWith(":subscribe")
        ? new Response(null, { status: 405 })
        : undefined,
    keeps: `${WATCHING} subscribe-unknown subscribe-ended`,
  },
  "another caller is refused with an error of the agent's own": {
    setup: "guarded",
    request: ({ headers }) =>
      /other|insufficient/.test(`${headers.get("authorization")}`) && no(-32050),
    keeps: "isolation-get isolation-list isolation-cancel isolation-subscribe isolation-push",
  },
  "a list with no filter hides our tasks": {
    on: "list_tasks",
    result: (it, { params }) =>
      params.contextId || Object.assign(it, { tasks: [], totalSize: 0, nextPageToken: "" }),
    keeps: `list-unfiltered ${LISTS}`,
  },
  "every list hides our tasks": {
    on: "list_tasks",
    result: (it) => Object.assign(it, { tasks: [], totalSize: 0, nextPageToken: "" }),
    warns: "list-visible",
    keeps: "list-empty list-bad-token",
  },
  "a list has one task on a page": {
    on: "list_tasks",
    request: ({ params }) =>
      (params.pageSize ?? 2) > 1 && !(params.pageSize > 100) && (params.pageSize = 1),
    keeps: `${LISTS} list-states list-pages-agree list-artifacts list-after-inclusive`,
  },
  "a list leaves out artifacts": {
    on: "list_tasks",
    ...ignoring("includeArtifacts"),
    warns: "list-artifacts",
    keeps: "list-no-artifacts",
  },
  "a config lapses at once on a task that has ended": {
    on: "create_push_config",
    request: ({ params }) =>
      /stored$/.test(params.url) ? { result: { id: "lapsed", ...params } } : undefined,
    warns: "push-kept-after-end",
    keeps: "push-create push-unknown-task",
  },
  "a second deletion says not found": {
    on: "delete_push_config",
    request: deletingOnce(),
    keeps: "push-delete-twice",
  },
  "an id of another form is refused as malformed": {
    ...prefixedIds,
    keeps: "get-unknown get-unknown-form cancel-unknown subscribe-unknown send-unknown-task " +
      "push-unknown-task version-unsupported version-minor jsonrpc-error-info",
  },
  "every unknown id is refused as malformed": {
    ...recoding(-32001, -32602),
    warns: "get-unknown-form",
    keeps: "version-unsupported version-minor",
  },
  "our text is quoted with escapes": {
    text: escaped,
    webhook: (it) => it.body = JSON.parse(escaped(JSON.stringify(it.body))),
    keeps: "send-unicode stream-unicode",
  },
  "timestamps have whole seconds": {
    text: (it) => it.replace(/\.\d+Z/g, "Z"),
    warns: "get-milliseconds",
    keeps: `stream-order ${LISTS}`,
  },
  "the agent's clock is two hours fast": {
    text: shifting(120),
    head: ({ headers }) => headers.set("date", new Date(Date.now() + 7_200_000).toUTCString()),
    on: ["send_message", "send_streaming_message"],
    keeps: "send-result stream-order",
  },
  "the agent's clock is wrong behind a gateway whose clock is right": {
    text: shifting(-67),
    on: ["send_message", "send_streaming_message"],
    keeps: "send-result stream-order",
  },
  "a config's secrets are masked, or left out": {
    on: ["get_push_config", "list_push_configs"],
    text: (it) =>
      it.replace(/(?<="token":")[^"]+/g, "zq-****").replace(/,"credentials":"[^"]+"/g, ""),
    keeps: "push-settings",
  },
  "a config's secrets are shown as a digest, or by their last four characters": {
    on: ["get_push_config", "list_push_configs"],
    text: (it) =>
      it.replace(/(?<="token":")[^"]+/g, "9f86d081884c7d659a2feaa0c55ad015")
        .replace(/(?<="credentials":")[^"]+(?=[^"]{4}")/g, ""),
    keeps: "push-settings",
  },
  "webhooks are told only of changes of state": {
    webhook: ({ body }) => !body.artifactUpdate,
    warns: "push-artifacts",
    keeps: "push-blocking push-streamed",
  },
  "a history has the earlier messages of its context": {
    on: "get_task",
    ...onTask((it, { params }) =>
      params.historyLength ??
        it.history.unshift({ ...it.history[0], messageId: "earlier", taskId: "earlier" })
    ),
    warns: "history-own",
    keeps: "history-ids",
  },
  "stored messages have no ids of their task and context": {
    setup: "question",
    ...onTask((it) => it.history?.forEach((each: Json) => each.taskId = each.contextId = "")),
    keeps: "history-ids history-answer-ids history-own",
  },
  "a long history is refused": {
    setup: "question",
    request: ({ params }) => params.historyLength > 5 && no(-32602),
    keeps: "get-history-recent answer-latest subscribe-broadcast push-delivered",
  },
  "a context that the client chose is refused": {
    setup: "slower",
    ...ownContextsOnly(),
    keeps:
      `${WATCHING} push-delivered push-final-state send-history-faithful send-parts ${LISTS} ` +
      "stream-context-chosen",
  },
  "every context id is refused": {
    request: ({ params: { message } }) => message?.contextId && !message.taskId && no(-32602),
    keeps:
      "send-history-length send-configuration list-unfiltered list-unscoped-filters cancel-ended",
  },
  "unknown fields are refused": {
    request: ({ params }) => params.fromTheFuture && no(-32602),
    warns: "send-unknown-fields",
    keeps: `id-context-kept ${LISTS}`,
  },
  "a cancellation is refused": {
    setup: "question",
    on: "cancel_task",
    request: async ({ ask, params }) => (await ask("GetTask", params)).result && no(-32002),
    keeps: `cancel-task ${LISTS}`,
  },
  "every task asks for authorisation": {
    setup: "authorising",
    keeps: `${LISTS} ${WATCHING} subscribe-closes send-latest cancel-waiting send-ended-task`,
  },
  "tasks have no context": {
    setup: "bare",
    request: ({ params: { message } }) => message?.contextId && no(-32602),
    text: (it) => it.replace(/"contextId":"[^"]*",|,"contextId":"[^"]*"/g, ""),
    keeps: "send-result",
  },
  "a stream ends with the Task again": {
    on: "send_streaming_message",
    events(all) {
      const { status } = all.at(-1).statusUpdate ?? {};
      return status ? [...all, { task: { ...all[0].task, status } }] : all;
    },
    keeps: "stream-no-repeats stream-complete stream-stored stream-content",
  },
  "artifacts come in no fixed order": {
    setup: "bare",
    ...withSecondArtifact(() => ({ text: "More" }), true),
    warns: "list-artifacts",
    keeps: "send-latest get-ended answer-latest",
  },
  "a file's link is signed afresh for each answer": {
    result(it, { operation }) {
      const { artifacts = [it.artifactUpdate?.artifact] } = it.task ?? it;
      const url = `https://files.invalid/report?signature=${crypto.randomUUID()}`;
      if (operation !== "list_tasks") artifacts[0]?.parts.push({ url });
    },
    warns: "list-artifacts",
    keeps: "send-latest stream-content",
  },
  "an answered task is submitted again": {
    setup: "question",
    on: "subscribe_to_task",
    text: (it) => it.replace("TASK_STATE_WORKING", "TASK_STATE_SUBMITTED"),
    keeps: WATCHING,
  },
  "a subscription to a waiting task repeats the question and closes": {
    setup: "question",
    on: "subscribe_to_task",
    keep: (it) => it?.task,
    text(it) {
      const envelope = JSON.parse(it.replace("data: ", ""));
      const { id: taskId, contextId, status } = envelope.result?.task ?? {};
      const result = { statusUpdate: { taskId, contextId, status } };
      return taskId ? `${it}data: ${JSON.stringify({ ...envelope, result })}\n\n` : it;
    },
    keeps: "subscribe-first-event id-context-inferred push-delivered",
  },
  "a question takes no text for an answer": {
    setup: "question",
    request: async ({ params: { message }, ask }) =>
      message?.taskId &&
      /INPUT/.test((await ask("GetTask", { id: message.taskId })).result?.status.state) &&
      no(-32005),
    keeps: "send-ended-task subscribe-first-event",
  },
  "a webhook that is not on an allowlist is forbidden": {
    request: ({ params }) =>
      (params.url ?? params.configuration?.taskPushNotificationConfig) && no(-32050),
    keeps: "push-unknown-task stream-configuration",
  },
  "a config id of another form is refused as malformed": {
    request: async ({ operation, params, ask }) =>
      /^(get|delete)_push/.test(`${operation}`) &&
      (await ask("GetTask", { id: params.taskId })).error && !configIds.has(params.id) &&
      no(-32602),
    result: ({ id }) => configIds.add(id),
    keeps: "push-unknown-task",
  },
  "a caller with no rights gets a plainer extended card": {
    setup: "guarded",
    on: "get_extended_agent_card",
    async request({ headers, ask }) {
      if (!headers.get("authorization")?.includes("insufficient")) return;
      headers.set("authorization", "Bearer itk-valid-token");
      const { result } = await ask("GetExtendedAgentCard", {});
      return { result: { ...result, skills: result.skills.slice(0, 1) } };
    },
    keeps: "extended-card-permission",
  },
};
