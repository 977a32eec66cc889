/** The files of `--report`: what each may replace, and what stands in for it until the run ends. */

import type { CommandLine } from "../../lib/args/command.ts";
import { isEarlierOutput, type OutputKind, saveFile } from "../../lib/store/output_file.ts";

const REASON = "the run did not finish";

/** Each format of report. `unfinished` is a report that says only that the run has no verdict. */
export const REPORT_KINDS: Readonly<Record<string, OutputKind & { unfinished: string }>> = {
  junit: {
    name: "JUnit report",
    start: /^<\?xml[^>]*>\s*<testsuites name="a2ash /,
    unfinished: `<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="a2ash run" tests="1" failures="0" errors="1" skipped="0">
<testsuite name="run" tests="1" failures="0" errors="1" skipped="0">
<testcase name="run/conclusive" classname="run"><error message="${REASON}"/></testcase>
</testsuite>
</testsuites>
`,
  },
  acts: {
    name: "ACTS report",
    start: /^\[\s*\{.*"environment":\s*\{\s*"runner":\s*"a2ash"/s,
    unfinished:
      `[{ "environment": { "runner": "a2ash", "verdict": "inconclusive", "reason": "${REASON}" } }]\n`,
  },
  markdown: {
    name: "Markdown report",
    start: /^# \S+ (PASSED|FAILED|INCONCLUSIVE): .*\s+a2ash \w+/,
    unfinished: `# ⚠️ INCONCLUSIVE: ${REASON}\n\na2ash has no results to show.\n`,
  },
  html: {
    name: "HTML report",
    start: /^<!DOCTYPE html>.*<title>[^<]* · a2ash \w+<\/title>/s,
    unfinished: `<!DOCTYPE html>
<meta charset="utf-8">
<title>Inconclusive · a2ash run</title>
<h1>Inconclusive: ${REASON}</h1>
`,
  },
};

/**
 * Replaces the reports of an earlier run, so that a run which cannot start, or is killed, leaves no
 * passing report behind. It works on the raw flags, since a wrong flag may be what stops the run.
 */
export function voidEarlierReports({ flags }: CommandLine): void {
  if (flags.some(({ name }) => name === "list")) return;
  for (const { text } of flags.filter(({ name }) => name === "report")) {
    const [, format = "", path] = /^(\w+)=(.+)$/s.exec(text) ?? [];
    const kind = Object.entries(REPORT_KINDS).find(([name]) => name === format.toLowerCase())?.[1];
    if (kind && isEarlierOutput(path, kind)) saveFile(path, kind.unfinished);
  }
}
