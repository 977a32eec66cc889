import { Buffer } from "node:buffer";
import {
  InMemoryTaskStore,
  type ListTasksRequest,
  type ListTasksResponse,
  type ServerCallContext,
  type Task,
} from "../../deps/sdk_server.ts";
import { demand } from "./validation.ts";

const CURSOR = /^\d{4}-[\d\-T:.]+Z [\da-f-]{36}$/;

function cursorOf(task: Task): string {
  return `${task.status?.timestamp} ${task.id}`;
}

/**
 * The SDK's store, with two differences in listing. A page token stays valid when the last task on
 * its page changes. `statusTimestampAfter` includes tasks at exactly that time, as the proto says.
 */
export class TaskStore extends InMemoryTaskStore {
  override async list(
    params: ListTasksRequest,
    context: ServerCallContext,
  ): Promise<ListTasksResponse> {
    const { pageSize = 50, pageToken, statusTimestampAfter: after } = params;
    const cursor = Buffer.from(pageToken, "base64url").toString();
    demand(!pageToken || CURSOR.test(cursor), "pageToken must be a nextPageToken of this agent");
    const { tasks, totalSize } = await super.list({
      ...params,
      pageSize: Infinity,
      pageToken: "",
      statusTimestampAfter: after && new Date(Date.parse(after) - 1).toISOString(),
    }, context);
    const rest = tasks.filter((task) => !pageToken || cursorOf(task) < cursor);
    const nextPageToken = rest.length > pageSize
      ? Buffer.from(cursorOf(rest[pageSize - 1])).toString("base64url")
      : "";
    return { tasks: rest.slice(0, pageSize), nextPageToken, pageSize, totalSize };
  }
}
