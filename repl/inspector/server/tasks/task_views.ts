import { artifactText, isAttachment, messageText } from "../../../../lib/client/tasks/answer.ts";
import { cut } from "../../../../lib/protocol/secrets.ts";
import { stateName } from "../../../../lib/protocol/states.ts";
import type { Task } from "../../../../lib/protocol/types.ts";
import type { TaskRow, TaskView } from "../../topics.ts";
import type { PartViewer } from "../part_views.ts";

const GIST_LENGTH = 160;
/** How many artifacts and messages are listed. The task's JSON has them all. */
const MAX_LISTED = 100;

/** A task as a row of the list. */
export function taskRow({ id, contextId, status, history = [], artifacts = [] }: Task): TaskRow {
  const asked = history.find(({ role }) => role === "ROLE_USER");
  const about = messageText(asked) || messageText(status.message) ||
    (artifacts[0] ? artifactText(artifacts[0]) : "");
  const gist = cut(about, GIST_LENGTH);
  return { id, contextId, state: stateName(status.state), updated: status.timestamp, gist };
}

/** A task in full. */
export function taskView(task: Task, viewer: PartViewer): TaskView {
  const { status, artifacts = [], history = [] } = task;
  return {
    ...taskRow(task),
    status: viewer.parts(status.message?.parts ?? []),
    artifacts: artifacts.slice(0, MAX_LISTED).map((artifact) => {
      const text = artifactText(artifact);
      const parts = [...text ? [{ text }] : [], ...artifact.parts.filter(isAttachment)];
      return { name: artifact.name || artifact.artifactId, parts: viewer.parts(parts) };
    }),
    history: history.slice(-MAX_LISTED).map(({ role, parts }) => ({
      fromUser: role === "ROLE_USER",
      parts: viewer.parts(parts),
    })),
    omitted: Math.max(0, artifacts.length - MAX_LISTED) + Math.max(0, history.length - MAX_LISTED),
    json: viewer.data(task),
  };
}
