/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import { useSignal, type VNode } from "../../../../lib/deps/preact.ts";
import type { Finding } from "../../../../lib/protocol/exchange.ts";
import { focusFinding } from "../../../../lib/view/browser/code_block.ts";
import { indentJson } from "../../../../lib/view/indent_json.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { persistent, selection } from "../state.ts";
import { Checkbox, Segments } from "../widgets/controls.tsx";
import { FindingNote } from "../widgets/findings.tsx";
import { IconButton } from "../widgets/icon.tsx";
import { JsonBlock } from "../widgets/embedded.tsx";
import { AgentProblem } from "../widgets/problem_note.tsx";
import { editedCard } from "./card_editor.tsx";
import { CardSummary, Verdict } from "./summary.tsx";

const view = persistent<"summary" | "json">("card-view", "summary");

/** An agent's card, as a summary or as JSON with its findings. */
export function CardPane({ agent }: { agent: AgentView }): VNode {
  const { id, revision, hasExtendedCard } = agent;
  const extended = useSignal(false);
  const reload = useAction();
  const { value: report, problem } = useLoaded(
    () => api.cards[":id"][extended.value ? "extended" : "public"].$get({ param: { id } }),
    [revision, extended.value],
  );

  function edit(): void {
    editedCard.value = indentJson(report!.text);
    selection.value = "editor";
  }

  function showFinding(finding: Finding): void {
    view.value = "json";
    requestAnimationFrame(() => focusFinding(document.querySelector("main")!, finding));
  }

  return (
    <>
      <div class="top-bar toolbar">
        <Segments
          label="View"
          choices={{ summary: "Summary", json: "JSON" }}
          chosen={view.value}
          onChoose={(it) => view.value = it}
        />
        {hasExtendedCard && <Checkbox label="Extended card" checked={extended} />}
        <span class="grow" />
        {report && <button type="button" class="button quiet" onClick={edit}>Edit a copy</button>}
        <IconButton
          icon="refresh"
          label="Read the card again"
          onClick={() =>
            reload.run(() => api.agents[":id"].connection.$put({ param: { id }, json: {} }))}
        />
      </div>
      <div class="scroll" tabIndex={0}>
        <div class="sheet">
          <AgentProblem agent={agent} problem={reload.problem.value ?? problem} />
          {report && view.value === "summary" && report.card && (
            <CardSummary
              agent={agent}
              report={report}
              card={report.card}
              onFinding={showFinding}
            />
          )}
          {report && (view.value === "json" || !report.card) && (
            <div class="vstack">
              <Verdict report={report} />
              {!report.card &&
                report.findings.map((finding) => (
                  <FindingNote
                    key={finding.message}
                    finding={finding}
                    link={[`Line ${finding.line}`, edit]}
                  />
                ))}
              <JsonBlock text={report.text} findings={report.card && report.findings} />
            </div>
          )}
        </div>
      </div>
    </>
  );
}
