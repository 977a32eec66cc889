import { Buffer } from "node:buffer";

/** Undoes percent-encoding. Unlike `decodeURIComponent`, it leaves a stray `%` as it is. */
export function percentDecoded(text: string): string {
  return text.replace(
    /(%[\da-f]{2})+/gi,
    (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
}
