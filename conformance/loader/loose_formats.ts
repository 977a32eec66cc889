/**
 * JSON Schema 2020-12 makes `format` a mere description by default (Validation §7.2.1), so Pydantic
 * and Zod name a format for values that its RFC does not allow. A schema file may be theirs.
 */

import type { JsonObject } from "../../lib/protocol/types.ts";

const MONTH_AND_DAY = String
  .raw`(?!02-29|02-3|0[469]-31|11-31)(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;
const LEAP_YEAR = String.raw`\d\d([02468][048]|[13579][26])`;
const DATE = String.raw`(\d{4}-${MONTH_AND_DAY}|${LEAP_YEAR}-02-29)`;
const TIME = String.raw`([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?`;
const AMOUNT = String.raw`\d+([.,]\d+)?`;

/** For each format, the other values that those libraries allow. */
const ALSO_ALLOWED = new Map<unknown, string>([
  // Python's naive times have no zone.
  ["date-time", `^${DATE}T${TIME}Z?$`],
  ["time", `^${TIME}Z?$`],
  // ISO 8601 allows a sign, fractions and gaps, as in -PT1H0.5S.
  ["duration", `^[+-]?P(?!$)(${AMOUNT}[YMWD])*(T(${AMOUNT}[HMS])+)?$`],
  // A web URL need not escape characters such as [ and |.
  ["uri", "^[A-Za-z][A-Za-z0-9+.-]*://[^\\s/?#]+([/?#]|$)"],
  ["email", String.raw`^(?=.*[^\x00-\x7f])[^\s@]+@[^\s@.]+(\.[^\s@.]+)+$`],
  ["hostname", String.raw`^([A-Za-z0-9-]+\.)+$`],
  // Python has a syntax of its own.
  ["regex", ".*"],
]);

/** A schema whose `format` also takes what Pydantic and Zod write under that name. */
export function withLooseFormat(schema: JsonObject): JsonObject {
  const { format, ...rest } = schema;
  const pattern = ALSO_ALLOWED.get(format);
  if (!pattern) return schema;
  return { ...rest, allOf: [rest.allOf ?? [], { anyOf: [{ format }, { pattern }] }].flat() };
}
