/** Percentiles and a histogram of measured times. */

import { formatDuration } from "../../../lib/protocol/units.ts";
import type { Timing } from "../../results.ts";

const BARS = 20;

/** The figures of a timing that are shown, and that a test can bound. */
export const PERCENTILES = ["p50", "p95", "p99", "max"] as const;

/** Sums up some times in milliseconds, if there are any. */
export function timingOf(samples: readonly number[]): Timing | undefined {
  if (samples.length === 0) return undefined;
  const sorted = Float64Array.from(samples, (ms) => Math.round(ms * 10) / 10).sort();
  const [min, max] = [sorted[0], sorted.at(-1)!];
  /** By nearest rank: the least time that so many percent of the samples do not exceed. */
  const percentile = (percent: number): number =>
    sorted[Math.ceil(percent * sorted.length / 100) - 1];

  const width = roundUp((max - min) / BARS);
  const first = Math.floor(min / width);
  const histogram = Array.from({ length: Math.floor(max / width) - first + 1 }, (_, index) => (
    { from: (first + index) * width, to: (first + index + 1) * width, count: 0 }
  ));
  for (const ms of sorted) histogram[Math.floor(ms / width) - first].count++;
  return { min, p50: percentile(50), p95: percentile(95), p99: percentile(99), max, histogram };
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
