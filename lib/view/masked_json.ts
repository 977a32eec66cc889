import { mask } from "../protocol/secrets.ts";

/** A value as indented JSON, each string masked before it is escaped. */
export function maskedJson(value: unknown): string {
  return `${JSON.stringify(value, (_, it) => typeof it === "string" ? mask(it) : it, 2)}\n`;
}
