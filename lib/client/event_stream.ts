import { A2ashError } from "../protocol/error.ts";
import type { StreamResponse } from "../protocol/types.ts";
import type { Result } from "./result.ts";
import type { Step } from "./steps/step.ts";
import type { StreamListener } from "./steps/step_builder.ts";

const END = { done: true, value: undefined } as const;

/** What feeds an {@linkcode EventStream}. */
export interface EventSource {
  /** The events, in the groups in which they arrive. */
  batches: AsyncGenerator<StreamResponse[]>;
  /** The result as it now stands, once there is one. */
  current(): Result | undefined;
  /** The milliseconds since the turn began, by the clock that also times its result. */
  elapsed(): number;
  /** The callbacks that the source calls as it reads each event. */
  listener: StreamListener;
}

/**
 * What a stream has carried so far.
 *
 * @internal
 */
export interface StreamStats {
  /** Milliseconds from the start to the first event. */
  firstEvent?: number;
  /** How many events there were of each kind. */
  counts: Record<keyof StreamResponse, number>;
}

/**
 * The events of a task as they happen. Loop over it for the events, and await it for the `Result`;
 * nothing is sent until you do either. Leaving the loop early hangs up and leaves the task running.
 */
export class EventStream implements AsyncIterable<StreamResponse>, PromiseLike<Result> {
  /** What has been carried so far. */
  readonly stats: StreamStats = {
    counts: { task: 0, message: 0, statusUpdate: 0, artifactUpdate: 0 },
  };
  readonly #source: EventSource;
  readonly #batches: AsyncGenerator<StreamResponse[]>;
  #failure?: { error: unknown };
  #result?: Promise<Result>;

  /** Streams are made by an `Agent`. */
  constructor(source: EventSource) {
    this.#source = source;
    this.#batches = this.#counted();
  }

  /** The result as it stands after the events so far. */
  get current(): Result | undefined {
    return this.#source.current();
  }

  /**
   * Calls a function when a thought, a tool call or a progress note begins, and again with the same
   * object each time that it changes. Call this before reading the stream.
   */
  onStep(listener: (step: Step) => void): this {
    this.#source.listener.onStep = listener;
    return this;
  }

  /**
   * Calls a function with each event, less the parts that are steps or that repeat the answer.
   *
   * @internal
   */
  onAnswer(listener: (event: StreamResponse) => void): this {
    this.#source.listener.onAnswer = listener;
    return this;
  }

  /** The events in the groups in which they arrive, which is faster than one at a time. */
  batches(): AsyncIterable<StreamResponse[]> {
    return this.#batches;
  }

  /** The events, one at a time. An async generator would be slower: three promises per event. */
  [Symbol.asyncIterator](): AsyncIterableIterator<StreamResponse> {
    let batch: StreamResponse[] = [];
    let index = 0;
    let refilling: Promise<boolean> | undefined;
    const refill = async (): Promise<boolean> => {
      const { done, value = [] } = await this.#batches.next().finally(() => refilling = undefined);
      [batch, index] = [value, 0];
      return !done;
    };
    const events: AsyncIterableIterator<StreamResponse> = {
      next: () =>
        index < batch.length
          ? Promise.resolve({ done: false, value: batch[index++] })
          // Calls that overlap wait for the same batch.
          : (refilling ??= refill()).then((more) => more ? events.next() : END),
      return: async () => {
        batch = [];
        await this.#batches.return(undefined);
        return END;
      },
      [Symbol.asyncIterator]: () => events,
    };
    return events;
  }

  /** Reads the rest of the stream, and gives its result. */
  then<A = Result, B = never>(
    onFulfilled?: ((result: Result) => A | PromiseLike<A>) | null,
    onRejected?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return (this.#result ??= this.#drain()).then(onFulfilled, onRejected);
  }

  /** Reads the rest of the stream, and handles its failure. */
  catch<B>(onRejected: (error: unknown) => B | PromiseLike<B>): Promise<Result | B> {
    return this.then(null, onRejected);
  }

  async #drain(): Promise<Result> {
    for await (const _ of this.#batches);
    if (this.#failure) throw this.#failure.error;
    const result = this.current;
    if (result) return result;
    throw new A2ashError("usage", "Cannot give the result of a stream that was closed unread");
  }

  async *#counted(): AsyncGenerator<StreamResponse[]> {
    const { counts } = this.stats;
    try {
      for await (const batch of this.#source.batches) {
        this.stats.firstEvent ??= this.#source.elapsed();
        for (const event of batch) {
          if (event.artifactUpdate) counts.artifactUpdate++;
          else if (event.statusUpdate) counts.statusUpdate++;
          else if (event.task) counts.task++;
          else if (event.message) counts.message++;
        }
        yield batch;
      }
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }
}
