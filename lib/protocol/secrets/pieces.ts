/** Finds a credential that is spread over several strings, as when an agent streams it in tokens. */

/** What stands where a credential was. */
export const MASKED = "[masked]";
/** A string in JSON text. The second group is there if the string is a key. */
export const JSON_STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;
/** Pieces are masked once this much of a credential has been seen. Less could be chance. */
const MIN_SEEN = 6;
/** A text may end in a word or a number by chance, even if a credential begins with it. */
const WORD = /^(\p{Lu}?\p{Ll}{1,14}|\d{1,15})[\W_]?$/u;
/** An agent chooses the keys, so only this many are followed at a time. */
const MAX_KEYS = 1000;

/**
 * Follows credentials from one string to the next under the same key, such as `text`, and masks
 * each piece as it comes. Other strings may come between the pieces. Nothing that was given out is
 * taken back, so a credential's first five characters, or its first word, may get through.
 */
export class PieceMasker {
  readonly #secrets: ReadonlySet<string>;
  /** For each key, the credentials that have begun under it, by the text that is still to come. */
  readonly #awaited = new Map<string, Map<string, string>>();

  /** `secrets` may change later. */
  constructor(secrets: ReadonlySet<string>) {
    this.#secrets = secrets;
  }

  /** Masks the pieces in each string of a text that is JSON, or that quotes some. */
  inJson(text: string): string {
    let [masked, copied, key] = ["", 0, ""];
    JSON_STRING.lastIndex = 0;
    for (let match; (match = JSON_STRING.exec(text));) {
      const [, literal, colon] = match;
      if (colon) {
        key = literal;
        continue;
      }
      const value = unquoted(literal);
      const changed = this.inString(key, value);
      if (changed === value) continue;
      masked += text.slice(copied, match.index) + JSON.stringify(changed);
      copied = match.index + literal.length;
    }
    return masked + text.slice(copied);
  }

  /** Masks the pieces at the start and the end of the next string under a key. */
  inString(key: string, text: string): string {
    const value = text.trim();
    if (value === "") return text;
    let [head, tail] = [0, 0];
    const awaited = this.#awaited.get(key);
    for (const [rest, secret] of awaited ? [...awaited] : []) {
      if (value.startsWith(rest)) {
        head = Math.max(head, rest.length);
        for (const [other, whole] of awaited!) if (whole === secret) awaited!.delete(other);
      } else if (rest.startsWith(value)) {
        awaited!.set(rest.slice(value.length), secret);
        if (secret.length - rest.length + value.length >= MIN_SEEN) head = value.length;
      }
    }
    for (const secret of this.#secrets) {
      const length = secret.length < MIN_SEEN ? 0 : overlap(value, secret);
      if (length === 0) continue;
      if (this.#awaited.size >= MAX_KEYS) this.#awaited.clear();
      const ends = this.#awaited.get(key) ?? new Map<string, string>();
      this.#awaited.set(key, ends.set(secret.slice(length), secret));
      if (length >= MIN_SEEN && !WORD.test(secret.slice(0, length))) tail = Math.max(tail, length);
    }
    if (head + tail === 0) return text;
    const middle = value.slice(head, value.length - tail);
    const masked = middle ? (head ? MASKED : "") + middle + (tail ? MASKED : "") : MASKED;
    return text.replace(value, () => masked);
  }
}

/** The text in a JSON string. One with a broken escape is taken as it is written. */
export function unquoted(literal: string): string {
  try {
    return literal.includes("\\") ? JSON.parse(literal) : literal.slice(1, -1);
  } catch {
    return literal.slice(1, -1);
  }
}

/** The length of the longest end of `text` that is the start, but not the whole, of `secret`. */
export function overlap(text: string, secret: string): number {
  let start = text.indexOf(secret[0], text.length - secret.length + 1);
  while (start >= 0 && !secret.startsWith(text.slice(start))) {
    start = text.indexOf(secret[0], start + 1);
  }
  return start < 0 ? 0 : text.length - start;
}
