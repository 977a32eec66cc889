/** The character that Ctrl-C sends to a terminal in raw mode. */
export const CTRL_C = "\x03";
/** Bracketed paste: the terminal marks pasted text, so that its line breaks run nothing. */
export const MARK_PASTES = { on: "\x1b[?2004h", off: "\x1b[?2004l" } as const;

const AROUND_CTRL_C = new RegExp(`(${CTRL_C})`);
const buffer = new Uint8Array(2 ** 16);
const decoder = new TextDecoder();

/**
 * Reads the terminal once, and returns the text split around each Ctrl-C, or `null` if the
 * terminal has gone. Each Ctrl-C is counted in `presses` at once.
 */
export async function readKeys(presses: Int32Array): Promise<string[] | null> {
  const size = await Deno.stdin.read(buffer).catch(() => null);
  if (size === null) return null;
  const keys = decoder.decode(buffer.subarray(0, size), { stream: true }).split(AROUND_CTRL_C);
  Atomics.add(presses, 0, keys.filter((each) => each === CTRL_C).length);
  return keys;
}
