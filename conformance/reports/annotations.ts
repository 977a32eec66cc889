/** GitHub Actions' workflow commands, which put each failure beside its line. */
import { safeText } from "../../lib/view/markup.ts";
import type { RunResult } from "../results.ts";
import { failureText } from "./failure.ts";
import { failuresOf, runName, summaryLine, verdictLine } from "./summary.ts";

/** A line for the verdict, and one for each failure. */
export function annotations(run: RunResult): string {
  const failures = failuresOf(run).map((cells) => {
    const [{ result }] = cells;
    // The built-in suite's files are not in the user's repository.
    const place = run.kind === "scenarios"
      ? result.failure?.position ?? result.position
      : undefined;
    const title = `${result.name} [${cells.map(({ binding }) => binding).join(", ")}]`;
    const properties = {
      ...place && { file: place.file, line: place.line, col: place.column },
      title,
    };
    return command(result.blocking ? "error" : "warning", properties, failureText(cells, run.kind));
  });
  const verdict = command(
    run.verdict === "passed" ? "notice" : "error",
    { title: runName(run) },
    `${verdictLine(run)} (${summaryLine(run.counts)})`,
  );
  // GitHub shows only the first ten errors and ten warnings, so the verdict goes first.
  return [verdict, ...failures].join("");
}

function command(name: string, properties: Record<string, string | number>, text: string): string {
  const pairs = Object.entries(properties)
    .map(([key, value]) => `${key}=${safeText(String(value)).replace(/[%\r\n:,]/g, percent)}`);
  return `::${name} ${pairs.join(",")}::${safeText(text).replace(/[%\r\n]/g, percent)}\n`;
}

function percent(character: string): string {
  return encodeURIComponent(character);
}
