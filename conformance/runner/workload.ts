/** How the work that the built-in suite asks for turns out, across all its tests and bindings. */

import { setTimeout as sleep } from "node:timers/promises";
import type { Exchange, WireError } from "../../lib/protocol/exchange.ts";
import { elements, members } from "../../lib/protocol/json.ts";
import { phaseOf } from "../../lib/protocol/states.ts";
import type { JsonObject } from "../../lib/protocol/types.ts";
import { shorten } from "../assertions/check.ts";
import { valueAt } from "../assertions/paths.ts";
import { eventView, stateIn, taskIdIn } from "../steps/events.ts";

const NO_REASON = "the agent gave no reason";

/** A well-formed message that starts a task. */
interface Job {
  kind: "blocking" | "streamed" | "non-blocking";
  overlapped: boolean;
  exchange?: Exchange;
  /** How it first came to rest. An `error` is one that the agent blames on itself. */
  end?: "succeeded" | "canceled" | "failed" | "error";
  /** The agent's words on a failure or an error. */
  reason?: string;
}

/** A message that is being sent. Dispose of it when its answer has ended. */
export interface Sending extends Disposable {
  /** Notes the result or an event. */
  saw(payload: unknown): void;
  /** Notes the whole answer. */
  answered(exchange: Exchange, error?: WireError): void;
}

/** Sends that failed while others were under way, though the first one succeeded alone. */
export interface Overlap {
  failed: Exchange[];
  /** Those of them that got an error, and so no task. */
  refused: Exchange[];
  /** How many overlapped and came to an end. */
  total: number;
  reason: string;
}

function kindOf({ message, configuration }: JsonObject, streams: boolean): Job["kind"] | undefined {
  const { messageId, role, taskId, parts } = members(message);
  if (!messageId || !role || taskId || !members(elements(parts)[0]).text) return undefined;
  if (streams) return "streamed";
  return members(configuration).returnImmediately ? "non-blocking" : "blocking";
}

/** Sends the run's first message alone, and keeps how that one and each later one ended. */
export class Workload {
  readonly #jobs: Job[] = [];
  readonly #open = new Set<Job>();
  readonly #byTask = new Map<string, Job>();
  #first?: { job: Job; done: Promise<void> };

  /** Waits until a message may be sent. `counts` is false if the message is meant to be refused. */
  async begin(params: JsonObject, streams: boolean, counts: boolean): Promise<Sending> {
    const kind = counts ? kindOf(params, streams) : undefined;
    const job: Job = { kind: kind ?? "blocking", overlapped: false };
    const { promise: done, resolve } = Promise.withResolvers<void>();
    if (!this.#first && kind === "blocking") this.#first = { job, done };
    else {
      // All tests start together, so in a moment the first blocking send will have come here too.
      if (!this.#first) await sleep(0);
      await this.#first?.done;
    }
    if (kind) {
      this.#jobs.push(job);
      this.#open.add(job);
      if (this.#open.size > 1) this.#open.forEach((each) => each.overlapped = true);
    }
    return {
      saw: (payload) => {
        const taskId = taskIdIn(payload);
        if (kind && taskId) this.#byTask.set(taskId, job);
        if (members(payload).message) job.end ??= "succeeded";
      },
      answered(exchange, error) {
        job.exchange = exchange;
        if (!error || job.end || (error.code !== -32603 && error.status < 500)) return;
        Object.assign(job, { end: "error", reason: error.message });
      },
      [Symbol.dispose]: () => {
        this.#open.delete(job);
        resolve();
      },
    };
  }

  /** Notes the state of a task, in the answer to any call. */
  saw(payload: unknown): void {
    const [job, state] = [this.#byTask.get(taskIdIn(payload) ?? ""), stateIn(payload)];
    if (!job || job.end || !state || phaseOf(state) === "running") return;
    const failed = state === "TASK_STATE_FAILED" || state === "TASK_STATE_REJECTED";
    job.end = failed ? "failed" : state === "TASK_STATE_CANCELED" ? "canceled" : "succeeded";
    job.reason = elements(valueAt(eventView(payload), "status.message.parts[*].text")).join(" ");
  }

  /** The agent's reason, if every task that came to an end failed. */
  get whyAllFailed(): string | undefined {
    const failed = this.#jobs.filter(({ end }) => end === "failed");
    if (failed.length === 0 || this.#jobs.some(({ end }) => end === "succeeded")) return undefined;
    return reasonOf(failed);
  }

  /** The sends that seem to have failed only because they overlapped. */
  get overlap(): Overlap | undefined {
    if (this.#first?.job.end !== "succeeded") return undefined;
    const ended = this.#jobs.filter(({ overlapped, end }) =>
      overlapped && end && end !== "canceled"
    );
    const failed = ended.filter(({ end }) => end !== "succeeded");
    // If only one kind of send fails, the fault is more likely in how that kind is handled.
    if (new Set(failed.map(({ kind }) => kind)).size < 2) return undefined;
    // A binding on which nothing ever succeeded may simply be broken.
    const succeeded = this.#jobs.filter(({ end }) => end === "succeeded");
    const working = new Set(succeeded.map(({ exchange }) => exchange?.binding));
    if (!failed.some(({ exchange }) => working.has(exchange?.binding))) return undefined;
    const exchangesOf = (jobs: Job[]): Exchange[] => jobs.flatMap(({ exchange }) => exchange ?? []);
    const refused = exchangesOf(failed.filter(({ end }) => end === "error"));
    return { failed: exchangesOf(failed), refused, total: ended.length, reason: reasonOf(failed) };
  }
}

function reasonOf(jobs: Job[]): string {
  const words = jobs.find(({ reason }) => reason)?.reason;
  return words ? `the agent said "${shorten(words)}"` : NO_REASON;
}
