/** A test as it reads on one interface: with that version's sections, level and names. */

import { cite } from "../../lib/checks/citation.ts";
import type { Test } from "../loader/types.ts";
import { allRequirements } from "./requirements.ts";
import { inTermsOf, type Spoken, withErrorCodes } from "./terms.ts";

/** Whether a test is written for an interface's version. */
export function isForVersion({ version: only, legacy }: Test, { version }: Spoken): boolean {
  return only ? only === version : version === "1.0" || legacy;
}

/** The test with its `v03` keys applied if need be, and the built-in suite's words translated. */
export function variantOf(written: Test, spoken: Spoken): Test {
  const { version, binding } = spoken;
  const test = version === "0.3" ? { ...written, ...written.v03 } : written;
  if (!test.builtIn) return test;
  if (!isForVersion(test, spoken)) return { ...test, requirements: [] };
  const { name, spec_ref: sections = "", sends = "", wants = "", fix = "", requirements } = test;
  return {
    ...test,
    name: inTermsOf(name, spoken),
    spec_ref: cite(sections, version, binding),
    sends: inTermsOf(sends, spoken),
    wants: withErrorCodes(inTermsOf(wants, spoken), spoken),
    fix: inTermsOf(fix, spoken),
    requirements: requirements?.filter((id) => allRequirements().get(id)?.sections[version]),
  };
}
