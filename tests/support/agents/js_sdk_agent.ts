// An ordinary agent on the stock JS SDK, with none of the SDK's faults corrected.
// Usage: deno run -A js_sdk_agent.ts [--style message|task|question] [--delay MS]
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from "npm:@a2a-js/sdk@1.3.0";
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
} from "npm:@a2a-js/sdk@1.3.0/server";
import {
  agentCardHandler,
  jsonRpcHandler,
  restHandler,
  UserBuilder,
} from "npm:@a2a-js/sdk@1.3.0/server/express";
import {
  A2AService,
  grpcService,
  UserBuilder as GrpcUserBuilder,
} from "npm:@a2a-js/sdk@1.3.0/server/grpc";
import "npm:@bufbuild/protobuf@2.17.0/wire";
import { Server, ServerCredentials } from "npm:@grpc/grpc-js@1.14.7";
// @ts-types="npm:@types/express@5.0.6"
import express from "npm:express@5.3.0";

const { style, delay } = parseArgs({
  options: { style: { type: "string", default: "task" }, delay: { type: "string", default: "0" } },
}).values;

const tasks = new Map<string, { contextId: string; work: AbortController }>();

function agentMessage(text: string, contextId: string, taskId?: string) {
  const messageId = crypto.randomUUID();
  return { messageId, role: "ROLE_AGENT", parts: [{ text }], contextId, taskId };
}

function statusUpdate(taskId: string, contextId: string, state: string, text?: string) {
  const message = text && agentMessage(text, contextId, taskId);
  const status = { state, message, timestamp: new Date().toISOString() };
  return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status }));
}

const executor: AgentExecutor = {
  async execute({ userMessage, task, taskId, contextId }, bus) {
    const texts = userMessage.parts.map(({ content }) =>
      content?.$case === "text" ? content.value : ""
    );
    const answer = `You said: ${texts.join("")}`;
    if (style === "message") {
      await sleep(Number(delay));
      bus.publish(AgentEvent.message(Message.fromJSON(agentMessage(answer, contextId))));
      return;
    }

    const work = tasks.get(taskId)?.work ?? new AbortController();
    tasks.set(taskId, { contextId, work });
    const status = { state: "TASK_STATE_SUBMITTED", timestamp: new Date().toISOString() };
    bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
    bus.publish(statusUpdate(taskId, contextId, "TASK_STATE_WORKING"));
    await sleep(Number(delay), undefined, { signal: work.signal }).catch(() => {});
    if (work.signal.aborted) return;

    if (style === "question" && !task) {
      bus.publish(statusUpdate(taskId, contextId, "TASK_STATE_INPUT_REQUIRED", "Which pier?"));
      return;
    }
    const artifact = { artifactId: crypto.randomUUID(), parts: [{ text: answer }] };
    const update = { taskId, contextId, artifact, lastChunk: true };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(update)));
    bus.publish(statusUpdate(taskId, contextId, "TASK_STATE_COMPLETED"));
  },

  cancelTask(taskId, bus) {
    const { contextId, work } = tasks.get(taskId)!;
    bus.publish(statusUpdate(taskId, contextId, "TASK_STATE_CANCELED"));
    work.abort();
    return Promise.resolve();
  },
};

const app = express();
const http = app.listen(0, "127.0.0.1");
await once(http, "listening");
const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;

const grpc = new Server();
const bind = promisify(grpc.bindAsync.bind(grpc));
const grpcPort = await bind("127.0.0.1:0", ServerCredentials.createInsecure());

const card = AgentCard.fromJSON({
  name: "JS SDK Agent",
  description: "Repeats what you say.",
  version: "1.0.0",
  supportedInterfaces: [
    { url: `${url}/a2a/jsonrpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    { url: `${url}/a2a/rest`, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" },
    { url: `127.0.0.1:${grpcPort}`, protocolBinding: "GRPC", protocolVersion: "1.0" },
  ],
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ["text/plain"],
  defaultOutputModes: ["text/plain"],
  skills: [
    { id: "repeat", name: "Repeat", description: "Repeats.", tags: ["chat"], examples: ["Hi"] },
  ],
});

const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
const userBuilder = UserBuilder.noAuthentication;
app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
app.use("/a2a/jsonrpc", jsonRpcHandler({ requestHandler, userBuilder }));
app.use("/a2a/rest", restHandler({ requestHandler, userBuilder }));
grpc.addService(
  A2AService,
  grpcService({ requestHandler, userBuilder: GrpcUserBuilder.noAuthentication }),
);
console.log(url);
