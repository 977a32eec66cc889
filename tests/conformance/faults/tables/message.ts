import {
  accepting,
  type Faults,
  first,
  ignoring,
  mojibake,
  onTask,
  recoding,
  refusing,
  TASK,
} from "../fault.ts";
import type { Call } from "../proxy.ts";

const on = "send_message";
const [firstTask, firstMessage, firstContext] = [first(), first(), first()];
const hurry = ({ params }: Call) => params.configuration = { returnImmediately: true };

export const MESSAGE_FAULTS: Faults = {
  "a send returns neither task nor message": {
    catches: "send-result",
    on,
    result: (it) => delete it.task,
  },
  "only streamed sends work": {
    catches: "send-accepted send-implemented",
    on,
    ...refusing(-32601),
  },
  "a blocking send does not wait": {
    catches: "send-blocks send-blocks-when-told rule/send-blocking",
    setup: "slow",
    on,
    request: hurry,
  },
  "a blocking send lacks its artifacts": {
    catches: "send-latest",
    on,
    ...onTask((it) => delete it.artifacts),
  },
  "returnImmediately is ignored": {
    catches: "send-immediately",
    setup: "slow",
    on,
    ...ignoring("configuration", "returnImmediately"),
  },
  "returnImmediately is refused": {
    catches: "send-immediately-found",
    on,
    request: ({ params }) => params.configuration?.returnImmediately && refusing(-32004).request(),
  },
  "a send ignores historyLength": {
    catches: "send-history-length",
    setup: "question",
    on,
    ...ignoring("configuration", "historyLength"),
  },
  "text is read as Latin-1": { catches: "send-unicode stream-unicode", text: mojibake },
  "our message is given the agent's role": {
    catches: "send-history-faithful",
    on,
    ...onTask((it) => it.history[0].role = "ROLE_AGENT"),
  },
  "our message is given another id": {
    catches: "send-history-faithful",
    on,
    ...onTask((it) => it.history[0].messageId = "other"),
  },
  "unknown fields are refused": {
    catches: "send-unknown-fields",
    on,
    request: ({ params }) => params.fromTheFuture && refusing(-32602).request(),
  },
  "a completed task has no artifacts": {
    catches: "send-artifacts",
    ...onTask((it) => delete it.artifacts),
  },

  "every task has one id": { catches: "id-task", on, ...onTask((it) => it.id = firstTask(it.id)) },
  "every reply has one id": {
    catches: "id-message",
    setup: "message",
    on,
    result: ({ message }) => message.messageId = firstMessage(message.messageId),
  },
  "a task has no context": { catches: "id-context", on, ...onTask((it) => delete it.contextId) },
  "a reply has no context": {
    catches: "id-context",
    setup: "message",
    on,
    result: (it) => delete it.message.contextId,
  },
  "every task has one context": {
    catches: "id-context-new",
    ...onTask((it) => it.contextId = firstContext(it.contextId)),
  },
  "a client's context is replaced": {
    catches: "id-context-kept id-context-chosen",
    on,
    ...ignoring("message", "contextId"),
  },
  "a stream replaces the client's context": {
    catches: "stream-context-chosen",
    on: "send_streaming_message",
    ...ignoring("message", "contextId"),
  },
  "a stream replaces the client's context only in its updates": {
    catches: "rule/ids-agree",
    via: "stream-context-chosen",
    on: "send_streaming_message",
    result({ statusUpdate }, { params }) {
      if (statusUpdate && params.message.contextId) statusUpdate.contextId = "new";
    },
  },
  "referenceTaskIds are refused": {
    catches: "send-optional-fields",
    request: ({ params }) => params.message?.referenceTaskIds?.length && refusing(-32602).request(),
  },
  "a request's metadata is refused": {
    catches: "send-optional-fields",
    setup: "message",
    request: ({ params }) => params.metadata && refusing(-32602).request(),
  },
  "an answer starts a new task": {
    catches: "id-context-inferred",
    setup: "question",
    on,
    ...ignoring("message", "taskId"),
  },
  "a context that is not the task's is let through": {
    catches: "id-context-mismatch",
    setup: "question",
    on,
    request: ({ params: { message } }) => message.taskId && delete message.contextId,
  },
  "a context that is not the task's is an internal error": {
    catches: "id-context-mismatch-code",
    setup: "question",
    on,
    ...recoding(-32602, -32603),
  },
  "a stream lets through a context that is not the task's": {
    catches: "stream-context-mismatch",
    setup: "question",
    on: "send_streaming_message",
    request: ({ params: { message } }) => message.taskId && delete message.contextId,
  },
  "an answer's result lacks its artifacts": {
    catches: "answer-latest",
    setup: "question",
    on,
    ...onTask((it) => delete it.artifacts),
  },
  "a request for authorisation is not explained": {
    catches: "auth-required-explained",
    setup: "authorising",
    ...onTask((it) => delete it.status.message),
  },

  "an unknown task id starts a task": {
    catches: "send-unknown-task stream-unknown-task",
    ...ignoring("message", "taskId"),
  },
  "a task that has ended takes messages": {
    catches: "send-ended-task stream-ended-task",
    ...ignoring("message", "taskId"),
  },
  "a message to an ended task gets the wrong error": {
    catches: "send-ended-task",
    ...recoding(-32004, -32602),
  },
  "incomplete messages are accepted": {
    catches: "send-no-parts send-no-id send-no-role",
    on,
    ...accepting({ task: TASK }),
  },
  "a streamed message with no parts is accepted": {
    catches: "stream-no-parts",
    on: "send_streaming_message",
    request: ({ params: { message } }) =>
      message.parts.length || message.parts.push({ text: "Hi" }),
  },
  "an incomplete message is an internal error": {
    catches: "send-invalid-code",
    on,
    ...recoding(-32602, -32603),
  },
  "a refusal does not say why": {
    catches: "send-invalid-named",
    error: (it) => Object.assign(it, { message: "Bad", data: undefined }),
  },
  "any media type is accepted": { catches: "send-media-type", on, ...accepting({ task: TASK }) },
};
