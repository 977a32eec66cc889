// An ordinary agent on the stock JS SDK 0.3, with none of the SDK's faults corrected.
// Usage: deno run -A js_sdk_03_agent.ts [--style message|task|question] [--delay MS]
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import type { AgentCard, Message, TaskState, TaskStatusUpdateEvent } from "npm:@a2a-js/sdk@0.3.14";
import {
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
} from "npm:@a2a-js/sdk@0.3.14/server";
import {
  agentCardHandler,
  jsonRpcHandler,
  restHandler,
  UserBuilder,
} from "npm:@a2a-js/sdk@0.3.14/server/express";
import {
  A2AService,
  grpcService,
  UserBuilder as GrpcUserBuilder,
} from "npm:@a2a-js/sdk@0.3.14/server/grpc";
import "npm:@bufbuild/protobuf@2.17.0/wire";
import { Server, ServerCredentials } from "npm:@grpc/grpc-js@1.14.7";
// @ts-types="npm:@types/express@5.0.6"
import express from "npm:express@5.3.0";

const { style, delay } = parseArgs({
  options: { style: { type: "string", default: "task" }, delay: { type: "string", default: "0" } },
}).values;

const tasks = new Map<string, { contextId: string; work: AbortController }>();

function agentMessage(text: string, contextId: string, taskId?: string): Message {
  const [messageId, parts] = [crypto.randomUUID(), [{ kind: "text" as const, text }]];
  return { kind: "message", messageId, role: "agent", parts, contextId, taskId };
}

function statusUpdate(taskId: string, state: TaskState, text?: string): TaskStatusUpdateEvent {
  const { contextId } = tasks.get(taskId)!;
  const message = text ? agentMessage(text, contextId, taskId) : undefined;
  const status = { state, message, timestamp: new Date().toISOString() };
  return { kind: "status-update", taskId, contextId, status, final: state !== "working" };
}

const executor: AgentExecutor = {
  async execute({ userMessage, task, taskId, contextId }, bus) {
    const texts = userMessage.parts.map((part) => part.kind === "text" ? part.text : "");
    const answer = `You said: ${texts.join("")}`;
    if (style === "message") {
      await sleep(Number(delay));
      bus.publish(agentMessage(answer, contextId));
      return bus.finished();
    }

    const work = tasks.get(taskId)?.work ?? new AbortController();
    tasks.set(taskId, { contextId, work });
    const status = { state: "submitted" as const, timestamp: new Date().toISOString() };
    if (!task) bus.publish({ kind: "task", id: taskId, contextId, status, history: [userMessage] });
    bus.publish(statusUpdate(taskId, "working"));
    await sleep(Number(delay), undefined, { signal: work.signal }).catch(() => {});
    if (work.signal.aborted) return;

    if (style === "question" && !task) {
      bus.publish(statusUpdate(taskId, "input-required", "Which pier?"));
      return bus.finished();
    }
    const parts = [{ kind: "text" as const, text: answer }];
    const artifact = { artifactId: crypto.randomUUID(), parts };
    bus.publish({ kind: "artifact-update", taskId, contextId, artifact, lastChunk: true });
    bus.publish(statusUpdate(taskId, "completed"));
    bus.finished();
  },

  cancelTask(taskId, bus) {
    bus.publish(statusUpdate(taskId, "canceled"));
    tasks.get(taskId)!.work.abort();
    bus.finished();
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

const card: AgentCard = {
  name: "JS SDK 0.3 Agent",
  description: "Repeats what you say.",
  version: "1.0.0",
  protocolVersion: "0.3.0",
  url: `${url}/a2a/jsonrpc`,
  preferredTransport: "JSONRPC",
  additionalInterfaces: [
    { url: `${url}/a2a/jsonrpc`, transport: "JSONRPC" },
    { url: `${url}/a2a/rest`, transport: "HTTP+JSON" },
    { url: `127.0.0.1:${grpcPort}`, transport: "GRPC" },
  ],
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ["text/plain", "application/json", "image/png"],
  defaultOutputModes: ["text/plain"],
  skills: [{ id: "repeat", name: "Repeat", description: "Repeats.", tags: ["chat"] }],
};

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
