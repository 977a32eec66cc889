/** What the pages show, as far as that can be tested without a browser. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { htmlReport } from "../../conformance/reports/html.ts";
import { Secrets } from "../../lib/protocol/secrets.ts";
import { layOut, lineFinder } from "../../lib/view/browser/json_lines.ts";
import { diagramOf } from "../../lib/view/browser/traffic/arrows.ts";
import { searchPattern } from "../../lib/view/browser/traffic/data.ts";
import { harFile } from "../../lib/view/traffic/har.ts";
import { tracePage } from "../../lib/view/html/trace.ts";
import { TrafficSummary } from "../../lib/view/html/traffic_summary.ts";
import { indentJson } from "../../lib/view/indent_json.ts";
import { eventCount, eventRange } from "../../lib/wire/traffic/event_pages.ts";
import { TrafficLog } from "../../lib/wire/traffic/log.ts";
import { readHar } from "../../lib/wire/traffic/read_har.ts";
import { suiteRun } from "../conformance/reports/samples.ts";
import { demoTraffic, longStream } from "./samples.ts";
import { call, cardFetch, secondHop } from "./second_hop.ts";

function rowsOf(exchanges: ReturnType<typeof call>[]) {
  const summary = new TrafficSummary(undefined, exchanges);
  return exchanges.map((exchange) => summary.row(exchange));
}

Deno.test("a page's script parses, and holds every name that its modules import", async () => {
  for (const html of [tracePage(secondHop()), htmlReport(suiteRun())]) {
    const [, script] = /<script type="module">([^]*?)<\/script>/.exec(html)!;
    assert.doesNotMatch(script, /<!--|^(import|export) /m);
    // With no document, the script runs up to the first use of one, which is in its last module.
    const error = await import(`data:text/javascript,${encodeURIComponent(script)}`).catch((it) =>
      it
    );
    assert.match(error.stack, /document is not defined\s+at pageData/);
  }
});

Deno.test("a call made while another was open is drawn from that call's agent", () => {
  const rows = rowsOf(secondHop().exchanges);
  const { lifelines, arrows } = diagramOf(rows, new Map(rows.map((row) => [row.id, row])), false);
  const drawn = arrows.filter(({ kind }) => kind === "call").map(({ caller, callee, open }) =>
    `${lifelines[caller].name} > ${lifelines[callee].name} ${open.join("")}`
  );
  assert.deepEqual(drawn, [
    "a2ash > Planner 00100",
    "a2ash > Planner 00100",
    "Planner > FX worker 00110",
    "FX worker > Rates 00111",
    "Planner > Rates 00101",
    "Caller > Rates 00001",
  ]);
});

Deno.test("an agent has one name on all its addresses, and namesakes are told apart", () => {
  const at = (id: number, url: string) =>
    call(id, 10, 11, { request: { method: "POST", url, headers: {} } });
  const rows = rowsOf([
    cardFetch(1, "http://a.test", {
      name: "Desk",
      supportedInterfaces: [{ url: "rpc.test:50051" }],
    }),
    cardFetch(2, "http://a.test/second", { name: "Desk" }),
    at(3, "http://rpc.test:50051/Service/SendMessage"),
    at(4, "http://a.test/second/rpc"),
    at(5, "http://unknown.test:81/rpc"),
  ]);
  assert.deepEqual(rows.slice(2).map(({ agent }) => agent), [
    "Desk",
    "Desk (a.test/second)",
    "unknown.test:81",
  ]);
});

Deno.test("an error or a failed task is a failed row, though its status is 200", () => {
  const failed = rowsOf(secondHop().exchanges).filter((row) => row.failed);
  assert.deepEqual(failed.map(({ id, status }) => [id, status]), [[2, 200], [5, 200]]);
});

Deno.test("a finding is placed at its line, in or out of an envelope, or at what lacks it", () => {
  const task = { status: { state: "x" }, artifacts: [{ parts: [] }, { "a b": 1, parts: ["]"] }] };
  const lineAt = (json: unknown, path: string) => {
    const { lines } = layOut(JSON.stringify(json));
    return lines[lineFinder(lines)(path)].trim();
  };
  for (const json of [{ task }, { id: 1, result: { task } }, { id: 1, result: task }]) {
    assert.equal(lineAt(json, "$.task.status.state"), '"state": "x"');
    assert.equal(lineAt(json, '$.task.artifacts[1]["a b"]'), '"a b": 1,');
    assert.equal(lineAt(json, "$.task.artifacts[1].parts[0]"), '"]"');
    assert.equal(lineAt(json, "$.task.status.timestamp"), '"status": {');
  }
  assert.equal(lineAt({ id: 1, result: task }, "$.id"), '"id": 1,');
});

Deno.test("any line of JSON as it is displayed finds the JSON as it crossed the wire", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), (value) => {
      const wire = JSON.stringify(value);
      return indentJson(wire).split("\n").every((line) => searchPattern(line).test(wire));
    }),
    { seed: 16, numRuns: 200 },
  );
  assert.ok(!searchPattern('"text": "a.c"').test('{"text":"abc"}'));
});

Deno.test("a range of a long stream is the same as a slice of all its events", () => {
  const log = new TrafficLog();
  const exchange = log.begin(longStream(0));
  for (const { text } of longStream(3000).events) log.stream(exchange, [{ text }]);
  assert.equal(eventCount(exchange), 3000);
  fc.assert(
    fc.property(fc.nat(3100), fc.nat(3100), (start, end) => {
      assert.deepEqual(eventRange(exchange, start, end), exchange.events.slice(start, end));
    }),
    { seed: 16, numRuns: 30 },
  );
});

Deno.test("a large file is cut out of a body, which stays JSON", () => {
  const body = JSON.stringify({ raw: "QUJD".repeat(2 ** 18), after: true });
  const { response } = new TrafficSummary().detail(
    call(1, 0, 1, { response: { status: 200, headers: {}, at: 1, body } }),
  );
  assert.match(JSON.parse(response!.body!).raw, /^(QUJD){64}… \[cut from 1 MiB]$/);
});

Deno.test("a saved HAR file opens as the traffic that it was saved from", async () => {
  for (const traffic of [await demoTraffic(), secondHop()]) {
    const gist = (exchanges: typeof traffic.exchanges) =>
      rowsOf(exchanges).map(({ startedAt: _, events, ...row }) => ({
        ...row,
        events: events.map(({ text }) => text),
      }));
    const read = readHar(`\ufeff${harFile(traffic)}`, "x.har", new Secrets());
    assert.deepEqual(gist(read), gist(traffic.exchanges));
  }
});

Deno.test("a browser's HAR file is recognised as A2A, and its credentials are masked", () => {
  const har = JSON.parse(harFile(secondHop()));
  const [, entry] = har.log.entries;
  delete entry._a2a;
  delete entry._eventSourceMessages;
  entry.request.headers = [{ name: "Cookie", value: "id=hunter2" }, {
    name: "A2A-Version",
    value: "1.0",
  }];
  entry.request.postData.text = '{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage"}';
  Object.assign(entry.response.content, {
    encoding: "base64",
    text: btoa(entry.response.content.text),
  });
  const [, exchange] = readHar(JSON.stringify(har), "x.har", new Secrets());
  assert.deepEqual(
    [exchange.operation, exchange.binding, exchange.events.length, exchange.request.headers.cookie],
    ["send_streaming_message", "jsonrpc", 3, "[masked]"],
  );
});

Deno.test("a file that is not HAR is refused with the reason", () => {
  const read = (text: string) => () => readHar(text, "x.har", new Secrets());
  assert.throws(read("hello"), { message: 'Cannot read "x.har" as a HAR file: it is not JSON' });
  assert.throws(read('{"log":{"entries":[{}]}}'), {
    message: /"log.entries.0.startedDateTime" is missing/,
  });
});
