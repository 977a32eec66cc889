/** The faults of all the tables, and how to run the suite under one. */
import assert from "node:assert/strict";
import { runTests } from "../../../conformance/engine.ts";
import { isForVersion } from "../../../conformance/explain/variant.ts";
import { connect, startDemoAgent, startTap, type Version } from "../../../mod.ts";
import { staggered } from "../../support/staggered.ts";
import { startV03Bridge } from "./as_v03.ts";
import { BINDING_FAULTS } from "./tables/binding.ts";
import { CARD_FAULTS } from "./tables/card.ts";
import { type Fault, type Setup, SETUPS } from "./fault.ts";
import { HISTORY_FAULTS } from "./tables/history.ts";
import { MESSAGE_FAULTS } from "./tables/message.ts";
import { startProxy } from "./proxy.ts";
import { PUSH_FAULTS } from "./tables/push.ts";
import { RULE_FAULTS } from "./tables/rule.ts";
import { STORAGE_FAULTS } from "./tables/storage.ts";
import { STREAM_FAULTS } from "./tables/stream.ts";
import { SUITE } from "./suite.ts";
import { TASK_FAULTS } from "./tables/task.ts";
import { V03_FAULTS } from "./tables/v03.ts";

export const FAULTS = [
  PUSH_FAULTS,
  STREAM_FAULTS,
  STORAGE_FAULTS,
  HISTORY_FAULTS,
  MESSAGE_FAULTS,
  TASK_FAULTS,
  BINDING_FAULTS,
  CARD_FAULTS,
  RULE_FAULTS,
].flatMap(Object.entries<Fault>);

export const idsIn = (version: Version) =>
  SUITE.filter((test) => isForVersion(test, { version })).map(({ id }) => id);
export const caughtBy = (faults: [string, Fault][]) =>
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

export const BRIDGED = bridgedFaults();

/** The tests and rules that ran under a fault, with what the suite says of each. */
export async function entriesUnder(fault: Fault, bridged: boolean, isTapped = false) {
  const setup: Setup = SETUPS[fault.setup ?? "task"];
  await using demo = await startDemoAgent(setup.demo);
  await using proxy = startProxy(demo.url, fault);
  await using bridge = bridged ? startV03Bridge(proxy.url) : undefined;
  await using tap = isTapped ? await startTap((bridge ?? proxy).url) : undefined;
  await using agent = await connect((tap ?? bridge ?? proxy).url, setup.connect);
  if (fault.drive) {
    const broken: string[] = [];
    agent.log.on((it) => it.type === "finding" && broken.push(`rule/${it.finding.rule}`));
    await fault.drive(agent);
    return broken.map((id) => ({ id, outcome: "fail", race: false, words: "" }));
  }
  const named = [...fault.catches.split(" "), fault.via];
  const tests = SUITE.filter(({ id }) => named.includes(id));
  const options = { ...setup.run, transports: fault.bindings ?? ["jsonrpc"] };
  const { bindings } = await runTests(agent, "conformance", tests, options);
  return bindings.flatMap(({ tests }) => tests).map(
    ({ id, outcome, skipReason, failure, race }) => {
      const { got, wanted, fix, exchangeId } = failure ?? {};
      if (outcome === "fail") {
        assert.ok(got && wanted && fix && exchangeId, `${id} lacks its words`);
      }
      return { id, outcome, race, words: skipReason ?? got ?? "" };
    },
  );
}

/** Every fault in each version, or those that `FAULT` names. */
export const ROWS = [
  ...FAULTS.map(([name, fault]) => ({ name, fault, bridged: false })),
  ...BRIDGED.map(([name, fault]) => ({ name: `0.3: ${name}`, fault, bridged: true })),
  ...Object.entries(V03_FAULTS)
    .map(([name, fault]) => ({ name: `only 0.3: ${name}`, fault, bridged: false })),
].filter(({ name }) => name.includes(Deno.env.get("FAULT") ?? ""));

export type Row = typeof ROWS[0];

function quickRows() {
  const seen = new Set<string>();
  return ROWS.filter(({ fault: { catches, via, setup = "", webhook, hang }, bridged }) => {
    const isSlow = webhook || hang || /slow|chunks/.test(setup) ||
      /push-delivered|cancel-waiting|get-ended/.test(`${catches} ${via}`);
    return !bridged && !isSlow && seen.size < seen.add(catches.split(" ")[0]).size;
  });
}

/** The first fault for each test and rule, unless it takes seconds. tests/slow has the others. */
export const QUICK_ROWS = quickRows();

/** Runs the suite under each row's fault, and checks that it fails what the row names, in words. */
export async function checkRows(t: Deno.TestContext, given: Row[]) {
  const rows = [...given];
  const limit = staggered(32);
  // A test that waits in vain for a notification takes longest, so those start first.
  const waits = ({ fault }: Row) => Number(/push-/.test(fault.catches));
  const run = ({ fault, bridged }: Row) =>
    limit(entriesUnder, fault, bridged)
      .catch((error) => [{ id: "", outcome: "", race: false, words: `${error}` }]);
  const runs = rows.sort((a, b) => waits(b) - waits(a)).map(async (row) => {
    const entries = await run(row);
    // On a busy machine a task may end before a test can act on it. That says nothing of the test.
    return entries.some(({ race }) => race) ? await run(row) : entries;
  });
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
}
