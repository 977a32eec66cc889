/** Hand-made agents that send what frameworks send, for the tests of steps. */
import { answer, eventsAtOnce, serveAgent, task } from "../support/agents/mock.ts";

const ids = { taskId: "t-1", contextId: "c-1" };
let lastId = 0;

/** A message from the agent. A string stands for a text part. */
export function message(parts: unknown[], metadata?: object) {
  const content = parts.map((part) => typeof part === "string" ? { text: part } : part);
  return { messageId: `m-${++lastId}`, role: "ROLE_AGENT", parts: content, metadata };
}

/** A status update. The metadata is the event's. */
export function update(state: string, parts?: unknown[], metadata?: object) {
  const status = { state: `TASK_STATE_${state}`, message: parts && message(parts) };
  return { statusUpdate: { ...ids, status, metadata } };
}

/** A chunk of an artifact. `more` is for the artifact, and `event` for the event around it. */
export function piece(artifactId: string, parts: unknown[], more = {}, event = {}) {
  const artifact = { artifactId, parts: message(parts).parts, ...more };
  return { artifactUpdate: { ...ids, artifact, ...event } };
}

export const [START, END] = [{ task: task("WORKING") }, update("COMPLETED")];

/** Parts as Google ADK writes them, or as kagent does with its own prefix. */
export function adkParts(prefix = "adk") {
  const data = (type: string, data: object, more = {}) => ({
    data,
    metadata: { [`${prefix}_type`]: type, ...more },
  });
  const call = (id: string, name: string, args: object, more = {}) =>
    data("function_call", { id, name, args }, more);
  return {
    call,
    thought: (text: string) => ({ text, metadata: { [`${prefix}_thought`]: true } }),
    result: (id: string, name: string, response: object) =>
      data("function_response", { id, name, response }),
    confirm: (id: string, originalFunctionCall: object) =>
      call(id, "adk_request_confirmation", { originalFunctionCall }, {
        [`${prefix}_is_long_running`]: true,
      }),
  };
}

/** An agent that answers its first message with the first list of events, and so on. */
export function streamsInTurn(...turns: unknown[][]) {
  return serveAgent((seen) => eventsAtOnce(seen, turns.shift()!));
}

/**
 * An agent in the manner of Google ADK. "convert" calls a tool, and "book" asks for approval under
 * a new id each time, and accepts only a decision that has that id.
 */
export function ferryDesk() {
  const { call, confirm, result, thought } = adkParts();
  const author = { adk_author: "desk", adk_usage_metadata: { totalTokenCount: 70 } };
  let [callId, stored] = ["", {}];

  function turn({ text = "", data }): [state: string, said: unknown[][]] {
    if (data?.id === `ask-${callId}`) {
      const { confirmed, payload } = data.response;
      const response = confirmed
        ? { booked: payload ?? "14A" }
        : { error: "This tool call is rejected." };
      return ["COMPLETED", [[result(callId, "book_seat", response)], [
        confirmed ? "Booked." : "Not booked.",
      ]]];
    }
    if (text.includes("book")) {
      const original = {
        id: callId = crypto.randomUUID(),
        name: "book_seat",
        args: { seat: "14A" },
      };
      const asking = confirm(`ask-${callId}`, original);
      return ["INPUT_REQUIRED", [[call(callId, original.name, original.args)], [asking]]];
    }
    if (!text.includes("convert")) return ["COMPLETED", [["Hello."]]];
    return ["COMPLETED", [
      [thought("Maybe 41."), call("1", "rate", { pad: "x".repeat(500) })],
      [result("1", "rate", { rate: 0.9 })],
      [call("2", "convert", { amount: 100, to: "EUR" })],
      [result("2", "convert", { amount: 90 })],
      ["That is 90 EUR."],
    ]];
  }

  return serveAgent((seen) => {
    const { method, params } = seen.body;
    if (method === "GetTask") return answer(seen, stored);
    if (!params?.message) return undefined;
    const [state, said] = turn(params.message.parts[0]);
    const { status } = update(state, said.at(-1)).statusUpdate;
    const history = [params.message, ...said.slice(0, -1).map((parts) => message(parts))];
    stored = { ...task(state), status, history, metadata: author };
    if (method === "SendMessage") return answer(seen, { task: stored });
    const working = said.slice(0, -1).map((parts) =>
      update("WORKING", parts, { adk_author: "desk" })
    );
    return eventsAtOnce(seen, [START, ...working, {
      statusUpdate: { ...ids, status, metadata: author },
    }]);
  });
}
