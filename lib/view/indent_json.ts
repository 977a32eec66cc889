/**
 * Indents JSON, and returns any other text unchanged. Only white space changes: long numbers,
 * escapes and repeated keys stay as they crossed the wire.
 *
 * This also runs in browsers.
 */
export function indentJson(text: string): string {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  // Without a limit on the indent, the output for deep nesting would grow quadratically.
  const newline = (change: number): string => `\n${"  ".repeat(Math.min(depth += change, 32))}`;
  const pieces: string[] = [];
  let inString = false;
  for (const [token] of text.matchAll(/\\.|[[{]\s*[\]}]|\s+|[^\s"\\[\]{},:]+|./gs)) {
    if (token === '"') inString = !inString;
    if (inString) pieces.push(token);
    else if (token === "{" || token === "[") pieces.push(token + newline(1));
    else if (token === "}" || token === "]") pieces.push(newline(-1) + token);
    else if (token === ",") pieces.push(token + newline(0));
    else pieces.push(token === ":" ? ": " : token.replace(/\s+/, ""));
  }
  return pieces.join("");
}
