/** Keeps credentials out of everything that is logged, printed or saved. */

import { LargeInteger } from "./large_integer.ts";
import type { Meter } from "./metered.ts";
import { MIN_LENGTH, SecretFinder } from "./secrets/finder.ts";
import { credentialsIn, isSecretName, mayBeWord } from "./secrets/names.ts";
import { JSON_STRING, MASKED, maskEnd, overlap, PieceMasker, unquoted } from "./secrets/pieces.ts";
import { weightOf } from "./weight.ts";

export { isSecretName, MASKED };

/** A string, a key or a number in JSON text. */
const JSON_TOKEN = new RegExp(`${JSON_STRING.source}|-?\\d[\\d.eE+-]*`, "g");
/** Before an ellipsis, this many characters from the start of a secret are enough to be masked. */
const MIN_CUT_LENGTH = 4;
/** How many of the credentials that other callers have used are masked at a time. */
const MAX_OVERHEARD = 32;
/** How many of the tokens that a function has given are masked at a time. */
const MAX_TEMPORARY = 1000;
/** Masking that compares at most this many characters is brief. */
const BRIEF_WORK = 2 ** 25;

/** One pass over some data, whose strings are numbered in order. */
interface Pass {
  count: number;
  /** For each string that ends in the start of a credential, the length of that start. */
  starts: Map<number, number>;
}

/**
 * The start of a text. Cut text in this way only: the ellipsis is how
 * {@linkcode Secrets.maskMessage} recognises a credential that the cut went through.
 */
export function cut(text: string, length: number): string {
  // Half of an emoji would print as a replacement character.
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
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
  /** Those of the values that were used only as temporary tokens, the oldest first. */
  readonly #temporary = new Set<string>();
  readonly #finder = new SecretFinder();
  /** How much text is sure to be brief to mask. It is worked out when next needed. */
  #briefSize?: number;
  readonly #pieces = new PieceMasker(this.#values);
  readonly #meter: Meter;
  readonly #admit?: (secret: string) => void;
  #forAnswers?: Secrets;

  /**
   * A made-up credential can make masking slow, so a shared server gives a `meter`, and an `admit`
   * that throws to refuse a new one.
   */
  constructor(meter: Meter = (work) => work(), admit?: (secret: string) => void) {
    this.#admit = admit;
    this.#meter = meter;
  }

  /**
   * The secrets to mask in an answer or a saved scenario: those that cannot be an ordinary word or
   * number. The password "password" must not change the text "reset my password".
   */
  get forAnswers(): Secrets {
    if (!this.#forAnswers) {
      this.#forAnswers = new Secrets(this.#meter);
      this.#forAnswers.add(...this.#values.values().filter((value) => !mayBeWord(value)));
    }
    return this.#forAnswers;
  }

  /** Masks these values from now on. */
  add(...values: (string | undefined)[]): void {
    for (const value of values) {
      if (!value) continue;
      this.#overheard.delete(value);
      this.#temporary.delete(value);
      if (this.#values.has(value)) continue;
      this.#admit?.(value);
      this.#values.add(value);
      this.#finder.add(value);
      if (!mayBeWord(value)) this.#forAnswers?.add(value);
      this.#briefSize = undefined;
    }
  }

  /** Masks a header's value from now on, without its scheme, if the header holds a credential. */
  addHeader(name: string, value: string): void {
    this.add(...credentialsIn(name, value));
  }

  /**
   * Like `addHeader`, for a call that somebody else made. Only the latest such values are kept,
   * since a caller may use a new one for every call.
   */
  addOverheard(name: string, value: string): void {
    for (const secret of credentialsIn(name, value)) {
      if (!this.#temporary.has(secret)) this.#addRecent(secret, this.#overheard, MAX_OVERHEARD);
    }
  }

  /** Masks a token that will be replaced. Only the latest are kept: every call may have its own. */
  addTemporary(token: string): void {
    this.#addRecent(token, this.#temporary, MAX_TEMPORARY);
  }

  /** Makes a secret the latest of `recent`, unless it is masked for good, and keeps `count` of them. */
  #addRecent(secret: string, recent: Set<string>, count: number): void {
    const isRecent = this.#overheard.has(secret) || this.#temporary.has(secret);
    if (!secret || (this.#values.has(secret) && !isRecent)) return;
    this.add(secret);
    if (recent.add(secret).size <= count) return;
    const [oldest] = recent;
    recent.delete(oldest);
    this.#forget(oldest);
  }

  #forget(secret: string): void {
    this.#values.delete(secret);
    this.#finder.delete(secret);
    this.#pieces.forget(secret);
    if (this.#forAnswers) this.#forAnswers.#forget(secret);
  }

  /** The text with every known credential hidden. JSON stays valid. */
  mask(text: string): string {
    return this.#values.size === 0 ? text : this.#metered(text, () => this.#maskWhole(text));
  }

  #metered<T>(data: unknown, work: () => T): T {
    return this.#meter(work, () => {
      const size = this.#briefSize ??= briefSize([...this.#values]);
      return weightOf(data, size) <= size;
    });
  }

  #maskWhole(text: string): string {
    const finder = this.#finder.patternFor(text);
    if (!finder) return text;
    if (!isJson(text)) return text.replace(finder, MASKED);
    return text.replace(JSON_TOKEN, (token, literal?: string, colon = "") => {
      if (token.search(finder) < 0) return token;
      if (!literal) return `"${MASKED}"`;
      // A key that equals a short password, such as "password", is a coincidence.
      const value = unquoted(literal);
      const masked = (colon ? this.forAnswers : this).mask(value);
      return masked === value ? token : JSON.stringify(masked) + colon;
    });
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
    const heads = this.#metered(masked, () =>
      pieces.map((piece) => {
        const length = this.unfinished(piece);
        const head = piece.slice(0, piece.length - length);
        return length >= MIN_CUT_LENGTH ? head + MASKED : isOurCut ? head : piece;
      }));
    return [...heads, last].join("…");
  }

  /**
   * Masks the next of a series of JSON texts, such as the events of a stream. A credential is also
   * found when it is spread over several strings, in this text or in earlier ones. If the result is
   * put in `kept`, the start of a credential is masked there once a later text shows it to be one.
   */
  maskSeries(text: string, kept?: { text: string }): string {
    return this.#values.size === 0
      ? text
      : this.#metered(text, () => this.#pieces.inJson(this.mask(text), kept));
  }

  /**
   * Plain data with every credential masked, whole or in pieces. What holds none is not copied.
   * An object that `isAnswer` is masked with {@linkcode Secrets.forAnswers}.
   */
  maskData<T>(data: T, isAnswer?: (value: object) => boolean): T {
    if (this.#values.size === 0) return data;
    return this.#metered(data, () => {
      const starts = new Map<number, number>();
      const masked = this.#dataMasker({ starts, count: 0 }, isAnswer)(data, "");
      // A credential's start is known only from what follows it, so that takes a second pass.
      return starts.size === 0
        ? masked
        : this.#dataMasker({ starts, count: 0 }, isAnswer)(data, "");
    }) as T;
  }

  #dataMasker(
    pass: Pass,
    isAnswer?: (value: object) => boolean,
  ): (value: unknown, key: string) => unknown {
    const { starts } = pass;
    const given = {
      mark: (index: number, length: number) => () =>
        starts.set(index, Math.max(length, starts.get(index) ?? 0)),
    };
    const pieces = new PieceMasker(this.#values);
    const done = new Map<object, unknown>();
    const visitAnswer = isAnswer && this.forAnswers.#dataMasker(pass);
    const visit = (value: unknown, key: string): unknown => {
      if (typeof value === "string") {
        const index = pass.count++;
        const masked = pieces.inString(key, pieces.inJson(this.maskMessage(value)), given, index);
        return starts.has(index) ? maskEnd(masked, starts.get(index)!) : masked;
      }
      if (typeof value === "number" || value instanceof LargeInteger) {
        const digits = String(value);
        return digits.length >= MIN_LENGTH && this.#values.has(digits) ? MASKED : value;
      }
      if (typeof value !== "object" || value === null) return value;
      if (visitAnswer && isAnswer(value)) return visitAnswer(value, key);
      if (!done.has(value)) {
        const isList = Array.isArray(value);
        done.set(value, withMembersMapped(value, (item, name) => visit(item, isList ? key : name)));
      }
      return done.get(value);
    };
    return visit;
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
    return this.#metered(text, () => {
      let longest = 0;
      for (const secret of this.#values) {
        const quoted = JSON.stringify(secret).slice(1, -1);
        for (const form of [secret, quoted, encodeURIComponent(secret.toWellFormed())]) {
          longest = Math.max(longest, overlap(text, form));
        }
      }
      return longest;
    });
  }

  #maskNamed(name: string, value: string): string {
    if (!isSecretName(name, value) && !this.#values.has(value)) return this.mask(value);
    const scheme = name.endsWith("authorization") ? /^(Bearer|Basic) /i.exec(value)?.[0] : "";
    return (scheme ?? "") + MASKED;
  }
}

/**
 * How much text is sure to be brief to mask. At worst, each character is compared with every one of
 * the secrets, and with a quarter of the text in the search for the end of a JSON string.
 */
function briefSize(secrets: string[]): number {
  // A run of backslashes matches in many ways, and the pattern may try them all.
  if (secrets.some((secret) => secret.includes("\\"))) return 0;
  const length = secrets.reduce((sum, secret) => sum + secret.length, 0);
  return Math.min(BRIEF_WORK / length, Math.sqrt(4 * BRIEF_WORK));
}

/** Whether a text is a JSON object, array or string, or lines that each are. */
function isJson(text: string): boolean {
  const parses = (json: string): boolean => {
    try {
      return JSON.parse(json) !== undefined;
    } catch {
      return false;
    }
  };
  return /^\s*[{["]/.test(text) && (parses(text) || text.trim().split("\n").every(parses));
}

/** An array or object with each member mapped; the same one if no member changes. */
function withMembersMapped(holder: object, map: (value: unknown, key: string) => unknown): object {
  let copy: object | undefined;
  for (const [key, value] of Object.entries(holder)) {
    const mapped = map(value, key);
    if (Object.is(mapped, value)) continue;
    Reflect.set(copy ??= Array.isArray(holder) ? [...holder] : { ...holder }, key, mapped);
  }
  return copy ?? holder;
}
