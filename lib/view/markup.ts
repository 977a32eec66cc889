/** HTML and XML in which every value stays text. */
import { plain } from "./text.ts";

const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
  // XML forbids these two characters, as well as controls and lone surrogates.
  "\ufffe": "\\ufffe",
  "\uffff": "\\uffff",
};

/** Text that is markup already, and so is not escaped again. */
export class Markup {
  constructor(readonly source: string) {}
}

/** What can be put in a template. `false` and `undefined` put nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** Text with control characters written as escapes, so that any file format can hold it. */
export function safeText(text: string): string {
  return plain(text).toWellFormed();
}

/** A copy of plain data in which every string has gone through {@linkcode safeText}. */
export function safeData<T>(data: T): T {
  if (typeof data === "string") return safeText(data) as T;
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(safeData) as T;
  const entries = Object.entries(data).map(([key, value]) => [safeText(key), safeData(value)]);
  return Object.fromEntries(entries);
}

/**
 * A template whose values are escaped, for element content and quoted attributes. The
 * template's own line breaks and indentation shrink to one line break.
 */
export function markup(strings: TemplateStringsArray, ...values: Content[]): Markup {
  const pieces = strings.map((piece, index) =>
    piece.replace(/\n\s+/g, "\n") + write(values[index])
  );
  return new Markup(pieces.join(""));
}

function write(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(write).join("");
  return safeText(String(content)).replace(/[&<>"'\ufffe\uffff]/g, (found) => ESCAPES[found]);
}
