import type { CredentialOptions } from "../auth/credentials.ts";
import type { TlsOptions } from "../net/tls_options.ts";
import type { State } from "../protocol/states.ts";
import type { Binding, TaskState, Version } from "../protocol/types.ts";
import type { Duration } from "../protocol/units.ts";
import type { SessionContext } from "./session/context.ts";
import type { SlimOptions } from "../wire/slim/options.ts";

/** What every call takes. */
export interface CallOptions {
  /** Stops the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  /**
   * The limit on the whole call. By default a send or a wait may last 5 minutes, a stream may be
   * silent for as long, and any other call has 30 seconds.
   */
  timeout?: Duration;
}

/** Which interface of an agent to use, and as whom. */
export interface InterfaceOptions extends CredentialOptions {
  /** The binding to use, or several in order of preference. By default the card's order decides. */
  transport?: Binding | Binding[];
  /** The version to speak, whatever the card says. */
  version?: Version;
  /** The URL to call in place of the card's. With no target, no card is needed. */
  endpoint?: string;
  /** Origins on the card to replace, such as `{ "http://agent:8080": "http://localhost:9999" }`. */
  mapOrigin?: Record<string, string>;
  /** The tenant to name in place of the interface's. */
  tenant?: string;
  /** Extensions to ask for, beside those that the card requires. */
  extensions?: string[];
  /** The default limit on each call. */
  timeout?: Duration;
  /** A fixed time between polls of a task. By default it grows from 25 ms to 2 s. */
  pollInterval?: Duration;
}

/** Options for `connect`. */
export interface ConnectOptions extends InterfaceOptions, TlsOptions {
  /** Where a card that is given as a file or a value came from. It then counts as served there. */
  cardSource?: string;
  /** How to join a SLIM network. Without it, a card's SLIM interfaces are passed over. */
  slim?: SlimOptions;
  /** A binding that a2ash lacks, to reach through the program `a2a-transport-NAME` on the PATH. */
  plugin?: string;
  /** A shell command that prints a bearer token. It runs when first needed, and after a 401. */
  bearerCommand?: string;
  /** Stops the search for the card. */
  signal?: AbortSignal;
  /** The limit on one response or event, in bytes. The default is 64 MiB. */
  maxSize?: number;
  /**
   * The session whose secrets, traffic log and network to use. By default the agent has its own.
   *
   * @internal
   */
  session?: SessionContext;
}

/** Options for reading a task. */
export interface GetTaskOptions extends CallOptions {
  /** How many of the latest messages to include. */
  historyLength?: number;
}

/** Options for waiting on a task. */
export interface WaitOptions extends GetTaskOptions {
  /** A fixed time between polls. By default it grows from 25 ms to 2 s. */
  pollInterval?: Duration;
}

/** Options for listing tasks. The timeout applies to each page. */
export interface ListTasksOptions extends GetTaskOptions {
  /** Only the tasks of this conversation. */
  contextId?: string;
  /** Only tasks in this state, such as `input-required`. */
  state?: State | TaskState;
  /** Only tasks whose status changed at or after this time. */
  since?: Date | string;
  /** Whether to include artifacts. */
  includeArtifacts?: boolean;
  /** The most tasks to give. By default there is no limit. */
  limit?: number;
}
