/** Results and mistakes as terminal text. */

import { formatDuration } from "../../lib/protocol/units.ts";
import { codeFrame } from "../../lib/view/code_frame.ts";
import { clip, columns, count, oneLine, paint, plain, type Style } from "../../lib/view/text.ts";
import type { Mistake } from "../loader/mistake.ts";
import type { RunResult, SourcePosition, TestResult } from "../results.ts";
import { citationsOf, type Fact, factsOf, factText, isInUsersFile } from "./failure.ts";
import {
  alike,
  type Cell,
  type Cells,
  countsExplained,
  coverageLines,
  failuresOf,
  rowsOf,
  skipText,
  summaryLine,
  verdictLine,
} from "./summary.ts";
import { allTrialsLine, passRate, trialLines } from "./trial_lines.ts";

/** The width of the name before each line about a failure, with its margins. */
const NAME_WIDTH = 11;
const VERDICT_STYLES = { passed: "green", failed: "red", inconclusive: "yellow" } as const;

/** How results are printed. */
export interface ViewOptions {
  kind: RunResult["kind"];
  /** Also show the line of the built-in suite's YAML that failed. */
  debug?: boolean;
  /** The terminal's width, at which sentences are wrapped. */
  width?: number;
}

/** A mistake in a scenario file. */
export function mistakeView({ message, position, hint }: Mistake): string {
  return `${paint("red", "error:")} ${oneLine(message)}\n${frame(position, hint ?? "")}`;
}

/** One test on all its bindings. Those on which it went the same way are shown together. */
export function testView(cells: readonly Cell[], options: ViewOptions, label?: string): string {
  return alike(cells).map((group) => {
    const [{ result }] = group;
    const [word, style]: [string, Style] = label ? [label, "yellow"] : labelOf(result);
    const head = `${paint(style, word)} ${oneLine(result.name)}  ` +
      paint("dim", remarksInHead(group, word, options)) + statisticsView(result);
    if (!result.failure || result.baseline === "known") return head;
    const inFile = isInUsersFile(result, options.kind);
    return `${head}\n${inFile ? scenarioFailure(group) : suiteFailure(group, options)}\n`;
  }).join("\n");
}

/**
 * What is printed when the built-in suite ends, before the summary. The most serious comes last,
 * where it stays on the screen.
 */
export function suiteView(run: RunResult, options: ViewOptions): string {
  const cells = rowsOf(run.bindings).flat();
  const fixed = alike(cells.filter(({ result }) => result.baseline === "fixed"));
  const skips = skipsView(cells, options);
  return [
    ...skips.length > 0 ? [...skips, ""] : [],
    ...[...fixed, ...failuresOf(run, "last")].map((group) => testView(group, options)),
  ].join("\n").trimEnd();
}

/** The last lines of a run. */
export function summaryView(run: RunResult, { width }: ViewOptions): string {
  const { kind, bindings, counts, duration, verdict } = run;
  const each = bindings.map(({ binding, counts, messages }) => {
    const sent = kind === "conformance" ? ` · ${count(messages, "message")} sent` : "";
    return `${binding.padEnd(8)} ${summaryLine(counts)}${sent}`;
  });
  const explanation = countsExplained(run);
  return [
    ...bindings.length > 1 || kind === "conformance" ? each.map((line) => paint("dim", line)) : [],
    ...explanation ? [paint("dim", wrap(explanation, width).join("\n"))] : [],
    ...[coverageLines(run), allTrialsLine(run) ?? []].flat(),
    `${summaryLine(counts)} in ${formatDuration(duration)}`,
    paint(["bold", VERDICT_STYLES[verdict]], oneLine(verdictLine(run))),
  ].join("\n");
}

function statisticsView({ statistics }: TestResult): string {
  const lines = statistics ? trialLines(statistics) : [];
  const width = Math.max(...lines.map(([label]) => label.length));
  return lines.map(([label, text]) => `\n   ${paint("dim", label.padEnd(width))}  ${oneLine(text)}`)
    .join("");
}

function labelOf({ outcome, blocking, baseline, level }: TestResult): [string, Style] {
  if (baseline === "fixed") return ["FIXED", "green"];
  if (baseline === "known") return ["KNOWN", "yellow"];
  if (outcome === "pass") return ["PASS", "green"];
  if (outcome === "skip") return ["SKIP", "dim"];
  if (outcome === "not-run") return ["STOPPED", "yellow"];
  if (!blocking) return [level.toUpperCase(), "yellow"];
  return [outcome.toUpperCase(), "red"];
}

function remarksInHead(cells: Cells, label: string, { kind }: ViewOptions): string {
  const [{ result }] = cells;
  const { trials, outcome, baseline, failure } = result;
  const bindings = `[${cells.map(({ binding }) => binding).join(", ")}]`;
  if (failure && !isInUsersFile(result, kind)) {
    const level = result.level.toUpperCase();
    const citations = citationsOf(cells);
    const rule = [
      kind === "conformance" && level !== label && level,
      citations.length === 1 && citations[0],
    ];
    return `${bindings}  ${oneLine(rule.filter(Boolean).join(", "))}`.trimEnd();
  }
  const time = formatDuration(Math.max(...cells.map(({ result }) => result.duration)));
  const rate = trials && `${passRate(trials.passed, trials.run)}, ${trials.needed} needed`;
  return [
    bindings,
    outcome === "pass" && !result.id.startsWith("rule/") && time,
    rate,
    outcome === "skip" && oneLine(skipText(result)),
    baseline === "fixed" && "it passes now: run with --update-baseline",
  ].filter(Boolean).join(" ");
}

function suiteFailure(cells: Cells, { kind, debug, width }: ViewOptions): string {
  const [{ result: { failure, position: start } }] = cells;
  // A section that every binding shares is in the heading.
  const facts = factsOf(cells, kind).filter(({ name, only }) => name !== "spec" || only);
  const position = failure?.position ?? start;
  const source = debug && position ? [frame(position, "")] : [];
  return [...factLines(facts, width), ...source].join("\n");
}

function scenarioFailure(cells: Cells): string {
  const [{ result: { failure, position: start } }] = cells;
  const position = (failure?.position ?? start)!;
  // The marked line shows what was expected, unless it only names a variable or opens a block.
  const showsExpected = !position.text.includes("{{") && !position.text.endsWith(":");
  const wanted = ["problem", "sent", "pushed", "spec", "hint", "rerun"]
    .concat(showsExpected ? [] : ["at", "expected"]);
  const [problem, ...rest] = factsOf(cells, "scenarios")
    .filter(({ name, text }) => wanted.includes(name) && !(name === "at" && text === "$"));
  const notes = rest.map((fact): [string, string] =>
    fact.name === "expected"
      ? ["wanted", clip(oneLine(factText(fact)), 200)]
      : [fact.name === "problem" ? "also" : fact.name, oneLine(factText(fact))]
  );
  return frame(position, oneLine(factText(problem)), notes);
}

function frame(position: SourcePosition, label: string, notes: [string, string][] = []): string {
  return codeFrame({ ...position, source: position.text, label, notes });
}

/** Each fact under its name. A name that repeats, once for each binding, is written once. */
function factLines(facts: Fact[], width = Infinity): string[] {
  return facts.flatMap((fact, index) => {
    // A command is not wrapped, so that it can be pasted.
    const lines = fact.name === "rerun"
      ? [plain(fact.text)]
      : wrap(oneLine(factText(fact)), width - NAME_WIDTH);
    const name = fact.name === facts[index - 1]?.name ? "" : fact.name;
    return lines.map((line, row) =>
      paint("dim", `   ${row === 0 ? name : ""}`.padEnd(NAME_WIDTH)) + line
    );
  });
}

function wrap(text: string, width = Infinity): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && columns(longer) <= Math.max(30, width)) {
      lines[lines.length - 1] = longer;
    } else lines.push(word);
  }
  return lines;
}

/** The skipped tests, grouped by how to make them run. The reports have each test's own reason. */
function skipsView(cells: Cell[], { width }: ViewOptions): string[] {
  const skipped = cells.map(({ result }) => result).filter(({ outcome }) => outcome === "skip");
  const groups = groupsOf(
    skipped,
    ({ notApplicable, skipHint, skipReason }) => notApplicable ? "" : skipHint ?? skipReason,
  );
  return groups.flatMap((results) => {
    const [{ id, notApplicable, skipHint }] = results;
    const tests = testCount(results);
    const [[{ skipReason }], ...others] = groupsOf(results, ({ skipReason }) => skipReason);
    const line = [
      `SKIP ${tests === 1 ? id : count(tests, "test")}`,
      notApplicable && ` ${tests === 1 ? "does" : "do"} not apply`,
      `: ${skipReason}`,
      others.length > 0 && ` (and ${count(others.length, "other reason")})`,
    ];
    const hint = skipHint && !notApplicable ? [{ name: "to run", text: skipHint }] : [];
    return [paint("dim", oneLine(line.filter(Boolean).join(""))), ...factLines(hint, width)];
  });
}

/** Results grouped by a key, the group with the most tests first. */
function groupsOf(results: TestResult[], keyOf: (result: TestResult) => unknown): TestResult[][] {
  return [...Map.groupBy(results, keyOf).values()].sort((a, b) => testCount(b) - testCount(a));
}

function testCount(results: TestResult[]): number {
  return new Set(results.map(({ id }) => id)).size;
}
