/** Runs tests and prints their results, for both the commands and the REPL. */

import type { Agent } from "../../lib/client/agent.ts";
import { spinner, stderr, stdout } from "../../lib/terminal/channels.ts";
import { count, paint, plain } from "../../lib/view/text.ts";
import { loadScenarios, runTests } from "../engine.ts";
import { ScenarioError } from "../loader/mistake.ts";
import { maskPosition } from "../masking.ts";
import type { BoundResult, RunOptions } from "../options.ts";
import type { RunResult, TestResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import { mistakeView, type Rerun, skipsView, summaryView, testView } from "../reports/terminal.ts";

/** How many mistakes are printed. With more, the first would scroll out of sight. */
const MAX_MISTAKES = 50;

/** Options for {@linkcode runAndPrint}. */
export interface PrintOptions extends RunOptions {
  /** Where to print; standard output by default. */
  channel?: typeof stdout;
  /** Gives the command that runs a test again. */
  rerun?: Rerun;
}

/**
 * Awaits the work. If it throws a `ScenarioError`, prints each mistake with its source line.
 *
 * @throws {A2ashError} With the count of those mistakes, and the first of them.
 */
export async function showingMistakes<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    for (const mistake of error.mistakes.slice(0, MAX_MISTAKES)) {
      const position = maskPosition(mistake.position, stderr.secrets);
      stderr.line(`${mistakeView({ ...mistake, position })}\n`);
    }
    const [first] = error.message.split("\n");
    const { length } = error.mistakes;
    const more = length > 1 ? `${count(length, "mistake")}, the first at` : "a mistake at";
    error.message = `Cannot run the tests: ${more} ${first}`;
    throw error;
  }
}

/** Loads scenarios, and prints any mistakes in them. */
export async function loadAndPrint(paths: readonly string[]): Promise<Test[]> {
  const { tests, ignored } = await showingMistakes(loadScenarios(paths));
  for (const path of ignored) stderr.line(paint("dim", `note: ${plain(path)} holds no scenario`));
  return tests;
}

/** Runs tests, printing each in order as it ends and then the summary. */
export async function runAndPrint(
  agent: Agent,
  kind: RunResult["kind"],
  tests: readonly Test[],
  { channel = stdout, rerun = () => undefined, ...options }: PrintOptions = {},
): Promise<RunResult> {
  // The built-in suite is long, so only its failures and changes from the baseline are printed.
  const worthPrinting = ({ outcome, failure, baseline }: TestResult): boolean =>
    kind === "scenarios" ? outcome !== "not-run" : Boolean(failure ?? baseline);
  function print(results: BoundResult[], label?: string): void {
    const shown = results.filter(({ result }) => worthPrinting(result));
    if (shown.length > 0) channel.line(testView(shown, rerun, label));
  }

  let progress = "starting";
  using live = new DisposableStack();
  live.use(spinner(() => progress));
  const run = await runTests(agent, kind, tests, {
    ...options,
    onProgress: (done, total) => progress = `${done} of ${count(total, "test")}`,
    onTest: print,
  });
  live.dispose();

  const rules = (key: "tests" | "warnings"): Iterable<BoundResult[]> =>
    Map.groupBy(
      run.bindings.flatMap(({ binding, [key]: entries }) =>
        entries.filter(({ position }) => !position).map((result) => ({ binding, result }))
      ),
      ({ result }) => result.id,
    ).values();
  for (const results of rules("tests")) print(results);
  for (const results of rules("warnings")) stderr.line(testView(results, rerun, "warning:"));
  if (kind === "conformance") skipsView(run).forEach((line) => channel.line(line));
  channel.line(`\n${summaryView(run)}`);
  return run;
}
