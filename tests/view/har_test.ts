import assert from "node:assert/strict";
import { Ajv } from "npm:ajv@8.21.0";
import draft6 from "npm:ajv@8.21.0/dist/refs/json-schema-draft-06.json" with { type: "json" };
import schemas from "npm:har-schema@2.0.0";
import { TrafficLog } from "../../lib/wire/traffic/log.ts";
import { harFile } from "../../lib/view/traffic/har.ts";
import type { Traffic } from "../../lib/view/traffic/log_lines.ts";
import { demoTraffic, hostileTraffic } from "./samples.ts";

const ajv = new Ajv({ strict: false, logger: false, formats: { uri: URL.canParse } })
  .addMetaSchema(draft6).addSchema(Object.values(schemas));

/** The log of a HAR file, once the schema has accepted it. */
function validHar(traffic: Traffic) {
  const har = JSON.parse(harFile(traffic));
  const { log } = har;
  assert.ok(ajv.validate("har.json", har), ajv.errorsText());
  return log;
}

const { entries } = validHar(await demoTraffic());

Deno.test("the schema refuses a HAR file that lacks a member", () => {
  const { timings: _, ...entry } = entries[0];
  assert.equal(ajv.validate("entry.json", entry), false);
});

Deno.test("HAR holds each request and response, with credentials masked", () => {
  const { request, response, time, timings } = entries[1];
  assert.match(request.postData.text, /book a ferry/);
  assert.match(response.content.text, /Which pier\?/);
  assert.equal(response.status, 200);
  assert.ok(Math.abs(timings.wait + timings.receive - time) < 1e-6);
  assert.match(JSON.stringify(request.headers), /"authorization","value":"Bearer \[masked\]"/);
  assert.doesNotMatch(JSON.stringify(entries), /demo-bearer-token/);
});

Deno.test("HAR holds a stream's events", () => {
  const { response, _eventSourceMessages: events } = entries[2];
  assert.equal(response.content.text.match(/^data: /gm).length, 4);
  assert.ok(JSON.parse(events[3].data).result.statusUpdate);
});

Deno.test("HAR holds gRPC as JSON", () => {
  const { request, response } = entries[3];
  assert.deepEqual(JSON.parse(request.postData.text), { id: "no-such-task" });
  assert.equal(response.content.mimeType, "application/json");
  assert.equal(JSON.parse(response.content.text).error.status, "NOT_FOUND");
});

Deno.test("HAR holds exchanges that failed or never ended", () => {
  const log = new TrafficLog();
  const request = { method: "GET", url: "http://agent.test/?page=2&api_key=abc", headers: {} };
  log.end(log.begin({ operation: "other", request }), { failure: "Connection refused" });
  log.begin({ operation: "other", request });
  const [failed, open] = validHar(log).entries;
  assert.deepEqual([failed.response.status, failed.response._error], [0, "Connection refused"]);
  assert.deepEqual(failed.request.queryString.map(Object.values), [
    ["page", "2"],
    ["api_key", "[masked]"],
  ]);
  assert.match(open.response._error, /had not ended/);
});

Deno.test("HAR has the findings and what was dropped, and masks a secret that was learnt late", () => {
  const log = validHar({ ...hostileTraffic(), dropped: 2 });
  assert.equal(log.entries[0]._a2a.findings[0].rule, "json-syntax");
  assert.match(log.comment, /dropped 2 earlier exchanges/);
  assert.doesNotMatch(JSON.stringify(log), /hunter2/);
});
