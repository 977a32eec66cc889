/** Hands a finished run to the report formats, and writes what they make of it. */

import { dirname } from "node:path";
import { type OutputFormat, printData } from "../lib/commands/output.ts";
import { A2ashError } from "../lib/protocol/error.ts";
import { fileError } from "../lib/store/read.ts";
import { writeAtomic } from "../lib/store/write.ts";
import type { RunResult } from "./results.ts";

/** Writes a file that the user asked for, making its folder if need be. */
export async function save(path: string, content: string): Promise<void> {
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    await writeAtomic(path, content);
  } catch (error) {
    throw fileError("write", `"${path}"`, error);
  }
}

/** Reads the values of `--report`. */
export function planReports(values: string[]): string[] {
  if (values.length > 0) throw new A2ashError("usage", "Cannot write reports: there is no format");
  return values;
}

/** Prints the run as data, if the format asks for that. */
export async function publish(run: RunResult, _: string[], format: OutputFormat): Promise<void> {
  if (format !== "text") await printData(run, format);
}
