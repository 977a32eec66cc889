/** Options for `startDemoAgent`. */
export interface DemoOptions {
  /** The HTTP port; 0, the default, picks a free one. gRPC always picks its own. */
  port?: number;
  /** The address to listen on. Defaults to 127.0.0.1. */
  hostname?: string;
  /** The bindings to serve, in the card's order. By default, all three. */
  transports?: readonly ("jsonrpc" | "rest" | "grpc")[];
  /** Demand a bearer token for every operation, and keep each caller's tasks apart. */
  requireAuth?: boolean;
  /** Capabilities to leave off the card and refuse. */
  without?: readonly ("streaming" | "pushNotifications" | "extendedAgentCard")[];
  /** The URI of an extension that clients must declare when they send a message. */
  requiredExtension?: string;
}

/** A running demo agent. */
export interface DemoAgent extends AsyncDisposable {
  /** The base URL, such as `http://127.0.0.1:41241`. */
  url: string;
  /** Stops the agent, its tasks and its connections. */
  close(): Promise<void>;
}
