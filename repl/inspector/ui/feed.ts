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

/**
 * Keeps the topics up to date. A browser opens only six connections to a server that speaks
 * HTTP/1.1, so a hidden tab gives up its own. One tab never does, which keeps a hosted session open.
 */
export async function followFeed(): Promise<never> {
  let [isKeeper, pause, wake] = [false, new AbortController(), (): void => {}];
  const isWanted = (): boolean => isKeeper || !document.hidden;
  const reconsider = (): void => isWanted() ? wake() : pause.abort();
  document.addEventListener("visibilitychange", reconsider);
  // The lock is held until the tab closes, and then passes to another.
  navigator.locks?.request("keeper", () => {
    isKeeper = true;
    reconsider();
    return new Promise(() => {});
  });
  while (true) {
    while (!isWanted()) await new Promise<void>((resolve) => wake = resolve);
    const { signal } = pause = new AbortController();
    await read(signal).catch((error) => signal.aborted || (outage.value = problemOf(error)));
    if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
  }
}

/** Tabs take turns. If two asked at once with no session, each would start one of its own. */
async function open(signal: AbortSignal): Promise<Response> {
  const ask = (): Promise<Response> => request("api/feed", { signal });
  return await (navigator.locks?.request("opening", ask) ?? ask());
}

function stored(name: keyof Topics): Signal<Map<string, unknown>> {
  if (!topics.has(name)) topics.set(name, signal(new Map()));
  return topics.get(name)!;
}

async function read(signal: AbortSignal): Promise<void> {
  const { body } = await open(signal);
  // The server starts with all that it has, so a key that it does not repeat is gone.
  const unconfirmed = new Map<string, Change>();
  for (const [name, values] of topics) {
    for (const key of values.peek().keys()) unconfirmed.set(`${name}/${key}`, [name, key]);
  }
  const parser = createParser({
    onEvent({ event, data }): void {
      if (event === "problem") return void (outage.value = JSON.parse(data));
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
