/** GitHub's Markdown, for a job summary or a comment on a pull request. */
import { BINDINGS } from "../../lib/protocol/endpoint.ts";
import { formatDuration } from "../../lib/protocol/units.ts";
import { citationPieces } from "../../lib/view/browser/spec_sections.ts";
import { code, fenced, table, text } from "../../lib/view/markdown.ts";
import { count } from "../../lib/view/text.ts";
import type { Counts, RunResult } from "../results.ts";
import type { Standing } from "./browser/data.ts";
import { citationsOf, failureText } from "./failure.ts";
import {
  type Cells,
  countsExplained,
  coverageLines,
  failuresOf,
  remarksOn,
  rowsOf,
  runName,
  shownLevel,
  skipText,
  standingOf,
  summaryLine,
  verdictLine,
} from "./summary.ts";
import { allTrialsLine, trialLines } from "./trial_lines.ts";

const VERDICT_MARKS = { passed: "✅", failed: "❌", inconclusive: "⚠️" } as const;
const STANDINGS: Record<Standing, string> = {
  "failed": "❌ failed",
  "tolerated": "⚠️ failed",
  "passed": "✅ passed",
  "skipped": "skipped",
  "inapplicable": "does not apply",
  "not-run": "not run",
};

/** The verdict, the counts, each failure, and then a collapsed table of every test. */
export function markdownReport(run: RunResult): string {
  const { agent, bindings, counts, duration, verdict } = run;
  const failures = failuresOf(run);
  const rows = rowsOf(bindings);
  const labels = bindings.map(({ binding }) => BINDINGS[binding].label);
  const facts = [`${summaryLine(counts)} in ${formatDuration(duration)}`, ...coverageLines(run)];
  return [
    `# ${VERDICT_MARKS[verdict]} ${text(verdictLine(run))}`,
    `${runName(run)} · ${text(`${agent.name} ${agent.version}`)} · ${code(agent.url)}`,
    facts.join(" · "),
    table(
      ["Binding", "Passed", "Failed", "Errors", "Skipped", "Not run"],
      bindings.map(({ counts }, index) => [labels[index], ...countCells(counts)]),
    ),
    ...[countsExplained(run) ?? []].flat(),
    ...failures.length > 0 ? ["## Failures", ...failures.map((each) => failure(run, each))] : [],
    ...trialSections(run),
    `<details><summary>${count(rows.length, "test")}</summary>`,
    testTable(run, rows, labels),
    "</details>\n",
  ].join("\n\n");
}

function trialSections(run: RunResult): string[] {
  const sections = rowsOf(run.bindings).flat().flatMap(({ binding, result }) =>
    result.statistics
      ? [
        `### ${text(result.name)}`,
        [BINDINGS[binding].label, ...remarksOn(result)].join(" · "),
        trialLines(result.statistics).map(([label, line]) => `- ${label}: ${text(line)}`).join(
          "\n",
        ),
      ]
      : []
  );
  return sections.length > 0
    ? ["## Trials", ...[allTrialsLine(run) ?? []].flat(), ...sections]
    : [];
}

function countCells({ passed, failed, errors, skipped, notRun }: Counts): string[] {
  return [passed, failed, errors, skipped, notRun].map(String);
}

function failure({ kind }: RunResult, cells: Cells): string {
  const [{ result }] = cells;
  const labels = cells.map(({ binding }) => BINDINGS[binding].label).join(", ");
  const sections = citationsOf(cells).map(linked);
  return [
    `### ${result.blocking ? "❌" : "⚠️"} ${text(result.name)}`,
    [shownLevel(result, kind)?.toUpperCase() ?? [], sections, text(result.id), labels].flat().join(
      " · ",
    ),
    fenced(failureText(cells, kind)),
  ].join("\n\n");
}

function linked(citation: string): string {
  return citationPieces(citation)
    .map((piece) => piece.url ? `[${piece.text}](${piece.url})` : text(piece.text)).join("");
}

function testTable(run: RunResult, rows: Cells[], labels: string[]): string {
  const head = ["Test", "Level", ...labels, "Notes"];
  const body = rows.map((cells) => row(run, cells));
  if (body.some(([, level]) => level)) return table(head, body);
  return table(head.toSpliced(1, 1), body.map((columns) => columns.toSpliced(1, 1)));
}

function row({ bindings, kind }: RunResult, cells: Cells): string[] {
  const [{ result }] = cells;
  const level = shownLevel(result, kind)?.toUpperCase() ?? "";
  const standings = bindings.map(({ binding }) => {
    const cell = cells.find((each) => each.binding === binding);
    return cell ? STANDINGS[standingOf(cell.result)] : "";
  });
  const notes = cells.flatMap(({ result }) => [skipText(result) || [], remarksOn(result)].flat());
  return [text(result.name), level, ...standings, text([...new Set(notes)].join("; "))];
}
