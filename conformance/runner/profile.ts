/** Every way in which a run of the built-in suite differs from a run of the user's scenarios. */

import type { Phase } from "../../lib/protocol/states.ts";
import type { RunResult } from "../results.ts";

/** How one kind of run behaves. */
export interface Profile {
  kind: RunResult["kind"];
  /** Which bindings are tested by default: all on the card, or the one that the client chose. */
  bindings: "all" | "chosen";
  /** Whether to hold the agent to the version on its card, with no falling back to 0.3. */
  pinsVersion: boolean;
  /** Whether to call each interface once before the tests, so that a dead one is one failure. */
  probesFirst: boolean;
  /** How many tests run at once, unless `jobs` is given. */
  jobs: number;
  /** How many trials run at once over all tests, unless `jobs` is given. */
  trialJobs: number;
  /** How many messages that could start work may be sent on one binding. */
  messageBudget: number;
  /** Whether every message has the same text, so that reply times show when one is overdue. */
  comparesReplyTimes: boolean;
  /** Whether the first message is sent alone, and tasks that all fail, or fail together, are reported. */
  watchesWorkload: boolean;
  /** Whether to wait out a rate limit: our own burst may have caused it. */
  excusesRateLimits: boolean;
  /** Whether each notification that arrives restarts the wait for a webhook. */
  waitsForQueuedWebhooks: boolean;
  /** Whether `--prompt` turns off the `tck-*` skills, so that only the user's text is sent. */
  promptReplacesSkills: boolean;
  /** Whether every task that a message names is the run's own, and so may be cancelled. */
  ownsNamedTasks: boolean;
  /** The phases in which a task of the run is cancelled when the run ends. */
  cleanupPhases: readonly Phase[];
  /** Whether only a failed MUST fails the run, unless it is strict. */
  onlyMustBlocks: boolean;
  /** Whether a known failure may now skip: a newer suite may find that it does not apply. */
  excusesSkippedFailures: boolean;
  /** Whether a broken passive rule is a failed entry. Otherwise it is one only in a strict run. */
  countsRules: boolean;
  /** Whether to ignore findings in listed histories, which may hold an earlier run's bad messages. */
  ignoresListedHistory: boolean;
}

/** The profile of each kind of run. */
export const PROFILES: Readonly<Record<RunResult["kind"], Profile>> = {
  conformance: {
    kind: "conformance",
    bindings: "all",
    pinsVersion: true,
    probesFirst: true,
    jobs: Infinity,
    trialJobs: Infinity,
    messageBudget: 20,
    comparesReplyTimes: true,
    watchesWorkload: true,
    excusesRateLimits: true,
    waitsForQueuedWebhooks: true,
    promptReplacesSkills: true,
    ownsNamedTasks: true,
    cleanupPhases: ["running", "waiting"],
    onlyMustBlocks: true,
    excusesSkippedFailures: true,
    countsRules: true,
    ignoresListedHistory: true,
  },
  scenarios: {
    kind: "scenarios",
    bindings: "chosen",
    pinsVersion: false,
    probesFirst: false,
    // Scenarios talk to agents that call a model, so only a few run at once.
    jobs: 8,
    // Trials are asked for by number, and a few dozen should take about as long as one.
    trialJobs: 32,
    messageBudget: Infinity,
    comparesReplyTimes: false,
    watchesWorkload: false,
    excusesRateLimits: false,
    waitsForQueuedWebhooks: false,
    promptReplacesSkills: false,
    ownsNamedTasks: false,
    // A task that waits for input stays, so that the user can look at it.
    cleanupPhases: ["running"],
    onlyMustBlocks: false,
    excusesSkippedFailures: false,
    countsRules: false,
    ignoresListedHistory: false,
  },
};
