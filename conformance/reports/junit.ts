/** JUnit XML: a suite for each binding. It has a failure or an error unless the run passed. */
import { type Content, Markup, markup } from "../../lib/view/markup.ts";
import type { BindingResult, RunResult, Statistics, TestResult } from "../results.ts";
import { PERCENTILES } from "../runner/trials/statistics.ts";
import { failureText } from "./failure.ts";
import {
  type Cell,
  remarksOn,
  runName,
  shownLevel,
  skipText,
  summaryLine,
  testsWithVerdict,
  verdictLine,
} from "./summary.ts";

/** The run as JUnit XML. */
export function junitReport(run: RunResult): string {
  const all = run.bindings.flatMap((binding) => testsWithVerdict(run, binding));
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="${runName(run)}" ${totals(all, run.duration)}>
    ${run.bindings.map((binding) => suite(run, binding))}</testsuites>
  `.source;
}

function suite(run: RunResult, result: BindingResult): Markup {
  const { binding, version, url, duration, counts, warnings } = result;
  const tests = testsWithVerdict(run, result);
  const facts = properties({
    agent: run.agent.name,
    url,
    a2a_version: version,
    verdict: run.verdict,
    passed: counts.passed,
    failed: counts.failed,
    errors: counts.errors,
    skipped: counts.skipped,
    not_run: counts.notRun,
  });
  const output = [
    verdictLine(run),
    summaryLine(counts),
    ...warnings.map((warning) =>
      `\nwarning: ${failureText([{ binding, result: warning }], run.kind)}`
    ),
  ];
  const started = run.startedAt.replace(/(\.\d+)?Z$/, "");
  return markup`<testsuite name="${binding}" ${totals(tests, duration)} timestamp="${started}">
    ${facts}
    ${tests.map((test) => testCase({ binding, result: test }, run.kind))}<system-out>${
    output.join("\n")
  }</system-out>
    </testsuite>
  `;
}

function testCase(cell: Cell, kind: RunResult["kind"]): Markup {
  const { binding, result: { id, name, suite, duration, statistics } } = cell;
  // CI systems tell tests apart by class and name, and only the id is sure to be unique.
  const title = id === name ? name : `${id}: ${name}`;
  const names = markup`name="${title}" classname="${binding}.${suite.id}"`;
  const content = [statistics && figures(statistics), outcome(cell, kind)];
  return markup`<testcase ${names} time="${seconds(duration)}">${content}</testcase>\n`;
}

/** The rate and the percentiles of a test's trials, as properties such as `answer_p95_ms`. */
function figures({ perSecond, firstEvent, answer }: Statistics): Markup {
  const times = Object.entries({ first_event: firstEvent, answer }).flatMap(([what, timing]) =>
    timing ? PERCENTILES.map((name) => [`${what}_${name}_ms`, timing[name]]) : []
  );
  return properties({ per_second: perSecond, ...Object.fromEntries(times) });
}

function properties(values: Record<string, string | number>): Markup {
  const lines = Object.entries(values)
    .map(([name, value]) => markup`<property name="${name}" value="${value}"/>\n`);
  return markup`<properties>\n${lines}</properties>`;
}

/** Any JUnit failure fails the build, so a tolerated failure is written as a skip, as pytest does. */
function elementOf({ outcome, blocking }: TestResult): "failure" | "error" | "skipped" | undefined {
  if (blocking) return outcome === "error" ? "error" : "failure";
  return outcome === "pass" ? undefined : "skipped";
}

function outcome(cell: Cell, kind: RunResult["kind"]): Content {
  const test = cell.result;
  const { level, failure, skipReason = "", baseline } = test;
  const element = elementOf(test);
  if (!element) {
    const remarks = remarksOn(test).join("; ");
    return remarks && markup`<system-out>${remarks}</system-out>`;
  }
  if (test.outcome === "skip") return markup`<skipped message="${skipText(test)}"/>`;
  if (test.outcome === "not-run") return markup`<skipped message="Not run: ${skipReason}"/>`;
  const excuse = baseline === "known"
    ? "Known failure"
    : `Failed, but only a ${level.toUpperCase()}`;
  const attributes = test.blocking
    ? markup`message="${failure?.message}" type="${shownLevel(test, kind) ?? element}"`
    : markup`message="${excuse}: ${failure?.message}"`;
  const tag = new Markup(element);
  return markup`<${tag} ${attributes}>${failureText([cell], kind)}</${tag}>`;
}

function totals(tests: TestResult[], duration: number): Markup {
  const [failures, errors, skipped] = ["failure", "error", "skipped"]
    .map((element) => tests.filter((test) => elementOf(test) === element).length);
  const unpassed = markup`failures="${failures}" errors="${errors}" skipped="${skipped}"`;
  return markup`tests="${tests.length}" ${unpassed} time="${seconds(duration)}"`;
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
