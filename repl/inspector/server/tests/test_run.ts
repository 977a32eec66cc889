import { runTests } from "../../../../conformance/engine.ts";
import type { Test } from "../../../../conformance/loader/types.ts";
import type { RunOptions } from "../../../../conformance/options.ts";
import {
  listedExchanges,
  overviewOf,
  testRowOf,
} from "../../../../conformance/reports/results_data.ts";
import { type Cells, rowsOf } from "../../../../conformance/reports/summary.ts";
import type { RunResult } from "../../../../conformance/results.ts";
import { Agent } from "../../../../lib/client/agent.ts";
import { Connection } from "../../../../lib/client/calls/connection.ts";
import type { TestRunView } from "../../topics.ts";
import type { AgentEntry } from "../agents/agent_entry.ts";
import { problemOf } from "../problem.ts";
import type { TestPace } from "../sharing.ts";
import { ExchangeSet } from "../traffic/exchange_set.ts";
import { Traffic } from "../traffic/traffic.ts";
import type { Workbench } from "../workbench.ts";

/** One run of tests. It keeps its progress, and a row for each test that has ended, in the feed. */
export class TestRun implements Disposable {
  /** It also names the run's exchanges among the traffic's sets. */
  readonly id: string = crypto.randomUUID();
  /** The result, once the run has ended. */
  result?: RunResult;
  readonly #workbench: Workbench;
  readonly #key: string;
  readonly #view: TestRunView;
  /** The exchanges of failed tests, which stay readable after the log has dropped them. */
  readonly #exchanges: ExchangeSet;
  readonly #rowKeys = new Set<string>();
  readonly #stop = new AbortController();
  #disposed = false;

  /** `key` is the run's place in the feed. */
  constructor(workbench: Workbench, key: string) {
    [this.#workbench, this.#key] = [workbench, key];
    this.#view = { id: this.id, status: "running", done: 0, total: 0 };
    this.#exchanges = new ExchangeSet(workbench.session.secrets);
    workbench.part(Traffic).sets.set(this.id, this.#exchanges);
  }

  /** Whether it has yet to end. */
  get isRunning(): boolean {
    return this.#view.status !== "ended";
  }

  /** Runs the tests. A run that cannot go ahead is shown as a problem, never thrown. */
  async start(
    entry: AgentEntry,
    kind: RunResult["kind"],
    tests: readonly Test[],
    options: RunOptions,
  ): Promise<void> {
    const { session, signal, webhooks, options: { sharing } } = this.#workbench;
    const firstExchange = session.log.exchanges.at(-1)?.id;
    const places = new Map(tests.map(({ id }, place) => [id, place]));
    const publishRow = (cells: Cells): void =>
      this.#publishRow(cells, kind, places.get(cells[0].result.id) ?? tests.length);
    this.#publish({});
    try {
      await using _hold = entry.hold();
      // A connection of its own keeps the run out of the chat, and safe from Ctrl-C in a REPL. It
      // is not closed, since its sockets are the entry's.
      const { site, options: chosen } = entry.agent.connection;
      const own = new Agent(new Connection(site, chosen));
      const run = (pace?: TestPace): Promise<RunResult> =>
        runTests(own, kind, tests, {
          ...options,
          ...pace,
          ...webhooks.forTestRun(),
          signal: AbortSignal.any([signal, this.#stop.signal, pace?.signal ?? signal]),
          onProgress: (done, total) => this.#publish({ done, total }),
          onTestEnd: (cells) => publishRow(cells as Cells),
        });
      const isTimed = tests.some(({ latency }) => latency);
      this.result = await (sharing?.runTests(run, isTimed) ?? run());
      // Broken rules, and which failures share a cause, are known only now.
      for (const cells of rowsOf(this.result.bindings)) publishRow(cells);
      this.#publish({ status: "ended", overview: overviewOf(this.result) });
    } catch (error) {
      this.#publish({ status: "ended", problem: problemOf(error) });
    }
    // The exchanges now carry the ids of their tests.
    this.#workbench.part(Traffic).refresh(firstExchange);
  }

  /** Stops the run. It cancels the tasks that it started, and counts the other tests as not run. */
  stop(): void {
    if (this.isRunning) this.#publish({ status: "stopping" });
    this.#stop.abort();
  }

  /** Stops the run and takes it out of the feed. */
  [Symbol.dispose](): void {
    const { feed } = this.#workbench;
    this.#disposed = true;
    this.#stop.abort();
    feed.remove("testRuns", this.#key);
    for (const key of this.#rowKeys) feed.remove("testRows", key);
    this.#workbench.part(Traffic).sets.delete(this.id);
  }

  #publish(change: Partial<TestRunView>): void {
    Object.assign(this.#view, change);
    if (!this.#disposed) this.#workbench.feed.put("testRuns", this.#key, () => this.#view);
  }

  #publishRow(cells: Cells, kind: RunResult["kind"], place: number): void {
    if (this.#disposed) return;
    const { exchanges, summary } = this.#exchanges;
    for (const exchange of cells.flatMap(({ result }) => listedExchanges(result))) {
      exchanges.set(exchange.id, exchange);
    }
    const key = `${this.id}/${cells[0].result.id}`;
    this.#rowKeys.add(key);
    this.#workbench.feed.put(
      "testRows",
      key,
      () => ({ ...testRowOf(cells, kind, summary), place }),
    );
  }
}
