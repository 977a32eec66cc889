/** The figures of a test's trials, for every kind of report. */

import { count } from "../../lib/view/text.ts";
import type { RunResult, Statistics, Timing } from "../results.ts";
import { formatPercentile, PERCENTILES } from "../runner/trials/statistics.ts";
import type { TrialsData } from "./browser/data.ts";

/** A label and its text, for the rate, each time, and each cause of failure. */
export function trialLines(
  { perSecond, firstEvent, answer, causes }: Statistics,
): TrialsData["lines"] {
  const times = (label: string, timing?: Timing): TrialsData["lines"] =>
    timing ? [[label, percentiles(timing)]] : [];
  return [
    ["rate", rate(perSecond)],
    ...times("first event", firstEvent),
    ...times("answer", answer),
    ...causes.map(({ count, outcome, failure: { message, position } }): [string, string] => [
      `${count} ${outcome === "skip" ? "skipped" : "failed"}`,
      position ? `line ${position.line}: ${message}` : message,
    ]),
  ];
}

/** What the HTML report shows. With no stream, the two times are the same and one is drawn. */
export function trialsData(statistics: Statistics): TrialsData {
  const { firstEvent, answer } = statistics;
  const streamed = firstEvent?.p50 !== answer?.p50 || firstEvent?.max !== answer?.max;
  const drawn = [["the first event", streamed && firstEvent], ["the answer", answer]] as const;
  return {
    lines: trialLines(statistics),
    histograms: drawn.flatMap(([what, timing]) =>
      timing && timing.histogram.length > 1 ? histogramData(what, timing) : []
    ),
  };
}

/** The pass rate and the rate of a whole run, if more than one of its results has trials. */
export function allTrialsLine({ bindings, duration }: RunResult): string | undefined {
  const all = bindings.flatMap(({ tests }) => tests).flatMap(({ trials }) => trials ?? []);
  if (all.length < 2) return undefined;
  const [run, passed] = (["run", "passed"] as const)
    .map((key) => all.reduce((sum, trials) => sum + trials[key], 0));
  return `${passRate(passed, run)}, ${rate(1000 * run / duration)}`;
}

/** `19 of 20 trials passed (95%)`. The share is rounded down, so that 100% means all. */
export function passRate(passed: number, run: number): string {
  return `${passed} of ${count(run, "trial")} passed (${Math.floor(1000 * passed / run) / 10}%)`;
}

function rate(perSecond: number): string {
  return `${Number(perSecond.toPrecision(3))} tests a second`;
}

function percentiles(timing: Timing): string {
  const timed = timing.histogram.reduce((sum, bar) => sum + bar.count, 0);
  return PERCENTILES
    .map((name) => `${name} ${formatPercentile(timing, name)}`).join(", ") +
    ` (${count(timed, "trial")})`;
}

/** Bars may be a millisecond wide, so their edges are not rounded to seconds. */
function histogramData(what: string, { histogram }: Timing): TrialsData["histograms"][number] {
  const bars = histogram.map(({ from, to, count }) => ({
    from: `${from} ms`,
    to: `${to} ms`,
    count,
  }));
  const [first, last] = [histogram[0], histogram.at(-1)!];
  // A wider last bar cannot be drawn to scale.
  const slower = last.to - last.from > first.to - first.from ? bars.pop() : undefined;
  return { title: `Time to ${what}`, bars, slower };
}
