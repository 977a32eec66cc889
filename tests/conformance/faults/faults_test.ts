import assert from "node:assert/strict";
import { loadSuite, runTests } from "../../../conformance/engine.ts";
import type { RunResult } from "../../../conformance/mod.ts";
import { RULES } from "../../../lib/checks/rules.ts";
import { pLimit } from "../../../lib/deps/p_limit.ts";
import { connect, startDemoAgent } from "../../../mod.ts";
import { BINDING_FAULTS } from "./binding_faults.ts";
import { CARD_FAULTS } from "./card_faults.ts";
import { type Fault, type Setup, SETUPS } from "./fault.ts";
import { MESSAGE_FAULTS } from "./message_faults.ts";
import { startProxy, type Tampering } from "./proxy.ts";
import { PUSH_FAULTS } from "./push_faults.ts";
import { RULE_FAULTS } from "./rule_faults.ts";
import { STREAM_FAULTS } from "./stream_faults.ts";
import { TASK_FAULTS } from "./task_faults.ts";

const SUITE = loadSuite();
/** The tables whose faults take longest to show come first. */
const FAULTS = [
  PUSH_FAULTS,
  STREAM_FAULTS,
  MESSAGE_FAULTS,
  TASK_FAULTS,
  BINDING_FAULTS,
  CARD_FAULTS,
  RULE_FAULTS,
].flatMap(Object.entries<Fault>);

const LAST_TO_SEND = ["stream-live-send", "stream-hang-up", "version-send"];

const entriesOf = (run: RunResult) => run.bindings.flatMap(({ tests }) => tests);

/** What became of each test and rule, in words that begin with the outcome. */
async function outcomesUnder(fault: Fault): Promise<string[]> {
  const setup: Setup = SETUPS[fault.setup ?? "task"];
  await using demo = await startDemoAgent(setup.demo);
  await using proxy = startProxy(demo.url, fault);
  await using agent = await connect(proxy.url, setup.connect);
  if (fault.drive) {
    const broken: string[] = [];
    agent.log.on((it) => it.type === "finding" && broken.push(`fail rule/${it.finding.rule}:`));
    await fault.drive(agent);
    return broken;
  }
  const named = [...fault.catches.split(" "), fault.via];
  const tests = SUITE.filter(({ id }) => named.includes(id));
  const options = { ...setup.run, transports: fault.bindings ?? ["jsonrpc"] };
  return entriesOf(await runTests(agent, "conformance", tests, options))
    .map((it) => `${it.outcome} ${it.id}: ${it.skipReason ?? it.failure?.message ?? ""}`);
}

Deno.test("every test and every rule has a fault", () => {
  const named = new Set(FAULTS.flatMap(([, { catches }]) => catches.split(" ")));
  const ids = [...SUITE.map(({ id }) => id), ...Object.keys(RULES).map((rule) => `rule/${rule}`)];
  assert.deepEqual([...named.symmetricDifference(new Set(ids))], []);
});

Deno.test("with no fault nothing fails, and every test passes on some agent", async () => {
  const passed = new Set<string>();
  // The demo agent always speaks 0.3 too, so the proxy stands for one that does not.
  const onlyCurrent: Tampering = {
    card: BINDING_FAULTS["no version means 1.0"].card,
    request: ({ headers }) =>
      headers.get("a2a-version")?.startsWith("1.") || headers.set("a2a-version", "0.1"),
  };
  for (const [name, setup] of Object.entries<Setup>(SETUPS)) {
    await using demo = await startDemoAgent(setup.demo);
    await using proxy = startProxy(demo.url, name === "bare" ? onlyCurrent : {});
    await using agent = await connect(proxy.url, setup.connect);
    const entries = entriesOf(await runTests(agent, "conformance", SUITE, setup.run ?? {}));
    const wrong = entries.filter(({ id, outcome, skipReason = "" }) =>
      outcome === "skip"
        ? /are spent/.test(skipReason) && !LAST_TO_SEND.includes(id)
        : outcome !== "pass"
    );
    assert.deepEqual(wrong.map((it) => [name, it.id, it.failure?.message ?? it.skipReason]), []);
    for (const { id, outcome } of entries) if (outcome === "pass") passed.add(id);
  }
  assert.deepEqual(SUITE.map(({ id }) => id).filter((id) => !passed.has(id)), []);
});

Deno.test(
  "each fault is caught by what it names",
  { sanitizeOps: false, sanitizeResources: false },
  async (t) => {
    const limit = pLimit(10);
    const runs = FAULTS.map(([, fault]) =>
      limit(outcomesUnder, fault).catch((error) => [`${error}`])
    );
    for (const [index, [name, { catches }]] of FAULTS.entries()) {
      await t.step(name, async () => {
        const outcomes = await runs[index];
        for (const id of catches.split(" ")) {
          const caught = outcomes.some((outcome) => outcome.startsWith(`fail ${id}:`));
          assert.ok(caught, `${id} did not fail:\n${outcomes.join("\n")}`);
        }
      });
    }
  },
);
