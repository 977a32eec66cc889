import { listen } from "../../../../mod.ts";
import { type Faults, onTask, recoding, refusing } from "../fault.ts";

const send = { via: "send-result", on: "send_message" } as const;
const stream = { via: "stream-established", on: "send_streaming_message" } as const;
const failing = { via: "get-unknown" } as const;

export const RULE_FAULTS: Faults = {
  "a task has no status": {
    catches: "rule/field-required",
    ...send,
    ...onTask((it) => delete it.status),
  },
  "an artifact has no parts": {
    catches: "rule/field-empty",
    ...send,
    ...onTask((it) => it.artifacts[0].parts = []),
  },
  "a message has no role set": {
    catches: "rule/field-empty",
    ...send,
    ...onTask((it) => it.history[0].role = "ROLE_UNSPECIFIED"),
  },
  "metadata is text": {
    catches: "rule/field-type",
    ...send,
    ...onTask((it) => it.metadata = "none"),
  },
  "a field is in snake case": {
    catches: "rule/field-casing",
    ...send,
    text: (it) => it.replace("artifactId", "artifact_id"),
  },
  "a part has two contents": {
    catches: "rule/field-oneof",
    ...send,
    ...onTask((it) => it.artifacts[0].parts[0].data = {}),
  },
  "a state is a number": {
    catches: "rule/enum-value",
    ...send,
    ...onTask((it) => it.status.state = 3),
  },
  "a timestamp has an offset": {
    catches: "rule/timestamp-format",
    ...send,
    text: (it) => it.replace('Z"', '+00:00"'),
  },
  "a result has the shape of 0.3": {
    catches: "rule/version-shape",
    ...send,
    envelope: (it) => it.result = { kind: "task", ...it.result.task },
  },
  "a part still has its kind": {
    catches: "rule/legacy-field",
    ...send,
    ...onTask((it) => it.artifacts[0].parts[0].kind = "text"),
  },
  "every chunk is the last": {
    catches: "rule/chunk-after-last",
    ...stream,
    setup: "chunks",
    result: ({ artifactUpdate: it }) => it && (it.lastChunk = true),
  },
  "a result is not wrapped": {
    catches: "rule/response-wrapper",
    ...send,
    envelope: (it) => it.result = it.result.task,
  },
  "a notification is not wrapped": {
    catches: "rule/response-wrapper",
    via: "push-inline",
    setup: "slow",
    webhook: (it) => it.body = Object.values(it.body)[0],
  },

  "a body is cut short": { catches: "rule/json-syntax", ...send, text: (it) => it.slice(0, -1) },
  "a body is in Latin-1": {
    catches: "rule/json-encoding",
    ...send,
    text: (it) => Uint8Array.from(it, (char) => char.charCodeAt(0)),
  },
  "a body is called plain text": {
    catches: "rule/content-type",
    ...send,
    head: ({ headers }) => headers.set("content-type", "text/plain"),
  },
  "an envelope has no version": {
    catches: "rule/jsonrpc-version",
    ...send,
    envelope: (it) => delete it.jsonrpc,
  },
  "an event has another id": {
    catches: "rule/jsonrpc-id",
    ...stream,
    envelope: (it) => it.id = -1,
  },
  "an error comes with a result": {
    catches: "rule/jsonrpc-outcome",
    ...failing,
    envelope: (it) => it.result = {},
  },
  "calls are redirected": {
    catches: "rule/redirect",
    ...failing,
    route: ({ method, url }) =>
      method === "POST" && url.endsWith("/") ? Response.redirect(`${url}?moved`, 307) : undefined,
  },

  "an error has no message": {
    catches: "rule/error-shape",
    ...failing,
    error: (it) => delete it.message,
  },
  "an error's details have no type": {
    catches: "rule/error-details",
    ...failing,
    error: (it) => delete it.data[0]["@type"],
  },
  "an ErrorInfo has another domain": {
    catches: "rule/error-info",
    ...failing,
    bindings: ["rest"],
    error: (it) => it.details[0].domain = "example.invalid",
  },
  "an error has another code than its reason": {
    catches: "rule/error-code",
    ...failing,
    error: (it) => it.code = -32002,
  },
  "an error has the wrong HTTP status": {
    catches: "rule/error-code",
    ...failing,
    bindings: ["rest"],
    head: (it) => it.status = 400,
    error: (it) => it.code = 400,
  },
  "an error has the wrong gRPC status": {
    catches: "rule/error-code",
    ...failing,
    bindings: ["grpc"],
    metadata: (it) => it["grpc-status"] &&= "13",
  },
  "an error's code is an HTTP status": {
    catches: "rule/error-code-unknown",
    ...failing,
    ...recoding(-32001, 404),
  },

  "an update names another task": {
    catches: "rule/ids-agree",
    ...stream,
    result: ({ statusUpdate: it }) => it && (it.taskId = "other"),
  },
  "a question names another context": {
    catches: "rule/ids-agree",
    ...send,
    setup: "question",
    ...onTask((it) => it.status.message.contextId = "other"),
  },
  "a reply has the user's role": {
    catches: "rule/message-role",
    ...send,
    setup: "message",
    result: (it) => it.message.role = "ROLE_USER",
  },
  "a question has the user's role": {
    catches: "rule/message-role",
    ...send,
    setup: "question",
    ...onTask((it) => it.status.message.role = "ROLE_USER"),
  },
  "two artifacts share an id": {
    catches: "rule/artifact-id",
    ...send,
    ...onTask((it) => it.artifacts.push(it.artifacts[0])),
  },
  "a stream is called JSON": {
    catches: "rule/stream-content-type",
    ...stream,
    head: ({ headers }) => headers.set("content-type", "application/json"),
  },
  "the last event has no blank line": {
    catches: "rule/stream-unterminated",
    ...stream,
    text: (it) => it.includes("COMPLETED") ? it.trim() : it,
  },
  "a last chunk is empty": {
    catches: "rule/chunk-empty",
    ...stream,
    result: ({ artifactUpdate: it }) =>
      it &&
      Object.assign(it, { lastChunk: true, artifact: { ...it.artifact, parts: [{ text: "" }] } }),
  },
  "a file is encoded twice in 0.3": {
    catches: "rule/file-encoding",
    bindings: ["rest"],
    drive: (agent) =>
      agent.using({ transport: "rest", version: "0.3" }).send([{ raw: btoa(btoa("hello file")) }]),
  },
  "a first chunk is appended": {
    catches: "rule/append-first",
    ...stream,
    result: ({ artifactUpdate: it }) => it && (it.append = true),
  },

  "a listener gets no credentials": {
    catches: "rule/push-credentials",
    webhook: ({ headers }) => headers.delete("authorization"),
    async drive(agent) {
      const asked = await agent.send("book a ferry");
      await using receiver = await listen({ agent, task: asked });
      await asked.reply("North");
      await Array.fromAsync(receiver);
    },
  },
  "a 1.0 interface speaks only 0.3": {
    catches: "rule/card-wrong-version",
    request: ({ operation }) => operation && refusing(-32601).request(),
    drive: (agent) => agent.send("Good morning"),
  },
};
