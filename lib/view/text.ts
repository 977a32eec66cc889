/** Escaping, colouring, measuring and cutting text for a terminal. */
import { stripVTControlCharacters, styleText } from "node:util";
import { cut } from "../protocol/secrets.ts";

/** A colour or weight. */
export type Style = Parameters<typeof styleText>[0];

/** Control characters other than tab and line ends, and the marks that change text direction. */
const CONTROLS = /\r(?!\n)|[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes control characters, which a terminal would act on. All agent text goes through this. */
export function plain(text: string): string {
  return text.replace(CONTROLS, (control) => {
    const hex = control.charCodeAt(0).toString(16);
    return hex.length > 2 ? `\\u${hex}` : `\\x${hex.padStart(2, "0")}`;
  });
}

/** Like {@linkcode plain}, on one line. */
export function oneLine(text: string): string {
  return plain(text.replace(/\s+/g, " ").trim());
}

/** Text in a style. The output channel removes the style again if colour is off. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { validateStream: false });
}

/** Text with its styles taken off. */
export function unpainted(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}

let segmenter: Intl.Segmenter | undefined;

/** How many columns text takes up in a terminal. */
export function columns(text: string): number {
  const bare = unpainted(text);
  if (/^[ -~·…]*$/.test(bare)) return bare.length;
  // Unicode classes are slow to compile, so this is not done at start-up. The `string-width`
  // package compiles its own when it is imported, which would add about 40 ms to every command.
  const wide = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\ufe0f]/u;
  let width = 0;
  for (const { segment } of (segmenter ??= new Intl.Segmenter()).segment(bare)) {
    width += wide.test(segment) ? 2 : 1;
  }
  return width;
}

/** Unpainted text, cut with an ellipsis if it is wider than `width` columns. */
export function clip(text: string, width: number): string {
  if (text.length <= width * 4 && columns(text) <= width) return text;
  let [kept, used] = ["", 1];
  for (
    const { segment } of (segmenter ??= new Intl.Segmenter()).segment(cut(text, width * 8))
  ) {
    if ((used += columns(segment)) > width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** `1 task`, `2 tasks`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Quotes a word for a POSIX shell if it needs quoting, for commands that users paste. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
