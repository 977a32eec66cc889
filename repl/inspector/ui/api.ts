/// <reference lib="dom" />
/** Calls to the server, and hooks that keep track of them. */
import { hc } from "../../../lib/deps/hono_client.ts";
import { type ReadonlySignal, useEffect, useSignal } from "../../../lib/deps/preact.ts";
import type { Api } from "../server/api.ts";
import type { Problem } from "../topics.ts";

const RETRIES = 2;

/** A request that failed, with what to tell the user. */
export class RequestError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

/**
 * Like `fetch`, but only a successful response is returned.
 *
 * @throws {RequestError} With the server's own message, or that of a proxy's status.
 */
export async function request(
  input: RequestInfo | URL,
  init?: RequestInit,
  retries = RETRIES,
): Promise<Response> {
  const response = await fetch(input, init).catch(() => {
    throw new RequestError({
      message: "Cannot reach a2ash",
      hint: "check that it is still running",
    });
  });
  if (response.ok) return response;
  const { status, statusText } = response;
  // Stepping quickly through a list can pass a hosted server's rate for a moment.
  const isBrief = status === 429 && response.headers.get("retry-after") === "1";
  if (isBrief && retries > 0 && (init?.method ?? "GET") === "GET") {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return await request(input, init, retries - 1);
  }
  const body: Partial<Problem> | null = await response.json().catch(() => null);
  throw new RequestError({ message: `The server answered ${status} ${statusText}`, ...body });
}

/** The server's routes. The address is relative, so that a proxy may serve them under a path. */
export const api = hc<Api>(new URL("api", document.baseURI).href, { fetch: request });

/** What to tell the user about anything that was thrown. */
export function problemOf(error: unknown): Problem {
  if (error instanceof RequestError) return error.problem;
  return { message: error instanceof Error ? error.message : String(error) };
}

/** Something that the user set off. */
export interface Action {
  /** Does the work, and tells whether it succeeded. */
  run(work: () => Promise<unknown>): Promise<boolean>;
  busy: ReadonlySignal<boolean>;
  /** Why it last failed. */
  problem: ReadonlySignal<Problem | undefined>;
}

/** Keeps track of an action, so that its error can be shown beside its button. */
export function useAction(): Action {
  const busy = useSignal(false);
  const problem = useSignal<Problem>();
  async function run(work: () => Promise<unknown>): Promise<boolean> {
    busy.value = true;
    problem.value = await work().then(() => undefined, problemOf);
    busy.value = false;
    return !problem.value;
  }
  return { run, busy, problem };
}

/** Something that is read from the server. The last value stays while the next one loads. */
export interface Loaded<T> {
  value?: T;
  problem?: Problem;
  loading: boolean;
}

/** Reads a route's JSON, and again whenever one of the inputs changes. */
export function useLoaded<T>(
  load: () => Promise<{ json(): Promise<T> }>,
  inputs: unknown[],
): Loaded<T> {
  const state = useSignal<Loaded<T>>({ loading: true });
  useEffect(() => {
    let wanted = true;
    state.value = { ...state.peek(), loading: true };
    load().then(async (response) => ({ value: await response.json() }))
      .catch((error) => ({ problem: problemOf(error) }))
      .then((outcome) => wanted && (state.value = { ...outcome, loading: false }));
    return () => void (wanted = false);
  }, inputs);
  return state.value;
}

/** A value as it was when it last stayed the same for some milliseconds. */
export function useSettled<T>(value: T, pause: number): T {
  const settled = useSignal(value);
  useEffect(() => {
    const timer = setTimeout(() => settled.value = value, pause);
    return () => clearTimeout(timer);
  }, [value]);
  return settled.value;
}
