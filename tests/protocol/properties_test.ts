import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Inspection } from "../../lib/checks/response.ts";
import { ShapeCheck } from "../../lib/checks/shape.ts";
import { answerOf } from "../../lib/client/tasks/answer.ts";
import { decode } from "../../lib/protocol/model/decode.ts";
import { MODELS } from "../../lib/protocol/model/dialect.ts";
import { downgrade } from "../../lib/protocol/model/downgrade.ts";
import { V1_TYPES } from "../../lib/protocol/model/v1.ts";
import { OPERATION_NAMES } from "../../lib/protocol/operations.ts";
import { parseDuration, parseSize } from "../../lib/protocol/units.ts";
import { unwrap } from "../../lib/wire/requests.ts";
import { codecFor } from "../../lib/wire/grpc/protobuf.ts";
import { checkCard } from "../../mod.ts";

const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));
const word = fc.string({ unit: "grapheme", minLength: 1 });
const struct = fc.dictionary(
  fc.stringMatching(/^[a-z][a-z_]*$/),
  fc.oneof(word, fc.integer(), fc.constant(null), fc.array(fc.boolean())),
);
const named = { filename: word, mediaType: word };
const part = fc.oneof(
  fc.record({ text: fc.string(), metadata: struct }, { requiredKeys: ["text"] }),
  fc.record({ data: struct }),
  fc.record({ raw: fc.uint8Array().map((bytes) => bytes.toBase64()), ...named }, {
    requiredKeys: ["raw"],
  }),
  fc.record({ url: fc.webUrl(), ...named }, { requiredKeys: ["url"] }),
);
const message = fc.record({
  messageId: word,
  role: fc.constantFrom("ROLE_USER", "ROLE_AGENT"),
  parts: fc.array(part, { minLength: 1 }),
  taskId: word,
  metadata: struct,
}, { requiredKeys: ["messageId", "role", "parts"] }).map(asJson);

Deno.test("a message is lawful in each dialect of 0.3, and comes back the same", async () => {
  await fc.assert(
    fc.property(message, fc.constantFrom("0.3-json", "0.3-proto"), (sent, dialect) => {
      const old = asJson(downgrade("send_message", { message: sent }, dialect)).message;
      new ShapeCheck(dialect, (_rule, _path, text) => assert.fail(text)).run(old, "Message");
      assert.deepEqual(decode(old, "Message", dialect), sent);
    }),
    { seed: 4 },
  );
});

Deno.test("references are sent only in the dialect of 0.3 that has them", () => {
  const params = { message: { parts: [], referenceTaskIds: ["earlier"] } };
  const sent = (["0.3-json", "0.3-proto"] as const)
    .map((dialect) => JSON.stringify(downgrade("send_message", params, dialect)));
  assert.deepEqual(sent.map((text) => text.includes("referenceTaskIds")), [true, false]);
});

Deno.test("a lawful message is changed by neither protobuf nor decoding", async () => {
  const codec = codecFor(MODELS["1.0"], "Message");
  await fc.assert(
    fc.property(message, (sent) => {
      assert.deepEqual(asJson(codec.decode(codec.encode(sent))), sent);
      assert.deepEqual(decode(sent, "Message", "1.0"), sent);
    }),
    { seed: 5 },
  );
});

/** Any JSON, with keys and words of the protocol so that it reaches deep into the model. */
const KEYS = Object.values(V1_TYPES).flatMap((type) =>
  typeof type === "string" || Array.isArray(type) ? [] : Object.keys(type)
);
const OTHER_KEYS =
  "kind type file content result error code details @type jsonrpc security in_ __proto__ toString valueOf"
    .split(" ");
const { json } = fc.letrec<{ json: unknown; object: unknown }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 5 },
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("task", "text", "apiKey", "1.0", "completed"),
    fc.array(tie("json"), { maxLength: 2 }),
    { arbitrary: tie("object"), weight: 5 },
  ),
  object: fc.array(
    fc.tuple(
      fc.oneof(
        fc.constantFrom(...KEYS),
        fc.constantFrom(...OTHER_KEYS),
        fc.constantFrom("task", "status", "parts", "message", "artifacts"),
      ),
      tie("json"),
    ),
    { maxLength: 5 },
  )
    .map(Object.fromEntries),
}));

Deno.test("no JSON makes the checks or the decoder throw, and what is decoded is well typed", async () => {
  const call = fc.record({
    binding: fc.constantFrom("jsonrpc", "rest", "grpc"),
    version: fc.constantFrom("1.0", "0.3"),
    operation: fc.constantFrom(...OPERATION_NAMES),
    params: fc.constant({}),
  });
  const typed = new ShapeCheck(
    "1.0",
    (rule, path, text) => assert.ok(rule !== "field-type" || /base64/.test(text), path),
  );
  await fc.assert(
    fc.property(json, call, fc.constantFrom(200, 404), (value, call, status) => {
      const inspection = new Inspection(call, () => {}, new Set());
      for (const body of [value, { jsonrpc: "2.0", result: value }, { error: value }]) {
        inspection.frame(unwrap({ text: JSON.stringify(body) }, call.binding, status));
      }
      assert.equal(checkCard(value).valid, false);
      for (
        const type of [
          "AgentCard",
          "StreamResponse",
          "Task",
          "ListTasksResponse",
          "TaskPushNotificationConfig",
        ]
      ) {
        typed.run(decode(value, type, "0.3-proto"), type);
      }
      assert.equal(
        typeof answerOf(decode({ task: value }, "SendMessageResponse", "1.0")).words,
        "string",
      );
    }),
    { seed: 6, numRuns: 1500 },
  );
});

Deno.test("durations and sizes are read as people write them", () => {
  assert.deepEqual(["30", "1.5s", "1m30s", "250 ms", "2 min", "1H", 40].map(parseDuration), [
    30_000,
    1500,
    90_000,
    250,
    120_000,
    3_600_000,
    40,
  ]);
  assert.deepEqual(["1024", "500k", "64MiB", "1 GB"].map(parseSize), [
    1024,
    512_000,
    2 ** 26,
    2 ** 30,
  ]);
  for (const text of ["", "soon", "-1s", "5x", "1.2.3"]) {
    assert.throws(() => parseDuration(text), { code: "usage" });
    assert.throws(() => parseSize(text), { code: "usage" });
  }
});
