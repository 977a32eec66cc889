import type { TrafficLog } from "../wire/traffic.ts";
import type { Settings } from "./shared_flags.ts";

/** Shows the traffic for `--debug`, and saves it on disposal for `--har` and `--trace`. */
export function record(_log: TrafficLog, _settings: Settings): Promise<AsyncDisposable> {
  throw new Error("Traffic cannot be recorded yet");
}
