import type { Channel } from "../../../deps/slim.ts";

/** How long a channel is kept, in milliseconds. It is short, since a restart of the agent spoils it. */
const IDLE_TIME = 3000;
const CLOSE_TIMEOUT = 500;

/** Channels whose calls have ended. Using one again saves the handshake of a new session. */
export class IdleChannels {
  readonly #kept = new Map<Channel, { agent: string; timer: ReturnType<typeof setTimeout> }>();

  /** Keeps a channel for a while, and then closes it. */
  keep(agent: string[], channel: Channel): void {
    const timer = setTimeout(() => this.close(channel), IDLE_TIME);
    this.#kept.set(channel, { agent: agent.join("/"), timer });
  }

  /** Takes out a channel to an agent, if one is kept. */
  take(agent: string[]): Channel | undefined {
    const channel = this.#kept.entries().find(([, kept]) => kept.agent === agent.join("/"))?.[0];
    if (channel) this.#forget(channel);
    return channel;
  }

  /** Closes a channel, whether or not it is kept. */
  async close(channel: Channel): Promise<void> {
    this.#forget(channel);
    await channel.closeAsync(CLOSE_TIMEOUT).catch(() => {});
  }

  /** Closes every channel that is kept. */
  async closeAll(): Promise<void> {
    await Promise.all([...this.#kept.keys()].map((channel) => this.close(channel)));
  }

  #forget(channel: Channel): void {
    clearTimeout(this.#kept.get(channel)?.timer);
    this.#kept.delete(channel);
  }
}
