/** What the passive checks find in a run's traffic, as one entry for each broken rule. */

import type { Exchange, Finding } from "../../../lib/protocol/exchange.ts";
import type { Binding } from "../../../lib/protocol/types.ts";
import type { TestResult } from "../../results.ts";

/** How many findings are kept whole. Of older ones, only an example and a count for each rule are. */
const RECENT = 500;

interface Found {
  finding: Finding;
  exchange?: Exchange;
}

/** Gathers findings by binding and rule. A finding on the card or a webhook counts on every binding. */
export class FindingTally {
  #found: Found[] = [];
  /** The older findings, by binding and rule. */
  readonly #older = new Map<string, Found>();

  /** Adds a finding. Its count may still grow while its stream is open. */
  add(finding: Finding, exchange?: Exchange): void {
    if (this.#found.push({ finding, exchange }) <= RECENT) return;
    const oldest = this.#found.shift()!;
    const key = `${oldest.exchange?.binding} ${oldest.finding.rule}`;
    const example = this.#older.get(key);
    if (example) example.finding.count += oldest.finding.count;
    else this.#older.set(key, { ...oldest, finding: { ...oldest.finding } });
  }

  /** Forgets what was found in an exchange for which the agent is not to blame. */
  excuse(exchange: Exchange): void {
    this.#found = this.#found.filter((each) => each.exchange !== exchange);
  }

  /** The failed entries of one binding, in the order of their ids. */
  entries(binding: Binding): TestResult[] {
    const own = [...this.#older.values(), ...this.#found].filter(({ exchange }) =>
      (exchange?.binding ?? binding) === binding
    );
    const byRule = Map.groupBy(own, ({ finding }) => finding.rule);
    return [...byRule.keys()].sort().map((rule) => {
      const all = byRule.get(rule)!;
      const example = all.find(({ finding }) => finding.level === "error") ?? all[0];
      const { finding: { level, spec, message, path, fix }, exchange } = example;
      return {
        ...ruleEntry(rule),
        level: level === "error" ? "must" : "should",
        specRef: spec,
        outcome: "fail",
        rule: { id: rule, count: all.reduce((sum, { finding }) => sum + finding.count, 0) },
        failure: { message, path, hint: fix },
        exchanges: exchange ? [exchange] : [],
      };
    });
  }
}

/** The entry of a rule that nothing broke. */
export function ruleEntry(rule: string): TestResult {
  return {
    id: `rule/${rule}`,
    name: `Passive check ${rule}`,
    level: "must",
    suite: { id: "rules", name: "Passive checks" },
    requirements: [],
    outcome: "pass",
    blocking: false,
    duration: 0,
    steps: [],
    exchanges: [],
  };
}
