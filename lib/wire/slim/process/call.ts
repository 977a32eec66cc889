import { setTimeout as sleep } from "node:timers/promises";
import type { Channel } from "../../../deps/slim.ts";
import type { Outcome, SlimCall } from "../messages.ts";
import { detailOf, type Link, LinkError } from "./link.ts";

/** How long a call may be silent before the agent is pinged, and the time between later pings. */
const [FIRST_PING, LATER_PINGS] = [1000, 5000];
const OK = { code: 0, message: "" };
/** How the library reports a reply of zero bytes, and also a session that ended without a reply. */
const NO_RESPONSE = "No response received";
/** How it reports a session that could not be opened or has broken. It gives these a status too. */
const SESSION_LOST = /^(Session handshake failed|Session closed|Failed to send)|retries exhausted/;

/** Makes one call, and tells of each message and of its end. `dropped` abandons it. */
export async function makeCall(
  link: Link,
  call: SlimCall,
  dropped: AbortSignal,
  tell: (outcome: Outcome) => void,
): Promise<void> {
  const stop = new AbortController();
  const signal = AbortSignal.any([dropped, stop.signal]);
  let channel: Channel | undefined;
  let lastHeard = performance.now();

  // SLIM sends nothing when an agent dies, so a call would wait for its deadline.
  async function watchAgent(): Promise<void> {
    for (let pause = FIRST_PING; true; pause = LATER_PINGS) {
      await sleep(pause, undefined, { signal });
      if (performance.now() - lastHeard >= FIRST_PING / 2) await link.ping(call.agent);
    }
  }

  try {
    channel = await link.takeChannel(call.agent);
    watchAgent().catch((error) => stop.abort(error));
    for await (const message of messagesOf(channel, call, signal)) {
      lastHeard = performance.now();
      link.heardFrom(call.agent);
      tell({ data: new Uint8Array(message).toBase64() });
    }
    link.idle.keep(call.agent, channel);
    channel = undefined;
    tell({ status: OK });
  } catch (error) {
    if (dropped.aborted) return;
    for (const outcome of await outcomesOf(link, call, signal.reason ?? error)) tell(outcome);
  } finally {
    stop.abort();
    if (channel) await link.idle.close(channel);
  }
}

async function* messagesOf(
  channel: Channel,
  { service, method, body, metadata, streams }: SlimCall,
  signal: AbortSignal,
): AsyncGenerator<ArrayBuffer> {
  const request = Uint8Array.fromBase64(body).slice().buffer;
  const pairs = new Map(Object.entries(metadata));
  // With no timeout the library allows ten hours. The caller's own deadline drops the call sooner.
  const call = [service, method, request, undefined, pairs, { signal }] as const;
  if (!streams) return yield await channel.callUnaryAsync(...call);
  const reader = await channel.callUnaryStreamAsync(...call);
  while (true) {
    const next = await reader.nextAsync({ signal });
    if (next.tag === "End") return;
    if (next.tag === "Error") throw next.inner[0];
    yield next.inner[0];
  }
}

/** Tells the agent's own errors from those of the network, which the library reports alike. */
async function outcomesOf(link: Link, call: SlimCall, error: unknown): Promise<Outcome[]> {
  if (error instanceof LinkError) return [{ failure: error.failure }];
  const { code, message } = detailOf(error);
  if (code !== undefined && message !== NO_RESPONSE && !SESSION_LOST.test(message)) {
    link.heardFrom(call.agent);
    return [{ status: { code, message } }];
  }
  try {
    await link.ping(call.agent);
  } catch (cause) {
    return [{ failure: (cause as LinkError).failure }];
  }
  if (message === NO_RESPONSE && call.mayBeEmpty) return [{ data: "" }, { status: OK }];
  return [{ failure: { at: "session", detail: message } }];
}
