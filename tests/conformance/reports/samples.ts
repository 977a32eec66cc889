/** Finished runs with every kind of entry. */
import { countOutcomes, type RunResult, type TestResult } from "../../../conformance/results.ts";
import { HOSTILE, hostileTraffic, longStream } from "../../view/samples.ts";
import { secondHop } from "../../view/second_hop.ts";

export function entry(id: string, more: Partial<TestResult> = {}): TestResult {
  return {
    id,
    name: `The ${id} test`,
    level: "must",
    specRef: "A2A §3.1",
    suite: { id: "ferry", name: "Ferries" },
    requirements: [],
    outcome: "pass",
    blocking: false,
    duration: 12.4,
    steps: [],
    exchanges: [],
    ...more,
  };
}

export function runOf(jsonrpc: TestResult[], rest: TestResult[], more: Partial<RunResult> = {}) {
  const bindings = ([["jsonrpc", jsonrpc], ["rest", rest]] as const).map(([binding, tests]) => ({
    binding,
    version: "1.0" as const,
    url: "http://agent.test/",
    duration: 1500,
    tests,
    counts: countOutcomes(tests),
    messages: 1,
    warnings: [] as TestResult[],
  }));
  return {
    kind: "scenarios",
    agent: { name: "Ferry Desk", version: "1.0.0", url: "http://agent.test/" },
    startedAt: "2026-03-01T09:30:00.000Z",
    duration: 1500,
    verdict: "failed",
    reason: "1 test failed",
    counts: countOutcomes([...jsonrpc, ...rest]),
    requirements: { exercised: [], unexercised: [] },
    bindings,
    ...more,
  } satisfies RunResult;
}

const failure = {
  message: 'got "failed"',
  stepId: "book",
  expected: '"completed"',
  actual: '"failed"',
  path: "$.state",
  position: { file: "flows/a,b.yaml", line: 8, column: 14, length: 9, text: "state: completed" },
};

/** On JSON-RPC one entry of each kind; on HTTP+JSON only the first two, and both pass. */
export function mixedRun(): RunResult {
  return runOf([
    entry("good"),
    entry("bad", { outcome: "fail", blocking: true, failure, exchanges: [longStream(100)] }),
    entry("soft", { outcome: "fail", level: "should", failure: { message: "no caching" } }),
    entry("known", { outcome: "fail", baseline: "known", failure: { message: "as before" } }),
    entry("broken", { outcome: "error", blocking: true, failure: { message: "reset" } }),
    entry("skipped", { outcome: "skip", skipReason: "no streaming" }),
    entry("late", { outcome: "not-run", skipReason: "--fail-fast" }),
  ], [entry("good"), entry("bad")]);
}

/** A run in which nothing failed and which shows nothing. */
export function inconclusiveRun(): RunResult {
  const tests = [entry("good")];
  return runOf(tests, tests, { verdict: "inconclusive", reason: "no message was accepted" });
}

/** The hostile text in every place that an agent or a scenario fills. */
export function hostileRun(): RunResult {
  const text = HOSTILE;
  const bad = entry(text, {
    name: text,
    specRef: text,
    suite: { id: text, name: text },
    outcome: "fail",
    blocking: true,
    failure: {
      ...{ message: text, stepId: text, expected: text, actual: text, path: text, hint: text },
      position: { ...failure.position, file: text, text },
    },
    exchanges: hostileTraffic().exchanges,
  });
  // A run masks its result before any report is written from it.
  return hostileTraffic().secrets.maskData(
    runOf([bad], [entry("skipped", { outcome: "skip", skipReason: text })], {
      agent: { name: text, version: text, url: text },
      reason: text,
    }),
  );
}

const inWords = {
  message: "TaskNotFoundError (-32001), so the call was served",
  got: "TaskNotFoundError (-32001), so the call was served",
  sent: "GetTask with A2A-Version: 1.99",
  wanted: "VersionNotSupportedError",
  fix: "Compare Major.Minor before dispatching.",
  note: "The stock Python SDK 1.4.1 does this.",
  expected: '{"exists":true}',
  position: { file: "suite.yaml", line: 4, column: 1, length: 4, text: 'code: "{{INVALID}}"' },
  exchangeId: 3,
};

/** A run of the built-in suite, with a MUST that fails differently on each binding. */
export function suiteRun(): RunResult {
  const tests = (got: string) => [
    entry("version-minor", {
      name: "An unsupported version is refused",
      specRef: "A2A §3.6.2",
      outcome: "fail",
      blocking: true,
      failure: { ...inWords, message: got, got },
      alsoFails: [{ id: "version-major", name: "Another major version is refused" }],
      exchanges: secondHop().exchanges.slice(2, 4),
      rerun: "a2ash conformance agent.test --filter version-minor --debug",
    }),
    entry("version-major", {
      name: "Another major version is refused",
      outcome: "fail",
      blocking: true,
      failure: inWords,
      sameCauseAs: "version-minor",
    }),
    entry("optional", { outcome: "fail", level: "may", failure: { message: "no icon" } }),
    entry("soft", { outcome: "fail", level: "should", failure: { message: "no caching" } }),
    entry("other-caller", {
      outcome: "skip",
      skipReason: "there is no second caller",
      skipHint: "give --bearer and --other-bearer",
      requirements: ["tasks-private"],
    }),
    entry("push", {
      outcome: "skip",
      skipReason: "the card declares no push",
      notApplicable: true,
    }),
    ...Array.from({ length: 40 }, (_, n) => entry(`good-${n}`)),
  ];
  const about = {
    title: "A caller sees only its tasks",
    level: "must",
    specRef: "A2A §13.1",
  } as const;
  return runOf(tests('a result: {"state":"working"}'), tests('a result: {"state":"failed"}'), {
    kind: "conformance",
    reason: "1 MUST test failed",
    requirements: {
      exercised: ["x"],
      unexercised: ["tasks-private"],
      about: { "tasks-private": about },
    },
  });
}
