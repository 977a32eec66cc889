/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import type { AgentView } from "../../topics.ts";
import { persistent } from "../state.ts";
import { WebhookAddress } from "../tasks/notifications.tsx";
import { Segments } from "../widgets/controls.tsx";
import { ConformanceForm } from "./conformance_form.tsx";
import { type RunKind, RunResults } from "./run.tsx";
import { ScenarioForm } from "./scenario_form.tsx";

/** Which half of the Tests tab is open. */
export const testsKind = persistent<RunKind>("tests-kind", "conformance");

/** Conformance and scenarios for one agent, each with the results of its latest run. */
export function TestsPane({ agent }: { agent: AgentView }): VNode {
  const kind = testsKind.value;
  return (
    <div class="scroll tests-pane">
      <div class="vstack">
        <div>
          <Segments
            label="Kind of test"
            choices={{ conformance: "Conformance", scenarios: "Scenario" }}
            chosen={kind}
            onChoose={(it) => testsKind.value = it}
          />
        </div>
        {kind === "conformance"
          ? <ConformanceForm agent={agent} />
          : <ScenarioForm agent={agent} />}
        <WebhookAddress agent={agent} />
        <RunResults key={kind} agent={agent} kind={kind} />
      </div>
    </div>
  );
}
