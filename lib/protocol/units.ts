import { A2ashError } from "./error.ts";

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5 };
const BYTES: Record<string, number> = { "": 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

/** A length of time: milliseconds, or text such as `"30s"` or `"1m30s"`. */
export type Duration = number | string;

/**
 * A duration in milliseconds. In text, a number with no unit means seconds.
 *
 * @throws {A2ashError} If it is not a duration.
 */
export function parseDuration(duration: Duration): number {
  if (typeof duration === "number" && duration >= 0) return duration;
  const text = String(duration).toLowerCase().replaceAll(" ", "").replace(/^[\d.]+$/, "$&s");
  const terms = [...text.matchAll(/(\d+(?:\.\d+)?|\.\d+)(ms|s|m|h|d)(?:ec|in)?/gy)];
  if (text === "" || terms.map(([term]) => term).join("") !== text) {
    throw new A2ashError("usage", `Cannot read "${duration}" as a duration`, {
      hint: "write it like 500ms, 30s, 2m or 1h",
    });
  }
  return terms.reduce((sum, [, amount, unit]) => sum + Number(amount) * MILLISECONDS[unit], 0);
}

/** `4 ms`, `1.5 s` or `5 min`. */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const [amount, unit] = ms < 120_000 ? [ms / 1000, "s"] : [ms / 60_000, "min"];
  return `${Number(amount.toFixed(1))} ${unit}`;
}

/**
 * A size such as `64MiB`, `500k` or `1024` in bytes. Every unit is a power of two.
 *
 * @throws {A2ashError} If it is not a size.
 */
export function parseSize(size: number | string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?$/i.exec(String(size)) ?? [];
  if (!Number(amount)) {
    throw new A2ashError("usage", `Cannot read "${size}" as a size`, {
      hint: "write it like 500KiB or 128MiB",
    });
  }
  return Math.ceil(Number(amount) * BYTES[unit.toLowerCase()]);
}

/** `312 B`, `1.5 KiB` or `64 MiB`. */
export function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
