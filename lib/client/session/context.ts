import type { Ceiling } from "../../net/deadline.ts";
import { Network } from "../../net/network.ts";
import { A2ashError } from "../../protocol/error.ts";
import type { Meter } from "../../protocol/metered.ts";
import { isSecretName, Secrets } from "../../protocol/secrets.ts";
import { TRAFFIC_CAP, TrafficLog } from "../../wire/traffic/log.ts";
import { MAX_SIZE } from "../../wire/wire.ts";

/** What each ability lets a session do on the machine that it runs on. */
const ABILITIES = {
  variables: "read environment variables",
  files: "read or write local files",
  ports: "listen on a port",
  programs: "start programs or load native code",
} as const;

/** Something that a session may be allowed to do on the machine that it runs on. */
export type Ability = keyof typeof ABILITIES;

/** Every ability, for a session whose user owns the machine. */
export const ALL_ABILITIES = Object.keys(ABILITIES) as readonly Ability[];

/** How much a session may hold, and for how long. Sizes are in bytes. */
export interface SessionLimits {
  /** The traffic log. */
  trafficSize: number;
  /** Each store of what has been said, such as one agent's tasks. */
  keptSize: number;
  /** One response or event, unless the agent was given a limit of its own. */
  responseSize: number;
  /** The most that any one call may take. */
  ceiling?: Ceiling;
  /** Limits the time that masking takes. */
  maskingMeter?: Meter;
  /** Is shown each new credential before it is used, and throws to refuse it. */
  admitSecret?(secret: string): void;
}

const DEFAULT_LIMITS: SessionLimits = {
  trafficSize: TRAFFIC_CAP,
  keptSize: 32 * 2 ** 20,
  responseSize: MAX_SIZE,
};

/** Options for a session. */
export interface SessionOptions {
  /** What it may do on this machine. By default, nothing. */
  abilities?: readonly Ability[];
  /** What opens its connections. By default any host may be reached. */
  network?: Network;
  /** By default, limits that suit one user with a machine to themselves. */
  limits?: SessionLimits;
  /** Is told of what its user should know, such as that a program has been started. */
  onNote?(text: string): void;
}

/**
 * The part of a session that its agents share. An agent from the library's `connect` has its own.
 *
 * @internal
 */
export class SessionContext {
  /** The credentials that have been used, to be masked wherever text is written. */
  readonly secrets: Secrets;
  /** Every exchange with any of the agents. */
  readonly log: TrafficLog;
  /** How much it may hold. */
  readonly limits: SessionLimits;
  /** What opens every connection. */
  readonly network: Network;
  readonly #onNote: SessionOptions["onNote"];
  readonly #abilities: readonly Ability[];

  /** Makes a context that has no secrets and no traffic yet. */
  constructor(options: SessionOptions = {}) {
    const { abilities = [], network = new Network(), limits = DEFAULT_LIMITS } = options;
    this.limits = limits;
    this.secrets = new Secrets(limits.maskingMeter, limits.admitSecret);
    this.log = new TrafficLog(this.secrets, limits.trafficSize);
    this.#abilities = abilities;
    this.network = network;
    this.#onNote = options.onNote;
  }

  /** Passes on something that the user should know. */
  note(text: string): void {
    this.#onNote?.(text);
  }

  /** Whether the session was given an ability. */
  can(ability: Ability): boolean {
    return this.#abilities.includes(ability);
  }

  /**
   * Refuses an action, worded to follow "Cannot", unless the session has the ability for it.
   *
   * @throws {A2ashError} If it does not.
   */
  require(ability: Ability, action: string): void {
    if (this.can(ability)) return;
    throw new A2ashError("usage", `Cannot ${action}: this session may not ${ABILITIES[ability]}`);
  }

  /**
   * Reads an environment variable. A value whose name says that it is a credential is masked.
   *
   * @throws {A2ashError} If the session may not read variables.
   */
  readVariable(name: string): string | undefined {
    this.require("variables", `read the variable ${name}`);
    const value = Deno.env.get(name);
    if (isSecretName(name, value)) this.secrets.add(value);
    return value;
  }
}

/** The session that options name, or else a new one for a program that uses the library. */
export function contextOf({ session }: { session?: SessionContext }): SessionContext {
  return session ?? new SessionContext({ abilities: ALL_ABILITIES });
}
