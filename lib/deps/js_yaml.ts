// Reads the config file, which every command does: it loads in a tenth of the time of `yaml`. That
// package does all else, since it can keep comments and give the position of every value.
export {
  constructFromEvents,
  EVENT_ID,
  FAILSAFE_SCHEMA,
  getScalarValue,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from "npm:js-yaml@5.7.0";
export type { Event } from "npm:js-yaml@5.7.0";
