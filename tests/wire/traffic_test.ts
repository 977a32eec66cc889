import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TRAFFIC_CAP, TrafficLog } from "../../lib/wire/traffic/log.ts";

const request = { method: "POST", url: "http://localhost/", headers: {} };

Deno.test("a stream of any length is read back from the log as it came", async () => {
  const text = fc.tuple(fc.string({ unit: "binary" }), fc.constantFrom(1, 1, 3000))
    .map(([it, times]) => `\ufeff${it}`.repeat(times));
  const piece = fc.record({ text, name: fc.constantFrom("error", "é") }, {
    requiredKeys: ["text"],
  });
  await fc.assert(
    fc.property(fc.array(fc.array(piece)), (batches) => {
      const log = new TrafficLog();
      const exchange = log.begin({ operation: "other", request });
      const told: unknown[] = [];
      log.on((notice) => notice.type === "events" && told.push(...notice.events));
      for (const batch of batches) {
        log.stream(exchange, batch);
        assert.deepEqual(exchange.events, told);
      }
      const copied = structuredClone(exchange).events.map(({ at: _, ...rest }) => rest);
      assert.deepEqual(copied, JSON.parse(JSON.stringify(batches.flat())));
    }),
    { seed: 13, numRuns: 40, examples: [[[Array(3000).fill({ text: "\ufeff船🚢", name: "é" })]]] },
  );
});

Deno.test("past its cap, the log has a stream's latest events and counts the others", () => {
  const log = new TrafficLog();
  const exchange = log.begin({ operation: "other", request });
  const textOf = (index: number) => String(index).padEnd(1000);
  for (let index = 0; index < 100_000; index++) log.stream(exchange, [{ text: textOf(index) }]);
  const { events, droppedEvents } = exchange;
  assert.equal(events.length + droppedEvents, 100_000);
  assert.ok(events.length * 1000 < TRAFFIC_CAP && events.length * 1000 > TRAFFIC_CAP / 2);
  assert.match(Deno.inspect(exchange), new RegExp(`text: "${droppedEvents} `));
  assert.ok(events.every(({ text }, index) => text === textOf(droppedEvents + index)));
});
