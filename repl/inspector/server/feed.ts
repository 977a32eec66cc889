import { setTimeout as delay } from "node:timers/promises";
import type { Change, Topics } from "../topics.ts";

/** The shortest time between two batches, in milliseconds: for one user, and on a shared server. */
const [PACE, SHARED_PACE] = [50, 125];
/** After a batch, a reader rests for this many times as long as the batch took to make. */
const REST = 4;
/** A batch ends once it is this long, so that the page handles each one quickly. */
const BATCH_LENGTH = 2 ** 15;
/** After this much silence an empty batch is sent, so that no proxy hangs up. */
const HEARTBEAT = 15_000;

interface Entry {
  topic: keyof Topics;
  key: string;
  /** Absent once the key has been removed. */
  read?: () => unknown;
}

interface Reader {
  /** What has changed since its last batch, by id. */
  stale: Map<string, Entry>;
  /** The ids that it has been sent. */
  known: Set<string>;
  wake(): void;
}

/** A list of changes as JSON. `complete` says that the reader has now seen everything. */
export interface Batch {
  json: string;
  complete: boolean;
}

/**
 * The live state that pages show. It holds the current value of each key and no queue: a reader
 * that falls behind skips the values in between, and so costs no memory.
 */
export class Feed {
  readonly #entries = new Map<string, Entry>();
  readonly #readers = new Set<Reader>();
  readonly #serialize: (change: Change) => string;
  readonly #isShared: boolean;

  /** `serialize` writes a change as JSON, and is where credentials are masked. */
  constructor(serialize: (change: Change) => string, { isShared = false } = {}) {
    this.#isShared = isShared;
    this.#serialize = serialize;
  }

  /** How many tabs are reading. */
  get readers(): number {
    return this.#readers.size;
  }

  /** Marks a key as changed. `read` runs only when a tab is ready for the value. */
  put<Topic extends keyof Topics>(topic: Topic, key: string, read: () => Topics[Topic]): void {
    const [id, entry] = [`${topic}/${key}`, { topic, key, read }];
    this.#entries.set(id, entry);
    for (const reader of this.#readers) {
      reader.stale.set(id, entry);
      reader.wake();
    }
  }

  /** Removes a key. */
  remove(topic: keyof Topics, key: string): void {
    const id = `${topic}/${key}`;
    this.#entries.delete(id);
    for (const reader of this.#readers) {
      if (reader.known.has(id)) reader.stale.set(id, { topic, key });
      else reader.stale.delete(id);
      reader.wake();
    }
  }

  /** The whole state and then every change, until the signal fires. */
  async *read(signal: AbortSignal): AsyncGenerator<Batch> {
    const reader: Reader = { stale: new Map(this.#entries), known: new Set(), wake() {} };
    signal.addEventListener("abort", () => reader.wake());
    this.#readers.add(reader);
    try {
      while (!signal.aborted) {
        const started = performance.now();
        const batch = this.#nextBatch(reader);
        const cost = performance.now() - started;
        yield batch;
        await delay(this.#pauseAfter(batch, cost));
        if (reader.stale.size === 0 && !signal.aborted) await nextChange(reader);
      }
    } finally {
      this.#readers.delete(reader);
    }
  }

  #pauseAfter({ complete }: Batch, cost: number): number {
    // However many tabs a user opens, the other users are left most of the time.
    if (this.#isShared) return Math.max(complete ? SHARED_PACE : 0, REST * cost * this.readers);
    // A value that is slow to read, such as a huge answer, must leave time to receive it.
    return complete ? Math.max(PACE, REST * cost) : 0;
  }

  #nextBatch({ stale, known }: Reader): Batch {
    const changes: string[] = [];
    let length = 0;
    for (const [id, { topic, key, read }] of stale) {
      stale.delete(id);
      if (read) known.add(id);
      else known.delete(id);
      changes.push(this.#serialize(read ? [topic, key, read()] : [topic, key]));
      if ((length += changes.at(-1)!.length) > BATCH_LENGTH) break;
    }
    return { json: `[${changes.join(",")}]`, complete: stale.size === 0 };
  }
}

async function nextChange(reader: Reader): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(reader.wake = resolve, HEARTBEAT);
  await promise;
  clearTimeout(timer);
}
