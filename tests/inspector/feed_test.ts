import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Feed } from "../../repl/inspector/server/feed.ts";

Deno.test("a reader that falls behind is sent only the latest values", async () => {
  const feed = new Feed(JSON.stringify);
  const stop = new AbortController();
  const batches = feed.read(stop.signal);
  feed.put("tests", "gone", () => 0);
  await batches.next();
  let reads = 0;
  for (let count = 1; count <= 10_000; count++) {
    feed.put("tests", "kept", () => (reads++, count));
    feed.put("tests", `brief ${count}`, () => count);
    feed.remove("tests", `brief ${count}`);
  }
  feed.remove("tests", "gone");
  const { json } = (await batches.next()).value;
  assert.deepEqual(JSON.parse(json), [["tests", "kept", 10_000], ["tests", "gone"]]);
  assert.equal(reads, 1);
  stop.abort();
  assert.ok((await batches.next()).done);
  assert.equal(feed.readers, 0);
});

Deno.test("whenever a reader looks, it ends with the server's state", async () => {
  const action = fc.tuple(fc.constantFrom("put", "put", "remove", "read"), fc.nat(4), fc.nat());
  const agrees = fc.asyncProperty(fc.array(action, { maxLength: 16 }), async (actions) => {
    const feed = new Feed(JSON.stringify);
    const batches = feed.read(new AbortController().signal);
    const [truth, copy] = [new Map(), new Map()];
    for (const [kind, number, value] of [...actions, ["read", 0, 0] as const]) {
      const key = String(number);
      if (kind === "remove") {
        truth.delete(key);
        feed.remove("tests", key);
        continue;
      }
      truth.set(key, value);
      feed.put("tests", key, () => value);
      if (kind !== "read") continue;
      for (const [, key, value] of JSON.parse((await batches.next()).value.json)) {
        value === undefined ? copy.delete(key) : copy.set(key, value);
      }
      assert.deepEqual(copy, truth);
    }
    await batches.return(undefined);
  });
  await fc.assert(agrees, { seed: 16, numRuns: 15 });
});
