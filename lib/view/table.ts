import { clip, columns, paint, unpainted } from "./text.ts";

/** Options for {@linkcode table}. */
export interface TableOptions {
  /** The titles of the columns. */
  head?: string[];
  /** The widest that the table may be. The last column is cut to fit. */
  width?: number;
}

/** Rows in aligned columns. The caller makes each cell one line that is safe to print. */
export function table(rows: string[][], { head, width = Infinity }: TableOptions = {}): string {
  const all = head ? [head.map((title) => paint("dim", title)), ...rows] : rows;
  const widths = (all[0] ?? []).slice(0, -1)
    .map((_, index) => all.reduce((widest, row) => Math.max(widest, columns(row[index])), 0) + 2);
  const room = Math.max(12, width - widths.reduce((sum, each) => sum + each, 0));
  return all.map((row) =>
    row.map((cell, index) => {
      if (index < widths.length) return cell + " ".repeat(widths[index] - columns(cell));
      return room < Infinity && columns(cell) > room ? clip(unpainted(cell), room) : cell;
    }).join("").trimEnd()
  ).join("\n");
}
