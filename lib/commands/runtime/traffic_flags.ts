/** `--debug`, `--har` and `--trace`. */
import {
  checkWritable,
  type OutputKind,
  refuseSharedPaths,
  saveFile,
} from "../../store/output_file.ts";
import { harFile } from "../../view/traffic/har.ts";
import { tracePage } from "../../view/html/trace.ts";
import { errorView } from "../../view/problem.ts";
import { noticeView, type Traffic } from "../../view/traffic/log_lines.ts";
import type { TrafficLog } from "../../wire/traffic/log.ts";
import { exitCodeOf } from "../../terminal/exit.ts";
import type { Settings } from "../../args/shared_flags.ts";
import { stderr } from "../../terminal/channels.ts";

const HAR: OutputKind = {
  name: "HAR file",
  start: /^\{\s*"log":\s*\{\s*"version":\s*"[\d.]+",\s*"creator":\s*\{\s*"name":\s*"a2ash"/,
};
const TRACE: OutputKind = { name: "trace", start: /^<!DOCTYPE html>.*<title>a2ash trace\b/s };

/**
 * Shows the traffic for `--debug`, and saves it on disposal for `--har` and `--trace`.
 *
 * @throws {A2ashError} At once, if a file cannot be written or holds something else.
 */
export async function record(
  log: TrafficLog,
  { debug, har, trace }: Pick<Settings, "debug" | "har" | "trace">,
): Promise<Disposable> {
  refuseSharedPaths([har, trace]);
  const files = ([[har, HAR, harFile], [trace, TRACE, tracePage]] as const)
    .flatMap(([path, kind, render]) => path ? [{ path, kind, render }] : []);
  for (const { path, kind } of files) await checkWritable(path, kind);

  /** Reports a failure itself, so that it hides neither the other file nor the command's error. */
  function save(): void {
    removeEventListener("unload", save);
    for (const { path, render } of files) {
      try {
        saveFile(path, render(log));
      } catch (error) {
        stderr.line(errorView(error));
        Deno.exitCode ||= exitCodeOf(error);
      }
    }
  }

  const recording = new DisposableStack();
  // A closed pipe or a second Ctrl-C ends the process without disposing of anything.
  addEventListener("unload", save);
  recording.defer(save);
  if (debug) recording.defer(log.on((notice) => stderr.line(noticeView(notice))));
  return recording;
}

/**
 * Saves traffic: as HAR if the path ends in `.har`, and otherwise as the trace page.
 *
 * @throws {A2ashError} If the file cannot be written.
 */
export function saveTraffic(traffic: Traffic, path: string): void {
  saveFile(path, /\.har$/i.test(path) ? harFile(traffic) : tracePage(traffic));
}
