/** The page's copy of the server's live state. */
import { createParser } from "../../../lib/deps/eventsource_parser.ts";
import { batch, type ReadonlySignal, type Signal, signal } from "../../../lib/deps/preact.ts";
import type { Change, Problem, Topics } from "../topics.ts";
import { problemOf, request } from "./api.ts";

const RETRY_DELAY = 1000;

const topics = new Map<keyof Topics, Signal<Map<string, unknown>>>();

/** Whether the whole state has arrived once. */
export const loaded = signal(false);
/** Why the state may be out of date, while the connection to the server is lost. */
export const outage = signal<Problem>();

/** A topic's values by their keys, in the order in which they were made. */
export function topic<Name extends keyof Topics>(
  name: Name,
): ReadonlySignal<ReadonlyMap<string, Topics[Name]>> {
  return stored(name) as Signal<Map<string, Topics[Name]>>;
}

/** Keeps the topics up to date for as long as the page is open. */
export async function followFeed(): Promise<never> {
  while (true) {
    await read().catch((error) => outage.value = problemOf(error));
    await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
  }
}

function stored(name: keyof Topics): Signal<Map<string, unknown>> {
  if (!topics.has(name)) topics.set(name, signal(new Map()));
  return topics.get(name)!;
}

async function read(): Promise<void> {
  const { body } = await request("api/feed");
  // The server starts with all that it has, so a key that it does not repeat is gone.
  const unconfirmed = new Map<string, Change>();
  for (const [name, values] of topics) {
    for (const key of values.peek().keys()) unconfirmed.set(`${name}/${key}`, [name, key]);
  }
  const parser = createParser({
    onEvent({ event, data }): void {
      const changes: Change[] = JSON.parse(data);
      for (const [name, key] of changes) unconfirmed.delete(`${name}/${key}`);
      batch(() => {
        apply(changes);
        if (event !== "complete") return;
        apply([...unconfirmed.values()]);
        unconfirmed.clear();
        loaded.value = true;
        outage.value = undefined;
      });
    },
  });
  // However the stream ends, the next request finds out why.
  await body!.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) })).catch(() => {});
}

function apply(changes: Change[]): void {
  for (const [name, group] of Map.groupBy(changes, ([name]) => name)) {
    const values = new Map(stored(name).peek());
    for (const [, key, value] of group) {
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    }
    stored(name).value = values;
  }
}
