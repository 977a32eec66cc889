/** Connects a tap to an agent. */
import type { Socket } from "node:net";
import { networkFailure } from "../../net/network_errors.ts";
import { messageOf } from "../../protocol/error.ts";
import type { TapContext } from "./route.ts";

/** The tap could not connect, so nothing has reached the agent. */
export class DialError extends Error {
  /** The message for the caller, who would otherwise take the tap's answer for the agent's. */
  get forCaller(): string {
    return `a2ash tap: ${this.message}`;
  }
}

/**
 * Opens a connection to an agent.
 *
 * @throws {DialError} With the cause in words.
 */
export function dialAgent(tap: TapContext, origin: URL, alpn: "h2" | "http/1.1"): Promise<Socket> {
  return tap.dial(origin, alpn).catch((cause) => {
    throw new DialError(messageOf(networkFailure(cause, origin.origin, false)), { cause });
  });
}
