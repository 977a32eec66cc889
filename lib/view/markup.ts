/** HTML and XML in which every value stays text. */
import { plain } from "./text.ts";

const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
  // Beside controls and lone surrogates, these are all that XML forbids.
  "\ufffe": "\\ufffe",
  "\uffff": "\\uffff",
};

/** Text that is markup already, and so is not escaped again. */
export class Markup {
  constructor(readonly source: string) {}
}

/** What can be put in a template. `false` and `undefined` put nothing. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** Text with its controls shown, which any format can hold. */
export function safeText(text: string): string {
  return plain(text).toWellFormed();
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
