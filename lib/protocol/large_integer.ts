/** `JSON.rawJSON`, which TypeScript's library does not declare yet. */
const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };

/** Each `LargeInteger` that is in use, by its digits. */
const inUse = new Map<string, WeakRef<LargeInteger>>();
const forgetUnused = new FinalizationRegistry<string>((digits) => {
  if (!inUse.get(digits)?.deref()) inUse.delete(digits);
});

/**
 * A JSON integer that a JavaScript number would round, such as a 64-bit id. `String()` and
 * `JSON.stringify()` give its exact digits. In arithmetic it is a bigint, so `id + 1n` is exact and
 * `id + 1` throws. `Number()` gives the nearest number. Two of the same value are one object, so
 * `===` and `Set` work as they do on numbers.
 *
 * @example
 * ```ts
 * import assert from "node:assert/strict";
 * import { LargeInteger } from "../../mod.ts";
 *
 * const id = new LargeInteger(1234567890123456789n);
 * assert.equal(JSON.stringify({ id }), '{"id":1234567890123456789}');
 * ```
 */
export class LargeInteger {
  /** The exact value. */
  readonly value: bigint;

  /** Wraps a bigint, which `JSON.stringify` would refuse. */
  constructor(value: bigint) {
    this.value = value;
    const digits = String(value);
    const same = inUse.get(digits)?.deref();
    if (same) return same;
    inUse.set(digits, new WeakRef(this));
    forgetUnused.register(this, digits);
  }

  /** The exact digits. */
  toString(): string {
    return String(this.value);
  }

  /** Makes `JSON.stringify` write the digits as a JSON number. */
  toJSON(): unknown {
    return rawJSON(this.toString());
  }

  /** The bigint, for arithmetic and comparison. */
  valueOf(): bigint {
    return this.value;
  }

  /** Makes `console.log` show the digits. */
  [Symbol.for("Deno.customInspect")](): string {
    return this.toString();
  }
}

/** A number in any of its forms. */
export type Numeric = number | bigint | LargeInteger;

/** An integer as a number if that is exact, and otherwise as a {@linkcode LargeInteger}. */
export function exactNumber(value: bigint): number | LargeInteger {
  return Number.isSafeInteger(Number(value)) ? Number(value) : new LargeInteger(value);
}

/** Whether a value is a number in any of its forms. */
export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || typeof value === "bigint" || value instanceof LargeInteger;
}

/** A primitive that `<`, `>` and `==` compare exactly. */
export function numericValue(number: Numeric): number | bigint {
  return number instanceof LargeInteger ? number.value : number;
}

/** A replacer for the YAML library, which writes a bigint's digits but knows no `LargeInteger`. */
export function largeAsBigint(_key: unknown, value: unknown): unknown {
  return value instanceof LargeInteger ? value.value : value;
}
