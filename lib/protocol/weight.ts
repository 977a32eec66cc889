/** The memory that a value takes besides its text, roughly, in bytes. */
const VALUE_WEIGHT = 8;

/**
 * About how much memory some plain data takes. Unlike writing it as JSON, this copies no text.
 * The count stops once it is past `limit`.
 */
export function weightOf(data: unknown, limit = Infinity): number {
  if (typeof data === "string") return VALUE_WEIGHT + data.length;
  let weight = VALUE_WEIGHT;
  if (typeof data !== "object" || data === null) return weight;
  for (const [key, value] of Object.entries(data)) {
    if (weight > limit) break;
    weight += key.length + weightOf(value, limit - weight);
  }
  return weight;
}
