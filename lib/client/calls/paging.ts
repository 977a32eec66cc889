import { A2ashError } from "../../protocol/error.ts";
import { excerpt } from "../../protocol/json.ts";
import { parseState, STATES } from "../../protocol/states.ts";
import type { JsonObject } from "../../protocol/types.ts";
import type { Connection } from "./connection.ts";
import type { ListTasksOptions } from "../options.ts";

/** The largest page that A2A allows. */
const PAGE_SIZE = 100;
const MAX_EMPTY_PAGES = 100;
/** An agent may make up tasks and page tokens for ever, so a list without a limit stops here. */
const MAX_ITEMS = 200_000;
const MAX_PAGES = 2000;
/** A history length that asks for all of it, since agents differ in what a list has by default. */
export const WHOLE_HISTORY = 2 ** 20;

/** A list that fetches its pages as needed. Loop over it, or await it for an array of it all. */
export type Listing<T> = AsyncIterable<T> & PromiseLike<T[]>;

/** One page of a list. */
export interface Page<T> {
  items: T[];
  nextPageToken?: string;
}

/** Lists up to `limit` items, by asking for one page after another. */
export function paged<T extends { id?: string }>(
  connection: Connection,
  page: (token?: string) => Promise<Page<T>>,
  limit = Infinity,
): Listing<T> {
  async function* all(): AsyncGenerator<T> {
    const [seen, ids] = [new Set<string>(), new Set<string | undefined>()];
    const throwIfAborted = connection.abortCheck();
    let [left, empty] = [limit, 0];
    for (let token: string | undefined; left > 0;) {
      // Between two pages there is no call under way for `abort` to stop.
      throwIfAborted();
      const { items, nextPageToken } = await page(token);
      if (nextPageToken && seen.has(nextPageToken)) {
        const message = `Cannot list further: the agent repeats the page token ${
          excerpt(nextPageToken)
        }`;
        throw new A2ashError("protocol", message);
      }
      const known = ids.size;
      for (const { id } of items) ids.add(id);
      empty = ids.size > known ? 0 : empty + 1;
      if (empty > MAX_EMPTY_PAGES) {
        throw new A2ashError(
          "protocol",
          `Cannot list further: ${empty} pages in a row had nothing new`,
        );
      }
      yield* items.slice(0, left);
      left -= items.length;
      if (!nextPageToken) return;
      if (limit === Infinity && (ids.size >= MAX_ITEMS || seen.size + 1 >= MAX_PAGES)) {
        const message = `Cannot list further: there is no end after ${ids.size} items in ${
          seen.size + 1
        } pages`;
        throw new A2ashError("limit", message, {
          hint: "narrow the list, or give a limit such as --limit 500000",
        });
      }
      seen.add(token = nextPageToken);
    }
  }
  return {
    [Symbol.asyncIterator]: all,
    then: (onFulfilled, onRejected) => Array.fromAsync(all()).then(onFulfilled, onRejected),
  };
}

/**
 * The params of ListTasks, except for the page token.
 *
 * @throws {A2ashError} If the state or the time cannot be read.
 */
export function listTasksParams(options: ListTasksOptions): JsonObject {
  const { contextId, state, since, historyLength, includeArtifacts, limit = PAGE_SIZE } = options;
  const status = state && parseState(state);
  if (state && !status) {
    const hint = `write one of ${[...STATES.values()].slice(1).map(({ name }) => name).join(", ")}`;
    throw new A2ashError("usage", `Cannot read "${state}" as the state of a task`, { hint });
  }
  const statusTimestampAfter = since && new Date(since).toJSON();
  if (statusTimestampAfter === null) {
    throw new A2ashError("usage", `Cannot read "${since}" as a time`);
  }
  const pageSize = Math.min(limit, PAGE_SIZE);
  return { contextId, status, statusTimestampAfter, historyLength, includeArtifacts, pageSize };
}
