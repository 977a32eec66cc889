/** The formats of `--report FORMAT=PATH`. */
import { dirname } from "node:path";
import { A2ashError } from "../../lib/protocol/error.ts";
import { checkWritable, saveFile } from "../../lib/store/output_file.ts";
import { hintFor } from "../loader/mistake.ts";
import type { RunResult } from "../results.ts";
import { actsFileName, actsReports } from "./acts.ts";
import { htmlReport } from "./html.ts";
import { junitReport } from "./junit.ts";
import { markdownReport } from "./markdown.ts";
import { REPORT_KINDS } from "./report_files.ts";

/** What each format writes. */
export const REPORT_FORMATS: Readonly<Record<string, (run: RunResult) => string>> = {
  junit: junitReport,
  acts: (run) => jsonFile(actsReports(run)),
  markdown: markdownReport,
  html: htmlReport,
};

/**
 * Checks a report's format and path before a run, and gives the function that writes it afterwards.
 * For `acts` the path may be a folder, which gets a file for each binding.
 *
 * @throws {A2ashError} If there is no such format, or the path cannot be written or holds another file.
 */
export async function prepareReport(
  format: string,
  path: string,
): Promise<(run: RunResult) => void> {
  const names = Object.keys(REPORT_FORMATS);
  const name = names.find((each) => each === format.toLowerCase());
  if (!name) {
    throw new A2ashError("usage", `Cannot write a report in the format "${format}"`, {
      hint: hintFor(format, names),
    });
  }
  // Pipelines often name a folder that does not exist yet. If this fails, `checkWritable` says why.
  await Deno.mkdir(/[/\\]$/.test(path) ? path : dirname(path), { recursive: true }).catch(() => {});
  const folder = name === "acts" && await Deno.stat(path).then((it) => it.isDirectory, () => false);
  await checkWritable(folder ? `${path}/acts-report.json` : path, REPORT_KINDS[name]);
  if (!folder) return (run) => saveFile(path, REPORT_FORMATS[name](run));
  return (run) => {
    for (const report of actsReports(run)) {
      saveFile(`${path}/${actsFileName(run, report.transport)}`, jsonFile(report));
    }
  };
}

function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
