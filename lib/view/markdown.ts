/** GitHub's Markdown, in which every value stays text. */
import { safeText } from "./markup.ts";

/** A table of cells that have been escaped already. */
export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

/**
 * Escapes text for Markdown. GitHub finds links, mentions and emoji even in escaped text, so an
 * invisible word joiner is put inside each.
 */
export function text(words: string): string {
  return safeText(words).replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>&|~$#]/g, "\\$&")
    .replace(/[@#:](?=\S)|www(?=\.)/gi, "$&&#8288;");
}

/** Text as inline code. */
export function code(words: string): string {
  const fence = fenceFor(words, 1);
  return `${fence} ${safeText(words).replace(/\s+/g, " ")} ${fence}`;
}

/** Text as a block of code. */
export function fenced(words: string): string {
  const fence = fenceFor(words, 3);
  return `${fence}text\n${safeText(words)}\n${fence}`;
}

function fenceFor(words: string, least: number): string {
  const runs = words.matchAll(/`+/g);
  return "`".repeat(runs.reduce((most, [run]) => Math.max(most, run.length + 1), least));
}
