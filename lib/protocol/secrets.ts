/** Keeps credentials out of everything that is logged, printed or saved. */

/** What stands where a credential was. */
export const MASKED = "[masked]";
/** A shorter secret is masked only where it is a whole value, or it would garble ordinary text. */
const MIN_LENGTH = 6;
/** Before an ellipsis, this many characters from the start of a secret are enough to be masked. */
const MIN_CUT_LENGTH = 4;
/** How many of the credentials that other callers have used are masked at a time. */
const MAX_OVERHEARD = 32;
const SECRET_NAME =
  /authorization|cookie|(?<!page_?)token|secret|passw|credential|api-?key|(^|[-_])(key|auth|sig|signature|jwt)$|^code$/i;

/** Whether a header, query parameter or setting with this name is likely to hold a credential. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/**
 * The start of a text. Cut text in this way only: the ellipsis is how
 * {@linkcode Secrets.maskMessage} recognises a credential that the cut went through.
 */
export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/**
 * The credentials that one session has used.
 *
 * @internal
 */
export class Secrets {
  readonly #values = new Set<string>();
  /** Those of the values that only other callers have used, the oldest first. */
  readonly #overheard = new Set<string>();
  /** Finds the secrets that are long enough, the longest first. It is made when next needed. */
  #finder?: RegExp;

  /** Masks these values from now on. */
  add(...values: (string | undefined)[]): void {
    for (const value of values) {
      if (value) this.#overheard.delete(value);
      if (!value || this.#values.has(value)) continue;
      this.#values.add(value);
      this.#finder = undefined;
    }
  }

  /** Masks a header's value from now on, without its scheme, if the header holds a credential. */
  addHeader(name: string, value: string): void {
    if (isSecretName(name)) this.add(value.replace(/^[a-z]+ +/i, ""));
  }

  /**
   * Like `addHeader`, for a call that somebody else made. Only the latest such values are kept,
   * since a caller may use a new one for every call.
   */
  addOverheard(name: string, value: string): void {
    const secret = isSecretName(name) && value.replace(/^[a-z]+ +/i, "");
    if (!secret || (this.#values.has(secret) && !this.#overheard.has(secret))) return;
    this.add(secret);
    this.#overheard.add(secret);
    if (this.#overheard.size <= MAX_OVERHEARD) return;
    const [oldest] = this.#overheard;
    this.#overheard.delete(oldest);
    this.#values.delete(oldest);
  }

  /** The text with every known credential hidden. */
  mask(text: string): string {
    if (this.#values.size === 0) return text;
    this.#finder ??= new RegExp(
      [...this.#values].filter(({ length }) => length >= MIN_LENGTH)
        .sort((a, b) => b.length - a.length).map(pattern).join("|") || "(?!)",
      "g",
    );
    return text.replace(this.#finder, MASKED);
  }

  /**
   * Masks a text that may quote shortened values, and so hold just the start of a credential. If
   * every ellipsis in it `isOurCut`, even a character or two of one is taken off.
   */
  maskMessage(text: string, { isOurCut = false } = {}): string {
    const masked = this.mask(text);
    if (this.#values.size === 0 || !masked.includes("…")) return masked;
    const pieces = masked.split("…");
    const last = pieces.pop();
    const heads = pieces.map((piece) => {
      const length = this.unfinished(piece);
      const head = piece.slice(0, piece.length - length);
      return length >= MIN_CUT_LENGTH ? head + MASKED : isOurCut ? head : piece;
    });
    return [...heads, last].join("…");
  }

  /** Plain data with every string masked as a message. What holds no credential is not copied. */
  maskData<T>(data: T): T {
    if (this.#values.size === 0) return data;
    const done = new Map<object, unknown>();
    const visit = (value: unknown): unknown => {
      if (typeof value === "string") return this.maskMessage(value);
      if (typeof value !== "object" || value === null) return value;
      if (!done.has(value)) done.set(value, withMembersMapped(value, visit));
      return done.get(value);
    };
    return visit(data) as T;
  }

  /** Masks a URL, in which a credential is also known by its place or its parameter's name. */
  maskUrl(url: string): string {
    return this.mask(url).replace(/(?<=^(\w+:\/\/)?)[^/?]+(?=@)/, MASKED).replace(
      /(?<=[?&])([^=&]+)=([^&]*)/g,
      (_, name, value) => `${name}=${this.#maskNamed(name, value)}`,
    );
  }

  /** Masks headers, in which a credential is also known by its header's name. */
  maskHeaders(headers: Record<string, string>): Record<string, string> {
    const masked: Record<string, string> = {};
    for (const name in headers) masked[name] = this.#maskNamed(name, headers[name]);
    return masked;
  }

  /** How many characters at the end of a text could be the start of a credential. */
  unfinished(text: string): number {
    let longest = 0;
    for (const secret of this.#values) {
      const quoted = JSON.stringify(secret).slice(1, -1);
      for (const form of [secret, quoted, encodeURIComponent(secret.toWellFormed())]) {
        longest = Math.max(longest, overlap(text, form));
      }
    }
    return longest;
  }

  #maskNamed(name: string, value: string): string {
    if (!isSecretName(name) && !this.#values.has(value)) return this.mask(value);
    const scheme = name.endsWith("authorization") ? /^(Bearer|Basic) /i.exec(value)?.[0] : "";
    return (scheme ?? "") + MASKED;
  }
}

/** A pattern for a secret however JSON or a URL escapes it, as an agent that echoes it may do. */
function pattern(secret: string): string {
  // Digits within a longer number are no credential, and masking them would spoil JSON.
  if (/^\d+$/.test(secret)) return `(?<![\\d.])${secret}(?![\\d])`;
  return secret.toWellFormed().replace(/[^a-z\d]/giu, (character) => {
    const hex = character.charCodeAt(0).toString(16).padStart(2, "0");
    const coded = [`\\u${hex.padStart(4, "0")}`, `%${hex}`]
      .flatMap((form) => [form, form.replace(/[a-f]/g, (digit) => digit.toUpperCase())]);
    const forms = new Set([`\\${character}`, ...coded, encodeURIComponent(character), character]);
    return `(?:${[...forms].map(RegExp.escape).join("|")})`;
  });
}

/** The length of the longest end of `text` that is the start, but not the whole, of `secret`. */
function overlap(text: string, secret: string): number {
  let start = text.indexOf(secret[0], text.length - secret.length + 1);
  while (start >= 0 && !secret.startsWith(text.slice(start))) {
    start = text.indexOf(secret[0], start + 1);
  }
  return start < 0 ? 0 : text.length - start;
}

/** An array or object with each member mapped; the same one if no member changes. */
function withMembersMapped(holder: object, map: (value: unknown) => unknown): object {
  let copy: object | undefined;
  for (const [key, value] of Object.entries(holder)) {
    const mapped = map(value);
    if (Object.is(mapped, value)) continue;
    Reflect.set(copy ??= Array.isArray(holder) ? [...holder] : { ...holder }, key, mapped);
  }
  return copy ?? holder;
}
