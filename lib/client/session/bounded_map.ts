/** How many entries are kept. */
const MAX_COUNT = 1000;

/** A map that forgets its oldest entries, though never the one that was set last. */
export class BoundedMap<T> extends Map<string, T> {
  readonly #sizes = new Map<string, number>();
  readonly #maxSize: number;
  #size = 0;

  /** `maxSize` is how large the entries may be together, in characters. */
  constructor(maxSize: number) {
    super();
    this.#maxSize = maxSize;
  }

  /** Sets an entry, which has about this size. */
  remember(key: string, value: T, size: number): void {
    this.#size += size - (this.#sizes.get(key) ?? 0);
    this.#sizes.set(key, size);
    this.set(key, value);
    for (const [old, oldSize] of this.#sizes) {
      if (this.size <= MAX_COUNT && this.#size <= this.#maxSize) return;
      if (old === key) continue;
      this.#size -= oldSize;
      this.#sizes.delete(old);
      this.delete(old);
    }
  }
}
