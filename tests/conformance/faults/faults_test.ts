// FAULT=words runs only the faults with those words in their names. SHOW=1 prints what is said.
import assert from "node:assert/strict";
import { loadSuite, runTests } from "../../../conformance/engine.ts";
import { isForVersion } from "../../../conformance/explain/variant.ts";
import { RULES } from "../../../lib/checks/rules.ts";
import { pLimit } from "../../../lib/deps/p_limit.ts";
import { connect, startDemoAgent, type Version } from "../../../mod.ts";
import { startV03Bridge } from "./as_v03.ts";
import { BINDING_FAULTS } from "./binding_faults.ts";
import { CARD_FAULTS } from "./card_faults.ts";
import { type Fault, type Setup, SETUPS } from "./fault.ts";
import { MESSAGE_FAULTS } from "./message_faults.ts";
import { startProxy } from "./proxy.ts";
import { PUSH_FAULTS } from "./push_faults.ts";
import { RULE_FAULTS } from "./rule_faults.ts";
import { STORAGE_FAULTS } from "./storage_faults.ts";
import { STREAM_FAULTS } from "./stream_faults.ts";
import { TASK_FAULTS } from "./task_faults.ts";
import { V03_FAULTS } from "./v03_faults.ts";

const SUITE = loadSuite();
const FAULTS = [
  PUSH_FAULTS,
  STREAM_FAULTS,
  STORAGE_FAULTS,
  MESSAGE_FAULTS,
  TASK_FAULTS,
  BINDING_FAULTS,
  CARD_FAULTS,
  RULE_FAULTS,
].flatMap(Object.entries<Fault>);

const idsIn = (version: Version) =>
  SUITE.filter((test) => isForVersion(test, { version })).map(({ id }) => id);
const caughtBy = (faults: [string, Fault][]) =>
  new Set(faults.flatMap(([, { catches }]) => catches.split(" ")));

/** For each test of 0.3 that `V03_FAULTS` leaves out, the first fault of 1.0 that it must catch. */
function bridgedFaults(): [string, Fault][] {
  const left = new Set(idsIn("0.3")).difference(caughtBy(Object.entries(V03_FAULTS)));
  return FAULTS.flatMap(([name, fault]) => {
    if (fault.only10 || fault.bindings) return [];
    const catches = fault.catches.split(" ").filter((id) => left.delete(id)).join(" ");
    return catches ? [[name, { ...fault, catches }]] : [];
  });
}

const BRIDGED = bridgedFaults();

/** The tests and rules that ran under a fault, with what the suite says of each. */
async function entriesUnder(fault: Fault, bridged: boolean) {
  const setup: Setup = SETUPS[fault.setup ?? "task"];
  await using demo = await startDemoAgent(setup.demo);
  await using proxy = startProxy(demo.url, fault);
  await using bridge = bridged ? startV03Bridge(proxy.url) : undefined;
  await using agent = await connect((bridge ?? proxy).url, setup.connect);
  if (fault.drive) {
    const broken: string[] = [];
    agent.log.on((it) => it.type === "finding" && broken.push(`rule/${it.finding.rule}`));
    await fault.drive(agent);
    return broken.map((id) => ({ id, outcome: "fail", words: "" }));
  }
  const named = [...fault.catches.split(" "), fault.via];
  const tests = SUITE.filter(({ id }) => named.includes(id));
  const options = { ...setup.run, transports: fault.bindings ?? ["jsonrpc"] };
  const { bindings } = await runTests(agent, "conformance", tests, options);
  return bindings.flatMap(({ tests }) => tests).map(({ id, outcome, skipReason, failure }) => {
    const { got, wanted, fix, exchangeId } = failure ?? {};
    if (outcome === "fail") assert.ok(got && wanted && fix && exchangeId, `${id} lacks its words`);
    return { id, outcome, words: skipReason ?? got ?? "" };
  });
}

Deno.test("every rule has a fault, and every test has one in each version that it is for", () => {
  const native = Object.entries(V03_FAULTS);
  const rules = Object.keys(RULES).map((rule) => `rule/${rule}`);
  const all = new Set([...SUITE.map(({ id }) => id), ...rules]);
  assert.deepEqual([...caughtBy([...FAULTS, ...native]).symmetricDifference(all)], []);
  assert.deepEqual([...new Set(idsIn("1.0")).difference(caughtBy(FAULTS))], []);
  assert.deepEqual([...new Set(idsIn("0.3")).difference(caughtBy([...BRIDGED, ...native]))], []);
});

Deno.test(
  "each fault is caught by what it names, and is told in words",
  { sanitizeOps: false, sanitizeResources: false },
  async (t) => {
    const limit = pLimit(16);
    const rows = [
      ...FAULTS.map(([name, fault]) => ({ name, fault, bridged: false })),
      ...BRIDGED.map(([name, fault]) => ({ name: `0.3: ${name}`, fault, bridged: true })),
      ...Object.entries(V03_FAULTS)
        .map(([name, fault]) => ({ name: `only 0.3: ${name}`, fault, bridged: false })),
    ].filter(({ name }) => name.includes(Deno.env.get("FAULT") ?? ""));
    // A test that waits in vain for a notification takes longest, so those start first.
    const waits = ({ fault }: typeof rows[0]) => Number(/push-/.test(fault.catches));
    const runs = rows.sort((a, b) => waits(b) - waits(a)).map(({ fault, bridged }) =>
      limit(entriesUnder, fault, bridged).catch((
        error,
      ) => [{ id: "", outcome: "", words: `${error}` }])
    );
    for (const [index, { name, fault: { catches } }] of rows.entries()) {
      await t.step(name, async () => {
        const entries = await runs[index];
        const told = entries.map(({ id, outcome, words }) => `${outcome} ${id}: ${words}`).join(
          "\n",
        );
        if (Deno.env.has("SHOW")) console.log(told);
        for (const id of catches.split(" ")) {
          const caught = entries.some((it) => it.id === id && it.outcome === "fail");
          assert.ok(caught, `${id} did not fail:\n${told}`);
        }
        assert.doesNotMatch(told, /{{|\$\.|"(exists|absent|one_of|matches)"/);
      });
    }
  },
);
