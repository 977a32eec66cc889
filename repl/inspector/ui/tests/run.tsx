/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
/** A test run in the page: its button, its progress and its results. */
import { ResultsView } from "../../../../conformance/reports/browser/results_view.ts";
import type { RunResult } from "../../../../conformance/results.ts";
import { useLayoutEffect, useMemo, useRef, type VNode } from "../../../../lib/deps/preact.ts";
import { h } from "../../../../lib/view/browser/dom.ts";
import type { AgentView, TestRunView } from "../../topics.ts";
import { type Action, api, useAction } from "../api.ts";
import { saveResponse } from "../download.ts";
import { topic } from "../feed.ts";
import { showExchange } from "../state.ts";
import { serverSource } from "../traffic/source.ts";
import { AgentProblem, ProblemNote } from "../widgets/problem_note.tsx";

/** Conformance, or the user's scenario. */
export type RunKind = RunResult["kind"];

interface Props {
  agent: AgentView;
  kind: RunKind;
}

const REPORTS = { html: "HTML", junit: "JUnit", markdown: "Markdown", acts: "JSON" } as const;

function runOf({ agent, kind }: Props): TestRunView | undefined {
  return topic("testRuns").value.get(`${agent.id}/${kind}`);
}

interface RunButtonProps extends Props {
  label: string;
  /** The form's action, which also shows why stopping failed. */
  action: Action;
  disabled?: boolean;
}

/** A form's submit button, which stops the run while one is under way. */
export function RunButton({ label, action, disabled, ...props }: RunButtonProps): VNode {
  const { status = "ended" } = runOf(props) ?? {};
  const { agent: { id }, kind } = props;
  function stop(event: Event): void {
    event.preventDefault();
    void action.run(() => api.tests[":id"].stop.$post({ param: { id }, json: { kind } }));
  }
  // It is one element throughout, so that it keeps the keyboard's focus.
  return status === "ended"
    ? (
      <button type="submit" class="button primary" disabled={disabled}>
        {action.busy.value ? "Starting…" : label}
      </button>
    )
    : (
      <button type="button" class="button" onClick={stop}>
        {status === "running" ? "Stop" : "Stopping…"}
      </button>
    );
}

/** The latest run's progress and results. */
export function RunResults(props: Props): VNode | null {
  const run = runOf(props);
  const saving = useAction();
  if (!run) return null;
  const { agent, kind } = props;
  const { status, done, total, overview, problem } = run;
  const save = (format: keyof typeof REPORTS): Promise<boolean> =>
    saving.run(() =>
      api.tests[":id"].report.$get({ param: { id: agent.id }, query: { kind, format } })
        .then(saveResponse)
    );
  return (
    <section class="vstack tight" aria-label="Results">
      {status !== "ended" && (
        <div class="run-progress">
          <progress aria-label="Tests done" max={total || 1} value={done} />
          <span class="muted">{total > 0 ? `${done} of ${total}` : "Starting"}</span>
        </div>
      )}
      <AgentProblem agent={agent} problem={problem} />
      {overview && (
        <div class="hstack save-report" role="group" aria-label="Save a report">
          <span class="muted">Save a report:</span>
          {(Object.keys(REPORTS) as (keyof typeof REPORTS)[]).map((format) => (
            <button
              key={format}
              type="button"
              class="link"
              onClick={() => save(format)}
            >
              {REPORTS[format]}
            </button>
          ))}
        </div>
      )}
      {overview && overview.verdict !== "passed" && kind === "conformance" && (
        <p class="muted">
          To use a flag that the advice below names, run <code>a2ash conformance</code>{" "}
          in a terminal.
        </p>
      )}
      <ProblemNote problem={saving.problem.value} />
      <Results key={run.id} run={run} />
    </section>
  );
}

function Results({ run: { id, overview } }: { run: TestRunView }): VNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useMemo(() =>
    new ResultsView({
      source: serverSource(id),
      actions: (row) =>
        h("button", {
          type: "button",
          className: "button quiet",
          onclick: () => showExchange(row.id),
        }, `Show #${row.id} in Traffic`),
    }), []);
  const all = topic("testRows").value;
  const rows = [...all].filter(([key]) => key.startsWith(id)).map(([, row]) => row)
    .sort((a, b) => a.place - b.place);
  useLayoutEffect(() => host.current!.replaceChildren(view.element), []);
  useLayoutEffect(() => view.update(rows, overview), [all, overview]);
  return <div ref={host} hidden={rows.length === 0 && !overview} />;
}
