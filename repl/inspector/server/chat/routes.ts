/** Talking to an agent. A route starts a turn and returns; the turn itself is seen in the feed. */
import { type Input, toMessage } from "../../../../lib/client/parts.ts";
import type { Result, SendOptions } from "../../../../lib/client/result.ts";
import { fetchFile } from "../../../../lib/client/tasks/download.ts";
import { Hono } from "../../../../lib/deps/hono.ts";
import * as v from "../../../../lib/deps/valibot.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { AgentEntry } from "../agents/agent_entry.ts";
import { PartViewer } from "../part_views.ts";
import { entryOf, type Env, jsonBody } from "../route.ts";
import { DRAFT, messageOf } from "./message.ts";

const TASK = v.object({ taskId: v.string() });
const APPROVAL = v.object({ id: v.string(), approved: v.boolean(), stream: v.boolean() });
const LINK = v.object({ url: v.string(), name: v.string(), mediaType: v.string() });

/** The routes under `/api/chat`. */
export const chatRoutes = new Hono<Env>()
  .post("/:id/messages", jsonBody(DRAFT), (c) => {
    c.var.workbench.options.sharing?.admit("turn");
    const entry = entryOf(c);
    const draft = c.req.valid("json");
    const { delivery } = draft;
    const [input, options] = messageOf(draft);
    const message = toMessage(input);
    // A raw request names its own task and context.
    if (draft.raw === undefined) {
      Object.assign(options, { after: entry.waiting, contextId: entry.conversation?.contextId });
    }
    if (delivery === "async" || delivery === "push") {
      options.configuration = { ...options.configuration, returnImmediately: true };
    }
    if (delivery === "push") {
      options.configuration!.taskPushNotificationConfig = c.var.workbench.webhooks.open(entry);
    }
    send(entry, message, options, delivery === "stream");
    return c.json({});
  })
  .post("/:id/approval", jsonBody(APPROVAL), (c) => {
    c.var.workbench.options.sharing?.admit("turn");
    const entry = entryOf(c);
    const { id, approved, stream } = c.req.valid("json");
    const after = entry.conversation?.latest;
    // A second click, or one in a tab that is behind, must not answer a later question.
    if (after?.approvals[0]?.id !== id || entry.transcript.isRunning(after.taskId)) {
      throw new A2ashError("usage", "Cannot answer that request: it is no longer the open one");
    }
    const message = after.decision(approved);
    const names = after.approvals.flatMap(({ name }) => name ?? []).join(", ");
    entry.transcript.caption(message, `${approved ? "Approved" : "Denied"} ${names}`);
    send(entry, message, { after }, stream);
    return c.json({});
  })
  .post("/:id/subscription", jsonBody(TASK), (c) => {
    c.var.workbench.options.sharing?.admit("turn");
    begin(entryOf(c).agent.subscribe(c.req.valid("json").taskId));
    return c.json({});
  })
  .post("/:id/stop", jsonBody(v.object({ turn: v.string() })), (c) => {
    entryOf(c).transcript.stop(c.req.valid("json").turn);
    return c.json({});
  })
  .post("/:id/cancel", jsonBody(TASK), async (c) => {
    const { agent, conversation, waiting } = entryOf(c);
    const active = conversation!.contextId;
    const { taskId, contextId } = await agent.cancel(c.req.valid("json").taskId);
    // Cancelling another task is no reason to leave this conversation, or its open question.
    if (contextId !== active) conversation!.switchContext(active);
    else if (waiting && waiting.taskId !== taskId) conversation!.latest = waiting;
    entryOf(c).publish();
    return c.json({});
  })
  .put("/:id/task", jsonBody(TASK), async (c) => {
    const { agent, transcript } = entryOf(c);
    transcript.show(agent, await agent.getTask(c.req.valid("json").taskId));
    return c.json({});
  })
  .put("/:id/context", jsonBody(v.object({ contextId: v.optional(v.string()) })), (c) => {
    const entry = entryOf(c);
    entry.conversation?.switchContext(c.req.valid("json").contextId);
    entry.publish();
    return c.json({});
  })
  .delete("/:id/turns", (c) => {
    const entry = entryOf(c);
    entry.transcript.clear();
    entry.conversation?.forget();
    entry.publish();
    return c.json({});
  })
  .post("/:id/download", jsonBody(LINK), async (c) => {
    const { files, session } = c.var.workbench;
    const { url, name, mediaType } = c.req.valid("json");
    const file = await fetchFile(entryOf(c).agent.connection, url);
    return c.json(new PartViewer(files, session.secrets).file({
      raw: file.bytes.toBase64(),
      filename: name || URL.parse(url)?.pathname.split("/").at(-1),
      mediaType: mediaType || file.mediaType,
    }));
  });

function send({ agent }: AgentEntry, input: Input, options: SendOptions, stream: boolean): void {
  begin(stream ? agent.stream(input, options) : agent.send(input, options));
}

/** Lets a turn run. The transcript hears of its result or its error. */
function begin(turn: PromiseLike<Result>): void {
  turn.then(null, () => {});
}
