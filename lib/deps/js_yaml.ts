// Reads the config file and writes `-o yaml`: it loads and runs several times as fast as `yaml`.
// That package does all else, since it keeps comments, takes more layouts and explains mistakes.
export {
  constructFromEvents,
  dump,
  DUMP_SCHEMA,
  EVENT_ID,
  FAILSAFE_SCHEMA,
  getScalarValue,
  intCoreTag,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from "npm:js-yaml@5.7.0";
export type { Event } from "npm:js-yaml@5.7.0";
