import { Buffer } from "node:buffer";

/** How much of a file is looked at, in characters of base64. */
const SAMPLE = 256;

/**
 * Whether the content of a file, given as base64, seems to be base64 itself. The Python SDK 0.3
 * puts a file's base64, not its bytes, in `fileWithBytes`. This is a guess, so it is only reported.
 */
export function looksEncodedTwice(base64: string): boolean {
  const content = Buffer.from(base64.slice(0, SAMPLE), "base64").toString();
  const inner = Buffer.from(content, "base64");
  if (content.length < 12 || inner.toString("base64") !== content) return false;
  // A word or a hex digest is valid base64 too, but it decodes to noise and has few kinds of letter.
  const isText = /^[\t\n\r -~]+$/.test(inner.toString("latin1"));
  return isText || (content.length > 64 && /[G-Z]/.test(content) && /[g-z]/.test(content));
}
