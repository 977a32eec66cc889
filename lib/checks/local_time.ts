import type { Report } from "./rules.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** How far a new status may be from its response's `Date`, which has only whole seconds. */
const TOLERANCE = 5000;

/**
 * Reports a new status whose timestamp is local time marked as UTC. The timestamp is compared with
 * the server's own `Date` header, not with our clock, so a clock that is merely wrong passes. In case
 * a gateway wrote the header, the gap must also be exactly the offset of a time zone.
 */
export function checkLocalTime(
  timestamp: unknown,
  date: string,
  path: string,
  report: Report,
): void {
  if (typeof timestamp !== "string" || !timestamp.endsWith("Z")) return;
  const gap = Date.parse(timestamp) - Date.parse(date);
  const offset = Math.round(gap / (15 * MINUTE)) * 15 * MINUTE;
  const hours = Math.abs(offset) / HOUR;
  if (hours >= 1 && hours <= 14 && Math.abs(gap - offset) <= TOLERANCE) {
    const side = offset > 0 ? "ahead of" : "behind";
    const text = `The timestamp ${timestamp} is ${hours} h ${side} the response's Date, ${date}`;
    report("timestamp-local", path, text);
  }
}
