import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TrafficLog } from "../../lib/wire/traffic/log.ts";
import { indentJson } from "../../lib/view/indent_json.ts";
import { columns, unpainted } from "../../lib/view/text.ts";
import { exchangeView, noticeView, trafficTable } from "../../lib/view/traffic/log_lines.ts";
import { demoTraffic, hostileTraffic, longStream } from "./samples.ts";

const log = await demoTraffic();

Deno.test("the table says what each call was and how it ended", () => {
  const text = unpainted(trafficTable(log));
  assert.match(text, /^1 +Agent card +http +200/m);
  assert.match(text, /^2 +SendMessage +jsonrpc +200 .* task input-required · Which pier\?$/m);
  assert.match(text, /^3 +SendStreamingMessage .* 4 events · status completed$/m);
  assert.match(text, /^4 +GetTask +grpc .* TaskNotFoundError: /m);
  assert.match(text, /Push notification .* status completed/);
  assert.doesNotMatch(text, /dropped/);
});

Deno.test("the table fits 80 columns", () => {
  for (const line of trafficTable(log, { width: 80 }).split("\n")) assert.ok(columns(line) <= 80);
});

Deno.test("the table says what the log has dropped", () => {
  const exchanges = [{ ...longStream(2), droppedEvents: 5 }];
  const text = unpainted(trafficTable({ exchanges, dropped: 3 }));
  assert.match(text, /7 events/);
  assert.match(text, /latest 32 MiB and has dropped 3 earlier exchanges and 5 earlier events\.$/);
  assert.match(unpainted(exchangeView(exchanges[0])), /dropped 5 earlier events/);
});

Deno.test("an exchange in full has its headers and bodies, and no credential", () => {
  const text = unpainted(exchangeView(log.exchanges[1]));
  assert.match(text, /^> authorization: Bearer \[masked\]$/m);
  assert.match(text, /^> +"text": "book a ferry"$/m);
  assert.match(text, /^< 200 after/m);
  assert.match(text, /^< +"state": "TASK_STATE_INPUT_REQUIRED"/m);
});

Deno.test("an agent's text is shown and not obeyed in any terminal view", () => {
  const hostile = hostileTraffic();
  const [exchange] = hostile.exchanges;
  const debug = [
    ...(["request", "response", "end"] as const).map((type) => noticeView({ type, exchange })),
    noticeView({ type: "events", exchange, events: exchange.events }),
  ].join("\n");
  for (const view of [trafficTable(hostile), exchangeView(exchange), debug]) {
    // Our own colours are the only controls.
    assert.doesNotMatch(view.replace(/\p{Cc}\[\d+m|\n/gu, ""), /[\p{Cc}\u202e]/u);
    // The terminal masks whatever it prints, which a view must not defeat by cutting or escaping.
    assert.doesNotMatch(hostile.secrets.maskMessage(view), /hunter2/);
    assert.doesNotMatch(unpainted(view), /^::/m);
  }
  assert.match(unpainted(exchangeView(exchange)), /\(A2A §9, json-syntax\)\n +fix: send JSON/);
  assert.match(debug, /\\x1b\[2J/);
});

Deno.test("any answer at all can be summarised", async () => {
  const keys = ["result", "error", "task", "message", "statusUpdate", "artifactUpdate", "parts"];
  const key = fc.constantFrom(...keys, "status", "artifact", "raw", "text", "name", "jsonrpc");
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof({ maxDepth: 5 }, fc.jsonValue({ maxDepth: 1 }), fc.dictionary(key, tie("json"))),
  }));
  const deep = "[".repeat(5000) + "]".repeat(5000);
  const body = fc.oneof(json.map((value) => JSON.stringify(value)), fc.string(), fc.constant(deep));
  const binding = fc.constantFrom("jsonrpc" as const, "rest" as const);
  const version = fc.constantFrom("1.0" as const, "0.3" as const);
  await fc.assert(
    fc.property(body, binding, version, (body, binding, version) => {
      const log = new TrafficLog();
      const request = { method: "POST", url: "http://agent.test/", headers: {}, body };
      for (const operation of ["send_message", "get_task", "push"] as const) {
        const exchange = log.begin({ operation, binding, version, request });
        log.respond(exchange, 200, {});
        log.end(exchange, { body });
      }
      assert.equal(trafficTable(log).split("\n").length, 4);
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("laying out JSON changes only its white space", async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), fc.constantFrom(0, 1), (value, indent) => {
      assert.equal(indentJson(JSON.stringify(value, null, indent)), JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
  assert.equal(
    indentJson(String.raw`{"a":12345678901234567890,"a":"{ } \/\\"}`),
    `{\n  "a": 12345678901234567890,\n  "a": "{ } \\/\\\\"\n}`,
  );
  assert.equal(indentJson("not { json"), "not { json");
});
