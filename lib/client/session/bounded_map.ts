/** How many entries are kept, and how large they may be together, in characters. */
const [MAX_COUNT, MAX_SIZE] = [1000, 2 ** 25];

/** A map that forgets its oldest entries, though never the one that was set last. */
export class BoundedMap<T> extends Map<string, T> {
  readonly #sizes = new Map<string, number>();
  #size = 0;

  /** Sets an entry, which has about this size. */
  remember(key: string, value: T, size: number): void {
    this.#size += size - (this.#sizes.get(key) ?? 0);
    this.#sizes.set(key, size);
    this.set(key, value);
    for (const [old, oldSize] of this.#sizes) {
      if (this.size <= MAX_COUNT && this.#size <= MAX_SIZE) return;
      if (old === key) continue;
      this.#size -= oldSize;
      this.#sizes.delete(old);
      this.delete(old);
    }
  }
}
