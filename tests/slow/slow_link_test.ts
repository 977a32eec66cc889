// A quick agent on a slow link, or a busy machine, is not taken for one that has a fault of timing.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, startDemoAgent } from "../../mod.ts";
import { SETUPS } from "../conformance/faults/fault.ts";
import { startProxy, type Tampering } from "../conformance/faults/proxy.ts";
import { runSuite } from "../conformance/faults/suite.ts";

const LAG = 300;

async function outcomesOf(ids: string[], { run }: { run: object }, link: Tampering) {
  await using demo = await startDemoAgent();
  await using proxy = startProxy(demo.url, link);
  await using agent = await connect(proxy.url);
  const filter = [`/^(${ids.join("|")})$/`];
  const { bindings } = await runSuite(agent, { ...run, transports: ["jsonrpc"], filter });
  return bindings[0].tests.map(({ outcome }) => outcome);
}

Deno.test("a task that takes no time may be answered as ended, with one timestamp", async () => {
  const outcomes = await outcomesOf(["send-immediately", "stream-timestamps"], SETUPS.task, {
    on: ["send_message", "send_streaming_message"],
    request: ({ params }) => sleep(LAG, delete params.configuration?.returnImmediately),
    keep: (event) => !event.artifactUpdate || sleep(LAG, true),
    text: (it) => it.replace(/(?<="timestamp":")[^"]+/g, "2026-01-02T03:04:05.678Z"),
  });
  assert.deepEqual(outcomes, ["skip", "skip"]);
});

Deno.test("a stream is not held back just because its task took no time", async () => {
  let subscribed = false;
  const outcomes = await outcomesOf(["stream-live"], SETUPS.running, {
    request({ operation }) {
      subscribed ||= operation === "subscribe_to_task";
      // The long task ends between its subscription and the next look at it.
      return sleep(operation !== "get_task" ? LAG : subscribed ? 1000 : 0);
    },
  });
  assert.notEqual(outcomes[0], "fail");
});
