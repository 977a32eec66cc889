import type { Deadline } from "../../net/deadline.ts";
import type { Reply } from "../../wire/wire.ts";

/** How many more times a read is tried. */
export const MAX_RETRIES = 3;

/** Repeats a read that found the agent or its gateway busy, after the pause that it asks for. */
export async function whileBusy(
  reply: Reply,
  again: () => Promise<Reply>,
  deadline: Deadline,
): Promise<Reply> {
  for (let retry = 0; retry < MAX_RETRIES && [429, 502, 503, 504].includes(reply.status); retry++) {
    const header = reply.headers["retry-after"] ?? "";
    const asked = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
    const pause = Number.isNaN(asked) ? 100 * 2 ** retry : Math.max(0, asked);
    if (pause >= deadline.remaining) break;
    await deadline.sleep(pause);
    reply = await again();
  }
  return reply;
}
