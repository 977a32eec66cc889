/** The faults of all the tables, and how to run the suite under one. */
import assert from "node:assert/strict";
import { loadSuite, runTests } from "../../../conformance/engine.ts";
import { isForVersion } from "../../../conformance/explain/variant.ts";
import { connect, startDemoAgent, startTap, type Version } from "../../../mod.ts";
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
import { TASK_FAULTS } from "./tables/task.ts";
import { V03_FAULTS } from "./tables/v03.ts";

export const SUITE = loadSuite();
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
