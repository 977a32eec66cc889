/** Traffic in which a planner calls two workers while it answers us, as a tap would log it. */
import type { Exchange, Finding } from "../../lib/protocol/exchange.ts";
import { chunk, status, task } from "../support/agents/mock.ts";

const rpc = (member: string, value: unknown) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, [member]: value });
const message = (text: string) => ({ message: { role: "ROLE_USER", parts: [{ text }] } });

export function call(id: number, from: number, to: number, more: Partial<Exchange> = {}): Exchange {
  return {
    id,
    operation: "send_message",
    binding: "jsonrpc",
    version: "1.0",
    startedAt: from,
    duration: to - from,
    request: { method: "POST", url: "http://planner.test/a2a", headers: {} },
    events: [],
    droppedEvents: 0,
    findings: [],
    ...more,
  };
}

export function cardFetch(id: number, origin: string, card: unknown): Exchange {
  return call(id, id, id + 1, {
    operation: "get_agent_card",
    binding: undefined,
    version: undefined,
    request: { method: "GET", url: `${origin}/.well-known/agent-card.json`, headers: {} },
    response: { status: 200, headers: {}, at: 1, body: JSON.stringify(card) },
  });
}

function tapped(agent: string, text: string, answer: string): Partial<Exchange> {
  return {
    via: "tap",
    agent,
    request: {
      method: "POST",
      url: "http://tap.test/",
      headers: {},
      body: rpc("params", message(text)),
    },
    response: { status: 200, headers: { "content-type": "application/json" }, at: 5, body: answer },
  };
}

const finding = (more: Partial<Finding>): Finding => ({
  rule: "enum-value",
  level: "error",
  path: "$.task.status.state",
  message: 'The state is "done"',
  spec: "A2A §5.5",
  fix: "Use the value's name as this version spells it",
  count: 1,
  ...more,
});

export function secondHop() {
  const events = [{ task: task("WORKING") }, chunk("That is 90 EUR"), status("FAILED")];
  const exchanges = [
    cardFetch(1, "http://planner.test", { name: "Planner", url: "http://planner.test/a2a" }),
    call(2, 10, 900, {
      operation: "send_streaming_message",
      request: {
        method: "POST",
        url: "http://planner.test/a2a",
        headers: { authorization: "Bearer [masked]" },
        body: rpc("params", message("budget 100 USD")),
      },
      response: { status: 200, headers: {}, at: 3 },
      events: events.map((event, index) => ({ at: 5 + 400 * index, text: rpc("result", event) })),
      findings: [finding({
        rule: "field-required",
        level: "warning",
        path: "$.artifactUpdate.artifact.name",
        message: "The artifact has no name",
        event: 2,
      })],
      tests: ["plans-a-budget"],
    }),
    call(3, 50, 300, {
      ...tapped(
        "FX worker",
        "convert 100 USD",
        rpc("result", { task: { id: "t-2", status: { state: "done" } } }),
      ),
      findings: [finding({})],
    }),
    call(
      4,
      100,
      200,
      tapped("Rates", "USD to EUR", rpc("result", { task: task("COMPLETED", "0.9") })),
    ),
    call(
      5,
      500,
      520,
      tapped("Rates", "USD to XYZ", rpc("error", { code: -32602, message: "No such currency" })),
    ),
    call(
      6,
      1000,
      1100,
      tapped("Rates", "ping", rpc("result", { task: task("COMPLETED", "pong") })),
    ),
  ];
  return { exchanges, dropped: 0 };
}
