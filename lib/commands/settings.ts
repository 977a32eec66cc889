import { A2ashError, messageOf } from "../protocol/error.ts";
import type { JsonObject } from "../protocol/types.ts";
import {
  keyOf,
  type SettingName,
  type Settings,
  SHARED_FLAGS,
  type SharedFlag,
  variableOf,
} from "./shared_flags.ts";

/** The settings in force, and where each came from. */
export interface LoadedSettings {
  settings: Settings;
  /** The flag, the variable or the file that gave each value. */
  sources: Partial<Record<SettingName, string>>;
}

/**
 * Takes each setting from its flag, or else from its variable.
 *
 * @throws {A2ashError} If a value is wrong; the message names its source.
 */
export function loadSettings(flags: JsonObject): Promise<LoadedSettings> {
  const settings: JsonObject = {};
  const sources: LoadedSettings["sources"] = {};
  for (const name of Object.keys(SHARED_FLAGS) as SettingName[]) {
    const flag: SharedFlag = SHARED_FLAGS[name];
    const layers: [string, unknown][] = [
      [`--${keyOf(name)}`, flags[name]],
      [variableOf(name), Deno.env.get(variableOf(name)) || undefined],
    ];
    const [source, given] = layers.find(([, value]) => value !== undefined) ?? [];
    if (source === undefined) continue;
    try {
      const values = [given].flat().map((value) => flag.parse(String(value)));
      settings[name] = flag.repeats ? values : values.at(-1);
      sources[name] = source;
    } catch (cause) {
      const hint = cause instanceof A2ashError ? cause.hint : undefined;
      throw new A2ashError("usage", `${source}: ${messageOf(cause)}`, { hint, cause });
    }
  }
  return Promise.resolve({ settings, sources });
}
