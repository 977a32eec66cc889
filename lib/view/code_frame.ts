import { columns, paint, plain, type Style } from "./text.ts";

/** How many characters of a long line, such as minified JSON, are shown on each side of the marks. */
const CONTEXT = 60;

/** A place in a file, and what to say about it. */
export interface CodeFrame {
  /** The file's path or URL. */
  file: string;
  /** The line, from 1. */
  line: number;
  /** The column, from 1. */
  column: number;
  /** The text of that line. */
  source: string;
  /** How many characters at the start of the line are missing from `source`. */
  skipped?: number;
  /** How many characters to mark. */
  length?: number;
  /** What to write after the `^^^` marks. */
  label?: string;
  /** Lines to add below, each a name and a text. */
  notes?: [name: string, text: string][];
  /** The style of the marks. */
  style?: Style;
}

/** Draws a place in a file as a compiler does. Every text is made safe to print. */
export function codeFrame(frame: CodeFrame): string {
  const { file, line, column, source, length = 1, label = "", notes = [], style = "red" } = frame;
  const show = (text: string): string => plain(text.replace(/\r$/, "")).replaceAll("\t", "  ");
  const start = column - 1 - (frame.skipped ?? 0);
  const end = start + Math.min(length, CONTEXT);
  const before = (start > CONTEXT || frame.skipped ? "…" : "") +
    show(source.slice(Math.max(0, start - CONTEXT), start));
  const marked = show(source.slice(start, end));
  const after = show(source.slice(end, end + CONTEXT)) + (source.length > end + CONTEXT ? "…" : "");
  const marks = `${"^".repeat(Math.max(1, columns(marked)))} ${plain(label)}`.trimEnd();

  const margin = " ".repeat(Math.max(2, String(line).length));
  const bar = paint("dim", `${margin} |`);
  const width = Math.max(6, ...notes.map(([name]) => name.length));
  return [
    `${margin}${paint("dim", "-->")} ${plain(file)}:${line}:${column}`,
    bar,
    `${paint("dim", `${String(line).padStart(margin.length)} |`)} ${before}${marked}${after}`,
    `${bar} ${" ".repeat(columns(before))}${paint(style, marks)}`,
    ...notes.length > 0 ? [bar] : [],
    ...notes.map(([name, text]) =>
      `${paint("dim", `${margin} = ${name.padEnd(width)}`)} ${plain(text)}`
    ),
  ].join("\n");
}
