import type { Shape } from "../../../lib/protocol/model/shape.ts";
import type { StreamChecks } from "../expectation_schema.ts";
import { type CheckMode, readAssertion } from "../expectations.ts";
import type { Complain } from "../mistake.ts";
import type { Location } from "../source.ts";

/** Reads the keys of a step of any kind, and reports their mistakes. */
export class KeyReader {
  readonly complain: Complain;

  constructor(complain: Complain) {
    this.complain = complain;
  }

  /** Reads the assertions on a list of events. */
  events(checks: StreamChecks, event: Shape | undefined, place: Location): void {
    this.assertion(checks, "each_event", event, place);
    this.assertion(checks, "final_event", event, place);
    checks.events?.forEach((entry, i) => {
      const { description: _, index: __, match: ___, ...assertion } = entry;
      Object.assign(
        entry,
        readAssertion(assertion, event, place.at("events", i), { complain: this.complain }),
      );
    });
  }

  /** Checks the assertion under a key, if there is one, and replaces it with its respelt form. */
  assertion<T extends object>(
    holder: T,
    key: keyof T & string,
    shape: Shape | undefined,
    place: Location,
    how: Partial<CheckMode> = {},
  ): void {
    if (holder[key] === undefined) return;
    const read = readAssertion(holder[key], shape, place.at(key), {
      complain: this.complain,
      ...how,
    });
    Object.assign(holder, { [key]: read });
  }

  /** Refuses a key that is written together with one of the others. */
  exclusive(holder: object, key: string, others: string[], place: Location): void {
    const other = key in holder && others.find((name) => name in holder);
    if (other) this.refuse(place.at(other), `"${other}" cannot go with "${key}"`);
  }

  /** Reports a mistake at a key. */
  refuse(place: Location, message: string, hint?: string): void {
    this.complain(place.position("key"), message, hint);
  }
}
