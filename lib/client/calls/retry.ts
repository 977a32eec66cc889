import type { Deadline } from "../../net/deadline.ts";
import type { Reply } from "../../wire/wire.ts";

/** How many more times a read is tried. */
export const MAX_RETRIES = 3;

/** The milliseconds that `Retry-After` asks for, whether as seconds or as a date. */
export function pauseAskedBy(headers: Record<string, string>): number | undefined {
  const header = headers["retry-after"] ?? "";
  const asked = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(asked) ? undefined : Math.max(0, asked);
}

/** Repeats a read that found the agent or its gateway busy, after the pause that it asks for. */
export async function whileBusy(
  reply: Reply,
  again: () => Promise<Reply>,
  deadline: Deadline,
): Promise<Reply> {
  for (let retry = 0; retry < MAX_RETRIES && [429, 502, 503, 504].includes(reply.status); retry++) {
    const pause = pauseAskedBy(reply.headers) ?? 100 * 2 ** retry;
    if (pause >= deadline.remaining) break;
    await deadline.sleep(pause);
    reply = await again();
  }
  return reply;
}
