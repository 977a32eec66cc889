import type { WireEvent } from "../../protocol/exchange.ts";

/** Roughly what an event takes up, beside its text. */
const EVENT_WEIGHT = 96;
/** The weight of events that makes a page. */
const PAGE_WEIGHT = 2 ** 17;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Events, packed. */
interface Page {
  weight: number;
  /** Their texts, end to end. */
  bytes: Uint8Array<ArrayBuffer>;
  /** For each, its time and the length of its text. */
  marks: Float64Array<ArrayBuffer>;
  /** The names of those that have one, by their index. */
  names: Map<number, string>;
}

/**
 * The events of one stream. All but the latest are packed outside the JavaScript heap, where the
 * garbage collector would copy each of them twice, and hold on to the dropped ones.
 */
export class EventPages {
  readonly #pages: Page[] = [];
  #loose: WireEvent[] = [];
  #looseWeight = 0;
  #unpacked?: WeakRef<WireEvent[]>;

  /** Whether any events are packed, so that reading them takes work. */
  get isPacked(): boolean {
    return this.#pages.length > 0;
  }

  /** The events, oldest first. */
  read(): WireEvent[] {
    if (!this.isPacked) return this.#loose;
    const events = this.#unpacked?.deref() ?? this.#pages.flatMap(unpack).concat(this.#loose);
    this.#unpacked = new WeakRef(events);
    return events;
  }

  /** Keeps more events, and gives their weight. */
  add(events: readonly WireEvent[]): number {
    let weight = 0;
    for (const event of events) {
      this.#loose.push(event);
      weight += EVENT_WEIGHT + event.text.length;
    }
    this.#unpacked = undefined;
    if ((this.#looseWeight += weight) >= PAGE_WEIGHT) this.#turnPage();
    return weight;
  }

  /** Drops the oldest events, to at least a weight if there are enough, and tells what went. */
  drop(wanted: number): { count: number; weight: number } {
    const dropped = { count: 0, weight: 0 };
    this.#unpacked = undefined;
    while (dropped.weight < wanted && (this.isPacked || this.#loose.length > 0)) {
      if (!this.isPacked) this.#turnPage();
      const { weight, bytes, marks } = this.#pages.shift()!;
      dropped.count += marks.length / 2;
      dropped.weight += weight;
      // This frees the memory now, rather than at the next full collection.
      for (const { buffer } of [bytes, marks]) buffer.transfer(0);
    }
    return dropped;
  }

  #turnPage(): void {
    const events = this.#loose;
    const [marks, names] = [new Float64Array(events.length * 2), new Map<number, string>()];
    events.forEach((event, index) => {
      marks[index * 2] = event.at;
      marks[index * 2 + 1] = event.text.length;
      if (event.name) names.set(index, event.name);
    });
    this.#pages.push({
      weight: this.#looseWeight,
      bytes: encoder.encode(events.map(({ text }) => text).join("")),
      marks,
      names,
    });
    [this.#loose, this.#looseWeight] = [[], 0];
  }
}

function unpack({ bytes, marks, names }: Page): WireEvent[] {
  const texts = decoder.decode(bytes);
  let end = 0;
  return Array.from({ length: marks.length / 2 }, (_, index) => {
    const [at, length, name] = [marks[index * 2], marks[index * 2 + 1], names.get(index)];
    return { at, text: texts.slice(end, end += length), ...name && { name } };
  });
}
