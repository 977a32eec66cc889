import assert from "node:assert/strict";
import * as fc from "fast-check";
import { EventSplitter } from "../../lib/wire/http/sse.ts";

function split(text: string, cuts: number[]) {
  const splitter = new EventSplitter(Infinity, (rule) => assert.fail(rule));
  const points = [
    0,
    ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b),
    text.length,
  ];
  const events = points.slice(1).flatMap((
    end,
    index,
  ) => [...splitter.feed(text.slice(points[index], end))]);
  return [...events, ...splitter.end()].flat().map(({ text }) => JSON.parse(text));
}

const values = fc.array(
  fc.record({ text: fc.string({ unit: "binary" }), n: fc.nat() }, { noNullPrototype: true }),
);

Deno.test("Server-Sent Events are the same however the stream is cut", async () => {
  await fc.assert(
    fc.property(
      values,
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.array(fc.nat(), { maxLength: 60, size: "max" }),
      (sent, end, cuts) => {
        const lines = sent.flatMap((
          value,
        ) => [
          ": ping",
          ...JSON.stringify(value, null, 1).split("\n").map((line) => `data:${line}`),
          "",
        ]);
        assert.deepEqual(split(lines.map((line) => line + end).join(""), cuts), sent);
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});

Deno.test("lines of JSON are the same however the stream is cut", async () => {
  await fc.assert(
    fc.property(values, fc.constantFrom("\n", "\r\n"), fc.array(fc.nat()), (sent, end, cuts) => {
      assert.deepEqual(split(sent.map((value) => JSON.stringify(value)).join(end), cuts), sent);
    }),
    { seed: 3 },
  );
});
