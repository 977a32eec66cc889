import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { AgentCard, Task } from "npm:@a2a-js/sdk@1.3.0";
import { A2AService } from "npm:@a2a-js/sdk@1.3.0/server/grpc";
import "../../lib/deps/sdk_server_grpc.ts";
import { MODELS } from "../../lib/protocol/model/dialect.ts";
import { A2ashError } from "../../lib/protocol/error.ts";
import { FrameSplitter, toFrame } from "../../lib/wire/grpc/frames.ts";
import { codecFor } from "../../lib/wire/grpc/protobuf.ts";
import { cardFor } from "../support/agents/mock.ts";

const codec = codecFor(MODELS["1.0"], "Task");
const word = fc.oneof(
  fc.constantFrom("a", "é", "t-1"),
  fc.string({ unit: "binary", minLength: 1 }),
);
const metadata = fc.dictionary(
  fc.stringMatching(/^[a-z]+$/),
  fc.oneof(word, fc.integer(), fc.array(fc.boolean())),
);
const part = fc.oneof(
  fc.record({ text: fc.string(), metadata }, { requiredKeys: ["text"] }),
  fc.record({ raw: fc.uint8Array().map((bytes) => bytes.toBase64()), filename: word }),
  fc.record({ data: metadata }),
);
const anyTask = fc.record({
  id: word,
  contextId: word,
  status: fc.record({
    state: fc.constantFrom("TASK_STATE_WORKING", "TASK_STATE_REJECTED"),
    timestamp: fc.constantFrom("2026-01-31T09:00:00.250Z"),
  }),
  artifacts: fc.array(fc.record({ artifactId: word, parts: fc.array(part, { minLength: 1 }) }), {
    minLength: 1,
  }),
}).map((task) => JSON.parse(JSON.stringify(task)));

Deno.test("a task that the official SDK writes is read as it was meant", async () => {
  await fc.assert(
    fc.property(anyTask, (task) => {
      const bytes = A2AService.getTask.responseSerialize(Task.fromJSON(task));
      assert.deepEqual(JSON.parse(JSON.stringify(codec.decode(bytes))), task);
    }),
    { seed: 14 },
  );
});

Deno.test("so are the maps of a card", () => {
  const card = AgentCard.fromJSON({
    ...cardFor("http://localhost"),
    securitySchemes: { key: { apiKeySecurityScheme: { location: "header", name: "X-Key" } } },
    securityRequirements: [{ schemes: { key: {}, other: { list: ["read", ""] } } }],
  });
  const bytes = A2AService.getExtendedAgentCard.responseSerialize(card);
  assert.deepEqual(codecFor(MODELS["1.0"], "AgentCard").decode(bytes), AgentCard.toJSON(card));
});

Deno.test("a map that must be present is read as empty, since protobuf cannot show that", () => {
  const flows = { clientCredentials: { tokenUrl: "http://localhost/token", scopes: {} } };
  const securitySchemes = { oauth: { oauth2SecurityScheme: { flows } } };
  const card = AgentCard.fromJSON({ ...cardFor("http://localhost"), securitySchemes });
  const bytes = A2AService.getExtendedAgentCard.responseSerialize(card);
  const read = codecFor(MODELS["1.0"], "AgentCard").decode(bytes);
  assert.deepEqual(read, { ...AgentCard.toJSON(card) as object, securitySchemes });
});

Deno.test("what protobuf allows is read: unknown fields and states, defaults, a message in two", () => {
  const status = (...bytes: number[]) => [0x1a, bytes.length, ...bytes];
  const [unknownField, emptyContext] = [[0xf8, 0x01, 0x05], [0x12, 0]];
  const bytes = [...status(0x08, 99), ...unknownField, ...emptyContext, ...status(0x1a, 0)];
  assert.deepEqual(codec.decode(new Uint8Array(bytes)), {
    status: { state: 99, timestamp: "1970-01-01T00:00:00Z" },
  });
});

Deno.test("gRPC messages are the same however the stream is cut", async () => {
  await fc.assert(
    fc.property(fc.array(anyTask, { maxLength: 4 }), fc.array(fc.nat(3000)), (tasks, cuts) => {
      const body = Buffer.concat(tasks.map((task) => toFrame(JSON.stringify(task), codec)));
      const splitter = new FrameSplitter(codec, Infinity);
      const edges = [0, ...cuts.map((cut) => cut % (body.length + 1)).sort((a, b) => a - b)];
      const pieces = edges.flatMap((edge, at) =>
        [...splitter.feed(body.subarray(edge, edges[at + 1]))].flat()
      );
      assert.deepEqual(pieces.map(({ text }) => JSON.parse(text)), tasks);
    }),
    { seed: 15 },
  );
});

Deno.test("a damaged message is read or refused, and never read past its end", async () => {
  await fc.assert(
    fc.property(anyTask, fc.nat(), fc.nat(255), (task, place, byte) => {
      const frame = Buffer.from(toFrame(JSON.stringify(task), codec));
      frame[5 + place % (frame.length - 5)] = byte;
      const read = (after: string) => {
        try {
          const padded = Buffer.concat([frame, Buffer.alloc(200, after)]).subarray(0, frame.length);
          return [...new FrameSplitter(codec, Infinity).feed(padded)];
        } catch (error) {
          assert.ok(error instanceof A2ashError);
          return error.code;
        }
      };
      assert.deepEqual(read("x"), read("y"));
    }),
    { seed: 16, numRuns: 500 },
  );
});

Deno.test("data may nest 256 deep on gRPC too, and no more", () => {
  const read = (depth: number) => {
    const metadata = JSON.parse('{"a":'.repeat(depth - 1) + "1" + "}".repeat(depth - 1));
    const message = Buffer.from(codec.encode({ metadata }));
    const prefix = Buffer.alloc(5);
    prefix.writeUInt32BE(message.length, 1);
    const splitter = new FrameSplitter(codec, Infinity);
    const [{ text }] = [...splitter.feed(Buffer.concat([prefix, message]))].flat();
    assert.equal(text, JSON.stringify({ metadata }));
  };
  read(256);
  assert.throws(() => read(257), { code: "limit", message: /256/ });
});

Deno.test("the messages that came with one that is too large are given before the refusal", () => {
  const frames = ["t-1", "x".repeat(200)].map((id) => toFrame(JSON.stringify({ id }), codec));
  const given: string[] = [];
  assert.throws(() => {
    for (const pieces of new FrameSplitter(codec, 100).feed(Buffer.concat(frames))) {
      given.push(...pieces.map(({ text }) => text));
    }
  }, { code: "limit" });
  assert.deepEqual(given, ['{"id":"t-1"}']);
});
