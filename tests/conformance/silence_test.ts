import assert from "node:assert/strict";
import { afterSilence } from "../../conformance/steps/call/silence.ts";

Deno.test("a stall of our own does not use up the wait for an agent", async () => {
  const { promise: gaveUp, resolve } = Promise.withResolvers<number>();
  afterSilence(50, () => resolve(performance.now()));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  const awake = performance.now();
  assert.ok(await gaveUp - awake >= 30);
});
