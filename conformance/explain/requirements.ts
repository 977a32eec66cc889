/** The requirements of the two specifications, and which of them a run has exercised. */

import { cite } from "../../lib/checks/citation.ts";
import type { RuleId } from "../../lib/checks/rules.ts";
import { parse } from "../../lib/deps/yaml.ts";
import type { Version } from "../../lib/protocol/types.ts";
import type { BindingResult, Level, Requirement, RunResult, TestResult } from "../results.ts";
import TABLE from "./requirements.yaml" with { type: "text" };

/** An entry of requirements.yaml. */
export interface RequirementEntry {
  title: string;
  /** Its level in A2A 1.0, or in 0.3 if only that has it. */
  level: Level;
  /** Its sections in each version that has it. */
  sections: Partial<Record<Version, string>>;
  rules?: RuleId[];
  unchecked?: string;
}

type Written = Omit<RequirementEntry, "level" | "sections"> & { v1?: string; v03?: string };

let table: Map<string, RequirementEntry> | undefined;

/** Every requirement, by its id. */
export function allRequirements(): ReadonlyMap<string, RequirementEntry> {
  return table ??= new Map(
    Object.entries(parse(TABLE) as Record<Level, Record<string, Written>>)
      .flatMap(([level, entries]) =>
        Object.entries(entries).map(([id, { v1, v03, ...rest }]) =>
          [id, { ...rest, level: level as Level, sections: { "1.0": v1, "0.3": v03 } }] as const
        )
      ),
  );
}

/** The ids that a run's tests cite, by whether a test passed or failed on them. */
export function requirementsOf(bindings: BindingResult[]): RunResult["requirements"] {
  const tests = bindings.flatMap((binding) => binding.tests);
  const idsOf = (some: TestResult[]): Set<string> => new Set(some.flatMap((it) => it.requirements));
  const exercised = idsOf(
    tests.filter(({ outcome, baseline }) =>
      (outcome === "pass" || outcome === "fail") && baseline !== "newly-skipped"
    ),
  );
  return { exercised: [...exercised], unexercised: [...idsOf(tests).difference(exercised)] };
}

/** What each id stands for that the built-in suite has cited in a run. */
export function describeRequirements(bindings: BindingResult[]): Record<string, Requirement> {
  const about: Record<string, Requirement> = {};
  for (const { version, tests } of bindings) {
    for (const id of new Set(tests.flatMap((test) => test.requirements))) {
      const entry = allRequirements().get(id);
      if (!entry) continue;
      const { title, level, sections } = entry;
      const levels = tests.filter((test) => test.requirements.includes(id)).map((it) => it.level);
      about[id] ??= {
        title,
        level: version === "1.0" ? level : levelIn03(levels),
        specRef: cite(sections[version] ?? "", version),
      };
    }
  }
  return about;
}

/** A2A 0.3 has few MUSTs in so many words, so a requirement has the level of its strictest test. */
export function levelIn03(testLevels: readonly Level[]): Level {
  return testLevels.includes("must") ? "must" : "should";
}
