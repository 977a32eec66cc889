/** Runs tests and prints their results, for both the commands and the REPL. */

import type { Agent } from "../../lib/client/agent.ts";
import { spinner, stderr, stdout } from "../../lib/terminal/channels.ts";
import { count, paint, plain } from "../../lib/view/text.ts";
import { loadScenarios, runTests } from "../engine.ts";
import type { Scenarios } from "../loader/load.ts";
import type { BoundResult, RunOptions } from "../options.ts";
import { hasFailed, type RunResult } from "../results.ts";
import type { Test } from "../loader/types.ts";
import { rowsOf } from "../reports/summary.ts";
import { suiteView, summaryView, testView, type ViewOptions } from "../reports/terminal.ts";
import { showingMistakes } from "./print_mistakes.ts";

/** Gives the command that runs one test again. */
export type Rerun = (result: BoundResult) => string | undefined;

/** Options for {@linkcode runAndPrint}. */
export interface PrintOptions extends RunOptions {
  /** Where to print; standard output by default. */
  channel?: typeof stdout;
  rerun?: Rerun;
  /** Also print the line of the built-in suite's YAML that failed. */
  debug?: boolean;
  /** How many tests the loader left out, to be counted in the result. */
  leftOut?: number;
}

/** Loads scenarios, and prints any mistakes in them. */
export async function loadAndPrint(paths: readonly string[]): Promise<Omit<Scenarios, "ignored">> {
  const { ignored, ...loaded } = await showingMistakes(loadScenarios(paths));
  for (const path of ignored) stderr.line(paint("dim", `note: ${plain(path)} holds no scenario`));
  return loaded;
}

/**
 * Runs tests and prints their results. A scenario is printed when it ends. The built-in suite is
 * printed when all of it has ended, since only then is it known which failures share a cause.
 */
export async function runAndPrint(
  agent: Agent,
  kind: RunResult["kind"],
  tests: readonly Test[],
  { channel = stdout, rerun, debug, leftOut, ...options }: PrintOptions = {},
): Promise<RunResult> {
  const view: ViewOptions = { kind, debug, width: channel.width };
  function addRerun(bound: BoundResult): void {
    const command = bound.result.failure && rerun?.(bound);
    if (command) bound.result.rerun = agent.session.secrets.mask(command);
  }

  let [progress, failed] = ["starting", 0];
  using live = new DisposableStack();
  live.use(spinner(() => failed > 0 ? `${progress}, ${failed} failed` : progress));
  const run = await runTests(agent, kind, tests, {
    ...options,
    onProgress: (done, total) => progress = `${done} of ${count(total, "test")}`,
    onTest(results): void {
      failed += results.filter(({ result }) => hasFailed(result)).length;
      const ended = results.filter(({ result }) => result.outcome !== "not-run" || result.trials);
      if (kind !== "scenarios" || ended.length === 0) return;
      ended.forEach(addRerun);
      channel.line(testView(ended, view));
    },
  });
  live.dispose();
  if (leftOut) run.counts.leftOut = leftOut;

  const rows = rowsOf(run.bindings);
  rows.flat().forEach(addRerun);
  if (kind === "conformance") {
    const text = suiteView(run, view);
    if (text) channel.line(text);
  } else {
    // What is left are the passive rules, which have no place in a file.
    const warnings = new Set(run.bindings.flatMap(({ warnings }) => warnings));
    for (const cells of rows.filter(([{ result }]) => !result.position)) {
      if (warnings.has(cells[0].result)) stderr.line(testView(cells, view, "warning:"));
      else channel.line(testView(cells, view));
    }
  }
  channel.line(`\n${summaryView(run, view)}`);
  return run;
}

/** Runs scenarios, and shows only their progress. */
export async function runQuietly(
  agent: Agent,
  tests: readonly Test[],
  options: RunOptions,
): Promise<RunResult> {
  let progress = "starting";
  using _ = spinner(() => progress);
  return await runTests(agent, "scenarios", tests, {
    ...options,
    onProgress: (done, total) => progress = `${done} of ${count(total, "test")}`,
  });
}
