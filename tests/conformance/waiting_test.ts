/** How long steps wait: between the attempts of `repeat`, and for a stream that stays silent. */
import assert from "node:assert/strict";
import { Pace, Watchdog } from "../../conformance/steps/call/watchdog.ts";
import { Deadline } from "../../lib/net/deadline.ts";
import { connect } from "../../mod.ts";
import { answer, serveAgent, task } from "../support/agents/mock.ts";
import { runOne } from "./scenario_files.ts";

/** Replaces the timers and the clock with ones that move only by `advance`. */
function fakeClock() {
  const real = { setInterval, clearInterval };
  const timers = new Map();
  let [now, lastId] = [0, 0];
  performance.now = () => now;
  Object.assign(globalThis, {
    setInterval: (action, ms) => (timers.set(++lastId, { action, ms, at: now + ms }), lastId),
    clearInterval: (id) => timers.delete(id),
  });
  return {
    advance(seconds) {
      for (const end = now + seconds * 1000; now < end;) {
        now += 100;
        for (const timer of [...timers.values()].filter(({ at }) => at <= now)) {
          timer.at += timer.ms;
          timer.action();
        }
      }
    },
    [Symbol.dispose]() {
      delete performance.now;
      Object.assign(globalThis, real);
    },
  };
}

Deno.test("a silent stream is overdue only once it is far slower than the blocking sends", () => {
  // How long the blocking send takes, and when the stream that began with it is given up.
  for (const [blocking, overdue] of [[1, 20], [30, 150]]) {
    using clock = fakeClock();
    using deadline = new Deadline(Infinity, { awaited: "the stream" });
    const pace = new Pace();
    using _watchdog = new Watchdog(undefined, deadline, pace);
    const send = pace.time();
    clock.advance(blocking);
    send[Symbol.dispose]();
    clock.advance(overdue - blocking);
    assert.equal(deadline.signal.aborted, false);
    clock.advance(2);
    assert.equal(deadline.signal.reason.code, "timeout");
    assert.match(deadline.signal.reason.message, /^The stream got no answer in /);
  }
});

Deno.test("a silent stream is not overdue while a blocking send is unanswered too", () => {
  using clock = fakeClock();
  using deadline = new Deadline(Infinity, { awaited: "the stream" });
  const pace = new Pace();
  pace.time()[Symbol.dispose]();
  using _unanswered = pace.time();
  using _watchdog = new Watchdog(undefined, deadline, pace);
  clock.advance(600);
  assert.equal(deadline.signal.aborted, false);
});

Deno.test("repeat waits as its backoff says, and fails when its attempts run out", async () => {
  await using mock = serveAgent((seen) => answer(seen, task("WORKING")));
  await using agent = await connect(mock.url);
  const { sleep } = Deadline.prototype;
  using undo = new DisposableStack();
  undo.defer(() => Deadline.prototype.sleep = sleep);
  const pauses = {
    none: [50, 50, 50, 50],
    linear: [50, 100, 150, 200],
    exponential: [50, 100, 200, 400],
  };
  for (const [backoff, expected] of Object.entries(pauses)) {
    const slept = [];
    Deadline.prototype.sleep = (ms) => Promise.resolve(void slept.push(ms));
    const { failure } = await runOne(
      agent,
      `steps:
      - operation: get_task
        params: { id: t-1 }
        repeat: { until: status.state == TASK_STATE_COMPLETED, max_attempts: 5, delay_ms: 50, backoff: ${backoff} }`,
    );
    assert.deepEqual(slept, expected);
    assert.equal(failure.message, 'still got "TASK_STATE_WORKING" after 5 attempts');
  }
});

Deno.test("the agent's timeout bounds the wait for a webhook", async () => {
  await using mock = serveAgent((seen) => answer(seen, task("WORKING")));
  await using agent = await connect(mock.url, { timeout: "1s" });
  const { failure } = await runOne(agent, "steps: [{ expect_webhook: { task_id: t } }]");
  assert.match(failure.message, /no notification for the task in 1(\.0)? s/);
});
