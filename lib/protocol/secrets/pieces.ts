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
/** How many first pieces can be taken back. An agent may send each in a status and in an artifact. */
const MAX_SHOWN = 16;

/** Text that has been given out, and that can still be masked. */
interface Given {
  /** Gives a function that masks the last `length` characters of one of its strings. */
  mark(index: number, length: number): () => void;
}

/** A credential that may have begun. */
interface Start {
  secret: string;
  /** For each of its pieces that was given out unmasked, the function that takes it back. */
  shown: (() => void)[];
}

/**
 * Follows credentials from one string to the next under the same key, such as `text`, and masks
 * each piece as it comes. Other strings may come between the pieces. The first few characters could
 * be any text, so they are given out, and taken back once more of the credential has come.
 */
export class PieceMasker {
  readonly #secrets: ReadonlySet<string>;
  /** For each key, the credentials that have begun under it, by the text that is still to come. */
  readonly #awaited = new Map<string, Map<string, Start>>();

  /** `secrets` may change later. */
  constructor(secrets: ReadonlySet<string>) {
    this.#secrets = secrets;
  }

  /** Stops following a credential. */
  forget(secret: string): void {
    for (const awaited of this.#awaited.values()) drop(awaited, secret);
  }

  /**
   * Masks the pieces in each string of a text that is JSON, or that quotes some. If the result is
   * put in `kept`, it is masked further there when a later text goes on with a credential.
   */
  inJson(text: string, kept?: { text: string }): string {
    const given = new GivenJson();
    let [masked, copied, key, index] = ["", 0, "", 0];
    JSON_STRING.lastIndex = 0;
    for (let match; (match = JSON_STRING.exec(text)); index++) {
      const [, literal, colon] = match;
      if (colon) {
        key = literal;
        continue;
      }
      const value = unquoted(literal);
      const changed = this.inString(key, value, given, index);
      if (changed === value) continue;
      masked += text.slice(copied, match.index) + JSON.stringify(changed);
      copied = match.index + literal.length;
    }
    return given.finish(masked + text.slice(copied), kept);
  }

  /** Masks the pieces at the start and the end of the next string under a key: string `index` of `given`. */
  inString(key: string, text: string, given: Given, index: number): string {
    const value = text.trim();
    if (value === "") return text;
    let [head, tail] = [0, 0];
    const awaited = this.#awaited.get(key);
    for (const [rest, { secret, shown }] of awaited ? [...awaited] : []) {
      const ends = value.startsWith(rest);
      if (!ends && !rest.startsWith(value)) continue;
      const length = Math.min(rest.length, value.length);
      const seen = secret.length - rest.length + length;
      if (seen >= MIN_SEEN) {
        head = Math.max(head, length);
        for (const takeBack of shown.splice(0)) takeBack();
      }
      if (ends) drop(awaited!, secret);
      else {
        const pieces = seen >= MIN_SEEN ? [] : [...shown, given.mark(index, length)];
        begin(awaited!, secret, seen, pieces);
      }
    }
    for (const secret of this.#secrets) {
      const length = secret.length < MIN_SEEN ? 0 : overlap(value, secret);
      if (length === 0) continue;
      if (this.#awaited.size >= MAX_KEYS) this.#awaited.clear();
      if (!this.#awaited.has(key)) this.#awaited.set(key, new Map());
      const isSure = length >= MIN_SEEN && !WORD.test(secret.slice(0, length));
      begin(this.#awaited.get(key)!, secret, length, isSure ? [] : [given.mark(index, length)]);
      if (isSure) tail = Math.max(tail, length);
    }
    if (head + tail === 0) return text;
    const middle = value.slice(head, value.length - tail);
    const masked = middle ? (head ? MASKED : "") + middle + (tail ? MASKED : "") : MASKED;
    return text.replace(value, () => masked);
  }
}

/** Notes that the first `seen` characters of a secret have come, in these pieces. */
function begin(
  awaited: Map<string, Start>,
  secret: string,
  seen: number,
  pieces: Start["shown"],
): void {
  const rest = secret.slice(seen);
  // Many words end in any one letter, so an earlier one is more likely chance than a copy.
  const earlier = seen > 1 && awaited.get(rest)?.shown;
  const shown = earlier ? [...new Set([...earlier, ...pieces])].slice(-MAX_SHOWN) : pieces;
  awaited.set(rest, { secret, shown });
}

function drop(awaited: Map<string, Start>, secret: string): void {
  for (const [rest, start] of awaited) if (start.secret === secret) awaited.delete(rest);
}

/** A text with its last characters masked, unless they already are. */
export function maskEnd(text: string, length: number): string {
  const { length: end } = text.trimEnd();
  if (text.endsWith(MASKED, end)) return text;
  return text.slice(0, end - length) + MASKED + text.slice(end);
}

/** A JSON text that is being masked, or that has been. */
class GivenJson implements Given {
  /** How much is taken back of each string. Most texts have no mark, and so need no map. */
  #lengths?: Map<number, number>;
  /** Weak, so that a text is not kept in memory for the sake of a piece. */
  #kept?: WeakRef<{ text: string }>;

  mark(index: number, length: number): () => void {
    const lengths = this.#lengths ??= new Map();
    return () => {
      lengths.set(index, Math.max(length, lengths.get(index) ?? 0));
      const kept = this.#kept?.deref();
      if (kept) kept.text = this.finish(kept.text);
    };
  }

  /** The text without what has been taken back. What is taken back later is masked in `kept`. */
  finish(text: string, kept?: { text: string }): string {
    const lengths = this.#lengths;
    if (lengths && kept) this.#kept = new WeakRef(kept);
    if (!lengths?.size) return text;
    let index = 0;
    return text.replace(new RegExp(JSON_STRING), (whole) => {
      const length = lengths.get(index++);
      return length ? JSON.stringify(maskEnd(unquoted(whole), length)) : whole;
    });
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
