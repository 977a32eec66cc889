/** Percentiles and a histogram of measured times. */

import { formatDuration } from "../../../lib/protocol/units.ts";
import type { Timing } from "../../results.ts";

const BARS = 20;

/** The figures of a timing that are shown, and that a test can bound. */
export const PERCENTILES = ["p50", "p95", "p99", "max"] as const;
type Percentile = typeof PERCENTILES[number];
const PERCENTS: Record<Percentile, number> = { p50: 50, p95: 95, p99: 99, max: 100 };

/**
 * Sums up some times in milliseconds, if there are any. `waits` are how long the trials that timed
 * out had waited, which is less than their answers would have taken.
 */
export function timingOf(
  times: readonly number[],
  waits: readonly number[] = [],
): Timing | undefined {
  const [answered, sorted] = [times, [...times, ...waits]]
    .map((samples) => Float64Array.from(samples, (ms) => Math.round(ms * 10) / 10).sort());
  if (sorted.length === 0) return undefined;
  /** By nearest rank: the least time that so many percent of the samples do not exceed. */
  const indexOf = (name: Percentile): number => Math.ceil(PERCENTS[name] * sorted.length / 100) - 1;
  const [min, p50, p95, p99, max] = [0, ...PERCENTILES.map(indexOf)].map((index) => sorted[index]);
  const atLeast = PERCENTILES.filter((name) => answered[indexOf(name)] !== sorted[indexOf(name)]);

  const histogram = histogramOf(sorted);
  return { min, p50, p95, p99, max, ...atLeast.length > 0 && { atLeast }, histogram };
}

/** A few very slow trials would squeeze all others into one bar, so they share a wide last bar. */
function histogramOf(sorted: Float64Array): Timing["histogram"] {
  const [min, max] = [sorted[0], sorted.at(-1)!];
  const p90 = sorted[Math.ceil(0.9 * sorted.length) - 1];
  const end = sorted.findLast((ms) => ms <= min + Math.max(BARS, 2 * (p90 - min)))!;
  const width = roundUp((end - min) / BARS);
  const [first, last] = [min, end].map((ms) => Math.floor(ms / width));
  const bars = Array.from({ length: last - first + 1 }, (_, index) => (
    { from: (first + index) * width, to: (first + index + 1) * width, count: 0 }
  ));
  const from = (last + 1) * width;
  if (max >= from) bars.push({ from, to: (Math.floor(max / width) + 1) * width, count: 0 });
  for (const ms of sorted) bars[Math.min(Math.floor(ms / width) - first, bars.length - 1)].count++;
  return bars;
}

/** A percentile as it is shown: `1.04 s`, or `over 30 s` if it falls on a timeout. */
export function formatPercentile(timing: Timing, name: Percentile): string {
  return `${timing.atLeast?.includes(name) ? "over " : ""}${formatTime(timing[name])}`;
}

/** A time to three digits, such as `1.04 s`, so that percentiles which are close can be told apart. */
export function formatTime(ms: number): string {
  return ms < 1000 ? formatDuration(ms) : `${Number((ms / 1000).toPrecision(3))} s`;
}

/** The least of 1, 2, 5, 10, 20, 50 and so on that is not below a number. */
function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, number)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((round) => round >= number)!;
}
