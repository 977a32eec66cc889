import type { Report } from "./rules.ts";

const [MINUTE, HOUR] = [60_000, 3_600_000];
/** How far a new status may be from its response's `Date`, which has only whole seconds. */
const TOLERANCE = 5000;

/**
 * Finds local time that is marked as UTC. A timestamp is compared with the server's own `Date`
 * header, not with our clock, so a clock that is merely wrong passes. In case a gateway wrote the
 * header, the gap must also be exactly the offset of a time zone, and a timestamp that agrees with
 * our clock passes.
 */
export class LocalTimeCheck {
  readonly #date: string;
  readonly #isNew: boolean;
  readonly #report: Report;
  readonly #receivedAt = performance.now();

  /** `isNew` says that the call started its task. An older status may lawfully be hours behind. */
  constructor(date: string, isNew: boolean, report: Report) {
    this.#date = date;
    this.#isNew = isNew;
    this.#report = report;
  }

  /** Checks the timestamp of a status that has just arrived. */
  check(timestamp: unknown, path: string): void {
    if (typeof timestamp !== "string" || !timestamp.endsWith("Z")) return;
    const serverTime = Date.parse(this.#date) + performance.now() - this.#receivedAt;
    const gap = Date.parse(timestamp) - serverTime;
    const offset = Math.round(gap / (15 * MINUTE)) * 15 * MINUTE;
    const hours = Math.abs(offset) / HOUR;
    const isZone = hours >= 1 && hours <= 14 && Math.abs(gap - offset) <= TOLERANCE;
    if (!isZone || (offset < 0 && !this.#isNew)) return;
    if (Math.abs(Date.parse(timestamp) - Date.now()) < HOUR / 2) return;
    const side = offset > 0 ? "ahead of" : "behind";
    const text = `The timestamp ${timestamp} is ${hours} h ${side} the response's Date header`;
    this.#report("timestamp-local", `${path}.status.timestamp`, text);
  }
}
