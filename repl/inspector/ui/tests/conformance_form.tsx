/** @jsxRuntime automatic */
/** @jsxImportSource npm:preact@11.3.0 */
import type { VNode } from "../../../../lib/deps/preact.ts";
import { BINDINGS } from "../../../../lib/protocol/endpoint.ts";
import type { Binding } from "../../../../lib/protocol/types.ts";
import type { AgentView } from "../../topics.ts";
import { api, useAction, useLoaded } from "../api.ts";
import { persistent } from "../state.ts";
import { Checkbox, Field } from "../widgets/controls.tsx";
import { submitting } from "../widgets/forms.ts";
import { ProblemNote } from "../widgets/problem_note.tsx";
import { RunButton } from "./run.tsx";

/** The options of a conformance run, and how many messages it would send. */
export function ConformanceForm({ agent }: { agent: AgentView }): VNode {
  // Once a version has been picked, only that side of an agent that has both is tested.
  const { version } = agent.settings;
  const endpoints = agent.endpoints.filter((endpoint) => !version || endpoint.version === version);
  const offered = [...new Set(endpoints.map(({ binding }) => binding))];
  const isChosen = (binding: Binding): ReturnType<typeof persistent<boolean>> =>
    persistent(`${agent.id}/tests-${binding}`, true);
  const transports = offered.filter((binding) => isChosen(binding).value);
  const readOnly = persistent(`${agent.id}/tests-read-only`, false);
  const prompt = persistent(`${agent.id}/tests-prompt`, "");
  const budget = useLoaded(() => api.tests.budget.$get(), []);
  const each = budget.value?.messagesPerBinding;
  const action = useAction();
  const start = submitting(() =>
    action.run(() =>
      api.tests[":id"].conformance.$post({
        param: { id: agent.id },
        json: { transports, readOnly: readOnly.value, prompt: prompt.value },
      })
    )
  );

  return (
    <form class="vstack tight test-form" aria-label="Conformance" onSubmit={start}>
      <p>Checks {agent.name} against the A2A {version} specification, and says what to change.</p>
      <div class="hstack wide" role="group" aria-label="What to test">
        {offered.map((binding) => (
          <Checkbox key={binding} label={BINDINGS[binding].label} checked={isChosen(binding)} />
        ))}
        <Checkbox label="Send no messages" checked={readOnly} />
      </div>
      {!readOnly.value && (
        <Field label="Message to send" flag="--prompt">
          <input
            class="field"
            placeholder="A short greeting that says it is a test"
            value={prompt.value}
            onInput={({ currentTarget }) => prompt.value = currentTarget.value}
          />
        </Field>
      )}
      <div class="hstack">
        <RunButton
          agent={agent}
          kind="conformance"
          label="Run conformance"
          action={action}
          disabled={transports.length === 0 || each === undefined}
        />
        <p class="grow muted">
          {each !== undefined && costOf(transports.length, each, readOnly.value)}
        </p>
      </div>
      <ProblemNote problem={action.problem.value ?? budget.problem} />
    </form>
  );
}

function costOf(bindings: number, each: number, readOnly: boolean): string {
  if (bindings === 0) return "Choose at least one binding.";
  if (readOnly) return "Sends no message that could start work, so many tests are skipped.";
  const share = bindings > 1 ? ` (${each} on each binding)` : "";
  return `Sends up to ${bindings * each} messages${share}. Each can start real work in the agent.`;
}
