/** `--debug`, `--har` and `--trace`. */
import { A2ashError } from "../protocol/error.ts";
import { checkWritable, saveFile } from "../store/output_file.ts";
import { harFile } from "../view/har.ts";
import { tracePage } from "../view/html/trace.ts";
import { noticeView, type Traffic } from "../view/traffic.ts";
import type { TrafficLog } from "../wire/traffic.ts";
import { fail } from "./exit.ts";
import type { Settings } from "./shared_flags.ts";
import { stderr } from "./terminal.ts";

/**
 * Shows the traffic for `--debug`, and saves it on disposal for `--har` and `--trace`.
 *
 * @throws {A2ashError} At once, if a file could not be written.
 */
export async function record(
  log: TrafficLog,
  { debug, har, trace }: Pick<Settings, "debug" | "har" | "trace">,
): Promise<AsyncDisposable> {
  if (har && har === trace) {
    throw new A2ashError("usage", `Cannot write both --har and --trace to "${har}"`);
  }
  const files = ([[har, harFile], [trace, tracePage]] as const)
    .flatMap(([path, render]) => path ? [{ path, render }] : []);
  for (const { path } of files) await checkWritable(path);

  /** Reports a failure itself, so that it hides neither the other file nor the command's error. */
  function save(): Promise<unknown> {
    removeEventListener("unload", save);
    return Promise.all(
      files.map(({ path, render }) =>
        saveFile(path, render(log)).catch(async (error) => {
          const status = await fail(error);
          Deno.exitCode ||= status;
        })
      ),
    );
  }

  // A closed pipe or a second Ctrl-C ends the process without disposing of anything.
  addEventListener("unload", save);
  const stop = debug ? log.on((notice) => stderr.line(noticeView(notice))) : undefined;
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      stop?.();
      await save();
    },
  };
}

/**
 * Saves traffic: as HAR if the path ends in `.har`, and otherwise as the trace page.
 *
 * @throws {A2ashError} If the file cannot be written.
 */
export function saveTraffic(traffic: Traffic, path: string): Promise<void> {
  return saveFile(path, /\.har$/i.test(path) ? harFile(traffic) : tracePage(traffic));
}
