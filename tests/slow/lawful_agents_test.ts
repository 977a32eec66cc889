// No false accusation: the whole suite on lawful agents. VARIANT=regex runs only those variants.
import assert from "node:assert/strict";
import { isForVersion } from "../../conformance/explain/variant.ts";
import type { RunOptions } from "../../conformance/mod.ts";
import { connect, startDemoAgent } from "../../mod.ts";
import { BINDING_FAULTS } from "../conformance/faults/tables/binding.ts";
import { listingIn03, type Setup, SETUPS } from "../conformance/faults/fault.ts";
import { POLICIES_IN_10 } from "../conformance/faults/lawful/policies.ts";
import { TIMING_IN_03, TIMING_IN_10 } from "../conformance/faults/lawful/timing.ts";
import { LAWFUL_IN_03 } from "../conformance/faults/lawful/v03.ts";
import { LAWFUL_IN_10 } from "../conformance/faults/lawful/v1.ts";
import { startProxy, type Tampering } from "../conformance/faults/proxy.ts";
import { runSuite, SUITE } from "../conformance/faults/suite.ts";
import { staggered } from "../support/staggered.ts";

const VARIANTS = {
  "1.0": { ...LAWFUL_IN_10, ...TIMING_IN_10, ...POLICIES_IN_10 },
  "0.3": { ...LAWFUL_IN_03, ...TIMING_IN_03 },
};
const UNSANITIZED = { sanitizeOps: false, sanitizeResources: false };
/** The tests whose messages are sent only if the others have left room. */
const LAST_TO_SEND = /^(send-media-type|stream-no-parts|version-send|isolation-send)$/;

async function runOn(setup: Setup, tampering: Tampering, options: RunOptions = {}) {
  await using demo = await startDemoAgent(setup.demo);
  await using proxy = startProxy(demo.url, tampering);
  await using agent = await connect(proxy.url, setup.connect);
  const run = await runSuite(agent, { ...setup.run, ...options });
  const { verdict, reason, bindings } = run;
  return { verdict, reason, entries: bindings.flatMap(({ tests }) => tests) };
}

/** The demo agent always speaks 0.3 too, so the proxy stands for one that does not. */
const only10: Tampering = {
  card: BINDING_FAULTS["no version means 1.0"].card,
  request: ({ headers }) =>
    headers.get("a2a-version")?.startsWith("1.") || headers.set("a2a-version", "0.1"),
};

/** The demo agent makes no artifact before its question, so the proxy adds one. */
const withDraft: Tampering = {
  on: ["send_message", "get_task"],
  result(it) {
    const task = it.task ?? it;
    const parts = [{ text: "A draft", ...task.kind && { kind: "text" } }];
    task.artifacts = [{ artifactId: "draft", parts }, ...task.artifacts ?? []];
  },
};

for (const version of ["1.0", "0.3"] as const) {
  const side = version === "0.3" ? { v03: true, ...listingIn03() } as const : {};

  Deno.test(
    `the demo agent passes every test of ${version} in some setup`,
    UNSANITIZED,
    async () => {
      const limit = staggered(4);
      const runs = await Promise.all([
        ...Object.entries<Setup>(SETUPS).filter(([name]) => name !== "slower").map(
          async ([name, setup]) => {
            const tampering = name === "bare" && version === "1.0" ? only10 : side;
            // Three setups are enough to show that the other bindings work.
            const transports = /task|question|guarded/.test(name) ? "all" : ["jsonrpc" as const];
            return { name, ...await limit(runOn, setup, tampering, { transports }) };
          },
        ),
        limit(runOn, SETUPS.question, { ...side, ...withDraft }, {
          transports: ["jsonrpc"],
          filter: ["answer-keeps-artifacts"],
        }).then((run) => ({ name: "draft", ...run })),
        limit(runOn, SETUPS.guarded, side, { transports: ["jsonrpc"], filter: ["isolation-send"] })
          .then((run) => ({ name: "alone", ...run })),
      ]);
      const entries = runs.flatMap(({ name, entries }) => entries.map((it) => ({ ...it, name })));
      const wrong = entries.filter(({ id, outcome, skipReason = "", skipHint, notApplicable }) =>
        outcome === "skip"
          ? (/are spent|set-up/.test(skipReason) && !LAST_TO_SEND.test(id)) ||
            !skipHint === !notApplicable
          : outcome !== "pass"
      );
      assert.deepEqual(
        wrong.map((it) => [it.name, it.id, it.failure?.message ?? it.skipReason]),
        [],
      );
      const passed = new Set(
        entries.filter(({ outcome }) => outcome === "pass").map(({ id }) => id),
      );
      const never = SUITE.filter((test) => isForVersion(test, { version }) && !passed.has(test.id));
      assert.deepEqual(never.map(({ id }) => id), []);
    },
  );

  Deno.test(
    `lawful oddities of ${version} fail nothing and hide nothing`,
    UNSANITIZED,
    async (t) => {
      const limit = staggered(6);
      const variants = Object.entries(VARIANTS[version])
        .filter(([name]) => name.match(Deno.env.get("VARIANT") ?? ""));
      const runs = variants.map(async ([, variant]) => {
        const run = () =>
          limit(runOn, SETUPS[variant.setup ?? "task"], { ...side, ...variant }, {
            transports: [variant.binding ?? "jsonrpc"],
          });
        const first = await run();
        // On a busy machine a task may end before a test can act on it. A failure is never retried.
        const kept = variant.keeps.split(" ");
        const raced = first.entries.some(({ id, race }) => race && kept.includes(id));
        return raced && first.verdict === "passed" ? await run() : first;
      });
      for (const [index, [name, { warns = "", keeps, inconclusive }]] of variants.entries()) {
        await t.step(name, async () => {
          const { verdict, reason, entries } = await runs[index];
          const told = (it: typeof entries[0]) =>
            `${it.id}: ${it.failure?.message ?? it.skipReason}`;
          const failed = entries.filter(({ failure }) => failure);
          const unexpected = failed.filter(({ id, blocking }) =>
            blocking || !warns.split(" ").includes(id)
          );
          const lost = entries.filter(({ id, outcome }) =>
            keeps.split(" ").includes(id) && outcome !== "pass"
          );
          assert.deepEqual([...unexpected, ...lost].map(told), []);
          assert.deepEqual(failed.map(({ id }) => id).join(" "), warns);
          assert.deepEqual(
            keeps.split(" ").filter((id) => !entries.some((it) => it.id === id)),
            [],
          );
          assert.equal(verdict, inconclusive ? "inconclusive" : "passed", reason);
          if (inconclusive) assert.match(reason, inconclusive);
        });
      }
    },
  );
}
