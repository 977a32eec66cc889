import type { RunResult } from "../../../../conformance/results.ts";
import { A2ashError } from "../../../../lib/protocol/error.ts";
import type { AgentEntry } from "../agents/agent_entry.ts";
import type { Workbench } from "../workbench.ts";
import { TestRun } from "./test_run.ts";

/** One user's test runs: for each agent, the latest of conformance and the latest of a scenario. */
export class TestRuns {
  readonly #workbench: Workbench;
  readonly #runs = new Map<string, TestRun>();
  /** The agents whose runs are dropped when they are removed. */
  readonly #watched = new WeakSet<AgentEntry>();

  constructor(workbench: Workbench) {
    this.#workbench = workbench;
  }

  /** The latest run of a kind on an agent. */
  latest(entry: AgentEntry, kind: RunResult["kind"]): TestRun | undefined {
    return this.#runs.get(`${entry.id}/${kind}`);
  }

  /**
   * Makes a run, in place of the one before. A shared server also drops its oldest.
   *
   * @throws {A2ashError} If that one is still running.
   */
  replace(entry: AgentEntry, kind: RunResult["kind"]): TestRun {
    const key = `${entry.id}/${kind}`;
    const earlier = this.#runs.get(key);
    if (earlier?.isRunning) {
      throw new A2ashError("usage", "Cannot start a run while another is under way", {
        hint: "stop it first",
      });
    }
    const { sharing } = this.#workbench.options;
    sharing?.admit("tests");
    this.#remove(key);
    if (sharing && this.#runs.size >= sharing.keptTestRuns) this.#remove([...this.#runs.keys()][0]);
    if (!this.#watched.has(entry)) {
      this.#watched.add(entry);
      entry.signal.addEventListener("abort", () => {
        for (const kind of ["conformance", "scenarios"]) this.#remove(`${entry.id}/${kind}`);
      });
    }
    return this.#runs.set(key, new TestRun(this.#workbench, key)).get(key)!;
  }

  #remove(key: string): void {
    this.#runs.get(key)?.[Symbol.dispose]();
    this.#runs.delete(key);
  }
}
