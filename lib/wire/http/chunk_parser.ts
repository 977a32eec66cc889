import { parseJson } from "../../protocol/json.ts";
import type { JsonObject } from "../../protocol/types.ts";

/** The first member named `text`: what leads up to its value, and the value. */
const TEXT = /("text":\s*)("[^"\\]*(?:\\.[^"\\]*)*")/;
/** A longer event is mostly its text, and has little to gain. */
const MAX_LENGTH = 4096;
/** Where events do not repeat, only one in so many is looked at, which keeps the cost near nothing. */
const PATIENCE = 16;

/** Makes a fresh copy of a value, with a text in the place of its marker. */
type Stamp = (text: string) => unknown;

/**
 * Parses the events of a stream, with the same results as {@linkcode parseJson}.
 *
 * An agent streams its answer as chunks that repeat one another but for a few characters of text.
 * Such a chunk is made by copying the one before, which takes half the time of parsing it.
 */
export class ChunkParser {
  /** The last event, on either side of its text. */
  #before = "";
  #after = "";
  #stamp?: Stamp;
  #misses = 0;

  /** The value of the next event, or `undefined` if it is not JSON. */
  parse(event: string): unknown {
    const text = this.#textOf(event);
    if (typeof text === "string") {
      this.#misses = 0;
      return (this.#stamp ??= this.#makeStamp())(text);
    }
    const value = parseJson(event);
    const hopeful = ++this.#misses < PATIENCE || this.#misses % PATIENCE === 0;
    const match = hopeful && value !== undefined && event.length <= MAX_LENGTH && TEXT.exec(event);
    this.#before = match ? event.slice(0, match.index + match[1].length) : "";
    this.#after = match ? event.slice(match.index + match[0].length) : "";
    this.#stamp = undefined;
    return value;
  }

  /** What an event has in the place of the last one's text, if all the rest is the same. */
  #textOf(event: string): unknown {
    const [start, end] = [this.#before.length, event.length - this.#after.length];
    // Comparing slices is faster than startsWith and endsWith.
    const same = start > 0 && end > start && event[start] === '"' &&
      event.slice(0, start) === this.#before && event.slice(end) === this.#after;
    return same ? parseJson(event.slice(start, end)) : undefined;
  }

  #makeStamp(): Stamp {
    const marker = crypto.randomUUID();
    return stampOf(JSON.parse(`${this.#before}"${marker}"${this.#after}`), marker)!;
  }
}

/** A value that is neither the marker nor an object needs no stamp, and has none. */
function stampOf(value: unknown, marker: string): Stamp | undefined {
  if (value === marker) return (text) => text;
  if (typeof value !== "object" || value === null) return undefined;
  const stamps = Object.values(value).map((member) => stampOf(member, marker));
  if (Array.isArray(value)) {
    return (text) => stamps.map((stamp, index) => stamp ? stamp(text) : value[index]);
  }
  const members = Object.keys(value).map((key, index) => ({ key, stamp: stamps[index]! }))
    .filter(({ stamp }) => stamp);
  return (text) => {
    const copy: JsonObject = { ...value };
    for (const { key, stamp } of members) copy[key] = stamp(text);
    return copy;
  };
}
