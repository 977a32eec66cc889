/** Finds credentials in a text, however they are escaped. */

/** A shorter secret is masked only where it is a whole word. */
export const MIN_LENGTH = 6;
/** A shorter one still is masked only as the value of a header or a query parameter. */
const MIN_WORD_LENGTH = 4;
/** This many runs of a secret are enough to tell it from the others. */
const MAX_RUNS = 4;

interface Entry {
  length: number;
  /** The longest runs of letters and digits in the secret, which no escaping changes. */
  runs: string[];
  pattern: string;
}

/**
 * Makes a pattern for just the secrets that a text may hold. One pattern for them all would be
 * compiled anew for each secret that is added, and a caller may sign a new token for every call.
 */
export class SecretFinder {
  readonly #entries = new Map<string, Entry>();

  /** Finds this secret from now on, if it is long enough. */
  add(secret: string): void {
    const { length } = secret;
    if (length < MIN_WORD_LENGTH) return;
    const runs = secret.split(/[^a-z\d]+/i).sort((a, b) => b.length - a.length);
    this.#entries.set(secret, { length, runs: runs.slice(0, MAX_RUNS), pattern: pattern(secret) });
  }

  /** Stops finding this secret. */
  delete(secret: string): void {
    this.#entries.delete(secret);
  }

  /** A pattern for the secrets in a text, the longest first; `undefined` if it holds none. */
  patternFor(text: string): RegExp | undefined {
    const likely: Entry[] = [];
    for (const entry of this.#entries.values()) {
      if (entry.length <= text.length && entry.runs.every((run) => text.includes(run))) {
        likely.push(entry);
      }
    }
    if (likely.length === 0) return undefined;
    const patterns = likely.sort((a, b) => b.length - a.length).map((it) => it.pattern);
    const found = new RegExp(patterns.join("|"), "g");
    return text.search(found) < 0 ? undefined : found;
  }
}

/** A pattern for a secret however JSON or a URL escapes it, as an agent that echoes it may do. */
function pattern(secret: string): string {
  // Digits within a longer number are not a credential.
  if (/^\d+$/.test(secret)) return `(?<![\\d.])${secret}(?![\\d])`;
  const escaped = secret.toWellFormed().replace(/[^a-z\d]/giu, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(2, "0");
    const coded = [`\\u${hex.padStart(4, "0")}`, `%${hex}`]
      .flatMap((form) => [form, form.replace(/[a-f]/g, (digit) => digit.toUpperCase())]);
    const forms = new Set([`\\${character}`, ...coded, encodeURIComponent(character), character]);
    return `(?:${[...forms].map(RegExp.escape).join("|")})`;
  });
  // An escape such as \n before the secret is not part of a word.
  return secret.length < MIN_LENGTH ? `(?<!(?<!\\\\)\\w)${escaped}(?!\\w)` : escaped;
}
