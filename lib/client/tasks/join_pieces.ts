/** Puts together text that an agent has sent as a series of messages. */

const STOPS = new Set([...".!?:…"].map((stop) => stop.charCodeAt(0)));
/** Tokens that may begin with the token before them by chance: `1` then `10`, or `*` then `**`. */
const REPETITIVE_TOKEN = /^(\d{1,3}|(.)\2{1,7})$/s;

/**
 * The text that an agent has sent in pieces. They may be tokens, whole sentences, or each the
 * whole text so far, and the last may repeat all the others. Sentences get a line each.
 */
export function joinPieces(pieces: string[]): string {
  const last = pieces.at(-1) ?? "";
  const repeatsAll = pieces.length > 2 && beginsWith(last, pieces[0]) &&
    last === pieces.slice(0, -1).join("");
  if (repeatsAll || isCumulative(pieces)) return last;
  return pieces.map((piece, index) =>
    index > 0 && areSentences(pieces[index - 1], piece) ? `\n${piece}` : piece
  ).join("");
}

/** Like `startsWith`, which takes several times as long on a large answer. */
export function beginsWith(text: string, start: string): boolean {
  return text.slice(0, start.length) === start;
}

/** Whether each piece is the whole text so far. The last one may be sent twice. */
function isCumulative(pieces: string[]): boolean {
  const growing = pieces.at(-1) === pieces.at(-2) ? pieces.slice(0, -1) : pieces;
  return growing.length > 1 && !REPETITIVE_TOKEN.test(pieces.at(-1)!) &&
    growing.every((piece, index) => index === 0 || adds(piece, growing[index - 1]));
}

function adds(longer: string, shorter: string): boolean {
  return longer.length > shorter.length && beginsWith(longer, shorter);
}

/**
 * Whether two pieces are separate sentences. A stop alone does not show that, since a token may
 * end in the middle of `3.50`, `10:30`, `U.S.` or `README.MD`.
 */
function areSentences(first: string, second: string): boolean {
  if (!STOPS.has(first.charCodeAt(first.length - 1)) || !/^[\p{Lu}\d]/u.test(second)) return false;
  const ending = first.slice(-80);
  if (/\p{L}(\.\.\.|…)$/u.test(ending)) return true;
  const insideWord = /\b\p{Lu}\.$/u.test(ending) || (/^\d/.test(second) && /[.:]$/.test(ending));
  return !insideWord && /^[\p{Lu}\d].*\S \S/su.test(first.slice(0, 80)) &&
    /^[\p{L}\d']+(,? \S|\.\.\.|…|[.!?]$)/u.test(second);
}
