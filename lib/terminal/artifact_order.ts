import type { ArtifactKey } from "../client/tasks/artifact_keys.ts";

/** How long an unfinished artifact may be silent before the ones behind it stop waiting. */
const PATIENCE_MS = 1000;

/**
 * Keeps each artifact's text together when an agent streams several at once. Text for another
 * artifact waits until the current one has had its last chunk, or has been silent for a second.
 */
export class ArtifactOrder {
  readonly #write: (text: string, key: ArtifactKey) => void;
  readonly #onLate: () => void;
  readonly #waiting = new Map<ArtifactKey, string>();
  readonly #finished = new Set<ArtifactKey>();
  #current?: ArtifactKey;
  /** When the current artifact last got text. */
  #heardAt = 0;
  #timer?: ReturnType<typeof setTimeout>;

  /** `onLate` is called after the timer has had text written. */
  constructor(write: (text: string, key: ArtifactKey) => void, onLate: () => void) {
    this.#write = write;
    this.#onLate = onLate;
  }

  /** Takes more of an artifact's text. */
  add(text: string, key: ArtifactKey): void {
    if ((this.#current ??= key) === key) {
      this.#writeNow(text, key);
    } else this.#waiting.set(key, (this.#waiting.get(key) ?? "") + text);
    this.#advance();
  }

  /** Notes that an artifact has had its last chunk. */
  finish(key: ArtifactKey): void {
    this.#finished.add(key);
    this.#advance();
  }

  /** Writes all that is waiting. */
  release(): void {
    for (const [key, text] of this.#waiting) this.#writeNow(text, key);
    this.#waiting.clear();
  }

  #advance(): void {
    for (const [key, text] of this.#waiting) {
      if (!this.#finished.has(this.#current!)) break;
      this.#waiting.delete(key);
      this.#writeNow(text, key);
    }
    if (this.#waiting.size === 0) return this.#stopTimer();
    this.#timer ??= setTimeout(() => {
      this.release();
      this.#onLate();
    }, Math.max(0, this.#heardAt + PATIENCE_MS - performance.now()));
  }

  #writeNow(text: string, key: ArtifactKey): void {
    this.#stopTimer();
    this.#current = key;
    this.#heardAt = performance.now();
    this.#write(text, key);
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
