import type { Exchange, WireEvent } from "../../protocol/exchange.ts";

/** The memory that an event takes besides its text, roughly. A weight is such an estimate in bytes. */
const EVENT_WEIGHT = 96;
/** Events are packed into a page once they weigh this much together. */
const PAGE_WEIGHT = 2 ** 17;
/** The latest events stay unpacked up to this weight, since masking may still change them. */
const TAIL_WEIGHT = 2 ** 13;

/** The pages of each exchange that has streamed. */
export const STREAMS = new WeakMap<Exchange, EventPages>();

/** How many events a stream has carried, including those that the log has dropped. */
export function eventCount(exchange: Exchange): number {
  return exchange.droppedEvents + (STREAMS.get(exchange) ?? exchange.events).length;
}

/** Like `exchange.events.slice(start, end)`, without unpacking the whole of a long stream. */
export function eventRange(exchange: Exchange, start: number, end = Infinity): WireEvent[] {
  return (STREAMS.get(exchange) ?? exchange.events).slice(start, end);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** A run of events, packed into typed arrays. */
interface Page {
  weight: number;
  /** Their texts, end to end. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Two numbers for each event: its time, and the length of its text. */
  timesAndLengths: Float64Array<ArrayBuffer>;
  /** The SSE names of the events that have one, by index. */
  names: Map<number, string>;
}

/**
 * The logged events of one stream. All but the latest are packed into pages outside the JavaScript
 * heap. Kept as objects, each would be copied twice by the garbage collector, and the memory of
 * dropped events would be freed late.
 */
export class EventPages {
  readonly #pages: Page[] = [];
  #latest: WireEvent[] = [];
  #latestWeight = 0;
  #unpacked?: WeakRef<WireEvent[]>;

  /** Whether any events are packed, so that reading them takes work. */
  get isPacked(): boolean {
    return this.#pages.length > 0;
  }

  /** The weight of the events that are kept. */
  get weight(): number {
    return this.#pages.reduce((sum, page) => sum + page.weight, this.#latestWeight);
  }

  /** How many events are kept. */
  get length(): number {
    return this.#pages.reduce(
      (sum, page) => sum + page.timesAndLengths.length / 2,
      this.#latest.length,
    );
  }

  /** The events from index `start` up to `end`, neither of which may be negative. */
  slice(start: number, end: number): WireEvent[] {
    const pieces: WireEvent[][] = [];
    let passed = 0;
    const within = (events: WireEvent[]): WireEvent[] =>
      events.slice(Math.max(0, start - passed), Math.max(0, end - passed));
    for (const page of this.#pages) {
      const count = page.timesAndLengths.length / 2;
      if (passed + count > start && passed < end) pieces.push(within(unpack(page)));
      passed += count;
    }
    return [...pieces.flat(), ...within(this.#latest)];
  }

  /** The events, oldest first. */
  read(): WireEvent[] {
    if (!this.isPacked) return this.#latest;
    const events = this.#unpacked?.deref() ?? this.#pages.flatMap(unpack).concat(this.#latest);
    this.#unpacked = new WeakRef(events);
    return events;
  }

  /** Appends events, and returns their weight. */
  add(events: readonly WireEvent[]): number {
    let weight = 0;
    for (const event of events) {
      this.#latest.push(event);
      weight += weightOf(event);
    }
    this.#unpacked = undefined;
    if ((this.#latestWeight += weight) >= PAGE_WEIGHT) this.#packLatest(TAIL_WEIGHT);
    return weight;
  }

  /** Drops the oldest pages until `wanted` weight is freed or none is left. Returns what it dropped. */
  drop(wanted: number): { count: number; weight: number } {
    const dropped = { count: 0, weight: 0 };
    this.#unpacked = undefined;
    while (dropped.weight < wanted && (this.isPacked || this.#latest.length > 0)) {
      if (!this.isPacked) this.#packLatest(0);
      const { weight, bytes, timesAndLengths } = this.#pages.shift()!;
      dropped.count += timesAndLengths.length / 2;
      dropped.weight += weight;
      // This frees the memory now, rather than at the next full collection.
      for (const { buffer } of [bytes, timesAndLengths]) buffer.transfer(0);
    }
    return dropped;
  }

  /** Packs the latest events, but for the last ones that together weigh no more than `spared`. */
  #packLatest(spared: number): void {
    const events = this.#latest;
    const tail: WireEvent[] = [];
    let tailWeight = 0;
    while (tailWeight + weightOf(events.at(-1)!) <= spared) {
      tail.unshift(events.pop()!);
      tailWeight += weightOf(tail[0]);
    }
    const [timesAndLengths, names] = [
      new Float64Array(events.length * 2),
      new Map<number, string>(),
    ];
    events.forEach((event, index) => {
      timesAndLengths[index * 2] = event.at;
      timesAndLengths[index * 2 + 1] = event.text.length;
      if (event.name) names.set(index, event.name);
    });
    this.#pages.push({
      weight: this.#latestWeight - tailWeight,
      bytes: encoder.encode(events.map(({ text }) => text).join("")),
      timesAndLengths,
      names,
    });
    [this.#latest, this.#latestWeight] = [tail, tailWeight];
  }
}

function weightOf({ text }: WireEvent): number {
  return EVENT_WEIGHT + text.length;
}

function unpack({ bytes, timesAndLengths, names }: Page): WireEvent[] {
  const texts = decoder.decode(bytes);
  let end = 0;
  return Array.from({ length: timesAndLengths.length / 2 }, (_, index) => {
    const [at, length, name] = [
      timesAndLengths[index * 2],
      timesAndLengths[index * 2 + 1],
      names.get(index),
    ];
    return { at, text: texts.slice(end, end += length), ...name && { name } };
  });
}
