/** The key that searches the history. */
export const CTRL_R = "\x12";

const CTRL_G = "\x07";
const BACKSPACE = /[\b\x7f]/;
/** Keys that are part of the query, or edit it. */
const TYPING = /^[\P{Cc}\b\x7f]+$/u;

/** An incremental search backwards through earlier inputs, as in a shell. */
export class HistorySearch {
  /** The input that has been found, or else the line as it was. */
  line: string;
  readonly #before: string;
  /** Each input once, the latest first. */
  readonly #inputs: string[];
  #query = "";
  #at = -1;

  constructor(history: readonly string[], line: string) {
    this.#inputs = [...new Set(history.toReversed())];
    this.#before = this.line = line;
  }

  /** The prompt to show during the search. */
  get prompt(): string {
    return `(${this.line.includes(this.#query) ? "search" : "no match"} "${this.#query}") `;
  }

  /** Handles some keys, and returns whether the search continues. Ctrl-G restores the old line. */
  press(keys: string): boolean {
    if (keys === CTRL_R) {
      if (this.#query) this.#findFrom(this.#at + 1);
      return true;
    }
    if (keys === CTRL_G) this.line = this.#before;
    if (!TYPING.test(keys)) return false;
    for (const key of keys) {
      this.#query = BACKSPACE.test(key) ? this.#query.replace(/.$/u, "") : this.#query + key;
    }
    this.#findFrom(0);
    return true;
  }

  #findFrom(start: number): void {
    const at = this.#inputs.findIndex((input, at) => at >= start && input.includes(this.#query));
    if (at !== -1) this.line = this.#inputs[this.#at = at];
  }
}
