/** What a row of the fault tables is, and the words in which rows are written. */
import type { RunOptions } from "../../../conformance/mod.ts";
import type { Agent, Binding, ConnectOptions, DemoOptions } from "../../../mod.ts";
import type { Call, Json, Tampering } from "./proxy.ts";

/** A good agent, and how the suite is pointed at it. */
export interface Setup {
  demo?: DemoOptions;
  connect?: ConnectOptions;
  run?: RunOptions;
}

/** With no behaviours the demo agent is an ordinary one, whose style the prompt picks. */
export const SETUPS = {
  task: { run: { behaviors: [] } },
  message: { run: { prompt: "hello" } },
  question: { run: { prompt: "book a ferry" } },
  slow: { run: { prompt: "slow 1" } },
  /** For tests that must make many calls while the task runs. */
  slower: { run: { prompt: "slow 2" } },
  running: { run: { behaviors: ["tck-long-running"] } },
  chunks: { run: { prompt: "story" } },
  authorising: { run: { prompt: "tck-auth-required" } },
  bare: { demo: { without: ["streaming", "pushNotifications", "extendedAgentCard"] } },
  extended: {
    demo: { requiredExtension: "https://example.invalid/fares/v1" },
    run: { behaviors: [] },
  },
  guarded: {
    demo: { requireAuth: true },
    connect: { bearer: "itk-valid-token" },
    run: { other: { bearer: "itk-other-token" }, limited: { bearer: "itk-insufficient-token" } },
  },
} satisfies Record<string, Setup>;

/** One way to break the specification. */
export interface Fault extends Tampering {
  /** The tests, and the rules as `rule/ID`, that must each fail. Only these tests are run. */
  catches: string;
  /** A test to run for the sake of its traffic. */
  via?: string;
  /** Makes the traffic with the library, for a rule that the suite never applies. */
  drive?(agent: Agent): Promise<unknown>;
  /** Set if the fault is none in A2A 0.3, or cannot be shown there, though its tests apply. */
  only10?: true;
  setup?: keyof typeof SETUPS;
  bindings?: Binding[];
}

/** Faults by their names. */
export type Faults = Record<string, Fault>;

export const TASK = { id: "made-up", contextId: "made-up", status: { state: "TASK_STATE_FAILED" } };

/** Answers every call with an error. */
export const refusing = (code: number) => ({ request: () => ({ error: { code, message: "No" } }) });

/** Gives an error another code, and takes away the details that would name it. */
export const recoding = (from: number, to: number) => ({
  error(error: Json) {
    if (error.code === from) Object.assign(error, { code: to, data: undefined });
  },
});

/** Answers with a result where the agent gave an error. */
export const accepting = (result: Json) => ({
  envelope(json: Json) {
    if (json.error) Object.assign(json, { result, error: undefined });
  },
});

/** Takes a member out of the request, by its path. */
export const ignoring = (...path: string[]) => ({
  request: ({ params }: Call) =>
    delete path.slice(0, -1).reduce((at, key) => at?.[key], params)?.[path.at(-1)!],
});

/** Changes the task of a result or an event, wrapped or not. */
export const onTask = (change: (task: Json, call: Call) => unknown) => ({
  result(result: Json, call: Call) {
    const task = result.task ?? (result.status && result);
    if (task) change(task, call);
  },
});

/** Makes the agent take every caller for its first one. */
export const trusting = {
  setup: "guarded",
  request: ({ headers }: Call) => headers.set("authorization", "Bearer itk-valid-token"),
} as const;

/** A function that always gives its first argument. */
export function first() {
  let kept: unknown;
  return (value: unknown) => kept ??= value;
}

/** UTF-8 that was read as Latin-1. */
export const mojibake = (text: string) => String.fromCharCode(...new TextEncoder().encode(text));

/** Moves every timestamp by some minutes. */
export const shifting = (minutes: number) => (text: string) =>
  text.replace(
    /(?<="timestamp":")[^"]+/g,
    (time) => new Date(Date.parse(time) + minutes * 60_000).toISOString(),
  );

/** Serves `GET /v1/tasks` of A2A 0.3, which the demo agent lacks, from its list of 1.0. */
export const listingIn03 = (change?: (call: Call) => unknown) => ({
  request(call: Call) {
    const { url, headers } = call;
    if (!url.pathname.endsWith("/v1/tasks")) return;
    url.pathname = url.pathname.replace("/v1/", "/");
    url.search = "historyLength=0";
    headers.set("a2a-version", "1.0");
    change?.(call);
  },
});
