import type { CredentialOptions } from "../lib/auth/credentials.ts";
import type { WebhookOptions } from "../lib/client/webhook.ts";
import type { Binding } from "../lib/protocol/types.ts";
import type { Level, TestResult } from "./results.ts";

/** How each test ended on each binding in a run that was accepted. */
export type Baseline = Partial<Record<Binding, Record<string, "pass" | "fail" | "skip">>>;

/** Which tests to run. A test must match every option given, and any one entry of each list. */
export interface Selection {
  /** Parts of an id or a name, in any letter case, or `/regular expressions/`. */
  filter?: string[];
  /** The tags to run. */
  tags?: string[];
  /** The levels to run. */
  levels?: Level[];
  /** The `index`th of `count` equal shares, from 1. */
  shard?: { index: number; count: number };
}

/** One test's result on one binding. */
export interface BoundResult {
  /** The binding. */
  binding: Binding;
  /** How it went. */
  result: TestResult;
}

/**
 * A webhook that is being served.
 *
 * @internal
 */
export interface ServedWebhook {
  /** The URL that agents are given. */
  readonly url: string;
  /** Stops serving it. */
  close(): void | Promise<void>;
}

/** Options for `runScenarios` and `runConformance`. */
export interface RunOptions extends Selection {
  /** The bindings. By default scenarios use the agent's own, and conformance all on its card. */
  transports?: Binding[] | "all";
  /** Values for `{{name}}`, which replace those of the files. */
  variables?: Record<string, unknown>;
  /** The agent's `tck-*` behaviours. By default, the skills on its card. */
  behaviors?: string[];
  /** The text of the messages that the built-in suite and the standard fixtures send. */
  prompt?: string;
  /** Send nothing that could start work. */
  readOnly?: boolean;
  /** How many tests or trials run at once. By default 8 tests and 32 trials, or the whole suite. */
  jobs?: number;
  /** For scenarios: run every test this many times, in place of its own `trials`. */
  trials?: number;
  /** Stop at the first failure. */
  failFast?: boolean;
  /** Let every failure and every passive finding fail the run. */
  strict?: boolean;
  /**
   * Known outcomes, by id or name. An entry that could mean two scenarios excuses neither.
   * `"accept"` takes every failure of this run as known.
   */
  baseline?: Baseline | "accept";
  /** The path of a file that `--update-baseline` wrote, to use in place of `baseline`. */
  baselineFile?: string;
  /** The URL at which the agent can reach the webhook receiver. */
  webhookUrl?: string;
  /** The `host:port` on which the webhook receiver listens. */
  webhookBind?: string;
  /**
   * Serves the webhook on a server that `webhookUrl` already leads to, so that no port is opened.
   *
   * @internal
   */
  serveWebhook?(options: WebhookOptions): ServedWebhook;
  /** A second caller, who must not see the first one's tasks. */
  other?: CredentialOptions;
  /** A caller who is known to the agent but lacks permission. */
  limited?: CredentialOptions;
  /** Keep what each `send` step got, as the `answer` of its result. */
  keepsAnswers?: boolean;
  /** Stops the run. What it started is cancelled, and the rest is `not-run`. */
  signal?: AbortSignal;
  /**
   * Awaited before each trial and each step, outside their times. A shared server paces runs so.
   *
   * @internal
   */
  beforeStep?(): Promise<void>;
  /** Called whenever a test, or one of its trials, ends on a binding. */
  onProgress?(done: number, total: number): void;
  /** Called for each test once it has ended on all its bindings, in the order of the files. */
  onTest?(results: BoundResult[]): void;
  /**
   * Like `onTest`, but a test does not wait for those before it.
   *
   * @internal
   */
  onTestEnd?(results: BoundResult[]): void;
}
