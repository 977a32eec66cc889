/** Writes the tables of docs/requirements.md from the suite. Run this file, and then `deno fmt`. */
import { allRequirements, levelIn03 } from "../../conformance/explain/requirements.ts";
import { isForVersion, variantOf } from "../../conformance/explain/variant.ts";
import { loadSuite } from "../../conformance/suites/mod.ts";
import { RULES } from "../../lib/checks/rules.ts";
import type { Version } from "../../mod.ts";

export const PAGE_FILE = new URL("../../docs/requirements.md", import.meta.url);

/** A version's requirements, each with the tests and rules that check it. */
export function rowsOf(version: Version) {
  const tests = loadSuite().filter((test) => isForVersion(test, { version }))
    .map((test) => variantOf(test, { version }));
  return [...allRequirements()].filter(([, { sections }]) => sections[version]).map(
    ([id, entry]) => {
      const citing = tests.filter((test) => test.requirements?.includes(id));
      const rules = (entry.rules ?? []).filter((rule) =>
        RULES[rule][version === "1.0" ? "spec" : "legacy"]
      );
      const levels = citing.map(({ level }) => level);
      return {
        ...entry,
        id,
        level: version === "0.3" && citing.length > 0 ? levelIn03(levels) : entry.level,
        checks: [...citing.map(({ id }) => id), ...rules.map((rule) => `rule/${rule}`)],
      };
    },
  );
}

function tableOf(version: Version, level: string) {
  const rows = rowsOf(version).filter((row) => row.level === level);
  const checked = rows.filter(({ checks }) => checks.length > 0).length;
  return [
    `## A2A ${version}: ${level.toUpperCase()}\n`,
    `${checked} of these ${rows.length} are checked.\n`,
    "| Id | Section | Requirement | Checked by, or why not |",
    "| - | - | - | - |",
    ...rows.map(({ id, sections, title, checks, unchecked }) => {
      const by = checks.map((check) => `\`${check}\``).join(", ") || unchecked;
      return `| \`${id}\` | ${sections[version]} | ${title} | ${by} |`;
    }),
  ].join("\n");
}

/** The page, with its introduction as it is and its tables written anew. */
export function generatePage() {
  const [introduction] = Deno.readTextFileSync(PAGE_FILE).split("\n## ");
  const tables = (["1.0", "0.3"] as const)
    .flatMap((version) => ["must", "should"].map((level) => tableOf(version, level)));
  return `${introduction}\n${tables.join("\n\n")}\n`;
}

if (import.meta.main) Deno.writeTextFileSync(PAGE_FILE, generatePage());
