import type { SessionContext } from "../../client/session/context.ts";

/** Options for `startTap`. */
export interface TapOptions {
  /** The port for the agent, or one for each agent in turn. Any other gets a free port. */
  port?: number | readonly number[];
  /** The address to listen on. Defaults to 127.0.0.1. */
  hostname?: string;
  /** Certificate authorities, as PEM text, to trust in the agents' certificates. */
  caCert?: string;
  /** Accept any certificate from the agents. */
  insecure?: boolean;
  /** For an origin that a card names, the origin at which the tap really reaches it. */
  mapOrigin?: Record<string, string>;
  /** Told once of each thing that the tap had to change, or could not do. */
  onNote?(text: string): void;
  /**
   * The session whose traffic log to join, such as `agent.session`.
   *
   * @internal
   */
  session?: SessionContext;
}

/** Where one agent can be called through a tap. */
export interface TapAddress {
  /** The name on the agent's card, or its host if the card could not be read. */
  name: string;
  /** The address to give to callers. */
  url: string;
  /** The agent's own address. */
  target: string;
}
