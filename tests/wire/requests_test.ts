import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type OperationName, OPERATIONS } from "../../lib/protocol/operations.ts";
import { identify, prepare } from "../../lib/wire/requests.ts";

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const id = fc.oneof(
  fc.string({ unit: "grapheme", minLength: 1 }),
  fc.constantFrom("a/b", "a:subscribe", "50%", "tasks", "a b+c&d=e?f#g"),
).filter((text) => !/^\.\.?$/.test(text));
const count = fc.nat(1000);
const struct = fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.oneof(id, count));
/** An object that always has the first fields, and may have the others. */
const object = (always: object, maybe: object = {}) =>
  fc.record({ ...always, ...maybe }, { requiredKeys: Object.keys(always) as never[] });

const webhook = object({ id, url: fc.webUrl() }, {
  token: id,
  authentication: object({ scheme: id, credentials: id }),
});
const send = object({
  message: object({
    messageId: id,
    role: fc.constant("ROLE_USER"),
    parts: fc.array(fc.oneof(object({ text: id }), object({ data: struct })), { minLength: 1 }),
  }, { taskId: id, metadata: struct }),
}, {
  metadata: struct,
  configuration: object({ historyLength: count }, {
    returnImmediately: fc.constant(true),
    acceptedOutputModes: fc.array(id, { minLength: 1 }),
    taskPushNotificationConfig: webhook,
  }),
});
const PARAMS: Record<OperationName, fc.Arbitrary<unknown>> = {
  send_message: send,
  send_streaming_message: send,
  get_task: object({ id }, { historyLength: count }),
  list_tasks: object({}, { contextId: id, pageSize: count, includeArtifacts: fc.boolean() }),
  cancel_task: object({ id }, { metadata: struct }),
  subscribe_to_task: object({ id }),
  create_push_config: fc.tuple(id, webhook).map(([taskId, config]) => ({ taskId, ...config })),
  get_push_config: object({ taskId: id, id }),
  list_push_configs: object({ taskId: id }),
  delete_push_config: object({ taskId: id, id }),
  get_extended_agent_card: object({}),
};

const endpoints = fc.record({
  url: fc.constantFrom("http://a.test", "https://a.test/a2a/", "http://a.test/v1?key=1"),
  binding: fc.constantFrom("jsonrpc", "rest", "grpc"),
  version: fc.constantFrom("1.0", "0.3"),
  tenant: fc.constantFrom(undefined, "acme", "a/b c"),
});

Deno.test("identify gives back the operation and the params that were prepared", async () => {
  for (const operation of Object.keys(PARAMS) as OperationName[]) {
    const given = PARAMS[operation].map(asJson);
    const property = fc.property(endpoints, given, fc.boolean(), (endpoint, params, variant) => {
      const { url, binding, version, tenant } = endpoint;
      fc.pre(version in OPERATIONS[operation]);
      const { request, call } = prepare(endpoint, operation, params, variant);
      const expected = { ...call, params: version === "1.0" ? { tenant, ...params } : params };
      assert.deepEqual(asJson(identify(request, binding, url)), asJson(expected));
    });
    await fc.assert(property, { seed: 12 });
  }
});

Deno.test("the version may be in the query, and a request that is no operation has none", () => {
  const get = (url: string) => identify({ method: "GET", url, headers: {} }, "rest");
  assert.equal(get("http://a.test/tasks/1?A2A-Version=1.0").operation, "get_task");
  assert.equal(get("http://a.test/tasks/1").operation, undefined);
  assert.deepEqual(get("http://a.test/v1/tasks/1?historyLength=x").params, {
    id: "1",
    historyLength: "x",
  });
});
