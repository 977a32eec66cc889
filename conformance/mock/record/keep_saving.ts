/** `tap --save`: keeps a mock file up to date with what each agent has answered. */

import { messageOf } from "../../../lib/protocol/error.ts";
import { formatSize } from "../../../lib/protocol/units.ts";
import type { TapServer } from "../../../lib/server/tap/tap.ts";
import { count } from "../../../lib/view/text.ts";
import { isTapped, MAX_SIZE, MAX_TURNS, Recording } from "./recording.ts";
import { checkReplaceable, saveRecording } from "./save.ts";

/** The least time between two writes, in milliseconds. Slow writes are spaced further apart. */
const INTERVAL = 200;

/** `worker.mock.yaml` as `worker-fx.mock.yaml`, for the agent FX. */
function pathFor(path: string, name: string): string {
  const word = name.toLowerCase().match(/[\p{L}\d]+/gu)?.join("-").slice(0, 60) ?? "agent";
  return path.replace(/(\.mock)?(\.\w+)?$/, (suffix) => `-${word}${suffix}`);
}

/**
 * Saves each agent of a tap to its path. With one path for several agents, each file gets its
 * agent's name. The function returned writes what is left, and tells `note` what was saved.
 *
 * @throws {A2ashError} If a file cannot be written, or would replace something else.
 */
export async function keepSaving(
  tap: TapServer,
  paths: string[],
  note: (text: string) => void,
): Promise<() => void> {
  const { addresses, log } = tap;
  const taken = new Set<string>();
  const files = addresses.map(({ name }, index) => {
    let path = paths.length === addresses.length ? paths[index] : pathFor(paths[0], name);
    if (taken.has(path)) path = pathFor(path, String(index + 1));
    taken.add(path);
    return { path, recording: new Recording(name, tap.cardOf(name)), isStale: false };
  });
  for (const { path } of files) await checkReplaceable(path);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let pause = INTERVAL;
  const noted = new Set<string>();

  /** Writes the files that are out of date. One that fails does not hold back the others. */
  function write(): unknown[] {
    const started = performance.now();
    const errors: unknown[] = [];
    for (const file of files.filter(({ isStale }) => isStale)) {
      try {
        saveRecording(file.path, file.recording, log.secrets);
        file.isStale = false;
      } catch (error) {
        errors.push(error);
      }
    }
    pause = Math.max(INTERVAL, 20 * (performance.now() - started));
    return errors;
  }

  const stop = log.on(({ type, exchange }) => {
    const file = type === "end" && files.find((it) => isTapped(exchange, it.recording.name));
    if (!file || !file.recording.add(exchange)) return;
    file.isStale = true;
    timer ??= setTimeout(() => {
      timer = undefined;
      // The tap must go on. The last write throws, if the trouble lasts.
      for (const problem of write().map(messageOf)) {
        if (!noted.has(problem)) note(problem);
        noted.add(problem);
      }
    }, pause);
  });
  return () => {
    stop();
    clearTimeout(timer);
    const errors = write();
    for (const { path, recording: { count: saved, isFull, name }, isStale } of files) {
      if (isStale) continue;
      const limit = `; a recording holds ${MAX_TURNS} messages or ${formatSize(MAX_SIZE)}`;
      note(
        saved === 0
          ? `${name} answered no message, so ${path} was not written`
          : `Saved ${count(saved, "message")} to ${path}${isFull ? limit : ""}`,
      );
    }
    if (errors.length > 0) throw errors[0];
  };
}
