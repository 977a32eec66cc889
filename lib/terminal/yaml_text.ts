import { dump, DUMP_SCHEMA, intCoreTag } from "../deps/js_yaml.ts";
import { LargeInteger } from "../protocol/large_integer.ts";

/** It quotes what YAML 1.1 would not read as text, such as `no` and `1:30`. */
const SCHEMA = DUMP_SCHEMA.withTags({
  ...DUMP_SCHEMA.lookupScalarTag(intCoreTag.tagName)!,
  identify: (value) => value instanceof LargeInteger || intCoreTag.identify(value),
  represent: String,
});

/** What an agent sends is limited when it is read. */
const NO_LIMITS = { maxDepth: Infinity, maxOutputLength: Infinity };

/** A JSON value as a YAML document. */
export function yamlText(value: unknown): string {
  return dump(value, { schema: SCHEMA, quoteStyle: "double", noRefs: true, ...NO_LIMITS });
}
